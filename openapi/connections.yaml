paths:
  /v0.1/x/internal.lookout/connections:
    get:
      operationId: listConnections
      tags: [Gateway]
      x-role: reader
      summary: List your accounts at servers
      x-closed-query: true
      parameters:
        - &user { name: user, in: query, description: "For an admin: another user's id", schema: { type: string } }
      responses:
        "200":
          description: All of them
          content: { application/json: { schema: { $ref: "#/components/schemas/ConnectionList" } } }
    delete:
      operationId: deleteConnections
      tags: [Gateway]
      x-role: reader
      summary: Delete all of your accounts at servers, or a leaver's
      x-closed-query: true
      parameters:
        - *user
      responses:
        "200":
          description: Those that were deleted
          content: { application/json: { schema: { $ref: "#/components/schemas/ConnectionList" } } }
  /v0.1/x/internal.lookout/connections/{serverName}:
    get:
      operationId: getConnection
      tags: [Gateway]
      x-role: reader
      summary: Tell how you reach a server through the gateway
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - name: ticket
          in: query
          description: From the link that the gateway gave
          schema: { type: string, maxLength: 20000 }
      responses:
        "200":
          description: Its URL there, and the login that it needs
          content: { application/json: { schema: { $ref: "#/components/schemas/GatewayAccess" } } }
    put:
      operationId: putApiKey
      tags: [Gateway]
      x-role: reader
      summary: Store your own API key for a server, and whatever else its entry asks for
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ApiKeyRequest" } } }
      responses:
        "200":
          description: The connection
          content: { application/json: { schema: { $ref: "#/components/schemas/Connection" } } }
    delete:
      operationId: deleteConnection
      tags: [Gateway]
      x-role: reader
      summary: Delete your account at a server
      x-closed-query: true
      parameters:
        - { $ref: "#/components/parameters/serverName" }
        - *user
      responses:
        "200":
          description: The one that was deleted
          content: { application/json: { schema: { $ref: "#/components/schemas/ConnectionList" } } }
  /v0.1/x/internal.lookout/connections/{serverName}/sign-in:
    post:
      operationId: beginSignIn
      tags: [Gateway]
      x-role: reader
      summary: Begin to connect your account at a server by OAuth
      parameters:
        - { $ref: "#/components/parameters/serverName" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SignInRequest" } } }
      responses:
        "200":
          description: Where to send the browser
          content: { application/json: { schema: { $ref: "#/components/schemas/SignInPage" } } }
  /v0.1/x/internal.lookout/sign-ins:
    post:
      operationId: finishSignIn
      tags: [Gateway]
      x-role: reader
      summary: Finish a sign-in that you began
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SignInAnswer" } } }
      responses:
        "200":
          description: The connection
          content: { application/json: { schema: { $ref: "#/components/schemas/Connection" } } }
schemas:
  Connection:
    type: object
    required: [serverId, user, kind, connectedAt, usable]
    properties:
      serverId: { type: string }
      user: { $ref: "#/components/schemas/Actor" }
      kind: { type: string, enum: [oauth, api_key] }
      issuer: { type: string }
      scopes: { $ref: "#/components/schemas/Strings" }
      connectedAt: { $ref: "#/components/schemas/Timestamp" }
      usable: { type: boolean, description: False where it is known to need connecting again }
      reason: { type: string, description: "Why it is not usable, where a setting could have kept it so" }
      revocation:
        type: string
        enum: [revoked, not_offered, unconfirmed]
        description: Of an OAuth account that has just been deleted, whether its issuer has revoked its tokens
  ConnectionList:
    type: object
    required: [connections]
    properties:
      connections: { type: array, items: { $ref: "#/components/schemas/Connection" } }
  GatewayAccess:
    type: object
    required: [serverId, url, login]
    properties:
      serverId: { type: string }
      url: { type: string }
      login: { type: string, enum: [none, shared, oauth, api_key] }
      issuers: { $ref: "#/components/schemas/Strings" }
      inputs:
        description: What you can give for this server. The operator gives the rest
        type: array
        items: { $ref: "#/components/schemas/RemoteInput" }
      values:
        description: Those that you have given, and that are no secret
        type: object
        additionalProperties: { type: string }
      savedSecrets:
        description: The names of the others that you have given
        type: array
        items: { type: string }
      refusal: { type: string, description: Why the gateway cannot call this server for you as you are signed in }
      connection: { $ref: "#/components/schemas/Connection" }
  RemoteInput:
    type: object
    required: [name, isSecret, isRequired]
    properties:
      name: { type: string }
      header: { type: string, description: The one that it goes in. Absent for a variable of the URL }
      description: { type: string }
      isSecret: { type: boolean }
      isRequired: { type: boolean }
      default: { type: string }
      choices: { $ref: "#/components/schemas/Strings" }
  ApiKeyRequest:
    type: object
    minProperties: 1
    additionalProperties: false
    properties:
      apiKey: { type: string, minLength: 1, maxLength: 8000, description: For the first secret header }
      inputs:
        description: By name. They replace what you gave before, but a saved secret that you leave out stays while the URL does. An empty value clears it
        type: object
        maxProperties: 30
        additionalProperties: { type: string, maxLength: 8000 }
  SignInRequest:
    type: object
    additionalProperties: false
    properties:
      ticket: { type: string, maxLength: 20000, description: From the link that the gateway gave }
  SignInPage:
    type: object
    required: [url]
    properties:
      url: { type: string }
  SignInAnswer:
    type: object
    required: [query]
    additionalProperties: false
    properties:
      query: { type: string, maxLength: 20000, description: The query with which the issuer sent the browser back }
