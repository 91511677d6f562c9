paths:
  /v0.1/x/internal.lookout/package-blocks:
    get:
      operationId: listPackageBlocks
      tags: [Review]
      x-role: reviewer
      summary: List the blocked packages
      responses:
        "200":
          description: Every block
          content: { application/json: { schema: { $ref: "#/components/schemas/PackageBlockList" } } }
    post:
      operationId: blockPackage
      tags: [Review]
      x-role: reviewer
      summary: Block a package
      description: |
        No version that uses it is served from then on, whenever it is published. The same block again takes a new
        reason if it has one, and confirms one that is marked `misread`.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PackageBlockRequest" } } }
      responses:
        "200":
          description: The block and the names that use the package
          content: { application/json: { schema: { $ref: "#/components/schemas/PackageBlockResult" } } }
  /v0.1/x/internal.lookout/package-blocks/{id}:
    get:
      operationId: getPackageBlock
      tags: [Review]
      x-role: reviewer
      summary: Get a block with what it covers now
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The block, and the names and releases that it covers
          content: { application/json: { schema: { $ref: "#/components/schemas/PackageBlockResult" } } }
    delete:
      operationId: liftPackageBlock
      tags: [Deleting]
      x-role: reviewer
      summary: Lift a block on a package
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The lifted block and the names that it covered
          content: { application/json: { schema: { $ref: "#/components/schemas/PackageBlockResult" } } }
schemas:
  PackageBlockRequest:
    type: object
    required: [registryType, identifier]
    additionalProperties: false
    properties:
      registryType: { type: string, enum: [npm, pypi, nuget, oci, mcpb, cargo] }
      identifier: { type: string, minLength: 1, maxLength: 1000 }
      versions:
        {
          type: string,
          minLength: 1,
          maxLength: 200,
          description: "Versions, spans or intervals, such as `1.4.0, 1.4.1` or `>=1.4.0, <1.4.3`. All unless given. What is unclear is a 422.",
        }
      reason: { type: string, maxLength: 2000 }
  PackageBlock:
    type: object
    required: [id, registryType, identifier, by, at]
    properties:
      id: { type: string }
      registryType: { type: string }
      identifier: { type: string }
      versions: { type: string, description: As it was written }
      readAs: { type: string, description: "How `versions` is read: alternatives joined by `or`, or `*` for all" }
      misread:
        {
          type: string,
          description: "Where an earlier Lookout read the range otherwise: what holds now, and what to do",
        }
      reason: { type: string }
      by: { type: string }
      at: { $ref: "#/components/schemas/Timestamp" }
  PackageBlockList:
    type: object
    required: [blocks]
    properties:
      blocks: { type: array, items: { $ref: "#/components/schemas/PackageBlock" } }
  PackageBlockResult:
    type: object
    required: [block, names]
    properties:
      block: { $ref: "#/components/schemas/PackageBlock" }
      names: { $ref: "#/components/schemas/Strings" }
      releases:
        description: Unless the block was lifted, the releases of the package that stored versions use, inside and outside it
        type: object
        required: [covered, others]
        properties:
          covered: { $ref: "#/components/schemas/Strings" }
          others: { $ref: "#/components/schemas/Strings" }
  AdvisoryStatus:
    description: "`none_known` only if the service answered for every package"
    type: string
    enum: [found, none_known, not_checked]
  AdvisorySummary:
    description: Present where an advisory service is configured and the version has packages
    type: object
    required: [status, ids]
    properties:
      status: { $ref: "#/components/schemas/AdvisoryStatus" }
      ids: { $ref: "#/components/schemas/Strings" }
  Advisory:
    type: object
    required: [id, malicious]
    properties:
      id: { type: string }
      summary: { type: string }
      malicious: { type: boolean }
  AdvisoryCheck:
    description: What is known of one release of a package. Advisories that were found stay listed during an outage.
    type: object
    required: [package, status, advisories]
    properties:
      package: { type: string }
      status: { $ref: "#/components/schemas/AdvisoryStatus" }
      reason: { type: string, description: Why the last check gave no answer }
      lasting: { type: boolean, description: True where the service cannot check such a package at all }
      checkedAt: { $ref: "#/components/schemas/Timestamp" }
      advisories: { type: array, items: { $ref: "#/components/schemas/Advisory" } }
