paths:
  /v0.1/x/internal.lookout/apply:
    post:
      operationId: applyEntries
      tags: [Review]
      x-role: overseer
      summary: Make the registry match a batch of entries
      description: |
        Each entry goes in whole or is refused on its own, with the caller's rights. One that matches already writes no event.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ApplyRequest" } } }
      responses:
        "200":
          description: One result for each entry in order and then for each removal
          content: { application/json: { schema: { $ref: "#/components/schemas/ApplyReport" } } }
schemas:
  ApplyRequest:
    type: object
    required: [set]
    additionalProperties: false
    properties:
      set: { type: string, minLength: 1, maxLength: 1000, description: Names the files that manage these entries }
      entries: { type: array, maxItems: 100, description: Each an `AppliedEntry`, items: {} }
      remove:
        {
          description: Names whose versions in the set are to be deleted,
          type: array,
          maxItems: 100,
          items: { type: string },
        }
      prune: { type: boolean, description: End the set's decisions on tools that an entry no longer lists }
      dryRun: { type: boolean }
  AppliedEntry:
    description: What is left out stays as it is
    type: object
    required: [server]
    additionalProperties: false
    properties:
      $schema: { type: string }
      server: { type: object, additionalProperties: true }
      access: { $ref: "#/components/schemas/Access" }
      contact: { type: string }
      tools: { $ref: "#/components/schemas/AppliedDecisions" }
      prompts: { $ref: "#/components/schemas/AppliedDecisions" }
      resourceTemplates: { $ref: "#/components/schemas/AppliedDecisions" }
  AppliedDecisions:
    description: By name
    type: object
    maxProperties: 1000
    additionalProperties:
      type: object
      required: [status]
      additionalProperties: false
      properties:
        status: { type: string, enum: [approved, blocked] }
        groups: { $ref: "#/components/schemas/Labels" }
        reason: { type: string, maxLength: 2000 }
        digest: { type: string, description: "Of the definition to approve. Without it, no definition is." }
  ApplyResult:
    type: object
    required: [outcome, changes, issues]
    properties:
      outcome: { type: string, enum: [changed, unchanged, refused] }
      name: { type: string }
      version: { type: string }
      changes: { $ref: "#/components/schemas/Strings" }
      issues: { type: array, items: { $ref: "#/components/schemas/Issue" } }
  ApplyReport:
    type: object
    required: [results]
    properties:
      results: { type: array, items: { $ref: "#/components/schemas/ApplyResult" } }
