paths:
  /v0.1/x/internal.lookout/rules:
    get:
      operationId: listRules
      tags: [Rules]
      x-role: reviewer
      summary: List the call rules
      responses:
        "200":
          description: All of them
          content: { application/json: { schema: { $ref: "#/components/schemas/CallRuleList" } } }
  /v0.1/x/internal.lookout/rules/{id}:
    put:
      operationId: putRule
      tags: [Rules]
      x-role: reviewer
      summary: Create or replace a call rule
      parameters:
        - &id {
            name: id,
            example: only-docs,
            in: path,
            required: true,
            schema: { $ref: "#/components/schemas/RuleId" },
          }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CallRuleRequest" } } }
      responses:
        "200":
          description: The rule
          content: { application/json: { schema: { $ref: "#/components/schemas/CallRule" } } }
    get:
      operationId: getRule
      tags: [Rules]
      x-role: reviewer
      summary: Get a call rule
      parameters: [*id]
      responses:
        "200":
          description: The rule
          content: { application/json: { schema: { $ref: "#/components/schemas/CallRule" } } }
    delete:
      operationId: deleteRule
      tags: [Deleting]
      x-role: reviewer
      summary: Delete a call rule
      parameters: [*id]
      responses:
        "200":
          description: The deleted rule
          content: { application/json: { schema: { $ref: "#/components/schemas/CallRule" } } }
  /v0.1/x/internal.lookout/rule-tests:
    post:
      operationId: testRules
      tags: [Rules]
      x-role: reviewer
      summary: Judge a sample call
      description: No server and no hook is asked, and nothing is stored.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RuleTest" } } }
      responses:
        "200":
          description: What the rules would do
          content: { application/json: { schema: { $ref: "#/components/schemas/RuleTestResult" } } }
  /v0.1/x/internal.lookout/usage/rules:
    get:
      operationId: getRuleUsage
      tags: [Rules]
      x-role: reviewer
      summary: Count the calls that each rule has matched
      parameters:
        - { name: since, in: query, description: 7 days ago unless given, schema: { type: string, format: date-time } }
      responses:
        "200":
          description: By rule, effect and mode
          content: { application/json: { schema: { $ref: "#/components/schemas/RuleUsage" } } }
  /v0.1/x/internal.lookout/own-rules:
    post:
      operationId: getOwnRules
      tags: [Rules]
      x-role: reader
      summary: Get the rules that apply to the caller at some servers
      description: For a gateway that runs on the caller's machine.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/OwnRulesRequest" } } }
      responses:
        "200":
          description: A server that the caller may not see is left out
          content: { application/json: { schema: { $ref: "#/components/schemas/OwnRules" } } }
  /v0.1/x/internal.lookout/seen:
    get:
      operationId: getSeen
      tags: [Rules]
      x-role: reader
      summary: Tell what the caller has been given in the last hour
      responses:
        "200":
          description: As rules see it
          content: { application/json: { schema: { $ref: "#/components/schemas/Seen" } } }
    post:
      operationId: noteSeen
      tags: [Rules]
      x-role: reader
      summary: Note that the caller has been given data by a server
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SeenNote" } } }
      responses:
        "204": { description: Noted }
