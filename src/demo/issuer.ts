// A toy issuer at which anyone signs in as any of a few sample users, by a link. It is fit for nothing but the demo.
import { createHash, generateKeyPairSync, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { SignJWT } from 'jose';
import { type Handler, sendJson } from './loopback.js';

export interface SampleUser {
  sub: string;
  /** On the page, after "Sign in as". */
  label: string;
  claims?: object;
}

export interface ToyIssuer {
  /** Undefined for a path that is not the issuer's. */
  handlerFor(url: URL): Handler | undefined;
  /** The user of an `Authorization` header. */
  holderOf(authorization: string | undefined): string | undefined;
}

/** `redirects` has those of the clients that do not register. */
export function toyIssuer(title: string, users: SampleUser[], redirects = new Map<string, string>()): ToyIssuer {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const codes = new Map<string, { user: SampleUser; request: URLSearchParams }>();
  const tokens = new Map<string, string>();

  const metadata =
    (origin: string): Handler =>
    (_, response) =>
      sendJson(response, 200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        jwks_uri: `${origin}/keys`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        subject_types_supported: ['public'],
        id_token_signing_alg_values_supported: ['ES256'],
      });

  const idTokenOf = (origin: string, { sub, claims }: SampleUser, request: URLSearchParams): Promise<string> =>
    new SignJWT({ ...claims, sub, iss: origin, aud: request.get('client_id') ?? '', nonce: request.get('nonce') })
      .setProtectedHeader({ alg: 'ES256' })
      .setIssuedAt()
      .setExpirationTime('5m')
      .sign(privateKey);

  const routesAt = ({ origin, searchParams: query }: URL): Record<string, Handler> => ({
    '/.well-known/oauth-authorization-server': metadata(origin),
    '/.well-known/openid-configuration': metadata(origin),
    '/keys': (_, response) => sendJson(response, 200, { keys: [publicKey.export({ format: 'jwk' })] }),
    async '/register'(request, response) {
      const client = { ...JSON.parse(await text(request)), client_id: randomUUID() };
      redirects.set(client.client_id, new URL(client.redirect_uris[0]).href);
      sendJson(response, 201, client);
    },
    '/authorize'(_, response) {
      const links = users.map((user) => {
        const code = randomUUID();
        const back = new URL(redirects.get(query.get('client_id') ?? '') ?? origin);
        codes.set(code, { user, request: query });
        back.search = String(new URLSearchParams({ code, state: query.get('state') ?? '' }));
        return `<p><a href="${back.href.replaceAll('"', '%22')}">Sign in as ${user.label}</a>`;
      });
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" });
      response.end(`<!doctype html><title>${title}</title><h1>The demo's sign-in</h1>${links.join('')}`);
    },
    async '/token'(request, response) {
      const form = new URLSearchParams(await text(request));
      const granted = codes.get(form.get('code') ?? '');
      codes.delete(form.get('code') ?? '');
      const challenge = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (granted?.request.get('code_challenge') !== challenge)
        return sendJson(response, 400, { error: 'invalid_grant' });
      const token = randomUUID();
      tokens.set(`Bearer ${token}`, granted.user.sub);
      const idToken = granted.request.has('nonce') ? await idTokenOf(origin, granted.user, granted.request) : undefined;
      sendJson(response, 200, { access_token: token, token_type: 'Bearer', id_token: idToken });
    },
  });

  return {
    handlerFor: (url) => routesAt(url)[url.pathname],
    holderOf: (authorization = '') => tokens.get(authorization),
  };
}
