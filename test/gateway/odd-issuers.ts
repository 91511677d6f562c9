// Servers and issuers whose sign-in strays from the standard in ways that public bug reports describe.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { sendJson } from '../../src/demo/loopback.js';
import { scripted } from './odd-servers.js';

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

/**
 * A server and its issuer on one port. A quirk that is named after an endpoint is given the request's fields, and may
 * return an error code, or answer by itself.
 */
export async function startVendor(quirks = {}) {
  const { issuerPath = '/tenant', resourcePath = '/.well-known/oauth-protected-resource/mcp' } = quirks;
  const [clients, codes, live, revoked] = [new Map(), new Map(), new Map(), []];
  const listener = createServer((request, response) => handle(request, response));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${listener.address().port}`;
  const [url, issuer] = [`${origin}/mcp`, origin + issuerPath];
  const metadata = {
    issuer,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    revocation_endpoint: `${origin}/revoke`,
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
    scopes_supported: ['read', 'write', 'offline_access'],
    ...quirks.metadata?.(origin),
  };
  const { metadataPath = `/.well-known/oauth-authorization-server${issuerPath}` } = quirks;
  const described = { resource: url, authorization_servers: [issuer], scopes_supported: ['read'], ...quirks.described };
  const challenge = `Bearer realm="odd"${resourcePath ? `, resource_metadata="${origin}${resourcePath}"` : ''}`;

  function guarded(result, isOpen, scope?) {
    return (response, _, { headers }) => {
      const grant = live.get(headers.authorization?.replace('Bearer ', ''));
      if (!grant && !isOpen) return response.writeHead(401, { 'www-authenticate': challenge }).end();
      if (!scope || grant.scope.includes(scope)) return result;
      const narrow = `Bearer error="insufficient_scope", scope="${scope}"`;
      return response.writeHead(403, { 'www-authenticate': narrow }).end();
    };
  }
  const greeting = {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'o', version: '1' },
  };
  const mcp = scripted({
    initialize: guarded(greeting, quirks.isOpen),
    'tools/call': guarded({ content: [{ type: 'text', text: 'called' }] }, false, quirks.callScope),
  });

  const endpoints = {
    register(fields, response) {
      const client = { ...fields, client_id: randomUUID(), ...quirks.client };
      clients.set(client.client_id, client);
      sendJson(response, 201, client);
    },
    authorize(fields, response, error?) {
      const code = randomUUID();
      codes.set(code, fields);
      const iss = quirks.iss?.(origin);
      const answer = new URLSearchParams({
        state: fields.state,
        ...(error ? { error } : { code }),
        ...(iss && { iss }),
      });
      response.writeHead(302, { location: `${fields.redirect_uri}?${answer}` }).end();
    },
    token(fields, response) {
      const grant = fields.code ? codes.get(fields.code) : live.get(fields.refresh_token);
      const proof = fields.code && createHash('sha256').update(fields.code_verifier).digest('base64url');
      if (!grant || (proof && proof !== grant.code_challenge))
        return sendJson(response, 400, { error: 'invalid_grant' });
      const tokens = { access_token: `access-${randomUUID()}`, token_type: 'Bearer', expires_in: 3600 };
      if (quirks.refreshes?.(grant) ?? true) tokens.refresh_token = `refresh-${randomUUID()}`;
      live.delete(fields.refresh_token);
      for (const token of [tokens.access_token, tokens.refresh_token ?? []].flat()) live.set(token, grant);
      if (quirks.sendsForm) response.writeHead(200, FORM).end(String(new URLSearchParams(tokens)));
      else sendJson(response, 200, { ...tokens, ...quirks.tokens });
    },
    revoke({ token }, response) {
      revoked.push(token);
      live.delete(token);
      response.end();
    },
  };

  async function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, origin);
    const name = pathname.slice(1);
    if (pathname === '/mcp') return mcp(request, response);
    if (pathname === resourcePath) return sendJson(response, 200, described);
    if (pathname === metadataPath) return sendJson(response, 200, metadata);
    if (!endpoints[name]) return response.writeHead(quirks.hasHomePage ? 200 : 404).end('<html>');
    const body = await text(request);
    const fields =
      name === 'register' ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body || searchParams));
    const error = await quirks[name]?.(fields, { response, request, client: clients.get(fields.client_id) });
    if (response.writableEnded) return;
    if (error && name !== 'authorize') sendJson(response, 400, { error });
    else endpoints[name](fields, response, error);
  }

  return {
    url,
    origin,
    issuer,
    quirks,
    revoked,
    liveTokens: () => [...live.keys()],
    expire() {
      for (const token of live.keys()) if (token.startsWith('access-')) live.delete(token);
    },
    close: () => listener.close().closeAllConnections(),
  };
}

const onlyRegisteredScopes = ({ scope }, { client }) =>
  !scope.split(' ').every((one) => client.scope?.split(' ').includes(one)) && 'invalid_scope';
const refusingResource = ({ resource }) => resource && 'invalid_target';
const needingResource = ({ resource }) => resource !== 'api://notes' && 'invalid_target';
const answeringRenewals =
  (status, body) =>
  ({ refresh_token }, { response }) =>
    refresh_token && sendJson(response, status, body);
const withoutPkce = { metadata: () => ({ code_challenge_methods_supported: undefined }) };
const ownIssuer = { issuerPath: '', resourcePath: null };

/**
 * A row signs in, calls, and calls again after its token has ended. With `fails` the sign-in must end in that error, and
 * then work with `settings`, if it has any. With `ends` the last call must say that, and a new sign-in must work.
 */
export const ODD_ISSUERS = [
  ['lists to anyone, and refuses calls', { isOpen: true }],
  ['refuses only calls, and names its metadata only then', { isOpen: true, resourcePath: '/about' }],
  ['is its own issuer, and refuses `resource`', { ...ownIssuer, authorize: refusingResource }],
  ['wants a wider scope for calls', { callScope: 'write', authorize: onlyRegisteredScopes }, { signIns: 2 }],
  ['allows a client only the scopes that it registered', { authorize: onlyRegisteredScopes }],
  ['registers fewer scopes than it was asked for', { client: { scope: 'read' }, authorize: onlyRegisteredScopes }],
  ['refuses a registration with a scope', { register: ({ scope }) => scope && 'invalid_client_metadata' }],
  [
    'names no scope, and would take offline_access for the whole request',
    { described: { scopes_supported: undefined }, authorize: ({ scope }) => scope && 'invalid_scope' },
  ],
  [
    'registers only clients with a secret',
    {
      metadata: () => ({ token_endpoint_auth_methods_supported: ['client_secret_post'] }),
      client: { client_secret: 'issued' },
      register: (fields) => fields.token_endpoint_auth_method === 'none' && 'invalid_client_metadata',
      token: ({ client_secret }) => client_secret !== 'issued' && 'invalid_client',
    },
  ],
  [
    'answers with nulls, and with numbers as text',
    {
      metadata: () => ({ grant_types_supported: null, response_types_supported: null }),
      client: { client_secret: null, logo_uri: null, redirect_uris: null },
      tokens: { id_token: null, token_type: null, scope: ['read'], expires_in: '3600' },
    },
  ],
  ['gives tokens as a form', { sendsForm: true }],
  [
    'has a page at every path, and its metadata under its own',
    { hasHomePage: true, metadataPath: '/tenant/.well-known/oauth-authorization-server' },
  ],
  ['adds a slash to its name', { metadata: (at) => ({ issuer: `${at}/tenant/` }), iss: (at) => `${at}/tenant/` }],
  ['does not announce PKCE', withoutPkce, { fails: /PKCE.*`issuer`/, settings: () => ({}) }],
  [
    'refuses `resource`',
    { authorize: refusingResource, token: refusingResource },
    { fails: /invalid_target.*`resource`/, settings: () => ({ resource: false }) },
  ],
  [
    'wants a resource of its own with the code',
    { token: needingResource },
    { fails: /invalid_target.*`resource`/, settings: () => ({ resource: 'api://notes' }) },
  ],
  ...['select_account', null].map((prompt) => [
    `leaves consent to admins, where the prompt is set to ${prompt}`,
    { authorize: (fields) => (fields.prompt ?? null) !== prompt && 'consent_required' },
    { fails: /consent_required.*`parameters/, settings: () => ({ parameters: { prompt } }) },
  ]),
  [
    'knows other scopes than the server names',
    { authorize: ({ scope }) => scope !== 'files.read' && 'invalid_scope' },
    { fails: /invalid_scope.*`scope`/, settings: () => ({ scope: 'files.read' }) },
  ],
  [
    'has another name in its metadata',
    { metadata: (at) => ({ issuer: at }), iss: (at) => at },
    { fails: /another issuer.*`metadataIssuer`/, settings: ({ origin }) => ({ metadataIssuer: origin }) },
  ],
  [
    'registers no clients, and wants a secret',
    {
      metadata: () => ({ registration_endpoint: undefined }),
      token: (_, { request }) =>
        request.headers.authorization !== `Basic ${btoa('known:its-secret')}` && 'invalid_client',
    },
    { fails: /no client.*`clientId`/, settings: () => ({ clientId: 'known', clientSecret: { env: 'CLIENT' } }) },
  ],
  [
    'has no metadata at all',
    { ...ownIssuer, metadataPath: null },
    { fails: /no metadata.*`issuer`/, settings: () => ({}) },
  ],
  ['names an issuer that has no metadata', { metadataPath: null }, { fails: /no metadata/ }],
  [
    "sends back an error under another issuer's name",
    { authorize: () => 'access_denied', iss: () => 'https://other.example' },
    { fails: /^(?!.*access_denied).*does not name the issuer/ },
  ],
  [
    'promises its name in each answer, and sends an error without it',
    { metadata: () => ({ authorization_response_iss_parameter_supported: true }), authorize: () => 'access_denied' },
    { fails: /^(?!.*access_denied).*does not name the issuer/ },
  ],
  [
    'gives a refresh token only on request',
    { refreshes: ({ access_type }) => access_type === 'offline' },
    { ends: /no refresh token.*`parameters`/, settings: () => ({ parameters: { access_type: 'offline' } }) },
  ],
  ...[
    [400, { error: 'invalid_request' }],
    [200, { error: 'bad_refresh_token' }],
    [401, { message: 'No' }],
  ].map(([status, body]) => [
    `refuses a renewal with ${status} ${JSON.stringify(body)}`,
    { token: answeringRenewals(status, body) },
    { ends: /Connect your account/ },
  ]),
  ['fails at every renewal', { token: answeringRenewals(500, {}) }, { ends: /HTTP 500/, staysUsable: true }],
];
