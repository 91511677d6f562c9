paths:
  /v0.1/x/internal.lookout/servers/{serverName}/discover:
    get:
      operationId: discover
      tags: [Discovery]
      x-role: reader
      summary: Get what it takes to ask for one narrow token and to check the live tools
      parameters:
        - { $ref: "#/components/parameters/serverName" }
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
      capabilityMemory: { $ref: "#/components/schemas/MemoryPolicy" }
  DiscoveredRemote:
    type: object
    required: [type, url, health, toolDigests]
    properties:
      type: { type: string, enum: [streamable-http, sse] }
      url: { type: string }
      health: { $ref: "#/components/schemas/Health" }
      supportedVersions: { $ref: "#/components/schemas/Strings" }
      capabilities: { type: object, additionalProperties: true }
      instructions: { type: string }
      authorisation: { $ref: "#/components/schemas/ProtectedResource" }
      toolDigests:
        description: |
          One for each approved tool: `sha256:` and the hexadecimal SHA-256 of the RFC 8785 form of the tool's `name`,
          `title`, `description`, `inputSchema`, `outputSchema` and `annotations`, as far as it has them.
        type: array
        items: { type: string }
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
  ProbeReport:
    type: object
    required: [serverId, health, remotes]
    properties:
      serverId: { type: string }
      health: { $ref: "#/components/schemas/Health" }
      hold: { $ref: "#/components/schemas/Hold" }
      remotes: { type: array, items: { $ref: "#/components/schemas/RemoteReport" } }
