paths:
  /v0.1/x/internal.lookout/reviews:
    get:
      operationId: listReviews
      tags: [Review]
      x-role: overseer
      summary: List what waits for a reviewer
      description: Pending versions, pending revisions, drift and approvals due for renewal, by name and version. A publisher gets its own.
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - &pattern {
            name: pattern,
            in: query,
            description: "A name in which `*` stands for anything",
            schema: { type: string },
          }
        - { name: kind, in: query, schema: { type: string, enum: [version, revision, drift, renewal] } }
        - { name: after, in: query, description: "Start after this `name@version`", schema: { type: string } }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/ReviewPage" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/versions/{version}/review:
    get:
      operationId: getReview
      tags: [Review]
      x-role: overseer
      summary: Get all that a decision on one version, or on `latest`, rests on
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/version" }
      responses:
        "200":
          description: The review
          content: { application/json: { schema: { $ref: "#/components/schemas/Review" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/versions/{version}/trust:
    put:
      operationId: setTrust
      tags: [Review]
      x-role: reviewer
      summary: Approve, reject or revoke a version
      description: |
        Where a revision waits, approval and rejection apply to it. Approval accepts what the version's sources show,
        less what is blocked. A source that a higher version is served from stays as it is. Only an admin approves what it wrote.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - { $ref: "#/components/parameters/version" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TrustDecision" } } }
      responses:
        "200":
          description: The version
          content: { application/json: { schema: { $ref: "#/components/schemas/Entry" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/hold:
    put:
      operationId: setHold
      tags: [Review]
      x-role: overseer
      summary: Take a whole name out of service, or put it back
      description: |
        An owner can place a hold. Only a reviewer lifts or softens one. A name has one hold for each cause, and a
        request lifts one of them, so the answer's `status` tells whether the name is served again.
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/HoldRequest" } } }
      responses:
        "200":
          description: The hold and the other names that use the same remotes
          content: { application/json: { schema: { $ref: "#/components/schemas/HoldResult" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/access:
    put:
      operationId: setAccess
      tags: [Review]
      x-role: reviewer
      summary: Set who may see a name
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AccessRequest" } } }
      responses:
        "200":
          description: The access now in force
          content: { application/json: { schema: { $ref: "#/components/schemas/Access" } } }
  /v0.1/x/internal.lookout/servers:
    get:
      operationId: listNames
      tags: [Review]
      x-role: overseer
      summary: List the names that the caller looks after, served or not
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - *pattern
        - {
            name: attention,
            in: query,
            description: "Only names in use that are suspended, have drifted, have a failing remote or a known advisory, or are cut off by a package block",
            schema: { type: boolean },
          }
        - {
            name: unchecked,
            in: query,
            description: Only names with a remote that has not been probed,
            schema: { type: boolean },
          }
        - { name: failing, in: query, description: Only names with a failing remote, schema: { type: boolean } }
        - {
            name: set,
            in: query,
            description: Only names with a live version that this set applied,
            schema: { type: string },
          }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/NamePage" } } }
  /v0.1/x/internal.lookout/activity:
    get:
      operationId: getActivity
      tags: [Review]
      x-role: reviewer
      summary: Wait until anything changes, served or not
      parameters:
        - { name: after, in: query, description: Wait up to 25 seconds for another position, schema: { type: integer } }
      responses:
        "200":
          description: How far the audit trail reaches
          content: { application/json: { schema: { $ref: "#/components/schemas/Activity" } } }
  /v0.1/x/internal.lookout/withheld:
    get:
      operationId: listWithheld
      tags: [Review]
      x-role: overseer
      summary: List the versions that the caller looks after and that are not served
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/EntryPage" } } }
  /v0.1/x/internal.lookout/servers/{serverName}/explain:
    post:
      operationId: explain
      tags: [Review]
      x-role: overseer
      summary: Tell why a server is missing from lists, or from a search
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SearchRequest" } } }
      responses:
        "200":
          description: Each condition and whether the server meets it
          content: { application/json: { schema: { $ref: "#/components/schemas/Explanation" } } }
schemas:
  Activity: { type: object, required: [position], properties: { position: { type: integer } } }
  Decision:
    type: object
    required: [by, at, outcome]
    properties:
      by: { $ref: "#/components/schemas/Actor" }
      at: { $ref: "#/components/schemas/Timestamp" }
      outcome: { type: string }
      reason: { type: string }
      automatic: { type: boolean, description: "By a rule, or by its author's right to skip the review" }
      ofEdit: { type: boolean, description: "True where only an edit was rejected, and the version stayed approved" }
  TrustDecision:
    type: object
    required: [status]
    additionalProperties: false
    properties:
      status: { $ref: "#/components/schemas/TrustStatus" }
      digest:
        type: string
        description: |
          From the review. The answer is 409 if the document or an observation has moved, or another has decided. An
          approval that would accept a finding needs it.
      block: { $ref: "#/components/schemas/OfferNames" }
      access: { description: "Set in the same step, or not at all", $ref: "#/components/schemas/Access" }
      productionApproved: { type: boolean }
      reason: { type: string, maxLength: 2000 }
  Hold:
    type: object
    required: [status, reason]
    properties:
      status: { type: string, enum: [suspended, revoked] }
      reason: { type: string }
  HoldCause: { type: string, enum: [person, advisory, finding, drift] }
  Holds:
    description: Every hold on a name. The first is the one shown as `hold`.
    type: array
    items:
      type: object
      required: [cause, status, reason]
      properties:
        cause: { $ref: "#/components/schemas/HoldCause" }
        status: { type: string, enum: [suspended, revoked] }
        reason: { type: string }
  HoldRequest:
    type: object
    required: [status]
    additionalProperties: false
    properties:
      status: { type: string, enum: [suspended, revoked, none] }
      reason: { type: string, maxLength: 2000, description: "With `none`, the event has it as `before.liftedBecause`" }
      replace:
        type: boolean
        description: For a reviewer, to soften or reword a person's hold. Otherwise the stricter status and both reasons stay.
      cause:
        {
          description: "With `none`, which hold to lift: the first unless given",
          $ref: "#/components/schemas/HoldCause",
        }
      digest:
        &nameDigest {
          type: string,
          description: From a review or the list of names. The answer is 409 if this has changed since.,
        }
  HoldResult:
    type: object
    required: [serverId, status, sharedRemotes]
    properties:
      serverId: { type: string }
      status: { type: string, enum: [suspended, revoked, none] }
      reason: { type: string }
      holds: { $ref: "#/components/schemas/Holds" }
      digest: { type: string }
      sharedRemotes: { type: array, items: { $ref: "#/components/schemas/SharedRemote" } }
  SharedRemote:
    type: object
    required: [url, names]
    properties: { url: { type: string }, names: { $ref: "#/components/schemas/Strings" } }
  Access:
    type: object
    required: [visibility]
    additionalProperties: false
    properties:
      visibility: { type: string, enum: [public, organisation, restricted] }
      groups: { $ref: "#/components/schemas/Labels" }
      tenants: { $ref: "#/components/schemas/Labels" }
      detailsRestricted: { type: boolean }
  AccessRequest:
    type: object
    required: [visibility]
    additionalProperties: false
    properties:
      visibility: { type: string, enum: [public, organisation, restricted] }
      groups: { $ref: "#/components/schemas/Labels" }
      tenants: { $ref: "#/components/schemas/Labels" }
      detailsRestricted: { type: boolean }
      reason: { type: string, maxLength: 2000, description: For the audit trail }
      digest: *nameDigest
  Change:
    description: One difference. An added value has no `before`, a removed one no `after`.
    type: object
    required: [path]
    properties: { path: { type: string }, before: {}, after: {} }
  Difference:
    description: How a source differs from what is approved
    type: object
    required: [path, grade, summary]
    properties:
      path: { type: string }
      grade: { type: string, enum: [minor, major] }
      summary: { type: string }
      offer:
        type: object
        required: [kind, name]
        properties: { kind: { $ref: "#/components/schemas/OfferKind" }, name: { type: string } }
      before: {}
      after: {}
  RemoteReport:
    description: One source, which is a remote or a package
    type: object
    required: [type, url, health, pinned, drift, differences, findings, history]
    properties:
      type: { type: string }
      url: { type: string }
      health: { $ref: "#/components/schemas/Health" }
      observation: { $ref: "#/components/schemas/Observation" }
      reported:
        description: Who saw the observation, unless the validator did
        type: object
        required: [by, at]
        properties: { by: { type: string }, at: { $ref: "#/components/schemas/Timestamp" } }
      pinned: { type: boolean }
      toolsSeen:
        type: boolean
        description: False where the last look got no list of tools, as behind a 401. `drift` is then about what was seen before.
      unlisted:
        type: array
        description: In a probe's report, the kinds that the server announced and failed to list. Their earlier lists are kept.
        items: { $ref: "#/components/schemas/OfferKind" }
      drift: { $ref: "#/components/schemas/DriftGrade" }
      differences: { type: array, items: { $ref: "#/components/schemas/Difference" } }
      findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
      history:
        description: The last changes in what the remote showed, oldest first
        type: array
        items:
          type: object
          required: [at, fingerprint, changes]
          properties:
            {
              at: { $ref: "#/components/schemas/Timestamp" },
              fingerprint: { type: string },
              by: { type: string },
              changes: { $ref: "#/components/schemas/Strings" },
            }
  Review:
    type: object
    required:
      [
        kind,
        name,
        version,
        trust,
        submittedAt,
        authors,
        digest,
        server,
        changes,
        findings,
        remotes,
        packages,
        offers,
        holds,
        cautions,
        sharedRemotes,
        warnings,
        access,
        productionApproved,
      ]
    properties:
      kind:
        {
          type: string,
          enum: [version, revision, drift, renewal, settled],
          description: What waits. `settled` means nothing.,
        }
      name: { type: string }
      version: { type: string }
      trust: { $ref: "#/components/schemas/TrustStatus" }
      reason: { type: string }
      submittedAt: { $ref: "#/components/schemas/Timestamp" }
      authors: { $ref: "#/components/schemas/Strings" }
      writtenBy: { type: array, items: { $ref: "#/components/schemas/Actor" } }
      status: { $ref: "#/components/schemas/Status" }
      statusMessage: { type: string }
      successor: { type: string }
      editRejected: { type: boolean, description: "True where an edit was rejected, and the approved text stands" }
      decision: { description: The last one on this version. Not in lists, $ref: "#/components/schemas/Decision" }
      accessDecision: { $ref: "#/components/schemas/Decision" }
      followsRevocation:
        description: For a waiting version, the highest revoked one, unless a higher one has been approved since
        type: object
        required: [version]
        properties: { version: { type: string }, reason: { type: string } }
      rejectedEdit:
        description: The text of that edit, and how it differs from the approved one. Not in lists
        type: object
        required: [server, changes]
        properties:
          server: { $ref: "#/components/schemas/ServerJson" }
          synopsis: { $ref: "#/components/schemas/DeclaredSynopsis" }
          changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
      earlierRejection:
        description: The rejected text that a waiting one follows, and what has changed since. A list leaves out `changes`
        type: object
        required: [version, decision]
        properties:
          version: { type: string }
          decision: { $ref: "#/components/schemas/Decision" }
          changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
      upstream: { type: string }
      digest: { type: string }
      server: { $ref: "#/components/schemas/ServerJson" }
      synopsis: { $ref: "#/components/schemas/DeclaredSynopsis" }
      baseVersion: { type: string, description: The approved version that `changes` compares with }
      changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
      findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
      remotes: { type: array, items: { $ref: "#/components/schemas/RemoteReport" } }
      packages: { type: array, items: { $ref: "#/components/schemas/RemoteReport" } }
      offers: { type: array, items: { $ref: "#/components/schemas/OfferReview" } }
      holds: { $ref: "#/components/schemas/Holds" }
      cautions: { description: Why it was not approved automatically, $ref: "#/components/schemas/Strings" }
      sharedRemotes: { type: array, items: { $ref: "#/components/schemas/SharedRemote" } }
      unmetRules: { description: Why each approval rule did not apply, $ref: "#/components/schemas/Strings" }
      advisories: { type: array, items: { $ref: "#/components/schemas/AdvisoryCheck" } }
      block: { description: On the text under review, $ref: "#/components/schemas/PackageBlock" }
      contact: { type: string }
      warnings: { $ref: "#/components/schemas/Strings" }
      access: { $ref: "#/components/schemas/Access" }
      hold: { $ref: "#/components/schemas/Hold" }
      productionApproved:
        { type: boolean, description: "Whether this version is approved for production, or would be on approval" }
  ReviewPage:
    type: object
    required: [reviews, metadata]
    properties:
      reviews: { type: array, items: { $ref: "#/components/schemas/Review" } }
      total: { type: integer, description: On all pages }
      metadata: { $ref: "#/components/schemas/Page" }
  NameState:
    type: object
    required: [name, access, holds, health, drift, digest]
    properties:
      name: { type: string }
      latestVersion: { type: string }
      versions: { type: integer }
      waiting: { type: integer, description: How many of them wait for review }
      newest:
        description: The version that was published last, served or not
        type: object
        required: [version, trust, status]
        properties:
          version: { type: string }
          trust: { $ref: "#/components/schemas/TrustStatus" }
          status: { $ref: "#/components/schemas/Status" }
          edit: { type: string, enum: [pending, rejected] }
          reason: { type: string }
      blocked:
        description: Of its versions that use a blocked package, the one that was published last
        type: object
        required: [version, block]
        properties:
          version: { type: string }
          block: { $ref: "#/components/schemas/PackageBlock" }
      uncheckedRemotes:
        description: Given where the list was asked for with `unchecked`
        type: array
        items: { type: object, required: [url], properties: { url: { type: string }, reason: { type: string } } }
      unseenRemotes:
        description: Those whose last probe got no list of tools, with what that probe found. They may have drifted.
        type: array
        items:
          type: object
          required: [url, status]
          properties: { url: { type: string }, status: { $ref: "#/components/schemas/HealthStatus" } }
      failingRemotes:
        type: array
        items: { type: object, required: [url], properties: { url: { type: string }, reason: { type: string } } }
      upstream: { type: string }
      contact: { type: string }
      access: { $ref: "#/components/schemas/Access" }
      hold: { $ref: "#/components/schemas/Hold" }
      health: { $ref: "#/components/schemas/Health" }
      drift: { $ref: "#/components/schemas/DriftGrade" }
      holds: { $ref: "#/components/schemas/Holds" }
      advisories: { $ref: "#/components/schemas/AdvisorySummary" }
      digest: { type: string, description: For a change of its hold or access }
  NamePage:
    type: object
    required: [names, metadata]
    properties:
      names: { type: array, items: { $ref: "#/components/schemas/NameState" } }
      metadata: { $ref: "#/components/schemas/Page" }
  Explanation:
    type: object
    required: [serverId, listed, matches, checks]
    properties:
      serverId: { type: string }
      listed: { type: boolean }
      matches: { type: boolean, description: Whether it passes every check }
      checks:
        type: array
        items:
          type: object
          required: [check, passed, detail]
          properties: { check: { type: string }, passed: { type: boolean }, detail: { type: string } }
