paths:
  /v0.1/x/internal.lookout/servers/{serverName}/ways-in:
    get:
      operationId: getWaysIn
      tags: [Discovery]
      x-role: anonymous
      summary: Get what the caller's editor should be given for a server
      x-closed-query: true
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { name: version, in: query, description: The latest unless given, schema: { type: string } }
        - { name: direct, in: query, description: Without the hosted gateway, schema: { type: boolean } }
        - {
            name: gateway,
            in: query,
            description: Fail unless the hosted gateway serves it to the caller,
            schema: { type: boolean },
          }
      responses:
        "200": &waysIn
          description: The ways in
          content: { application/json: { schema: { $ref: "#/components/schemas/WaysIn" } } }
  /v0.1/x/internal.lookout/ways-in:
    get:
      operationId: getGatewayWayIn
      tags: [Gateway]
      x-role: reader
      summary: Get the hosted gateway's endpoint for all servers, or for a collection
      x-closed-query: true
      parameters:
        - { name: collection, in: query, schema: { type: string } }
      responses:
        "200": *waysIn
  /gallery/v0.1/servers:
    get:
      operationId: listGalleryServers
      tags: [Discovery]
      x-role: anonymous
      summary: List the servers as an editor's gallery should install them
      description: As `/v0.1/servers`, but an entry has only those of its ways in that Copilot's allow list admits.
      parameters:
        - &cursor { $ref: "#/components/parameters/cursor" }
        - &limit { $ref: "#/components/parameters/limit" }
        - &search { name: search, in: query, schema: { type: string } }
        - &wanted { name: version, in: query, schema: { type: string } }
      responses:
        "200": &page
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/EntryPage" } } }
  /gallery/v0.1/servers/{serverName}/versions/{version}:
    get:
      operationId: getGalleryVersion
      tags: [Discovery]
      x-role: anonymous
      summary: Get one version as the gallery lists it
      parameters:
        - &name { $ref: "#/components/parameters/serverName" }
        - &version { $ref: "#/components/parameters/version" }
      responses:
        "200": &entry
          description: The version
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
  /gallery/collections/{collectionId}/v0.1/servers:
    get:
      operationId: listCollectionGalleryServers
      tags: [Collections]
      x-role: anonymous
      summary: List a collection's part of the gallery
      parameters:
        - &id { name: collectionId, example: travel, in: path, required: true, schema: { type: string } }
        - *cursor
        - *limit
        - *search
        - *wanted
      responses:
        "200": *page
  /gallery/collections/{collectionId}/v0.1/servers/{serverName}/versions/{version}:
    get:
      operationId: getCollectionGalleryVersion
      tags: [Collections]
      x-role: anonymous
      summary: Get one version as a collection's gallery lists it
      parameters: [*id, *name, *version]
      responses:
        "200": *entry
schemas:
  GatewayEntrance:
    description: An endpoint of the hosted gateway. An editor that cannot sign in there sends a key
    type: object
    required: [url, signsIn]
    properties:
      url: { type: string }
      signsIn: { type: boolean, description: Whether an editor can sign in with the URL alone }
      client: { $ref: "#/components/schemas/EditorClient" }
  EditorClient:
    description: The public client, at the first issuer, as which editors sign in
    type: object
    required: [clientId]
    properties:
      clientId: { type: string }
      callbackPort: { type: integer }
  WaysIn:
    description: In order of preference, the gateway, the remotes and the packages
    type: object
    required: [name, remotes, packages]
    properties:
      name: { type: string }
      gateway: { $ref: "#/components/schemas/GatewayEntrance" }
      remotes: { type: array, items: { $ref: "#/components/schemas/Remote" } }
      packages: { type: array, items: { $ref: "#/components/schemas/ServerPackage" } }
      note: { type: string, description: What the hosted gateway does not do here }
      mayRequest: { type: boolean, description: The caller may not call it yet but can ask for access }
