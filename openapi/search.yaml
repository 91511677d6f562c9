paths:
  /v0.1/x/internal.lookout/search:
    post:
      operationId: search
      tags: [Discovery]
      x-role: anonymous
      summary: Find the servers that can serve a goal
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SearchRequest" } } }
      responses:
        "200":
          description: The best matches first
          content: { application/json: { schema: { $ref: "#/components/schemas/SearchResult" } } }
    get:
      operationId: searchByParameters
      tags: [Discovery]
      x-role: anonymous
      summary: The same search, with flat parameters
      description: Repeat a parameter, or use commas, to give a list. An unknown parameter or an empty filter is refused.
      x-closed-query: true
      parameters:
        - { name: q, in: query, allowEmptyValue: true, schema: { type: string } }
        - { name: query, in: query, allowEmptyValue: true, description: The same as `q`, schema: { type: string } }
        - { name: split, in: query, schema: { type: boolean } }
        - { name: domain, in: query, allowEmptyValue: true, schema: { type: string } }
        - { name: action, in: query, schema: { type: string } }
        - { name: environment, in: query, schema: { type: string } }
        - { name: dataResidency, in: query, schema: { type: array, items: { type: string } } }
        - { name: identityMode, in: query, schema: { type: string } }
        - { name: maxRisk, in: query, schema: { type: string } }
        - { name: maxClassification, in: query, schema: { type: string } }
        - { name: containsPersonalData, in: query, schema: { type: boolean } }
        - { name: categories, in: query, schema: { type: array, items: { type: string } } }
        - { name: tags, in: query, schema: { type: array, items: { type: string } } }
        - { name: health, in: query, schema: { type: array, items: { type: string } } }
        - { name: collection, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer } }
        - { name: offset, in: query, schema: { type: integer } }
        - { name: facets, in: query, schema: { type: boolean } }
      responses:
        "200":
          description: The best matches first
          content: { application/json: { schema: { $ref: "#/components/schemas/SearchResult" } } }
  /v0.1/x/internal.lookout/search/tools:
    post:
      operationId: searchTools
      tags: [Discovery]
      x-role: anonymous
      summary: Find the tools that can serve a goal
      description: Among those that the caller may inspect, or that `gateway.allow` lets the caller call.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SearchRequest" } } }
      responses:
        "200":
          description: The best matches first
          content: { application/json: { schema: { $ref: "#/components/schemas/ToolSearchResult" } } }
  /v0.1/x/internal.lookout/search/unmet:
    get:
      operationId: listUnmetGoals
      tags: [Administration]
      x-role: admin
      summary: List the goals that most often found nothing or only weak matches, grouped by meaning
      description: Empty where `readLog.keepQueries` is off.
      parameters:
        - { name: days, in: query, schema: { type: integer, minimum: 1, maximum: 3650, default: 30 } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100, default: 20 } }
      responses:
        "200":
          description: The commonest first
          content: { application/json: { schema: { $ref: "#/components/schemas/UnmetGoals" } } }
