paths:
  /v0.1/x/internal.lookout/import:
    post:
      operationId: importEntries
      tags: [Administration]
      x-role: admin
      summary: Import a batch of entries
      description: |
        An entry is a server.json, an entry of the official API, or an exported one. Each succeeds or is refused on its
        own. A stored version's text is never overwritten. Of an export's decisions on what is stored already, those that
        narrow are applied, and each other one is an issue with the reference `not-applied`.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ImportRequest" } } }
      responses:
        "200":
          description: One result for each entry in order
          content: { application/json: { schema: { $ref: "#/components/schemas/ImportReport" } } }
  /v0.1/x/internal.lookout/export:
    get:
      operationId: exportEntries
      tags: [Administration]
      x-role: admin
      summary: Export every version with its declared synopsis, trust and access
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/ExportPage" } } }
schemas:
  ImportRequest:
    type: object
    required: [entries]
    additionalProperties: false
    properties:
      entries: { type: array, maxItems: 200, items: {} }
      dryRun: { type: boolean }
  ImportReport:
    type: object
    required: [results]
    properties:
      results: { type: array, items: { $ref: "#/components/schemas/ImportResult" } }
  ImportResult:
    type: object
    required: [outcome, repairs, issues]
    properties:
      outcome:
        {
          type: string,
          enum: [imported, updated, unchanged, refused],
          description: "`updated` is a newer status, or a narrower decision",
        }
      name: { type: string }
      version: { type: string }
      trust: { $ref: "#/components/schemas/TrustStatus" }
      repairs: { type: array, items: { $ref: "#/components/schemas/Repair" } }
      issues:
        {
          type: array,
          items: { $ref: "#/components/schemas/Issue" },
          description: "Why it was refused, why it waits for review, or what was not applied",
        }
  ExportedEntry:
    type: object
    required: [server, _meta]
    properties:
      server: { $ref: "#/components/schemas/ServerJson" }
      _meta:
        type: object
        required: [io.modelcontextprotocol.registry/official, internal.lookout/export]
        properties:
          io.modelcontextprotocol.registry/official: { $ref: "#/components/schemas/OfficialMeta" }
          internal.lookout/export: { $ref: "#/components/schemas/ExportedState" }
  ExportedState:
    type: object
    required: [trust, access]
    additionalProperties: false
    properties:
      trust: { $ref: "#/components/schemas/TrustStatus" }
      reason: { type: string }
      access: { $ref: "#/components/schemas/Access" }
      hold: { $ref: "#/components/schemas/Hold" }
      holds: { $ref: "#/components/schemas/Holds" }
      offers:
        description: What is blocked, or limited to groups
        type: array
        maxItems: 3000
        items:
          type: object
          required: [kind, name, status]
          additionalProperties: false
          properties:
            kind: { $ref: "#/components/schemas/OfferKind" }
            name: { type: string, minLength: 1, maxLength: 1000 }
            status: { type: string, enum: [approved, blocked] }
            groups: { $ref: "#/components/schemas/Labels" }
            reason: { type: string, maxLength: 2000 }
      productionApproved: { type: boolean }
      revision:
        { type: object, additionalProperties: true, description: The server.json of an edit that waits for review }
  ExportPage:
    type: object
    required: [servers, metadata]
    properties:
      servers: { type: array, items: { $ref: "#/components/schemas/ExportedEntry" } }
      metadata: { $ref: "#/components/schemas/Page" }
