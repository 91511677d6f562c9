paths:
  /v0.1/servers:
    get:
      operationId: listServers
      tags: [Official]
      x-role: anonymous
      summary: List approved versions, by name and then version
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - {
            name: search,
            in: query,
            description: "A literal part of the name, in any letter case",
            schema: { type: string },
          }
        - { name: version, in: query, description: "`latest` or an exact version", schema: { type: string } }
        - name: updated_since
          in: query
          description: Only what changed after this time, with deleted versions and tombstones for withdrawn ones
          schema: { type: string, format: date-time }
        - { $ref: "#/components/parameters/includeDeleted" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/EntryPage" } } }
  /v0.1/servers/{serverName}/versions:
    get:
      operationId: listVersions
      tags: [Official]
      x-role: anonymous
      summary: List the versions of a server, newest first
      description: Owners and reviewers also get the versions that are not approved.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/includeDeleted" }
      responses:
        "200":
          description: All of them in one page
          content: { application/json: { schema: { $ref: "#/components/schemas/EntryPage" } } }
  /v0.1/servers/{serverName}/versions/{version}:
    get:
      operationId: getVersion
      tags: [Official]
      x-role: anonymous
      summary: Get one version, or `latest`
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/version" }
        - { $ref: "#/components/parameters/includeDeleted" }
      responses:
        "200":
          description: The version
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
    put:
      operationId: editVersion
      tags: [Official]
      x-role: publisher
      summary: Edit a version
      description: An approved version is served unchanged until its revision is approved. The answer shows the revision.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/version" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ServerJson" } } }
      responses:
        "200":
          description: The version as edited
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
    delete:
      operationId: deleteVersion
      tags: [Official]
      x-role: publisher
      summary: Set the status of a version to `deleted`
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/version" }
      responses:
        "200":
          description: The deleted version
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
  /v0.1/servers/{serverName}/versions/{version}/status:
    patch:
      operationId: setVersionStatus
      tags: [Official]
      x-role: publisher
      summary: Set the status of a version
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/version" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/StatusChange" } } }
      responses:
        "200":
          description: The version
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
  /v0.1/servers/{serverName}/status:
    patch:
      operationId: setServerStatus
      tags: [Official]
      x-role: publisher
      summary: Set the status of all versions at once
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/StatusChange" } } }
      responses:
        "200":
          description: The versions that changed
          content: { application/json: { schema: { $ref: "#/components/schemas/StatusChangeResult" } } }
  /v0.1/publish:
    post:
      operationId: publish
      tags: [Official]
      x-role: publisher
      summary: Publish a new version
      description: >-
        A version that exists is refused with 400 and the code `duplicate_version`. At `/v0/publish`, which
        mcp-publisher calls, the code is `version_already_exists`.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ServerJson" } } }
      responses:
        "200":
          description: The version with its trust
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
  /v0.1/validate:
    post:
      operationId: validateDocument
      tags: [Official]
      x-role: none
      summary: Check a server.json without storing it
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ServerJson" } } }
      responses:
        "200":
          description: Errors and warnings
          content: { application/json: { schema: { $ref: "#/components/schemas/Validation" } } }
  /v0.1/auth/github-at:
    post:
      operationId: exchangeKey
      tags: [Official]
      x-role: none
      summary: Exchange a Lookout key for a short-lived token
      description: This is the route that `mcp-publisher login github --token` calls. GitHub is never contacted.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/KeyExchange" } } }
      responses:
        "200":
          description: The token
          content: { application/json: { schema: { $ref: "#/components/schemas/RegistryToken" } } }
  /v0.1/health:
    get:
      operationId: getHealth
      tags: [Official]
      x-role: none
      summary: Tell whether the process is alive
      responses:
        "200":
          description: Alive
          content: { application/json: { schema: { $ref: "#/components/schemas/Liveness" } } }
  /v0.1/ping:
    get:
      operationId: ping
      tags: [Official]
      x-role: none
      summary: Ping
      responses:
        "200":
          description: Pong
          content: { application/json: { schema: { $ref: "#/components/schemas/Pong" } } }
  /v0.1/version:
    get:
      operationId: getBuild
      tags: [Official]
      x-role: none
      summary: Tell which build this is
      responses:
        "200":
          description: The build
          content: { application/json: { schema: { $ref: "#/components/schemas/Build" } } }
  /v0.1/auth/github-oidc:
    post:
      operationId: exchangeGitHubToken
      tags: [Official]
      x-role: none
      summary: Exchange a GitHub Actions token for a short-lived token
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TokenExchange" } } }
      responses:
        "200":
          description: The token
          content: { application/json: { schema: { $ref: "#/components/schemas/RegistryToken" } } }
  /v0.1/auth/oidc:
    post:
      operationId: exchangeOidcToken
      tags: [Official]
      x-role: none
      summary: Exchange a token of any configured issuer for a short-lived token
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TokenExchange" } } }
      responses:
        "200":
          description: The token
          content: { application/json: { schema: { $ref: "#/components/schemas/RegistryToken" } } }
schemas:
  Entry:
    type: object
    required: [server, _meta]
    properties:
      server: { $ref: "#/components/schemas/ServerJson" }
      _meta:
        type: object
        required: [io.modelcontextprotocol.registry/official]
        additionalProperties: false
        properties:
          io.modelcontextprotocol.registry/official: { $ref: "#/components/schemas/OfficialMeta" }
          internal.lookout/synopsis: { $ref: "#/components/schemas/Synopsis" }
  OfficialMeta:
    description: A tombstone has only `status` and `isLatest`
    type: object
    required: [status, isLatest]
    additionalProperties: false
    properties:
      status: { $ref: "#/components/schemas/Status" }
      statusMessage: { type: string }
      statusChangedAt: { $ref: "#/components/schemas/Timestamp" }
      publishedAt: { $ref: "#/components/schemas/Timestamp" }
      updatedAt: { $ref: "#/components/schemas/Timestamp" }
      isLatest: { type: boolean }
  Status: { type: string, enum: [active, deprecated, deleted] }
  EntryPage:
    type: object
    required: [servers, metadata]
    properties:
      servers: { type: array, items: { $ref: "#/components/schemas/Entry" } }
      metadata: { $ref: "#/components/schemas/Page" }
  StatusChange:
    type: object
    required: [status]
    properties:
      status: { $ref: "#/components/schemas/Status" }
      statusMessage: { type: string, maxLength: 500 }
  StatusChangeResult:
    type: object
    required: [updatedCount, servers]
    properties:
      updatedCount: { type: integer }
      servers: { type: array, items: { $ref: "#/components/schemas/Entry" } }
  Validation:
    type: object
    required: [valid, issues]
    properties:
      valid: { type: boolean }
      issues: { type: array, items: { $ref: "#/components/schemas/Issue" } }
  KeyExchange:
    type: object
    required: [github_token]
    properties:
      github_token: { type: string, description: A Lookout key }
  RegistryToken:
    type: object
    required: [registry_token, expires_at]
    properties:
      registry_token: { type: string }
      expires_at: { type: integer, description: Unix seconds }
  Liveness: { type: object, required: [status], properties: { status: { type: string, const: ok } } }
  Pong: { type: object, required: [pong], properties: { pong: { type: boolean } } }
  Build:
    type: object
    required: [version, git_commit, build_time]
    properties: { version: { type: string }, git_commit: { type: string }, build_time: { type: string } }
  TokenExchange:
    type: object
    required: [oidc_token]
    properties:
      oidc_token: { type: string }
