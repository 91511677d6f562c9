paths:
  /v0.1/x/internal.lookout/audit:
    get:
      operationId: listAudit
      tags: [Review]
      x-role: reviewer
      summary: List who changed what, newest first
      parameters: &filters
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - {
            name: actor,
            in: query,
            description: "The id or the name of a key or of a token's subject. `*text*` finds part of a name, in any letter case",
            schema: { type: string },
          }
        - {
            name: name,
            in: query,
            description: "A server's name in which * stands for anything. In `*text*`, letter case does not matter",
            schema: { type: string },
          }
        - {
            name: actorId,
            in: query,
            description: "Exactly this id, whatever others are named",
            schema: { type: string },
          }
        - { name: since, in: query, schema: { type: string, format: date-time } }
        - { name: until, in: query, schema: { type: string, format: date-time } }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/AuditPage" } } }
  /v0.1/x/internal.lookout/audit/reads:
    get:
      operationId: listReads
      tags: [Review]
      x-role: reviewer
      summary: List who searched or read what, newest first
      description: |
        A caller's reads of the audit trail, the keys, people, usage, and others' goals and requests are each logged at most once a minute by a replica.
      parameters: *filters
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/ReadPage" } } }
schemas:
  Actor:
    type: object
    required: [id, name]
    properties: { id: { type: string }, name: { type: string } }
  EventType:
    type: string
    enum:
      [
        published,
        edited,
        approved,
        rejected,
        revoked,
        reopened,
        status,
        hold,
        access,
        offer,
        synopsis,
        observed,
        drift,
        health,
        key_created,
        key_deleted,
        key_rotated,
        signed_in,
        signed_out,
        rights,
        consent,
        person_block,
        signing_key,
        config,
        package_block,
        advisory,
        renewal,
        contact,
        moved,
        collection,
        connection,
        rule,
        confirmation_requested,
        confirmation,
        access_requested,
        access_decided,
        forgotten,
        backup,
        export,
      ]
  AuditEvent:
    type: object
    required: [id, at, type, actor]
    properties:
      id: { type: integer }
      at: { $ref: "#/components/schemas/Timestamp" }
      type: { $ref: "#/components/schemas/EventType" }
      actor: { $ref: "#/components/schemas/Actor" }
      name: { type: string }
      version: { type: string }
      before: {}
      after: {}
  AuditPage:
    type: object
    required: [events, metadata]
    properties:
      events: { type: array, items: { $ref: "#/components/schemas/AuditEvent" } }
      metadata: { $ref: "#/components/schemas/Page" }
  Read:
    type: object
    required: [id, at, type, actor, servers]
    properties:
      id: { type: integer }
      at: { $ref: "#/components/schemas/Timestamp" }
      type:
        { type: string, enum: [search, discover, tools, export, feedback, audit, keys, people, usage, goals, requests] }
      actor: { $ref: "#/components/schemas/Actor" }
      query: { type: string }
      servers: { $ref: "#/components/schemas/Strings" }
  ReadPage:
    type: object
    required: [reads, metadata]
    properties:
      reads: { type: array, items: { $ref: "#/components/schemas/Read" } }
      metadata: { $ref: "#/components/schemas/Page" }
