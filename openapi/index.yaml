# The root of the API document. Every other file here adds `paths` and `schemas` to it.
# Each operation has an `x-role`: the role that it needs, `anonymous` where the anonymous view covers it, or `none`.
openapi: 3.1.0
info:
  title: Lookout
  # ToolHive mirrors a registry only if it finds this version, and the link below.
  version: 1.0.0
  description: |
    A private MCP registry. It serves the API of the
    [official MCP Registry](https://github.com/modelcontextprotocol/registry) and adds its own routes under
    `/v0.1/x/internal.lookout`. Every `/v0.1` route is also served under `/v0`.

    With an admin's key, the examples work one after another from the top. They write to this registry, so try them on
    the demo.
  license: { name: MIT, identifier: MIT }
security:
  - bearer: []
tags:
  - { name: Official, description: The routes that every MCP registry shares }
  - { name: Review, description: "Trust, holds and access" }
  - { name: Discovery, description: Finding a server and learning what it offers }
  - { name: Collections, description: "Parts of the catalogue, each with the official reads of its own" }
  - { name: Gateway, description: "Accounts and usage at the hosted gateway, where that is on" }
  - { name: Rules, description: "Call rules, confirmations and requests for access" }
  - { name: Administration, description: "Keys, people and the upkeep of the registry" }
  - { name: Deleting, description: "Keys, rules, collections, blocks and what search has learned" }
paths: {}
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: "A Lookout key, or a token from Lookout or a configured issuer" }
  parameters:
    serverName:
      {
        name: serverName,
        in: path,
        required: true,
        description: "The name. In a URL its slash is written `%2F`, which this page does for you.",
        example: com.example/weather,
        schema: { type: string },
      }
    version: { name: version, in: path, required: true, example: 1.0.0, schema: { type: string } }
    cursor: { name: cursor, in: query, description: The `nextCursor` of the page before, schema: { type: string } }
    limit:
      {
        name: limit,
        in: query,
        description: "Items in a page: 30 unless given, and never more than 100",
        schema: { type: integer, minimum: 1 },
      }
    includeDeleted: { name: include_deleted, in: query, schema: { type: boolean } }
  responses:
    Problem:
      description: What went wrong, and where
      content: { application/json: { schema: { $ref: "#/components/schemas/Problem" } } }
  schemas:
    Problem:
      type: object
      required: [error, title, status, detail, code]
      properties:
        error: { type: string, description: The same as `detail` }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        code: { $ref: "#/components/schemas/ErrorCode" }
        issues: { type: array, items: { $ref: "#/components/schemas/Issue" } }
    ErrorCode:
      type: string
      enum:
        [
          bad_request,
          duplicate_version,
          version_already_exists,
          unauthenticated,
          forbidden,
          not_found,
          method_not_allowed,
          conflict,
          cursor_expired,
          too_large,
          unsupported_media_type,
          invalid,
          rate_limited,
          internal,
          unavailable,
        ]
    Issue:
      type: object
      required: [type, path, message, severity, reference]
      properties:
        type: { type: string, enum: [json, schema, semantic, linter] }
        path: { type: string, description: "Such as `packages[0].version`; empty for the whole document" }
        message: { type: string }
        severity: { type: string, enum: [error, warning] }
        reference: { type: string, description: The name of the rule }
    Page:
      type: object
      required: [count]
      properties:
        count: { type: integer }
        nextCursor: { type: string, description: Left out on the last page }
    Timestamp: { type: string, format: date-time }
    Strings: { type: array, items: { type: string } }
