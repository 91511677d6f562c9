paths:
  /v0.1/x/internal.lookout/collections:
    get:
      operationId: listCollections
      tags: [Collections]
      x-role: reader
      summary: List the collections
      responses:
        "200":
          description: All of them
          content: { application/json: { schema: { $ref: "#/components/schemas/CollectionList" } } }
  /v0.1/x/internal.lookout/collections/{collectionId}:
    put:
      operationId: putCollection
      tags: [Collections]
      x-role: reviewer
      summary: Create or change a collection
      parameters:
        - &id {
            name: collectionId,
            example: travel,
            in: path,
            required: true,
            schema:
              {
                type: string,
                maxLength: 64,
                pattern: "^[a-z0-9][a-z0-9._-]*$",
                x-must: "be lower-case letters, digits, dots and dashes",
              },
          }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CollectionRequest" } } }
      responses:
        "200":
          description: The collection
          content: { application/json: { schema: { $ref: "#/components/schemas/Collection" } } }
    get:
      operationId: getCollection
      tags: [Collections]
      x-role: reader
      summary: Get a collection
      parameters:
        - *id
      responses:
        "200":
          description: The collection
          content: { application/json: { schema: { $ref: "#/components/schemas/Collection" } } }
    delete:
      operationId: deleteCollection
      tags: [Deleting]
      x-role: reviewer
      summary: Delete a collection
      parameters:
        - *id
      responses:
        "200":
          description: The deleted collection
          content: { application/json: { schema: { $ref: "#/components/schemas/Collection" } } }
  /collections/{collectionId}/v0.1/servers:
    get:
      operationId: listCollectionServers
      tags: [Collections]
      x-role: anonymous
      summary: List a collection's approved versions
      description: As `/v0.1/servers`. A change of the patterns counts as an update of each version, and brings tombstones for those that left.
      parameters:
        - *id
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - { name: search, in: query, schema: { type: string } }
        - { name: version, in: query, schema: { type: string } }
        - { name: updated_since, in: query, schema: { type: string, format: date-time } }
        - { $ref: "#/components/parameters/includeDeleted" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/EntryPage" } } }
  /collections/{collectionId}/v0.1/servers/{serverName}/versions:
    get:
      operationId: listCollectionVersions
      tags: [Collections]
      x-role: anonymous
      summary: List the versions of a server in a collection
      parameters:
        - *id
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/includeDeleted" }
      responses:
        "200":
          description: All of them in one page
          content: { application/json: { schema: { $ref: "#/components/schemas/EntryPage" } } }
  /collections/{collectionId}/v0.1/servers/{serverName}/versions/{version}:
    get:
      operationId: getCollectionVersion
      tags: [Collections]
      x-role: anonymous
      summary: Get one version of a server in a collection
      parameters:
        - *id
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/version" }
        - { $ref: "#/components/parameters/includeDeleted" }
      responses:
        "200":
          description: The version
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
schemas:
  NamePatterns:
    type: array
    maxItems: 500
    items:
      type: string
      maxLength: 200
      pattern: '^[\w.-]*[/*][\w./*-]*$'
      x-must: be a server's name, or a pattern such as com.example/*
  CollectionPrefixes:
    description: By a server's name, what its tools' names start with at the collection's gateway endpoint
    type: object
    maxProperties: 200
    additionalProperties:
      type: string
      maxLength: 32
      pattern: "^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$"
      x-must: be letters and digits, with single - or _ between them
  CollectionTools:
    description: By a server's name, the names or patterns of the only tools that the collection's gateway endpoint has of it
    type: object
    maxProperties: 200
    additionalProperties: { type: array, maxItems: 200, items: { type: string, minLength: 1, maxLength: 200 } }
  CollectionRequest:
    type: object
    required: [title, include]
    additionalProperties: false
    properties:
      title: { $ref: "#/components/schemas/Label" }
      include: { $ref: "#/components/schemas/NamePatterns" }
      exclude: { $ref: "#/components/schemas/NamePatterns" }
      prefixes: { $ref: "#/components/schemas/CollectionPrefixes" }
      tools: { $ref: "#/components/schemas/CollectionTools" }
      search: { type: boolean, description: Its gateway endpoint offers search in place of the list of its tools }
      set: { type: string, maxLength: 1000, description: The set of files that manages it }
  Collection:
    description: Only reviewers get its patterns, which may name hidden servers
    type: object
    required: [id, title, url]
    properties:
      id: { type: string }
      title: { type: string }
      url: { type: string, description: The base URL of its official reads }
      galleryUrl: { type: string, description: The base URL to give an editor's gallery }
      include: { $ref: "#/components/schemas/Strings" }
      exclude: { $ref: "#/components/schemas/Strings" }
      prefixes: { $ref: "#/components/schemas/CollectionPrefixes" }
      tools: { $ref: "#/components/schemas/CollectionTools" }
      search: { type: boolean }
      set: { type: string }
  CollectionList:
    type: object
    required: [collections]
    properties:
      collections: { type: array, items: { $ref: "#/components/schemas/Collection" } }
