# An offer is a tool, a prompt or a resource template: what a server puts before a model.
paths:
  /v0.1/x/internal.lookout/servers/{serverName}/tools/{tool}/trust:
    put:
      operationId: setToolTrust
      tags: [Review]
      x-role: reviewer
      summary: Approve or block one tool, or limit it to groups
      description: Approval accepts the form that the latest version's sources show now. A block holds for every version.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - {
            name: tool,
            example: get_forecast,
            in: path,
            required: true,
            description: Its `name`,
            schema: { type: string, maxLength: 1000 },
          }
      requestBody: &decision
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/OfferDecision" } } }
      responses: &decided
        "200":
          description: How it stands now
          content: { application/json: { schema: { $ref: "#/components/schemas/OfferReview" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/prompts/{prompt}/trust:
    put:
      operationId: setPromptTrust
      tags: [Review]
      x-role: reviewer
      summary: Approve or block one prompt, or limit it to groups
      description: Approval accepts the form that the latest version's sources show now. A block holds for every version.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - {
            name: prompt,
            example: plan_trip,
            in: path,
            required: true,
            description: Its `name`,
            schema: { type: string, maxLength: 1000 },
          }
      requestBody: *decision
      responses: *decided
  /v0.1/x/internal.lookout/servers/{serverName}/resource-templates/{template}/trust:
    put:
      operationId: setResourceTemplateTrust
      tags: [Review]
      x-role: reviewer
      summary: Approve or block one resource template, or limit it to groups
      description: Approval accepts the form that the latest version's sources show now. A block holds for every version.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - {
            name: template,
            example: station,
            in: path,
            required: true,
            description: Its `name`,
            schema: { type: string, maxLength: 1000 },
          }
      requestBody: *decision
      responses: *decided
  /v0.1/x/internal.lookout/servers/{serverName}/wording:
    post:
      operationId: getApprovedWording
      tags: [Discovery]
      x-role: reader
      summary: Get the approved text of live tools, prompts and resource templates that differ from it only in wording
      description: The answer holds only those whose shape the caller has sent, so it needs no inspector.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/WordingRequest" } } }
      responses:
        "200":
          description: The approved definitions
          content: { application/json: { schema: { $ref: "#/components/schemas/Offers" } } }
schemas:
  OfferKind: { type: string, enum: [tools, prompts, resourceTemplates] }
  Offer:
    description: A prompt or a resource template, as MCP defines it
    type: object
    required: [name]
    additionalProperties: true
    properties: { name: { type: string }, title: { type: string }, description: { type: string } }
  Offers:
    type: object
    properties:
      tools: { type: array, items: { $ref: "#/components/schemas/Tool" } }
      prompts: { type: array, items: { $ref: "#/components/schemas/Offer" } }
      resourceTemplates: { type: array, items: { $ref: "#/components/schemas/Offer" } }
  OfferNames:
    type: object
    additionalProperties: false
    properties:
      tools: &names { type: array, maxItems: 1000, items: { type: string, minLength: 1, maxLength: 1000 } }
      prompts: *names
      resourceTemplates: *names
  OfferDecision:
    type: object
    required: [status]
    additionalProperties: false
    properties:
      status: { type: string, enum: [approved, blocked] }
      groups:
        description: Only their members find or call it. Left out, the present limit stays. An empty list ends it.
        $ref: "#/components/schemas/Labels"
      digest:
        type: string
        description: |
          The review's digest, that of the offer in the review, or the `sha256:` digest of the definition that is shown.
          The answer is 409 if what it names has moved. An approval that would accept a finding needs one of the first two.
      reason: { type: string, maxLength: 2000 }
  OfferReview:
    type: object
    required: [kind, name, status, seen, drift, digest]
    properties:
      kind: { $ref: "#/components/schemas/OfferKind" }
      name: { type: string }
      status:
        description: "`approved` means in some form. The live one may still have drifted."
        type: string
        enum: [approved, blocked, undecided]
      seen: { type: boolean, description: "False where it is only declared, or is no longer shown" }
      drift: { $ref: "#/components/schemas/DriftGrade" }
      findings:
        description: What the scan found in it, and approving or unblocking it would accept
        type: array
        items: { $ref: "#/components/schemas/Finding" }
      personal:
        {
          type: boolean,
          description: "True where only people's own accounts were shown it, so that no list or search has it",
        }
      groups: { $ref: "#/components/schemas/Strings" }
      reason: { type: string }
      decidedBy: { type: string }
      decidedAt: { $ref: "#/components/schemas/Timestamp" }
      digest: { type: string }
  WordingRequest:
    type: object
    required: [url, shapeDigests]
    additionalProperties: false
    properties:
      url: { type: string, description: Of a remote or a package in the discovery }
      shapeDigests:
        description: Of each definition without its titles and descriptions. The client library computes them.
        type: array
        maxItems: 3000
        items: { type: string }
