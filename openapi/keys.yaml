paths:
  /v0.1/x/internal.lookout/keys:
    post:
      operationId: createKey
      tags: [Administration]
      x-role: admin
      summary: Create a key
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/KeyRequest" } } }
      responses:
        "201":
          description: The key, which is shown this once
          content: { application/json: { schema: { $ref: "#/components/schemas/NewKey" } } }
    get:
      operationId: listKeys
      tags: [Administration]
      x-role: admin
      summary: List the keys
      responses:
        "200":
          description: The keys without their secrets
          content: { application/json: { schema: { $ref: "#/components/schemas/KeyList" } } }
  /v0.1/x/internal.lookout/keys/{id}:
    delete:
      operationId: deleteKey
      tags: [Deleting]
      x-role: admin
      summary: Delete a key, every token exchanged for it, and what search has learned from it
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The deleted key
          content: { application/json: { schema: { $ref: "#/components/schemas/Key" } } }
  /v0.1/x/internal.lookout/keys/{id}/rotation:
    post:
      operationId: rotateKey
      tags: [Administration]
      x-role: admin
      summary: Give a key a new secret
      description: |
        The key keeps its id and rights. Its former secret works through the overlap, and any before that ends now.
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/KeyRotation" } } }
      responses:
        "200":
          description: The new secret is shown this once
          content: { application/json: { schema: { $ref: "#/components/schemas/NewKey" } } }
  /v0.1/x/internal.lookout/keys/{id}/trace:
    get:
      operationId: traceKey
      tags: [Administration]
      x-role: admin
      summary: Find what a key leaves behind, also once it is deleted
      parameters:
        - {
            name: id,
            in: path,
            required: true,
            description: "Of a key or a person, or `admin`",
            schema: { type: string },
          }
      responses:
        "200":
          description: What is known of it. Its changes, reads and calls are in their logs, under this id
          content: { application/json: { schema: { $ref: "#/components/schemas/KeyTrace" } } }
  /v0.1/x/internal.lookout/whoami:
    get:
      operationId: whoami
      tags: [Administration]
      x-role: authenticated
      summary: Tell who the caller is
      responses:
        "200":
          description: The caller
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Whoami" }
schemas:
  Whoami:
    allOf:
      - $ref: "#/components/schemas/Identity"
      - type: object
        properties:
          publicUrl: { type: string, description: "The registry's own address" }
          gatewayUrl: { type: string, description: The template of the URL that readers get in place of each remote }
  Role: { type: string, enum: [reader, inspector, publisher, reviewer, admin] }
  KeyRequest:
    type: object
    required: [name, roles]
    additionalProperties: false
    properties:
      name: { $ref: "#/components/schemas/Label" }
      roles: { type: array, minItems: 1, maxItems: 5, items: { $ref: "#/components/schemas/Role" } }
      namespaces:
        description: "`com.example` covers `com.example/…` and `com.example.team/…`"
        type: array
        maxItems: 100
        items:
          {
            type: string,
            maxLength: 200,
            pattern: '^[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)*$',
            x-must: "be a namespace such as com.example, with no / or *",
          }
      groups: { $ref: "#/components/schemas/Labels" }
      tenant: { $ref: "#/components/schemas/Label" }
      autoApprove: { type: boolean }
      expiresAt: { $ref: "#/components/schemas/Timestamp" }
      person: { type: string, maxLength: 1000, description: "The id of whom it is for. Blocking them deletes it" }
  Key:
    type: object
    required: [id, name, roles, namespaces, groups, autoApprove, createdAt]
    properties:
      id: { type: string }
      name: { type: string }
      roles: { type: array, items: { $ref: "#/components/schemas/Role" } }
      namespaces: { $ref: "#/components/schemas/Strings" }
      groups: { $ref: "#/components/schemas/Strings" }
      tenant: { type: string }
      autoApprove: { type: boolean }
      createdAt: { $ref: "#/components/schemas/Timestamp" }
      expiresAt: { $ref: "#/components/schemas/Timestamp" }
      createdBy: { description: Release 0.1.0 did not record it, $ref: "#/components/schemas/Actor" }
      lastUsedAt: { description: To the minute, $ref: "#/components/schemas/Timestamp" }
      person: { description: Whom it is for, $ref: "#/components/schemas/Actor" }
      personal:
        type: boolean
        description: It acts as its person, with the groups, tenant and namespaces that they have now, and no role that they lack
      servers: { description: The only ones that it may call, $ref: "#/components/schemas/Strings" }
      formerSecretExpiresAt: { $ref: "#/components/schemas/Timestamp" }
  KeyRotation:
    type: object
    additionalProperties: false
    properties:
      overlapSeconds: { type: integer, minimum: 0, maximum: 7776000, description: A day unless given }
      expiresAt: { $ref: "#/components/schemas/Timestamp" }
  NewKey:
    allOf:
      - { $ref: "#/components/schemas/Key" }
      - { type: object, required: [key], properties: { key: { type: string } } }
  KeyTrace:
    type: object
    required: [outliving, deletedKeys, learned]
    properties:
      key: { description: Absent where the id is no key's, $ref: "#/components/schemas/Key" }
      deleted:
        type: object
        required: [at, by]
        properties: { at: { $ref: "#/components/schemas/Timestamp" }, by: { $ref: "#/components/schemas/Actor" } }
      person:
        description: The person who has this id, or as whom this personal key acts. The logs and the feedback are under theirs
        $ref: "#/components/schemas/Actor"
      outliving:
        description: The present keys whose secret its holder was shown, directly or by way of other keys
        type: array
        items:
          type: object
          required: [key, how, by]
          properties:
            key: { $ref: "#/components/schemas/Key" }
            how: { type: string, enum: [made, rotated] }
            by: { $ref: "#/components/schemas/Actor" }
      deletedKeys:
        description: Such keys that have been deleted since. What they did remains
        type: array
        items: { $ref: "#/components/schemas/Actor" }
      learned:
        description: Its feedback that steers searches now
        type: array
        items:
          type: object
          required: [serverId]
          properties: { serverId: { type: string }, tool: { type: string }, goal: { type: string } }
  KeyList:
    type: object
    required: [keys]
    properties:
      keys: { type: array, items: { $ref: "#/components/schemas/Key" } }
  Identity:
    type: object
    required: [id, name, roles, namespaces, groups, workload, autoApprove]
    properties:
      id:
        {
          type: string,
          description: "A key's id, or a token's issuer and subject. The audit trail names actors by it.",
        }
      name: { type: string }
      roles: { type: array, items: { $ref: "#/components/schemas/Role" } }
      namespaces: { $ref: "#/components/schemas/Strings" }
      groups: { $ref: "#/components/schemas/Strings" }
      tenant: { type: string }
      workload: { type: string }
      user: { type: string, description: The subject of a delegated token }
      autoApprove: { type: boolean }
      readOnly: { type: boolean, description: True where the token's scopes allow no writing }
      email: { type: string }
      credential:
        type: string
        enum: [sign_in, personal_key, issuer_token]
        description: How a person is known. Absent for an admin's keys
      servers: { description: The only ones that a personal key may call, $ref: "#/components/schemas/Strings" }
