// A real OAuth authorization server, and an MCP server that takes its tokens and tells each user who they are.
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { currentEndpoint } from '../../src/demo/endpoints.js';
import { sendJson } from '../../src/demo/loopback.js';
import { serve } from './http-servers.js';

export const NOTE_TOOLS = ['whoami', 'write_note'].map((name) => ({
  name,
  description: `Does ${name}`,
  inputSchema: { type: 'object' },
}));

/** Refresh tokens rotate, and one that is spent twice ends its grant. `write_note` needs a second scope. */
export async function startOAuthPair({ clients = [], registers = true } = {}) {
  const state = { refreshes: 0, refusals: 0, issued: [], expired: new Set(), seen: [], scopes: [], grants: new Map() };
  let [provider, handle] = [null, null];
  const { origin: issuer } = await serve(async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return handle(request, response);
    const { params } = await provider.interactionDetails(request, response);
    const accountId = /account=(\w+)/.exec(request.headers.cookie)[1];
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    const grantId = await grant.save();
    state.grants.set(accountId, grantId);
    state.scopes.push(params.scope);
    await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId } });
  });
  const { origin } = await serve(async (request, response) => {
    const metadata = {
      resource: url,
      authorization_servers: [issuer],
      scopes_supported: ['notes:read', 'notes:write'],
    };
    if (request.url.includes('well-known')) return sendJson(response, 200, metadata);
    const given = request.headers.authorization?.replace('Bearer ', '');
    state.seen.push(given);
    const token = given && !state.expired.has(given) && (await provider.AccessToken.find(given));
    if (token?.aud !== url) return response.writeHead(401, { 'www-authenticate': 'Bearer scope="notes:read"' }).end();
    const body = request.method === 'POST' ? JSON.parse(await text(request)) : undefined;
    if (body?.params?.name === 'write_note' && !token.scopes.has('notes:write'))
      return response
        .writeHead(403, { 'www-authenticate': 'Bearer error="insufficient_scope", scope="notes:write"' })
        .end();
    const call = (_, { echo }) => ({
      content: [{ type: 'text', text: `${token.accountId}${echo ? ` ${given}` : ''}` }],
    });
    await currentEndpoint({ name: 'notes', list: () => ({ tools: NOTE_TOOLS }), call }).handle(request, response, body);
  });
  const url = `${origin}/mcp`;
  const getResourceServerInfo = (_, audience) => ({
    scope: 'notes:read notes:write',
    audience,
    accessTokenFormat: 'opaque',
  });
  provider = new Provider(issuer, {
    clients,
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: registers },
      revocation: { enabled: true },
      resourceIndicators: { getResourceServerInfo },
    },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    expiresWithSession: () => false,
    rotateRefreshToken: true,
    ttl: Object.fromEntries(
      ['AccessToken', 'RefreshToken', 'Grant', 'Interaction', 'Session'].map((kind) => [kind, 3600]),
    ),
  });
  provider.use(async (context, next) => {
    await next();
    if (context.path === '/token') await state.beforeToken?.();
    if (context.path.includes('well-known') && state.document)
      context.body.client_id_metadata_document_supported = true;
  });
  // A client that is described by a document is given to the provider, which would otherwise fetch it.
  const findClient = provider.Client.find.bind(provider.Client);
  provider.Client.find = async (id) =>
    id === state.document?.client_id ? new provider.Client(state.document) : findClient(id);
  provider.on('grant.success', ({ oidc, body }) => {
    if (oidc.params.grant_type === 'refresh_token') state.refreshes++;
    state.issued.push(body.access_token, body.refresh_token);
  });
  provider.on('grant.error', () => state.refusals++);
  handle = provider.callback();

  return {
    url,
    origin,
    issuer,
    state,
    expireTokens() {
      for (const token of state.issued) state.expired.add(token);
    },
    revoke: (account) => provider.RefreshToken.revokeByGrantId(state.grants.get(account)),
    /** Signs in at the page as a browser would, and returns the address that it is sent back to. */
    async signIn(page, account) {
      const cookies = new Map([['account', account]]);
      let address = new URL(page);
      while (address.origin === issuer) {
        const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
        const answer = await fetch(address, { redirect: 'manual', headers: { cookie } });
        if (!answer.headers.has('location')) throw new Error(`${answer.status} ${await answer.text()}`);
        for (const line of answer.headers.getSetCookie()) cookies.set(...line.split(';')[0].split('='));
        address = new URL(answer.headers.get('location'), address);
      }
      return address.href;
    },
  };
}
