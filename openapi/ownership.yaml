paths:
  /v0.1/x/internal.lookout/servers/{serverName}/contact:
    put:
      operationId: setContact
      tags: [Review]
      x-role: overseer
      summary: Say where the owner of a name is reached
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Contact" } } }
      responses:
        "200":
          description: The contact now
          content: { application/json: { schema: { $ref: "#/components/schemas/Contact" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/deprecation:
    put:
      operationId: deprecate
      tags: [Review]
      x-role: publisher
      summary: Deprecate every version of a name, and name its successor
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Deprecation" } } }
      responses:
        "200":
          description: The name and its successor
          content: { application/json: { schema: { $ref: "#/components/schemas/Succession" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/move:
    post:
      operationId: moveServer
      tags: [Review]
      x-role: reviewer
      summary: Move a name into another team's namespace
      description: |
        The new name gets the latest version with its approvals, access and decisions on tools. The old one stays served,
        and is deprecated with the new one as its successor.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Move" } } }
      responses:
        "200":
          description: The old name and the new
          content: { application/json: { schema: { $ref: "#/components/schemas/Succession" } } }
schemas:
  Contact:
    type: object
    additionalProperties: false
    properties:
      contact:
        description: Left out to remove it
        type: string
        maxLength: 200
        pattern: '^(https://[!-~]+|[\w.+-]+@[\w.-]+|#[\w.-]+)$'
        x-must: "be an email address, an https:// URL or a channel such as #platform"
  Deprecation:
    type: object
    additionalProperties: false
    properties:
      successor: { type: string, description: A name that is served to the caller }
      statusMessage: { type: string, maxLength: 500 }
  Move:
    type: object
    required: [to]
    additionalProperties: false
    properties:
      to: { type: string, maxLength: 200, description: The new name }
  Succession:
    type: object
    required: [serverId]
    properties: { serverId: { type: string }, successor: { type: string } }
