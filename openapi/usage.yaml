paths:
  /v0.1/x/internal.lookout/usage:
    get:
      operationId: getUsage
      tags: [Gateway]
      x-role: overseer
      summary: Count the calls through the gateway by server, tool, caller and day
      x-closed-query: true
      parameters:
        - &server {
            name: server,
            in: query,
            description: A name in which * stands for anything,
            schema: { type: string },
          }
        - &tool { name: tool, in: query, description: Likewise, schema: { type: string } }
        - &caller { name: caller, in: query, description: An id or a name, schema: { type: string } }
        - { name: since, in: query, description: 30 days ago unless given, schema: { type: string, format: date-time } }
        - &until { name: until, in: query, schema: { type: string, format: date-time } }
        - {
            name: limit,
            in: query,
            description: Rows in each list,
            schema: { type: integer, minimum: 1, maximum: 10000 },
          }
      responses:
        "200":
          description: The busiest first. An owner gets its own servers
          content: { application/json: { schema: { $ref: "#/components/schemas/Usage" } } }
  /v0.1/x/internal.lookout/usage/calls:
    get:
      operationId: listCalls
      tags: [Gateway]
      x-role: overseer
      summary: List the calls through the gateway, newest first
      parameters:
        - *server
        - *tool
        - *caller
        - { name: callerId, in: query, description: "An id only, which no name can pass for", schema: { type: string } }
        - {
            name: rule,
            in: query,
            description: "Only the calls that this rule matched. With `*`, all that a rule matched or found something in",
            schema: { type: string, pattern: '^(\*|[a-z0-9._-]{1,64})$', x-must: be a rule's id or * },
          }
        - { name: since, in: query, schema: { type: string, format: date-time } }
        - *until
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/CallPage" } } }
    post:
      operationId: reportCalls
      tags: [Gateway]
      x-role: reader
      summary: Add the calls of a gateway on the caller's machine to the log
      description: They are marked as the caller's own word. A call that is sent twice is logged once.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CallReport" } } }
      responses:
        "204": { description: Noted }
schemas:
  CallOutcome:
    description: "`unknown` is a call that was begun, and is still running or was cut off by a crash"
    type: string
    enum: [ok, tool_error, failed, refused, cancelled, input_required, unknown]
  Call:
    type: object
    required: [id, at, caller, serverId, method, outcome, ms]
    properties:
      id: { type: integer }
      at: { $ref: "#/components/schemas/Timestamp" }
      caller: { $ref: "#/components/schemas/Actor" }
      serverId: { type: string }
      method: { type: string, description: "`tools/call`, `prompts/get` or `resources/read`" }
      tool: { type: string, description: Or the prompt }
      uri: { type: string, description: Of the resource }
      outcome: { $ref: "#/components/schemas/CallOutcome" }
      reason: { type: string, description: "Why it was refused or failed, such as `on_hold`" }
      ms: { type: integer }
      client:
        type: object
        properties:
          name: { type: string, description: As the client says }
          address: { type: string, description: For reviewers }
      requestId: { type: string, description: The `X-Request-Id` of its HTTP request }
      judgement: { $ref: "#/components/schemas/Judgement" }
      reported:
        { type: boolean, description: "The word of the caller's own gateway, which Lookout has not seen for itself" }
  CallReport:
    type: object
    required: [calls]
    additionalProperties: false
    properties:
      calls: { type: array, maxItems: 200, items: { $ref: "#/components/schemas/ReportedCall" } }
  ReportedCall:
    type: object
    required: [id, agoMs, serverId, method, outcome, ms]
    additionalProperties: false
    properties:
      id: { type: string, format: uuid }
      agoMs: { type: integer, minimum: 0, maximum: 604800000, description: How long ago it began }
      serverId: { type: string, maxLength: 200 }
      method: { type: string, enum: [tools/call, prompts/get, resources/read, tasks/get, tasks/result] }
      tool: { type: string, maxLength: 200 }
      uri: { type: string, maxLength: 1000 }
      outcome: { type: string, enum: [ok, tool_error, failed, refused, cancelled, input_required] }
      reason: { type: string, pattern: "^\\w{1,40}$", x-must: be one word of up to 40 letters }
      ms: { type: integer, minimum: 0, maximum: 604800000 }
      clientName: { type: string, maxLength: 200 }
      judgement: { $ref: "#/components/schemas/Judgement" }
  CallPage:
    type: object
    required: [calls, metadata]
    properties:
      calls: { type: array, items: { $ref: "#/components/schemas/Call" } }
      metadata: { $ref: "#/components/schemas/Page" }
  UsageTally:
    type: object
    required: [calls, failed, refused, callers, meanMs]
    properties:
      calls: { type: integer }
      failed: { type: integer, description: With the outcome `failed` or `tool_error` }
      refused: { type: integer }
      callers: { type: integer }
      meanMs: { type: integer }
      lastAt: { $ref: "#/components/schemas/Timestamp" }
  Usage:
    type: object
    required: [gatewayOn, since, total, servers, tools, callers, days, unused, counts]
    properties:
      gatewayOn: { type: boolean, description: On this replica }
      keepDays: { type: number }
      since: { $ref: "#/components/schemas/Timestamp" }
      total: { $ref: "#/components/schemas/UsageTally" }
      servers:
        type: array
        items:
          allOf:
            - { $ref: "#/components/schemas/UsageTally" }
            - { type: object, required: [serverId], properties: { serverId: { type: string } } }
      tools:
        type: array
        items:
          allOf:
            - { $ref: "#/components/schemas/UsageTally" }
            - {
                type: object,
                required: [serverId, tool],
                properties: { serverId: { type: string }, tool: { type: string } },
              }
      callers:
        type: array
        items:
          allOf:
            - { $ref: "#/components/schemas/UsageTally" }
            - { type: object, required: [caller], properties: { caller: { $ref: "#/components/schemas/Actor" } } }
      days:
        type: array
        items:
          allOf:
            - { $ref: "#/components/schemas/UsageTally" }
            - { type: object, required: [day], properties: { day: { type: string, description: In UTC } } }
      unused:
        type: array
        description: The callable servers with no call, and then the uncalled tools of the others
        items:
          type: object
          required: [serverId]
          properties: { serverId: { type: string }, tool: { type: string } }
      counts:
        type: object
        description: How long each list is without the limit
        required: [servers, tools, callers, unused]
        properties:
          servers: { type: integer }
          tools: { type: integer }
          callers: { type: integer }
          unused: { type: integer }
          notAdmitted:
            type: integer
            description: Servers with no call that `unused` leaves out, since no rule of `gateway.allow` names them
