paths:
  /v0.1/x/internal.lookout/status:
    get:
      operationId: getStatus
      tags: [Administration]
      x-role: admin
      summary: Tell how the registry and its background work stand
      responses:
        "200":
          description: The state
          content: { application/json: { schema: { $ref: "#/components/schemas/RegistryStatus" } } }
  /v0.1/x/internal.lookout/reindex:
    post:
      operationId: reindex
      tags: [Administration]
      x-role: admin
      summary: Ask for the search indexes to be rebuilt
      description: Search goes on meanwhile. `search.rebuilding` in the status is true until it is done.
      responses:
        "200":
          description: The state
          content: { application/json: { schema: { $ref: "#/components/schemas/RegistryStatus" } } }
  /v0.1/x/internal.lookout/diagnosis:
    get:
      operationId: diagnose
      tags: [Administration]
      x-role: admin
      summary: Check the deployment, and tell what to mend
      responses:
        "200":
          description: The checks
          content: { application/json: { schema: { $ref: "#/components/schemas/Diagnosis" } } }
  /v0.1/x/internal.lookout/backup:
    get:
      operationId: getBackup
      tags: [Administration]
      x-role: admin
      summary: Get the whole database as of one moment, for `lookout restore`
      responses:
        "200": { description: Gzipped JSON Lines, content: { application/gzip: { schema: { type: string } } } }
  /ready:
    get:
      operationId: getReadiness
      tags: [Administration]
      x-role: none
      summary: Tell whether this replica should be sent requests
      description: 503 while it starts, stops or cannot reach its database.
      responses:
        "200":
          description: Ready
          content: { application/json: { schema: { $ref: "#/components/schemas/Readiness" } } }
  /metrics:
    get:
      operationId: getMetrics
      tags: [Administration]
      x-role: admin
      summary: Get this replica's Prometheus metrics
      description: LOOKOUT_METRICS_KEY opens this too.
      responses:
        "200": { description: The text format, content: { text/plain: { schema: { type: string } } } }
  /openapi.yaml:
    get:
      operationId: getApiDocument
      tags: [Administration]
      x-role: none
      summary: Get this document
      responses:
        "200": { description: OpenAPI 3.1, content: { application/yaml: { schema: { type: string } } } }
  /.well-known/oauth-protected-resource:
    get:
      operationId: getResourceMetadata
      tags: [Administration]
      x-role: none
      summary: Tell where to get a token for the REST API (RFC 9728)
      responses:
        "200":
          description: The metadata
          content: { application/json: { schema: { $ref: "#/components/schemas/ResourceMetadata" } } }
  /.well-known/oauth-protected-resource/mcp:
    get:
      operationId: getMcpResourceMetadata
      tags: [Administration]
      x-role: none
      summary: Tell where to get a token for `/mcp` (RFC 9728)
      responses:
        "200":
          description: The metadata
          content: { application/json: { schema: { $ref: "#/components/schemas/ResourceMetadata" } } }
  /v0.1/x/internal.lookout/console:
    get:
      operationId: getConsoleSettings
      tags: [Administration]
      x-role: none
      summary: Tell a browser how it can sign in
      responses:
        "200":
          description: The ways in
          content: { application/json: { schema: { $ref: "#/components/schemas/ConsoleSettings" } } }
