paths:
  /v0.1/x/internal.lookout/confirmations:
    get:
      operationId: listConfirmations
      tags: [Rules]
      x-role: reader
      summary: List the calls that wait for the caller's answer, and the caller's own
      responses:
        "200":
          description: The newest 200, without their arguments
          content: { application/json: { schema: { $ref: "#/components/schemas/ConfirmationList" } } }
    post:
      operationId: claimConfirmation
      tags: [Rules]
      x-role: reader
      summary: Use up the confirmations of a call, or ask for them
      description: For a gateway that runs on the caller's machine.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ConfirmationClaim" } } }
      responses:
        "200":
          description: Whether the call may be sent now
          content: { application/json: { schema: { $ref: "#/components/schemas/ConfirmationStanding" } } }
  /v0.1/x/internal.lookout/confirmations/{id}:
    get:
      operationId: getConfirmation
      tags: [Rules]
      x-role: reader
      summary: Get a call that needs a confirmation
      parameters:
        - &id { name: id, example: from-the-link, in: path, required: true, schema: { type: string, maxLength: 64 } }
      responses:
        "200":
          description: With its arguments while it waits
          content: { application/json: { schema: { $ref: "#/components/schemas/Confirmation" } } }
    put:
      operationId: decideConfirmation
      tags: [Rules]
      x-role: reader
      summary: Confirm or decline a call
      parameters: [*id]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ConfirmationDecision" } } }
      responses:
        "200":
          description: The decision
          content: { application/json: { schema: { $ref: "#/components/schemas/Confirmation" } } }
schemas:
  Confirmation:
    type: object
    required: [id, status, caller, serverId, method, name, rules, requestedAt, expiresAt]
    properties:
      id: { type: string }
      status: { type: string, enum: [waiting, confirmed, declined, used] }
      caller: { $ref: "#/components/schemas/Actor" }
      serverId: { type: string }
      method: { type: string }
      name: { type: string, description: Of the tool or the prompt. Empty for a resource }
      rules:
        type: array
        items: { type: object, required: [id], properties: { id: { type: string }, message: { type: string } } }
      by: { description: The groups that decide. Without them the caller does, $ref: "#/components/schemas/Strings" }
      requestedAt: { $ref: "#/components/schemas/Timestamp" }
      expiresAt: { $ref: "#/components/schemas/Timestamp" }
      decidedBy: { $ref: "#/components/schemas/Actor" }
      arguments: { type: object, additionalProperties: true }
      whyNot: { type: string, description: Why this credential cannot confirm it }
  ConfirmationList:
    type: object
    required: [confirmations]
    properties:
      confirmations: { type: array, items: { $ref: "#/components/schemas/Confirmation" } }
  ConfirmationDecision:
    type: object
    required: [status]
    additionalProperties: false
    properties:
      status: { type: string, enum: [confirmed, declined] }
  ConfirmationClaim:
    type: object
    required: [serverId, method, name, arguments, rules]
    additionalProperties: false
    properties:
      serverId: { type: string, maxLength: 200 }
      method: { type: string, enum: [tools/call, prompts/get, resources/read] }
      name: { type: string, maxLength: 1000 }
      arguments: { type: string, description: As JSON }
      rules: { type: array, minItems: 1, maxItems: 500, items: { $ref: "#/components/schemas/RuleId" } }
  ConfirmationStanding:
    type: object
    required: [status]
    properties:
      status: { type: string, enum: [confirmed, waiting, declined, impossible] }
      message: { type: string, description: What to tell the caller unless it is confirmed }
