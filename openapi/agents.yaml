paths:
  /v0.1/x/internal.lookout/memory/revalidate:
    post:
      operationId: revalidateMemory
      tags: [Discovery]
      x-role: reader
      summary: Check remembered capabilities before they are used again
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RevalidationRequest" } } }
      responses:
        "200":
          description: One result for each record in order
          content: { application/json: { schema: { $ref: "#/components/schemas/Revalidation" } } }
  /v0.1/x/internal.lookout/connectors:
    get:
      operationId: listConnectors
      tags: [Discovery]
      x-role: reader
      summary: List what to show of each server before login
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/ConnectorPage" } } }
schemas:
  RevalidationRequest:
    type: object
    required: [records]
    additionalProperties: false
    properties:
      records:
        type: array
        maxItems: 500
        items:
          type: object
          required: [serverId, capabilityVersion]
          properties: { serverId: { type: string }, capabilityVersion: { type: string } }
  Revalidation:
    type: object
    required: [results]
    properties:
      results:
        type: array
        items:
          type: object
          required: [serverId, state]
          properties:
            serverId: { type: string }
            state:
              { type: string, enum: [valid, changed, gone], description: "Revoked, hidden and absent are all `gone`" }
            capabilityMemory: { $ref: "#/components/schemas/MemoryPolicy" }
  Connector:
    type: object
    required: [id, name, blurb, categories, modes]
    properties:
      id: { type: string }
      name: { type: string }
      blurb: { type: string, description: Built from the category list and never from a publisher's text }
      categories: { $ref: "#/components/schemas/Strings" }
      modes: { type: array, items: { $ref: "#/components/schemas/IdentityMode" } }
  ConnectorPage:
    type: object
    required: [connectors, metadata]
    properties:
      connectors: { type: array, items: { $ref: "#/components/schemas/Connector" } }
      metadata: { $ref: "#/components/schemas/Page" }
  CapabilityMatches:
    description: What the tool `capability_search` at `/mcp` returns
    type: object
    required: [matches]
    properties:
      fit: { $ref: "#/components/schemas/Fit" }
      note: { type: string }
      steps: { type: array, items: { type: object, additionalProperties: true } }
      matches:
        type: array
        items:
          type: object
          required: [serverId, displayName, description]
          properties:
            fit: { $ref: "#/components/schemas/Fit" }
            serverId: { type: string }
            displayName: { type: string }
            description: { type: string }
            capabilityCategories: { $ref: "#/components/schemas/Strings" }
            risk: { $ref: "#/components/schemas/Risk" }
            productionApproved: { type: boolean }
            health: { $ref: "#/components/schemas/HealthStatus" }
            deprecated: { type: boolean }
            detailsRestricted: { type: boolean }
      semantic:
        { type: boolean, description: "False means that only keywords were compared, so other words may find more" }
      total: { type: integer }
      facets: { $ref: "#/components/schemas/Facets" }
  CapabilityReference:
    type: object
    required: [serverId]
    additionalProperties: false
    properties:
      serverId: { type: string, description: "From a match, such as com.example/staff-operations" }
  CapabilityDescription:
    description: What the tool `capability_describe` at `/mcp` returns
    type: object
    required: [synopsis]
    properties:
      synopsis: { $ref: "#/components/schemas/Synopsis" }
      discovery: { $ref: "#/components/schemas/Discovery" }
      tools: { type: array, items: { type: string }, description: "One line a tool, for inspectors" }
