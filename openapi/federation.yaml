paths:
  /v0.1/x/internal.lookout/changes:
    get:
      operationId: listChanges
      tags: [Discovery]
      x-role: reader
      summary: Follow the catalogue as this caller sees it, in commit order
      description: |
        A version stands in the feed once, at its last change. Without a cursor the feed starts from the beginning.
        `nextCursor` is always given. 410 means "start again": the database was restored, or the caller's rights changed.
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - name: from
          in: query
          description: Where to start without a cursor. `now` passes over all but the last write so far
          schema: { type: string, enum: [beginning, now] }
        - name: wait
          in: query
          description: Seconds to hold the request while there is nothing new; never more than 30
          schema: { type: integer, minimum: 0 }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/ChangePage" } } }
  /v0.1/x/internal.lookout/sync:
    post:
      operationId: sync
      tags: [Administration]
      x-role: admin
      summary: Ask for the upstreams to be mirrored now
      description: An upstream's `syncing` in the status is true until it is done.
      parameters:
        - { name: upstream, in: query, description: Only the one of this name, schema: { type: string } }
        - {
            name: full,
            in: query,
            description: Read everything and remove what has vanished,
            schema: { type: boolean },
          }
      responses:
        "200":
          description: The state
          content: { application/json: { schema: { $ref: "#/components/schemas/RegistryStatus" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/synopsis:
    put:
      operationId: attachSynopsis
      tags: [Review]
      x-role: reviewer
      summary: Give a mirrored name a synopsis
      description: It applies to every version, future ones too. A version with other remotes then waits for review.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/DeclaredSynopsis" } } }
      responses:
        "200":
          description: The synopsis as stored
          content: { application/json: { schema: { $ref: "#/components/schemas/DeclaredSynopsis" } } }
schemas:
  FeedItem:
    type: object
    required: [type, name, version, at]
    properties:
      type: { type: string, enum: [upsert, remove] }
      name: { type: string }
      version: { type: string }
      at: { $ref: "#/components/schemas/Timestamp" }
  ChangePage:
    type: object
    required: [changes, metadata]
    properties:
      changes: { type: array, items: { $ref: "#/components/schemas/FeedItem" } }
      metadata:
        {
          type: object,
          required: [count, nextCursor],
          properties: { count: { type: integer }, nextCursor: { type: string } },
        }
  SyncReport:
    type: object
    required: [added, updated, unchanged, refused, problems]
    properties:
      added: { type: integer }
      updated: { type: integer }
      unchanged: { type: integer }
      refused: { type: integer }
      removed: { type: integer, description: Versions that had vanished without a tombstone. Absent if none }
      problems: { type: array, items: { type: string }, description: The first few refusals }
  UpstreamStatus:
    type: object
    required: [name, syncing]
    properties:
      name: { type: string }
      syncing: { type: boolean }
      lastSuccessAt: { $ref: "#/components/schemas/Timestamp" }
      lastFullReadAt: { $ref: "#/components/schemas/Timestamp" }
      nextSyncAt: { $ref: "#/components/schemas/Timestamp" }
      error: { type: string, description: Why the last sync did not finish }
      lastSync: { $ref: "#/components/schemas/SyncReport" }
  WebhookStatus:
    type: object
    required: [name, pending, failures]
    properties:
      name: { type: string }
      pending: { type: integer, description: Events not delivered yet }
      failures: { type: integer, description: In a row }
      lastDeliveredAt: { $ref: "#/components/schemas/Timestamp" }
      error: { type: string }
