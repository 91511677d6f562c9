paths:
  /v0.1/x/internal.lookout/search/feedback:
    post:
      operationId: sendFeedback
      tags: [Discovery]
      x-role: reader
      summary: Say that a server served a goal, so that later searches find it
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Feedback" } } }
      responses:
        "204":
          description: It was received
  /v0.1/x/internal.lookout/search/learned:
    get:
      operationId: getLearned
      tags: [Administration]
      x-role: admin
      summary: Count what search has learned, by server and by caller
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 20 } }
      responses:
        "200":
          description: Those with the most goals first
          content: { application/json: { schema: { $ref: "#/components/schemas/Learned" } } }
    delete:
      operationId: forgetLearned
      tags: [Deleting]
      x-role: admin
      summary: Forget what was learned of a server or from a caller
      x-closed-query: true
      parameters:
        - { name: server, in: query, description: A name in which * stands for anything, schema: { type: string } }
        - { name: caller, in: query, description: A caller's id, schema: { type: string } }
      responses:
        "200":
          description: How many goals went
          content: { application/json: { schema: { $ref: "#/components/schemas/Forgotten" } } }
schemas:
  Feedback:
    type: object
    required: [query, serverId]
    additionalProperties: false
    properties:
      query: { type: string, pattern: '\S', maxLength: 20000, x-must: hold a goal }
      serverId: { type: string, maxLength: 1000 }
      tool: { type: string, maxLength: 1000, description: The name of its tool that served the goal }
  Learned:
    type: object
    required: ["on", keepsGoals, counts, servers, callers]
    properties:
      "on": { type: boolean }
      keepsGoals: { type: boolean, description: "False where no goal's text is kept, here or in the log of reads" }
      counts:
        type: object
        required: [goals, servers, callers]
        properties: { goals: { type: integer }, servers: { type: integer }, callers: { type: integer } }
      servers:
        type: array
        items:
          type: object
          required: [serverId, goals]
          properties: { serverId: { type: string }, goals: { type: integer } }
      callers:
        type: array
        items:
          type: object
          required: [caller, goals, weight]
          properties:
            caller: { $ref: "#/components/schemas/Actor" }
            goals: { type: integer }
            weight: { type: number, description: "From 1 down to 0, as its feedback proves implausible" }
  Forgotten:
    type: object
    required: [forgotten]
    properties: { forgotten: { type: integer } }
