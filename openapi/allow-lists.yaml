paths:
  /v0.1/x/internal.lookout/allowlists/{product}:
    get:
      operationId: getAllowList
      tags: [Discovery]
      x-role: anonymous
      summary: Get a product's managed list of what is served to the caller
      x-closed-query: true
      parameters:
        - &product {
            name: product,
            in: path,
            required: true,
            schema: { type: string, enum: [copilot, claude-code, cursor, kiro] },
          }
        - &collection { name: collection, in: query, schema: { type: string } }
        - &gateway {
            name: gateway,
            in: query,
            description: Leave out the remotes that the hosted gateway does not serve,
            schema: { type: boolean },
          }
        - &direct { name: direct, in: query, description: Without the hosted gateway, schema: { type: boolean } }
      responses:
        "200":
          description: The file as the product takes it
          content: { application/json: { schema: { $ref: "#/components/schemas/AllowList" } } }
  /v0.1/x/internal.lookout/allowlists/{product}/report:
    get:
      operationId: getAllowListReport
      tags: [Discovery]
      x-role: anonymous
      summary: Get that list, and what was left out of it
      x-closed-query: true
      parameters:
        - *product
        - *collection
        - *gateway
        - *direct
      responses:
        "200":
          description: Both
          content: { application/json: { schema: { $ref: "#/components/schemas/AllowListReport" } } }
schemas:
  AllowListProduct: { type: string, enum: [copilot, claude-code, cursor, kiro] }
  AllowList: { type: object, additionalProperties: true }
  AllowListReport:
    type: object
    required: [list, leftOut]
    properties:
      list: { $ref: "#/components/schemas/AllowList" }
      leftOut:
        type: array
        items:
          type: object
          required: [name, version, source, reason, wholeVersion]
          properties:
            name: { type: string }
            version: { type: string }
            source: { type: string }
            reason: { type: string }
            wholeVersion: { type: boolean, description: Whether the list has no other source of this version either }
