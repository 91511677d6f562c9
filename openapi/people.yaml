paths:
  /v0.1/x/internal.lookout/people:
    get:
      operationId: listPeople
      tags: [Administration]
      x-role: admin
      summary: List the people who have signed in or sent a token, by name
      parameters:
        - {
            name: search,
            in: query,
            description: "A part of a name, an email or an id, in any letter case",
            schema: { type: string, maxLength: 1000 },
          }
        - { name: blocked, in: query, schema: { type: boolean } }
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        "200":
          description: A page
          content: { application/json: { schema: { $ref: "#/components/schemas/PeoplePage" } } }
  /v0.1/x/internal.lookout/people/{id}:
    get:
      operationId: getPerson
      tags: [Administration]
      x-role: reader
      summary: Show a person's clients, keys and accounts
      description: Your own, or for an admin anyone's.
      parameters:
        - &person {
            name: id,
            in: path,
            required: true,
            description: "`ISSUER#SUB`, as in the audit trail, or `me`",
            schema: { type: string, maxLength: 1000 },
          }
      responses:
        "200":
          description: The person
          content: { application/json: { schema: { $ref: "#/components/schemas/PersonDetails" } } }
  /v0.1/x/internal.lookout/people/{id}/block:
    put:
      operationId: blockPerson
      tags: [Administration]
      x-role: admin
      summary: Block a person, and end their tokens, clients, keys, accounts and calls
      parameters:
        - *person
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PersonBlockRequest" } } }
      responses:
        "200":
          description: The person, and what has ended
          content: { application/json: { schema: { $ref: "#/components/schemas/BlockedPerson" } } }
    delete:
      operationId: unblockPerson
      tags: [Administration]
      x-role: admin
      summary: Let a person sign in again. What the block ended stays ended
      parameters:
        - *person
      responses:
        "200":
          description: The person
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
  /v0.1/x/internal.lookout/people/{id}/clients/{clientId}:
    delete:
      operationId: endClient
      tags: [Administration]
      x-role: reader
      summary: End a client's tokens, and the consent to it
      description: Your own, or for an admin anyone's.
      parameters:
        - *person
        - { name: clientId, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The client
          content: { application/json: { schema: { $ref: "#/components/schemas/AllowedClient" } } }
  /v0.1/x/internal.lookout/personal-keys:
    post:
      operationId: createPersonalKey
      tags: [Administration]
      x-role: reader
      summary: Create a key that acts as you
      description: It takes a token from Lookout's own sign-in. No key can make one.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PersonalKeyRequest" } } }
      responses:
        "201":
          description: The key, which is shown this once
          content: { application/json: { schema: { $ref: "#/components/schemas/NewKey" } } }
  /v0.1/x/internal.lookout/personal-keys/{id}:
    delete:
      operationId: deletePersonalKey
      tags: [Administration]
      x-role: reader
      summary: Delete a key that you made for yourself, or that an admin made for you
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The deleted key
          content: { application/json: { schema: { $ref: "#/components/schemas/Key" } } }
  /v0.1/x/internal.lookout/signing-keys:
    post:
      operationId: rotateSigningKey
      tags: [Administration]
      x-role: admin
      summary: Replace the key that signs Lookout's tokens and assertions
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SigningKeyRotation" } } }
      responses:
        "201":
          description: The new key
          content: { application/json: { schema: { $ref: "#/components/schemas/SigningKey" } } }
schemas:
  Person:
    type: object
    required: [id, name]
    properties:
      id: { type: string }
      name: { type: string }
      fullName: { type: string }
      email: { type: string }
      lastSeenAt: { description: To the hour, $ref: "#/components/schemas/Timestamp" }
      block:
        type: object
        required: [reason, at, by]
        properties:
          reason: { type: string }
          at: { $ref: "#/components/schemas/Timestamp" }
          by: { $ref: "#/components/schemas/Actor" }
  PeoplePage:
    type: object
    required: [people, metadata]
    properties:
      people: { type: array, items: { $ref: "#/components/schemas/Person" } }
      metadata: { $ref: "#/components/schemas/Page" }
  PersonDetails:
    allOf:
      - $ref: "#/components/schemas/Person"
      - type: object
        required: [clients, keys, connections]
        properties:
          rights:
            description: By what the provider last said. Absent unless the person is signed in through Lookout
            $ref: "#/components/schemas/Identity"
          clients: { type: array, items: { $ref: "#/components/schemas/AllowedClient" } }
          keys: { type: array, items: { $ref: "#/components/schemas/Key" } }
          connections: { type: array, items: { $ref: "#/components/schemas/Connection" } }
  PersonBlockRequest:
    type: object
    required: [reason]
    additionalProperties: false
    properties:
      reason: { type: string, maxLength: 2000, pattern: '\S', x-must: give a reason }
  BlockedPerson:
    allOf:
      - $ref: "#/components/schemas/Person"
      - type: object
        required: [ended, connections]
        properties:
          connections:
            description: The accounts that were deleted
            type: array
            items: { $ref: "#/components/schemas/Connection" }
          ended:
            type: object
            required: [clients, keys, connections]
            properties: { clients: { type: integer }, keys: { type: integer }, connections: { type: integer } }
  Permission:
    type: string
    enum: [mcp, read, write]
    description: "`mcp` is for `/mcp` and the gateway's endpoints. The other two are for the REST API"
  AllowedClient:
    type: object
    required: [id, name, permissions, redirects, allowedAt]
    properties:
      id: { type: string }
      name: { type: string, description: What the client calls itself }
      permissions: { type: array, items: { $ref: "#/components/schemas/Permission" } }
      redirects: { description: Where its codes may go without another consent, $ref: "#/components/schemas/Strings" }
      allowedAt: { $ref: "#/components/schemas/Timestamp" }
      lastUsedAt: { description: When it last got a token, $ref: "#/components/schemas/Timestamp" }
  PersonalKeyRequest:
    type: object
    required: [name]
    additionalProperties: false
    properties:
      name: { $ref: "#/components/schemas/Label" }
      roles:
        description: Some of your own. All of them unless given, or `reader` with `servers`
        type: array
        minItems: 1
        maxItems: 5
        items: { $ref: "#/components/schemas/Role" }
      servers:
        description: Names or patterns. The key then calls only these, and changes nothing in the registry
        type: array
        minItems: 1
        maxItems: 100
        items:
          {
            type: string,
            maxLength: 200,
            pattern: '^[\w.*-]+(/[\w.*-]+|\*)$',
            x-must: "be a server's name, or a pattern such as com.example/*",
          }
      expiresAt: { description: "In 30 days unless given, and within 366", $ref: "#/components/schemas/Timestamp" }
  SigningKeyRotation:
    type: object
    additionalProperties: false
    properties:
      revoke:
        type: boolean
        description: "For a leak: the new key signs at once, and all that the former ones signed is refused"
  SigningKey:
    type: object
    required: [id, signsFrom]
    properties:
      id: { type: string }
      signsFrom: { $ref: "#/components/schemas/Timestamp" }
