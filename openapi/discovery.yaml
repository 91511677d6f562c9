paths:
  /v0.1/x/internal.lookout/servers/{serverName}/discover:
    get:
      operationId: discover
      tags: [Discovery]
      x-role: reader
      summary: Get what it takes to ask for one narrow token and to check the live tools
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - name: probe
          in: query
          description: "`false` answers from what is stored, however old the last probe is"
          schema: { type: boolean }
      responses:
        "200":
          description: The present health and the approved facts of each remote
          content: { application/json: { schema: { $ref: "#/components/schemas/Discovery" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/tools:
    get:
      operationId: getTools
      tags: [Discovery]
      x-role: reader
      summary: Get the approved tool definitions
      description: For inspectors, reviewers and the server's owners.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      responses:
        "200":
          description: The pinned tools together with the declared ones
          content: { application/json: { schema: { $ref: "#/components/schemas/ServerTools" } } }
  /v0.1/x/internal.lookout/tools:
    get:
      operationId: listTools
      tags: [Discovery]
      x-role: inspector
      summary: List the approved tool definitions of all servers
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/ToolPage" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/health:
    get:
      operationId: getHealthHistory
      tags: [Discovery]
      x-role: reader
      summary: Get the last changes of a server's health
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      responses:
        "200":
          description: Oldest first
          content: { application/json: { schema: { $ref: "#/components/schemas/HealthHistory" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/validate:
    post:
      operationId: probeServer
      tags: [Review]
      x-role: overseer
      summary: Probe a server's remotes now
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      responses:
        "200":
          description: What each remote shows and how that differs from its pin
          content: { application/json: { schema: { $ref: "#/components/schemas/ProbeReport" } } }
schemas:
  DiscoverySource:
    description: "`cache` is the last probe, `server` a probe made for this request, `config` the document alone"
    type: string
    enum: [cache, server, config]
  Discovery:
    type: object
    required: [serverId, source, remotes, capabilityMemory]
    properties:
      serverId: { type: string }
      source: { $ref: "#/components/schemas/DiscoverySource" }
      remotes: { type: array, items: { $ref: "#/components/schemas/DiscoveredRemote" } }
      packages: { type: array, items: { $ref: "#/components/schemas/DiscoveredPackage" } }
      capabilityMemory: { $ref: "#/components/schemas/MemoryPolicy" }
  DiscoveredSource:
    description: What is approved for this caller at one remote or package
    type: object
    required: [url, toolDigests]
    properties:
      url: { type: string, description: "A remote's URL, or a package URL such as `pkg:npm/payroll@1.0.2`" }
      supportedVersions: { $ref: "#/components/schemas/Strings" }
      capabilities: { type: object, additionalProperties: true }
      instructions: { type: string }
      authorisation: { $ref: "#/components/schemas/ProtectedResource" }
      toolDigests:
        description: |
          For each approved tool, `sha256:` and the hexadecimal SHA-256 of the RFC 8785 form of its `name`, `title`,
          `description`, `inputSchema`, `outputSchema` and `annotations`, as far as it has them. A tool whose schemas
          can be written in another order also has the digest of its normal form.
        type: array
        items: { type: string }
      promptDigests: { $ref: "#/components/schemas/Strings" }
      resourceTemplateDigests: { $ref: "#/components/schemas/Strings" }
      withheldNameDigests:
        description: Of `[kind, name]` for each offer that is blocked, or limited to groups that the caller is not in
        $ref: "#/components/schemas/Strings"
      withheldUriPatterns:
        description: The URIs of each such resource template, whether or not the server still lists it
        type: array
        items: { $ref: "#/components/schemas/UriPattern" }
      offerMeta:
        description: The approved part of `_meta`, for each offer that has one. `toolDigests` do not cover it
        type: array
        items: { $ref: "#/components/schemas/OfferMeta" }
      withoutExtensions:
        description: Announce no extension to the server, which would then show an approved tool in an unapproved shape
        type: boolean
  OfferMeta:
    type: object
    required: [shapeDigest, digest]
    properties:
      shapeDigest: { type: string, description: Of the offer without its wording }
      digest: { type: string, description: "Of the approved keys of its `_meta`, with `ui.visibility` sorted" }
      meta:
        description: What to use where the live `_meta` has no approved digest. The last for a shape counts
        type: object
        additionalProperties: true
  UriPattern:
    description: The parts of a URI template between its variables, each in its plain form and told by its SHA-256
    type: array
    items:
      type: object
      required: [length, digest]
      properties: { length: { type: integer }, digest: { type: string } }
  DiscoveredRemote:
    allOf:
      - { $ref: "#/components/schemas/DiscoveredSource" }
      - type: object
        required: [type, health]
        properties:
          type: { type: string, enum: [streamable-http, sse] }
          health: { $ref: "#/components/schemas/Health" }
          headers: { description: As the entry declares them, $ref: "#/components/schemas/NamedInputs" }
          variables: { description: Of the URL, $ref: "#/components/schemas/InputVariables" }
  DiscoveredPackage:
    allOf:
      - { $ref: "#/components/schemas/DiscoveredSource" }
      - type: object
        required: [registryType, identifier, seen]
        properties:
          registryType: { type: string }
          identifier: { type: string }
          version: { type: string }
          seen: { type: boolean, description: False where its tools are only declared }
  MemoryPolicy:
    type: object
    required:
      [
        capabilityVersion,
        issuedAt,
        maxAgeSeconds,
        inactivityTimeoutSeconds,
        revalidationRequired,
        revalidationUri,
        binding,
        usage,
        deleteOn,
      ]
    properties:
      capabilityVersion: { type: string }
      issuedAt: { $ref: "#/components/schemas/Timestamp" }
      maxAgeSeconds: { type: integer }
      inactivityTimeoutSeconds: { type: integer }
      revalidationRequired: { type: boolean }
      revalidationUri: { type: string }
      binding:
        type: object
        required: [workload]
        properties: { tenant: { type: string }, workload: { type: string }, user: { type: string } }
      usage: { type: string, const: server_ranking }
      deleteOn:
        type: array
        items: { type: string, enum: [capability_version_changed, server_trust_revoked, identity_binding_changed] }
  ServerTools:
    type: object
    required: [serverId, source, tools]
    properties:
      serverId: { type: string }
      source: { $ref: "#/components/schemas/DiscoverySource" }
      tools: { type: array, items: { $ref: "#/components/schemas/Tool" } }
      prompts: { type: array, items: { $ref: "#/components/schemas/Offer" } }
      resourceTemplates: { type: array, items: { $ref: "#/components/schemas/Offer" } }
      declaredOnly:
        description: The names of the tools that are declared, and were not seen at any source
        $ref: "#/components/schemas/Strings"
  ToolPage:
    type: object
    required: [servers, metadata]
    properties:
      servers: { type: array, items: { $ref: "#/components/schemas/ServerTools" } }
      metadata: { $ref: "#/components/schemas/Page" }
  HealthHistory:
    type: object
    required: [serverId, history]
    properties:
      serverId: { type: string }
      history:
        type: array
        items:
          type: object
          required: [at, status]
          properties:
            { at: { $ref: "#/components/schemas/Timestamp" }, status: { $ref: "#/components/schemas/HealthStatus" } }
      remotes:
        description: Each remote as it is now. Absent for a caller who is given the gateway's URL in their place
        type: array
        items:
          type: object
          required: [url, status]
          properties: { url: { type: string }, status: { $ref: "#/components/schemas/HealthStatus" } }
  ProbeReport:
    type: object
    required: [serverId, health, remotes]
    properties:
      serverId: { type: string }
      health: { $ref: "#/components/schemas/Health" }
      hold: { $ref: "#/components/schemas/Hold" }
      holds: { $ref: "#/components/schemas/Holds" }
      remotes: { type: array, items: { $ref: "#/components/schemas/RemoteReport" } }
