schemas:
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