schemas:
  RuleId:
    type: string
    maxLength: 64
    pattern: "^[a-z0-9][a-z0-9._-]*$"
    x-must: be lower-case letters, digits, dots and dashes
  RuleEffect: { type: string, enum: [deny, confirm, redact, warn, waive] }
  RuleMode: { type: string, enum: [enforce, report] }
  FoundKind: { type: string, enum: [secret, personal_data, instruction] }
  RuleNames: { type: array, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Label" } }
  CallRuleRequest:
    type: object
    required: [servers, effect]
    additionalProperties: false
    properties: &rule
      servers: { minItems: 1, $ref: "#/components/schemas/NamePatterns" }
      tools:
        {
          description: "Patterns. Without them it also covers prompts and resources",
          $ref: "#/components/schemas/RuleNames",
        }
      groups: { description: Of the callers to whom it applies, $ref: "#/components/schemas/RuleNames" }
      "on": { type: string, enum: [call, result] }
      when: { type: string, minLength: 1, maxLength: 2000, description: A condition in CEL }
      effect: { $ref: "#/components/schemas/RuleEffect" }
      by: { description: The groups of which another person confirms, $ref: "#/components/schemas/RuleNames" }
      mode: { $ref: "#/components/schemas/RuleMode" }
      message: { type: string, minLength: 1, maxLength: 1000 }
      set: { type: string, maxLength: 1000, description: The set of files that manages it }
  CallRule:
    type: object
    required: [id, servers, "on", effect, mode]
    properties: { id: { type: string }, <<: *rule }
  CallRuleList:
    type: object
    required: [rules]
    properties:
      rules: { type: array, items: { $ref: "#/components/schemas/CallRule" } }
  RuleCaller:
    type: object
    required: [id, email, groups, tenant]
    properties: &caller
      id: { type: string }
      email: { type: string }
      groups: { $ref: "#/components/schemas/Strings" }
      tenant: { type: string }
  RuleServer:
    description: From its approved synopsis. A text that is not declared is empty
    type: object
    required: [name, risk, productionApproved, classification, residency, containsPersonalData]
    properties:
      name: { type: string }
      risk: { type: string }
      productionApproved: { type: boolean }
      classification: { type: string }
      residency: { $ref: "#/components/schemas/Strings" }
      containsPersonalData: { type: boolean }
  Seen:
    type: object
    required: [servers, classifications, personalData, untrusted]
    properties: &seen
      servers: { $ref: "#/components/schemas/Strings" }
      classifications: { $ref: "#/components/schemas/Strings" }
      personalData: { type: boolean }
      untrusted: { type: boolean }
  SeenNote:
    type: object
    required: [serverId, untrusted]
    additionalProperties: false
    properties:
      serverId: { type: string, maxLength: 200 }
      untrusted: { type: boolean }
  RuleMatch:
    type: object
    required: [rule, effect, mode]
    additionalProperties: false
    properties:
      rule: { $ref: "#/components/schemas/RuleId" }
      effect: { $ref: "#/components/schemas/RuleEffect" }
      mode: { $ref: "#/components/schemas/RuleMode" }
      failed: { type: boolean, description: "Its condition could not be evaluated, which refuses the call" }
  Judgement:
    description: What the rules made of a call. It holds no argument, result or found value
    type: object
    required: [matches, found, uninspected]
    additionalProperties: false
    properties:
      matches: { type: array, maxItems: 500, items: { $ref: "#/components/schemas/RuleMatch" } }
      found: { type: array, maxItems: 3, items: { $ref: "#/components/schemas/FoundKind" } }
      uninspected:
        description: The parts that could not be looked into
        type: array
        maxItems: 3
        items: { type: string, enum: [image, audio, binary] }
  RuleTest:
    type: object
    required: [serverId, tool]
    additionalProperties: false
    properties:
      serverId: { type: string, maxLength: 200 }
      tool: { type: string, maxLength: 1000, description: An approved tool of that server }
      arguments: { type: object, additionalProperties: true }
      result: { type: object, additionalProperties: true, description: A tool's result as MCP has it }
      caller: { description: Yourself unless given, type: object, additionalProperties: false, properties: *caller }
      seen: { description: Nothing unless given, type: object, additionalProperties: false, properties: *seen }
      drafts:
        description: Rules to judge by as if they were saved
        type: object
        maxProperties: 100
        propertyNames: { $ref: "#/components/schemas/RuleId" }
        additionalProperties: { $ref: "#/components/schemas/CallRuleRequest" }
  RuleTestResult:
    type: object
    required: [outcome, decidedBy, judgement, failures]
    properties:
      outcome: { type: string, enum: [allow, confirm, deny] }
      decidedBy:
        { description: The rules that refuse it or ask for a confirmation, $ref: "#/components/schemas/Strings" }
      message: { type: string, description: What a refused caller is told }
      judgement: { $ref: "#/components/schemas/Judgement" }
      failures:
        description: Why a rule's condition could not be evaluated
        type: object
        additionalProperties: { type: string }
      arguments: { type: object, additionalProperties: true, description: As the server would get them }
      result: { type: object, additionalProperties: true, description: As the caller would get it }
  RuleUsage:
    type: object
    required: [since, counts]
    properties:
      since: { $ref: "#/components/schemas/Timestamp" }
      counts:
        type: array
        items:
          type: object
          required: [rule, effect, mode, calls, failed, lastAt]
          properties:
            rule: { type: string }
            effect: { $ref: "#/components/schemas/RuleEffect" }
            mode: { $ref: "#/components/schemas/RuleMode" }
            calls: { type: integer }
            failed: { type: integer, description: Those at which its condition could not be evaluated }
            lastAt: { $ref: "#/components/schemas/Timestamp" }
  OwnRulesRequest:
    type: object
    required: [servers]
    additionalProperties: false
    properties:
      servers: { type: array, maxItems: 1000, items: { type: string, maxLength: 200 } }
  OwnRules:
    type: object
    required: [caller, servers, follows]
    properties:
      caller: { $ref: "#/components/schemas/RuleCaller" }
      servers:
        type: array
        items:
          type: object
          required: [server, rules]
          properties:
            server: { $ref: "#/components/schemas/RuleServer" }
            rules: { type: array, items: { $ref: "#/components/schemas/CallRule" } }
      follows: { $ref: "#/components/schemas/Following" }
  Following:
    description: What must be noted of each result, because some rule reads it in `seen`
    type: string
    enum: [nothing, servers, instructions]
