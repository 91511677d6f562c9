paths:
  /v0.1/x/internal.lookout/servers/{serverName}/observations:
    post:
      operationId: reportObservation
      tags: [Review]
      x-role: overseer
      summary: Report what one source of a version offers
      description: |
        The registry scans the report and compares it with what is approved. It approves nothing. An owner's report does
        not replace what the validator or a reviewer saw, while that waits for review.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ObservationReport" } } }
      responses:
        "200":
          description: The source as a review shows it
          content: { application/json: { schema: { $ref: "#/components/schemas/ReportResult" } } }
schemas:
  ObservationReport:
    type: object
    required: [observation]
    additionalProperties: false
    properties:
      version: { type: string, description: The highest that is not deleted unless given }
      source: { type: string, description: "A remote's URL, or a package's identifier or URL" }
      package:
        description: What was started, if that is known. It must be one of the version's packages.
        type: object
        required: [registryType, identifier]
        additionalProperties: false
        properties: { registryType: { type: string }, identifier: { type: string }, version: { type: string } }
      observation: { $ref: "#/components/schemas/Observation" }
      personal:
        type: boolean
        description: |
          The source was read with somebody's own account. Once approved, its offers go only to those whom the server
          shows the same, and are in no search. Its instructions are not stored.
  ReportResult:
    type: object
    required: [serverId, version, changed, waitsForReview, source]
    properties:
      serverId: { type: string }
      version: { type: string }
      changed: { type: boolean, description: Whether it differs from the source's last observation }
      waitsForReview: { type: boolean }
      source: { $ref: "#/components/schemas/RemoteReport" }
  Observation:
    description: What one source was seen to offer. A field that the server did not show is left out.
    type: object
    properties:
      supportedVersions: { $ref: "#/components/schemas/Strings" }
      capabilities: { type: object, additionalProperties: true }
      instructions: { type: string }
      tools: { type: array, items: { $ref: "#/components/schemas/Tool" } }
      prompts: { type: array, items: { $ref: "#/components/schemas/Offer" } }
      resourceTemplates: { type: array, items: { $ref: "#/components/schemas/Offer" } }
      authorisation: { $ref: "#/components/schemas/ProtectedResource" }
  ProtectedResource:
    description: From the RFC 9728 metadata of a server that answers 401
    type: object
    required: [issuers, scopes]
    properties:
      resource: { type: string }
      issuers: { $ref: "#/components/schemas/Strings" }
      scopes: { $ref: "#/components/schemas/Strings" }
  Finding:
    description: Text that may be meant to steer a model
    type: object
    required: [id, rule, certainty, path, excerpt]
    properties:
      id: { type: string, description: "A hash of the rule, the path and the whole text, so it changes with the text" }
      rule: { type: string }
      certainty: { type: string, enum: [sure, doubtful] }
      path: { type: string }
      excerpt: { type: string }
