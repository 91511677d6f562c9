paths:
  /v0.1/x/internal.lookout/servers/{serverName}/access-requests:
    post:
      operationId: requestAccess
      tags: [Rules]
      x-role: reader
      summary: Ask to call a server through the hosted gateway
      description: It is a conflict while an earlier request for that server waits.
      parameters: [{ $ref: "#/components/parameters/serverName" }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AccessReason" } } }
      responses:
        "200":
          description: The request
          content: { application/json: { schema: { $ref: "#/components/schemas/ServerAccessRequest" } } }
  /v0.1/x/internal.lookout/access-requests:
    get:
      operationId: listAccessRequests
      tags: [Rules]
      x-role: reader
      summary: List the caller's own requests for access, and those for the servers that the caller looks after
      parameters:
        - { name: status, in: query, schema: { $ref: "#/components/schemas/AccessRequestStatus" } }
        - { name: server, in: query, description: A name in which * stands for anything, schema: { type: string } }
        - { name: own, in: query, description: Only the caller's own, schema: { type: boolean } }
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        "200":
          description: A page, newest first
          content: { application/json: { schema: { $ref: "#/components/schemas/AccessRequestPage" } } }
  /v0.1/x/internal.lookout/access-requests/{id}:
    put:
      operationId: decideAccessRequest
      tags: [Rules]
      x-role: reader
      summary: Grant, decline or end a request for access
      description: The server's owner or a reviewer decides. Whoever asked can end it.
      parameters:
        - {
            name: id,
            example: 1,
            in: path,
            required: true,
            schema: { type: integer, minimum: 1, maximum: 9007199254740991 },
          }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AccessRequestDecision" } } }
      responses:
        "200":
          description: The request
          content: { application/json: { schema: { $ref: "#/components/schemas/ServerAccessRequest" } } }
schemas:
  AccessReason:
    type: object
    required: [reason]
    additionalProperties: false
    properties:
      reason: { type: string, maxLength: 2000, pattern: '\S', x-must: say why }
  AccessRequestStatus: { type: string, enum: [waiting, granted, declined, ended] }
  ServerAccessRequest:
    type: object
    required: [id, serverId, caller, reason, status, requestedAt]
    properties:
      id: { type: integer }
      serverId: { type: string }
      caller: { $ref: "#/components/schemas/Actor" }
      reason: { type: string }
      status: { $ref: "#/components/schemas/AccessRequestStatus" }
      requestedAt: { $ref: "#/components/schemas/Timestamp" }
      decidedBy: { $ref: "#/components/schemas/Actor" }
      answer: { type: string }
      until: { description: When a grant ends or ended, $ref: "#/components/schemas/Timestamp" }
  AccessRequestPage:
    type: object
    required: [requests, metadata]
    properties:
      requests: { type: array, items: { $ref: "#/components/schemas/ServerAccessRequest" } }
      metadata: { $ref: "#/components/schemas/Page" }
  AccessRequestDecision:
    type: object
    required: [status]
    additionalProperties: false
    properties:
      status: { type: string, enum: [granted, declined, ended] }
      until:
        {
          description: "For a grant: in 7 days unless given, and within a year",
          $ref: "#/components/schemas/Timestamp",
        }
      answer: { type: string, maxLength: 2000, description: For whoever asked }
