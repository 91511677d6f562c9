schemas:
  DeclaredSynopsis:
    description: |
      What a publisher says about a server. It goes in `_meta["internal.lookout/synopsis"]`, or under that key in the
      publisher-provided block. Letter case does not matter in the fixed lists, in categories or in regions.
    type: object
    additionalProperties: false
    properties:
      summary: { type: string, minLength: 1, maxLength: 2000 }
      owner: { $ref: "#/components/schemas/Owner" }
      capabilityCategories: { $ref: "#/components/schemas/Labels" }
      tags: { $ref: "#/components/schemas/Labels" }
      exampleGoals: { type: array, maxItems: 20, items: { type: string, minLength: 1, maxLength: 1000 } }
      capabilities: { type: array, maxItems: 200, items: { $ref: "#/components/schemas/Capability" } }
      tools: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Tool" } }
      authorisation: { $ref: "#/components/schemas/Authorisation" }
      dataHandling: { $ref: "#/components/schemas/DataHandling" }
      environments: { $ref: "#/components/schemas/Labels" }
      volatility: { type: string, enum: [stable, active, experimental] }
      documentationUrl:
        { type: string, format: uri, pattern: "^https?://", x-must: be an http:// or https:// URL, maxLength: 2000 }
  Label: { type: string, minLength: 1, maxLength: 200 }
  Labels: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Label" } }
  Owner:
    type: object
    additionalProperties: false
    properties:
      domain: { $ref: "#/components/schemas/Label" }
      team: { $ref: "#/components/schemas/Label" }
  Capability:
    type: object
    additionalProperties: false
    required: [id]
    properties:
      id: { $ref: "#/components/schemas/Label" }
      description: { type: string, maxLength: 2000 }
      operationType: { type: string, enum: [read, write, delete, admin] }
      risk: { $ref: "#/components/schemas/Risk" }
      scopes: { $ref: "#/components/schemas/Labels" }
  Risk: { type: string, enum: [low, medium, high] }
  Classification: { type: string, enum: [public, internal, confidential, restricted] }
  IdentityMode: { type: string, enum: [none, api_key, delegated_user, workload] }
  Authorisation:
    type: object
    additionalProperties: false
    properties:
      supportedModes: { type: array, items: { $ref: "#/components/schemas/IdentityMode" } }
  DataHandling:
    type: object
    additionalProperties: false
    properties:
      classification: { $ref: "#/components/schemas/Classification" }
      residency: { $ref: "#/components/schemas/Labels" }
      containsPersonalData: { type: boolean }
  Tool:
    description: An MCP tool definition
    type: object
    required: [name]
    additionalProperties: true
    properties:
      name: { type: string, minLength: 1 }
      title: { type: string }
      description: { type: string }
      inputSchema: { type: object, additionalProperties: true }
      outputSchema: { type: object, additionalProperties: true }
      annotations: { type: object, additionalProperties: true }
  Category:
    type: object
    required: [id, label, blurb]
    properties:
      id: { type: string }
      label: { type: string }
      blurb: { type: string }