schemas:
  Readiness:
    type: object
    required: [status]
    properties: { status: { type: string, enum: [ready] } }
  Diagnosis:
    type: object
    required: [checks]
    properties:
      checks: { type: array, items: { $ref: "#/components/schemas/Check" } }
  Check:
    type: object
    required: [subject, result, finding]
    properties:
      subject: { type: string }
      result: { type: string, enum: [ok, warning, failure] }
      finding: { type: string }
      remedy: { type: string }
  ConsoleSettings:
    type: object
    required: [anonymous]
    properties:
      anonymous: { type: boolean, description: Whether there is an anonymous view }
      gateway: { $ref: "#/components/schemas/GatewayEntrance", description: Present where the hosted gateway is on }
      login:
        type: object
        description: Present where Lookout signs people in
        required: [issuer]
        properties:
          issuer: { type: string, description: "Lookout's own, which is its public URL" }
      oidc:
        type: object
        required: [issuer, clientId, scope, parameters]
        properties:
          issuer: { type: string }
          clientId: { type: string }
          scope: { type: string }
          parameters: { type: object, additionalProperties: { type: string } }
  ConfigStatus:
    type: object
    description: Of this replica's config file
    required: [loadedAt, needsRestart]
    properties:
      loadedAt: { type: string, format: date-time }
      error: { type: string, description: Why the file on disk is refused. The earlier settings are in force }
      refusedAt: { description: The other replicas that refuse their file, $ref: "#/components/schemas/Strings" }
      needsRestart:
        type: array
        description: The changed settings that keep their earlier value until a restart
        items: { type: string }
  RegistryStatus:
    type: object
    required: [database, search, validator, upstreams, webhooks]
    properties:
      upstreams: { type: array, items: { $ref: "#/components/schemas/UpstreamStatus" } }
      webhooks: { type: array, items: { $ref: "#/components/schemas/WebhookStatus" } }
      config: { $ref: "#/components/schemas/ConfigStatus" }
      jobsReplicas: { type: integer, description: How many replicas do background work }
      collector: { $ref: "#/components/schemas/CollectorStatus" }
      setAside: { type: array, items: { $ref: "#/components/schemas/SetAside" } }
      misreadBlocks: { type: array, items: { $ref: "#/components/schemas/PackageBlock" } }
      failingJobs:
        type: array
        description: The background jobs whose last round failed, on any replica
        items:
          type: object
          required: [job, error]
          properties:
            job: { type: string }
            error: { type: string }
            replica: { type: string, description: "Its host and process, unless it is the one that answers" }
      database:
        type: object
        required: [kind, servers, versions, awaitingReview]
        properties:
          kind: { type: string, enum: [postgresql, embedded] }
          servers: { type: integer }
          versions: { type: integer }
          awaitingReview: { type: integer }
      search:
        type: object
        required: [engine, semantic, pending, rebuilding, embeddings]
        properties:
          engine: { $ref: "#/components/schemas/SearchEngine" }
          semantic: { type: boolean }
          pending:
            {
              type: integer,
              description: "Changes that search does not show yet, and documents that wait for their vectors",
            }
          embeddings:
            type: object
            required: [pending]
            properties:
              model: { type: string }
              pending: { type: integer }
              error: { type: string, description: Why a model that is set is not in use }
          rebuilding: { type: boolean }
          error: { type: string, description: Why Meilisearch is not in use }
      validator:
        type: object
        required: [remotes, due, health]
        properties:
          remotes: { type: integer }
          due: { type: integer, description: Remotes whose probe is due or under way }
          health: { type: object, additionalProperties: { type: integer } }
  CollectorStatus:
    type: object
    required: [pending, failures]
    properties:
      pending: { type: integer, description: Events and calls not delivered yet. Calls are counted up to a million }
      failures: { type: integer, description: In a row }
      lastDeliveredAt: { $ref: "#/components/schemas/Timestamp" }
      error: { type: string }
      retryAt: { description: After a failure, $ref: "#/components/schemas/Timestamp" }
  SetAside:
    type: object
    description: What a queue could not handle, and has passed over
    required: [queue, count, items]
    properties:
      queue: { type: string }
      count: { type: integer }
      items:
        type: array
        description: The last 100
        items:
          type: object
          required: [item, reason, at]
          properties:
            item: { type: string }
            reason: { type: string }
            at: { $ref: "#/components/schemas/Timestamp" }
  ResourceMetadata:
    type: object
    required: [resource]
    properties:
      resource: { type: string }
      resource_name: { type: string }
      authorization_servers: { $ref: "#/components/schemas/Strings" }
      scopes_supported: { $ref: "#/components/schemas/Strings" }
      bearer_methods_supported: { $ref: "#/components/schemas/Strings" }