schemas:
  SearchRequest:
    type: object
    additionalProperties: false
    properties:
      query: { type: string, maxLength: 20000, description: "The goal, in plain words" }
      steps:
        type: array
        maxItems: 20
        items: { type: string, pattern: '\S', maxLength: 2000, x-must: hold a goal }
        description: The goals of a task that you have split already
      split:
        type: boolean
        description: A long query is split into steps unless this is false. If it is true, the answer shows them.
      collection: { type: string, maxLength: 64, description: Only the servers of this collection }
      servers: { description: Only the servers with these names, $ref: "#/components/schemas/NamePatterns" }
      callable: { type: boolean, description: Only what the caller may call at the hosted gateway }
      capability:
        type: object
        additionalProperties: false
        properties:
          domain: { type: string, maxLength: 1000, description: "Ranks, as the query does" }
          action:
            type: string
            minLength: 1
            maxLength: 200
            description: "Filters: a capability's id equals it, or ends in a dot and it"
      constraints: { $ref: "#/components/schemas/Constraints" }
      limit: { type: integer, minimum: 1, maximum: 50, default: 5 }
      offset: { type: integer, minimum: 0, maximum: 1000000, description: How many matches to pass over }
      draft:
        type: boolean
        description: The query is still being typed. Its last word may be cut short, and finding nothing is not an unmet goal.
      facets:
        { type: boolean, description: "Also count all matches by category, risk, residency, classification and health" }
  Constraints:
    description: An entry that did not declare a field, or hides it from the caller, does not meet a constraint on it.
    type: object
    additionalProperties: false
    properties:
      environment:
        { type: string, minLength: 1, maxLength: 200, description: "`production` also needs production approval" }
      dataResidency:
        description: Every region that the entry declares must be among these
        type: [string, array]
        minLength: 1
        minItems: 1
        maxItems: 100
        items: { $ref: "#/components/schemas/Label" }
      identityMode: { $ref: "#/components/schemas/IdentityMode" }
      maxRisk: { $ref: "#/components/schemas/Risk" }
      maxClassification: { $ref: "#/components/schemas/Classification" }
      containsPersonalData: { type: boolean }
      categories:
        {
          type: array,
          maxItems: 100,
          items: { $ref: "#/components/schemas/Label" },
          description: At least one of these,
        }
      tags: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Label" }, description: All of these }
      health:
        { type: array, maxItems: 6, items: { $ref: "#/components/schemas/HealthStatus" }, description: One of these }
  SearchResult:
    type: object
    required: [generatedAt, engine, semantic, fit, matches]
    properties:
      fit: { $ref: "#/components/schemas/Fit" }
      steps: { type: array, items: { $ref: "#/components/schemas/SearchStep" } }
      generatedAt: { $ref: "#/components/schemas/Timestamp" }
      engine: { $ref: "#/components/schemas/SearchEngine" }
      semantic: { type: boolean }
      matches: { type: array, items: { $ref: "#/components/schemas/Match" } }
      total:
        {
          type: integer,
          description: "With `facets`: how many matches there are. Up to 10,000 are found by a part of their name",
        }
      facets: { $ref: "#/components/schemas/Facets" }
  Fit: { type: string, enum: [strong, weak], description: "`weak` means that it probably does not serve the goal" }
  SearchStep:
    type: object
    required: [query, fit, matches]
    properties:
      query: { type: string }
      fit: { $ref: "#/components/schemas/Fit" }
      matches: { type: array, items: { $ref: "#/components/schemas/Match" } }
  ToolSearchResult:
    type: object
    required: [generatedAt, semantic, fit, matches]
    properties:
      fit: { $ref: "#/components/schemas/Fit" }
      steps:
        type: array
        items:
          type: object
          required: [query, fit, matches]
          properties:
            query: { type: string }
            fit: { $ref: "#/components/schemas/Fit" }
            matches: { type: array, items: { $ref: "#/components/schemas/ToolMatch" } }
      generatedAt: { $ref: "#/components/schemas/Timestamp" }
      semantic: { type: boolean }
      matches: { type: array, items: { $ref: "#/components/schemas/ToolMatch" } }
      total: { type: integer, description: "With `facets`: how many matches there are" }
      facets: { $ref: "#/components/schemas/Facets" }
  ToolMatch:
    type: object
    required: [serverId, tool, score, fit]
    properties:
      serverId: { type: string }
      tool: { description: As it is approved, $ref: "#/components/schemas/Offer" }
      score: { type: number }
      fit: { $ref: "#/components/schemas/Fit" }
      deprecated: { type: boolean, description: Present only where its server is }
  Facets:
    type: object
    required: [category, risk, residency, classification, health]
    properties:
      category: { $ref: "#/components/schemas/FacetCounts" }
      risk: { $ref: "#/components/schemas/FacetCounts" }
      residency: { $ref: "#/components/schemas/FacetCounts" }
      classification: { $ref: "#/components/schemas/FacetCounts" }
      health: { $ref: "#/components/schemas/FacetCounts" }
  FacetCounts: { type: object, additionalProperties: { type: integer } }
  UnmetGoals:
    type: object
    required: [goals]
    properties:
      more: { type: boolean, description: Present where there are further goals }
      goals:
        type: array
        items:
          type: object
          required: [query, count, callers, lastAskedAt]
          properties:
            query: { type: string }
            count: { type: integer }
            callers: { type: integer }
            otherWordings: { $ref: "#/components/schemas/Strings" }
            lastAskedAt: { $ref: "#/components/schemas/Timestamp" }
  SearchEngine: { type: string, enum: [meilisearch, database] }
  Match:
    allOf:
      - { $ref: "#/components/schemas/Synopsis" }
      - type: object
        required: [score, matchedTerms, fit]
        properties:
          fit: { $ref: "#/components/schemas/Fit" }
          score: { type: number }
          deprecated: { type: boolean, description: Present only where it is true }
          matchedTerms: { $ref: "#/components/schemas/Strings" }
