paths:
  /v0.1/x/internal.lookout/import:
    post:
      operationId: importEntries
      tags: [Administration]
      x-role: admin
      summary: Import a batch of entries
      description: |
        An entry is a server.json, an entry of the official API, an exported one, or `{packageBlock}` from an export. The
        body may have 16 MiB, for the sake of pins. Each entry succeeds or is refused on its own. A stored version's text is never overwritten. Of an export's decisions on what is stored already, those that
        narrow are applied, and each other one is an issue with the reference `not-applied`. An export of 0.2.0 or earlier
        has no package blocks, so each of its entries that uses a package gets the issue `no-blocks`.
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
      summary: Export every version with its synopsis, trust, access and pins, and the package blocks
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
            reason: { type: string }
            appliedSet: { type: string }
            uriTemplates: { $ref: "#/components/schemas/Strings" }
      productionApproved: { type: boolean }
      followsRejection: { type: boolean, description: Edits wait until a reviewer approves one }
      authors:
        description: Of the text that waits, who may not approve it
        type: array
        maxItems: 1000
        items: { $ref: "#/components/schemas/Actor" }
      reviewedAt: { $ref: "#/components/schemas/Timestamp" }
      block: { description: The package block that covers it, $ref: "#/components/schemas/PackageBlock" }
      sources:
        description: |
          A name's first entry has all of its sources, and the others an empty list. If no entry names an approved
          version's remote, what that shows waits for a reviewer.
        type: array
        items: { $ref: "#/components/schemas/ExportedSource" }
      revision:
        { type: object, additionalProperties: true, description: The server.json of an edit that waits for review }
  ExportedSource:
    description: What is approved at a remote or a package, and what it was last seen to offer
    type: object
    required: [type, url]
    additionalProperties: false
    properties:
      type: { type: string, enum: [streamable-http, sse, package] }
      url: { type: string, minLength: 1 }
      pin: { $ref: "#/components/schemas/Pin" }
      observation: { $ref: "#/components/schemas/Observation" }
      announced: { type: array, items: { $ref: "#/components/schemas/Tool" } }
      personalForms: { type: array, items: { $ref: "#/components/schemas/ExportedForm" } }
      userForms: { type: array, items: { $ref: "#/components/schemas/ExportedForm" } }
      reported:
        type: object
        required: [by, at, byReviewer]
        properties:
          by: { $ref: "#/components/schemas/Actor" }
          at: { $ref: "#/components/schemas/Timestamp" }
          byReviewer: { type: boolean }
          personal: { type: boolean }
      scanned: { type: boolean }
      findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
      acceptedFindings: { $ref: "#/components/schemas/Strings" }
      alarms: { description: The causes that have placed their hold already, $ref: "#/components/schemas/Strings" }
  Pin:
    description: The approved part of a source's observations
    allOf:
      - { $ref: "#/components/schemas/Observation" }
      - type: object
        properties:
          awaitsReview:
            type: boolean
            description: The server may have drifted, so no probe settles what a declared tool leaves out
          withoutExtensions:
            type: boolean
            description: A pinned tool has another shape for clients with extensions, which waits for a review
  ExportedForm:
    description: An offer as a user of the hosted gateway was shown it
    type: object
    required: [kind, offer]
    properties:
      kind: { $ref: "#/components/schemas/OfferKind" }
      offer: { $ref: "#/components/schemas/Offer" }
      covers: { $ref: "#/components/schemas/Offer" }
      userId: { type: string }
      shared: { type: boolean }
      hasOtherUsers: { type: boolean }
      findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
  ExportPage:
    type: object
    required: [servers, metadata]
    properties:
      servers: { type: array, items: { $ref: "#/components/schemas/ExportedEntry" } }
      packageBlocks:
        description: On the first page. To import one, send it as `{packageBlock}`, before the versions.
        type: array
        items: { $ref: "#/components/schemas/PackageBlock" }
      metadata: { $ref: "#/components/schemas/Page" }
