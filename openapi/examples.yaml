# What the API reference offers to try. It lists these paths first, in this order, under their tags, and a test runs all
# operations from its top on a new registry. `parameters` take the place of the usual examples. `needs` names what one
# cannot work without, and is shown with it.

# Official
validateDocument:
  body: &weather
    name: com.example/weather
    description: Forecasts the weather for a city
    version: 1.0.0
    remotes: [{ type: streamable-http, url: "https://weather.example.com/mcp" }]
    _meta:
      internal.lookout/synopsis: &synopsis
        summary: Forecasts the weather for a city
        exampleGoals: [Will it rain in Lisbon tomorrow?]
        authorisation: { supportedModes: [api_key] }
        dataHandling: { classification: public }
publish: { body: *weather }
listServers: {}
listVersions: {}
editVersion: { body: { <<: *weather, title: Weather } }
setVersionStatus: { body: { status: deprecated, statusMessage: Use version 2 } }
setServerStatus: { body: { status: active } }
exchangeKey: { body: { github_token: lk_your-key }, needs: a key of yours in the body }
exchangeOidcToken: { body: { oidc_token: a-token-from-your-issuer }, needs: a token from one of `issuers` }
exchangeGitHubToken: { body: { oidc_token: a-token-from-github-actions }, needs: a token from GitHub Actions }

# Review
reportObservation:
  body:
    source: https://weather.example.com/mcp
    observation:
      tools: [{ name: get_forecast, description: Gives the forecast for a city, inputSchema: { type: object } }]
      prompts: [{ name: plan_trip }]
      resourceTemplates: [{ name: station, uriTemplate: "weather://stations/{id}" }]
listReviews: {}
getReview: {}
setTrust: { body: { status: approved, reason: Checked against its source } }
setToolTrust: { body: { status: approved, groups: [travel] } }
setPromptTrust: { body: { status: blocked, reason: Not needed here } }
setResourceTemplateTrust: { body: { status: approved } }
setAccess: { body: { visibility: organisation } }
setContact: { body: { contact: weather-team@example.com } }
explain: { body: { query: weather forecast } }
applyEntries:
  body:
    set: travel-servers
    entries: [{ server: { name: com.example/maps, description: Finds places and routes, version: 1.0.0 } }]
moveServer: { parameters: &maps { serverName: com.example/maps }, body: { to: com.example.travel/routes } }
deprecate: { parameters: *maps, body: { successor: com.example.travel/routes } }
setHold: { parameters: *maps, body: { status: suspended, reason: Under investigation } }
blockPackage: { body: { registryType: npm, identifier: "@example/withdrawn-mcp", reason: Withdrawn by its authors } }
getPackageBlock: { parameters: &block { id: block_42331d7efa0bea5f } }
attachSynopsis: { body: *synopsis, needs: a server that is mirrored from an upstream }

# Discovery
search: { body: { query: Will it rain in Lisbon tomorrow?, limit: 3 } }
searchTools: { body: { query: the forecast for a city, limit: 3 } }
sendFeedback: { body: { query: Do I need an umbrella today?, serverId: com.example/weather } }
getSynopsis: {}
discover: {}
revalidateMemory: { body: { records: [{ serverId: com.example/weather, capabilityVersion: "1" }] } }
getApprovedWording: { body: { url: "https://weather.example.com/mcp", shapeDigests: [] } }
getAllowList: { parameters: &product { product: claude-code } }
getAllowListReport: { parameters: *product }

# Collections
putCollection: { body: { title: Travel, include: [com.example/*] } }

# Gateway
getConnection: &admitted { needs: "the hosted gateway, with a rule of `gateway.allow` for this server" }
deleteConnection: *admitted
putApiKey: { <<: *admitted, body: { apiKey: your-key-for-that-server } }
getGatewayWayIn: &hosted { needs: the hosted gateway }
beginSignIn: { body: {}, needs: a server that signs people in by OAuth }
finishSignIn: { body: { query: code=from-the-issuer&state=from-the-sign-in }, needs: the answer of a server's issuer }
reportCalls:
  body:
    calls:
      - id: 0b0e7f0c-6a51-4d0b-9d5e-3f6f3f0f6a11
        agoMs: 900
        serverId: com.example/weather
        method: tools/call
        tool: get_forecast
        outcome: ok
        ms: 120

# Rules
putRule:
  body: { servers: [com.example/*], tools: [get_*], when: "has(args.city) && args.city == 'Atlantis'", effect: deny }
testRules: { body: { serverId: com.example/weather, tool: get_forecast, arguments: { city: Atlantis } } }
getOwnRules: { body: { servers: [com.example/weather] } }
noteSeen: { body: { serverId: com.example/weather, untrusted: false } }
claimConfirmation:
  body: { serverId: com.example/weather, method: tools/call, name: get_forecast, arguments: "{}", rules: [only-docs] }
getConfirmation: &confirmation { needs: the id of a call that waits for a confirmation }
decideConfirmation: { <<: *confirmation, body: { status: declined } }
requestAccess: { body: { reason: Planning the field trips }, needs: a rule of `gateway.allow` with `onRequest` }
decideAccessRequest: { body: { status: granted }, needs: the id of another person's request }

# Administration. The page puts the id that createKey has answered in place of `the-new-key`.
createKey: { body: { name: travel-agent, roles: [reader], groups: [travel] } }
rotateKey: { parameters: &key { id: the-new-key }, body: { overlapSeconds: 3600 } }
traceKey: { parameters: *key }
importEntries:
  body: { dryRun: true, entries: [{ name: com.example/trains, description: Finds trains, version: 1.0.0 }] }
rotateSigningKey: { <<: *hosted, body: {} }
listPeople: {}
getPerson: &person { parameters: { id: "https://sso.corp.example#ada" }, needs: the id of a person who has signed in }
blockPerson: { <<: *person, body: { reason: Has left the company } }
unblockPerson: *person
endClient: { <<: *person, parameters: { id: "https://sso.corp.example#ada", clientId: one-of-their-clients } }
createPersonalKey:
  { body: { name: nightly-report, servers: [com.example/weather] }, needs: a person's sign-in in place of a key }
deletePersonalKey: { parameters: { id: key_of-yours }, needs: a person's sign-in and the id of their key }

# Deleting
forgetLearned: { parameters: { server: com.example/weather } }
liftPackageBlock: { parameters: *block }
deleteKey: { parameters: *key }
