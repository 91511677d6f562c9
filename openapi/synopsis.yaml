paths:
  /v0.1/x/internal.lookout/servers/{serverName}:
    get:
      operationId: getSynopsis
      tags: [Discovery]
      x-role: reader
      summary: Get the synopsis of a server's latest version
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      responses:
        "200":
          description: The synopsis
          content: { application/json: { schema: { $ref: "#/components/schemas/Synopsis" } } }
  /v0.1/x/internal.lookout/categories:
    get:
      operationId: listCategories
      tags: [Discovery]
      x-role: anonymous
      summary: List the capability categories
      responses:
        "200":
          description: The fixed list
          content: { application/json: { schema: { $ref: "#/components/schemas/CategoryList" } } }
schemas:
  Synopsis:
    description: |
      What a reader is told about a server. What was not declared is left out. With `detailsRestricted` it holds only
      the id, the names, the categories and the risk. `health`, `discovery` and `metadata` are on the latest version only.
    type: object
    required: [serverId, displayName, description]
    properties:
      serverId: { type: string }
      version: { type: string }
      displayName: { type: string }
      description: { type: string }
      detailsRestricted: { type: boolean, const: true }
      needsSignIn:
        {
          type: boolean,
          const: true,
          description: "The caller has the whole `server.json`, and a sign-in gives the rest",
        }
      owner: { $ref: "#/components/schemas/Owner" }
      capabilityCategories: { $ref: "#/components/schemas/Strings" }
      tags: { $ref: "#/components/schemas/Strings" }
      capabilities: { type: array, items: { $ref: "#/components/schemas/Capability" } }
      risk: { $ref: "#/components/schemas/Risk" }
      authorisation: { $ref: "#/components/schemas/Authorisation" }
      dataHandling: { $ref: "#/components/schemas/DataHandling" }
      environments: { $ref: "#/components/schemas/Strings" }
      documentationUrl: { type: string }
      origin:
        description: Present on a mirrored entry
        type: object
        required: [upstream]
        properties: { upstream: { type: string } }
      trust:
        type: object
        required: [status]
        properties:
          status: { $ref: "#/components/schemas/TrustStatus" }
          productionApproved: { type: boolean }
          drift: { $ref: "#/components/schemas/DriftGrade" }
          reason: { type: string, description: For owners and reviewers }
          revision: { type: string, enum: [pending, rejected], description: For owners and reviewers }
          hold: { $ref: "#/components/schemas/Hold" }
          block: { $ref: "#/components/schemas/PackageBlock" }
      contact: { type: string, description: Where the owner is reached }
      successor: { type: string, description: The name to use in place of this deprecated one }
      advisories: { $ref: "#/components/schemas/AdvisorySummary" }
      health: { $ref: "#/components/schemas/Health" }
      discovery: { type: object, required: [href], properties: { href: { type: string } } }
      metadata:
        type: object
        required: [synopsisVersion, capabilityVersion, lastValidatedAt, maxAgeSeconds]
        properties:
          synopsisVersion: { type: string }
          capabilityVersion: { type: string }
          lastValidatedAt: { type: [string, "null"], format: date-time }
          maxAgeSeconds: { type: integer }
  TrustStatus: { type: string, enum: [pending, approved, rejected, revoked] }
  DriftGrade: { type: string, enum: [none, minor, major] }
  HealthStatus: { type: string, enum: [unknown, ok, auth_required, unreachable, not_mcp, not_probed] }
  Health:
    type: object
    required: [status]
    properties:
      status: { $ref: "#/components/schemas/HealthStatus" }
      reason: { type: string }
      checkedAt: { $ref: "#/components/schemas/Timestamp" }
  CategoryList:
    type: object
    required: [categories]
    properties:
      categories: { type: array, items: { $ref: "#/components/schemas/Category" } }
