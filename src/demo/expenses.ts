// The demo's server that needs each user's own sign-in, and a toy issuer for it. Neither is fit for anything else.
import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { currentEndpoint, type Endpoint, lockedEndpoint } from './endpoints.js';
import { type Handler, sendJson } from './loopback.js';
import { expenses } from './toolboxes.js';

const SCOPES = ['expenses:read', 'expenses:write'];
const EMPLOYEES = ['E1001', 'E1002'];

export function expensesEndpoint(): Endpoint {
  const codes = new Map<string, { employee: string; challenge: string | null }>();
  const [tokens, redirects] = [new Map<string, string>(), new Map<string, string>()];
  const accounts = new Map(EMPLOYEES.map((employee) => [employee, currentEndpoint(expenses(employee))]));

  const issuerAt = (origin: string, query: URLSearchParams): Record<string, Handler> => ({
    '/.well-known/oauth-authorization-server': (_, response) =>
      sendJson(response, 200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      }),
    async '/register'(request, response) {
      const client = { ...JSON.parse(await text(request)), client_id: randomUUID() };
      redirects.set(client.client_id, new URL(client.redirect_uris[0]).href);
      sendJson(response, 201, client);
    },
    '/authorize'(_, response) {
      const links = EMPLOYEES.map((employee) => {
        const [code, back] = [randomUUID(), new URL(redirects.get(query.get('client_id') ?? '') ?? origin)];
        codes.set(code, { employee, challenge: query.get('code_challenge') });
        back.search = String(new URLSearchParams({ code, state: query.get('state') ?? '' }));
        return `<p><a href="${back.href.replaceAll('"', '%22')}">Sign in as employee ${employee}</a>`;
      });
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" });
      response.end(`<!doctype html><title>Expenses</title><h1>The demo's sign-in</h1>${links.join('')}`);
    },
    async '/token'(request, response) {
      const form = new URLSearchParams(await text(request));
      const [granted, token] = [codes.get(form.get('code') ?? ''), randomUUID()];
      codes.delete(form.get('code') ?? '');
      const challenge = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (granted?.challenge !== challenge) return sendJson(response, 400, { error: 'invalid_grant' });
      tokens.set(`Bearer ${token}`, granted.employee);
      sendJson(response, 200, { access_token: token, token_type: 'Bearer' });
    },
  });

  return {
    async handle(request, response) {
      const { origin, pathname, searchParams } = new URL(
        request.url ?? '',
        `http://127.0.0.1:${request.socket.localPort}`,
      );
      const account = accounts.get(tokens.get(request.headers.authorization ?? '') ?? '');
      const handle = issuerAt(origin, searchParams)[pathname] ?? (account ?? lockedEndpoint(origin, SCOPES)).handle;
      await handle(request, response);
    },
  };
}
