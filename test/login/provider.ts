// A company's OpenID provider, with one client and no registration. Its habits are those in each maker's documentation.
import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { decodeJwt, exportJWK, generateKeyPair, SignJWT } from 'jose';
import { sendJson } from '../../src/demo/loopback.js';
import { serve } from '../support/http-servers.js';

export const CLIENT_SECRET = 'the.secret~of_lookout-at-the-provider';

const OFFLINE = ['openid', 'profile', 'email', 'offline_access'];
const asksOffline = (request) => request.get('scope').split(' ').includes('offline_access');

const STANDARD = {
  path: '',
  metadata: { scopes_supported: OFFLINE, code_challenge_methods_supported: ['S256'] },
  faultIn: () => undefined,
  givesRefreshToken: asksOffline,
  rotates: true,
  refusal: { error: 'invalid_grant' },
  claimsOf: (name, { groups }) => ({ preferred_username: name, email: `${name}@corp.example`, groups }),
};

export const HABITS = {
  standard: STANDARD,
  'Entra ID': {
    ...STANDARD,
    path: '/11111111-1111-1111-1111-111111111111/v2.0',
    metadata: { scopes_supported: OFFLINE },
    faultIn: (request) =>
      (request.has('resource') && 'invalid_target') || (request.get('prompt') === 'consent' && 'access_denied'),
    rotates: false,
    refusal: { error: 'invalid_grant', error_description: 'AADSTS50057: The user account is disabled.' },
    claimsOf: (name, { groups }) => ({
      preferred_username: `${name}@corp.example`,
      roles: groups.includes('engineering') ? ['Lookout.Use'] : undefined,
      _claim_names: { groups: 'src1' },
    }),
  },
  Okta: {
    ...STANDARD,
    path: '/oauth2/default',
    faultIn: (request) => !request.get('state') && 'invalid_request',
    refusal: { error: 'access_denied', error_description: 'User is not assigned to the client application.' },
  },
  Google: {
    ...STANDARD,
    metadata: { ...STANDARD.metadata, scopes_supported: ['openid', 'email', 'profile'] },
    faultIn: (request) => asksOffline(request) && 'invalid_scope',
    givesRefreshToken: (request) => request.get('access_type') === 'offline',
    repeatsRefreshToken: false,
    claimsOf: (name, { groups }) => ({
      email: `${name}@corp.example`,
      email_verified: true,
      hd: groups.includes('engineering') ? 'corp.example' : undefined,
    }),
  },
};

export async function startProvider(habits = STANDARD, clientId = 'lookout') {
  const { privateKey, publicKey } = await generateKeyPair('RS256');
  const users = {
    alice: { groups: ['engineering', 'finance'] },
    bob: { groups: ['engineering'] },
    carol: { groups: ['engineering', 'lookout-admins'] },
    dave: { groups: [] },
  };
  const codes = new Map();
  const refreshTokens = new Map();
  /** `fault` is what it does in place of answering: `down` or `hang`. */
  const state = { fault: undefined, visits: 0, refreshes: 0, issued: [], exchanges: [] };
  const holders = new Map();

  const sign = (name, claims) =>
    new SignJWT({
      ...habits.claimsOf(name, users[name]),
      sub: `id-of-${name}`,
      iss: issuer,
      iat: Math.floor(Date.now() / 1000),
      ...claims,
    })
      .setProtectedHeader({ alg: 'RS256' })
      .setExpirationTime('1h')
      .sign(privateKey);

  async function tokensFor(name, { nonce, withRefreshToken, withIdToken = true }) {
    const refresh_token = withRefreshToken ? randomUUID() : undefined;
    if (refresh_token) refreshTokens.set(refresh_token, name);
    const id_token = withIdToken ? await sign(name, { aud: clientId, nonce }) : undefined;
    const access_token = `opaque-${randomUUID()}`;
    holders.set(access_token, name);
    state.issued.push(...[access_token, refresh_token, id_token].filter(Boolean));
    return { token_type: 'Bearer', expires_in: 3600, access_token, refresh_token, id_token };
  }

  async function grant(form) {
    if (form.get('client_id') !== clientId || form.get('client_secret') !== CLIENT_SECRET)
      return { error: 'invalid_client' };
    if (form.get('grant_type').startsWith('urn:')) {
      state.exchanges.push(Object.fromEntries(form));
      const subject = form.get('subject_token') ?? form.get('assertion');
      const name = holders.get(subject) ?? decodeJwt(subject).preferred_username;
      if (users[name].mayNotExchange) return { error: 'access_denied', error_description: `Not for ${subject}` };
      const access_token = `exchanged-for-${name}-${randomUUID()}`;
      state.issued.push(access_token);
      return { token_type: 'Bearer', expires_in: 3600, access_token };
    }
    if (form.get('grant_type') === 'refresh_token') {
      state.refreshes++;
      const name = refreshTokens.get(form.get('refresh_token'));
      if (!name || users[name].isDisabled) return habits.refusal;
      const withRefreshToken = habits.repeatsRefreshToken !== false;
      if (habits.rotates && withRefreshToken) refreshTokens.delete(form.get('refresh_token'));
      return tokensFor(name, { withRefreshToken, withIdToken: habits.refreshesIdToken });
    }
    const request = codes.get(form.get('code'));
    codes.delete(form.get('code'));
    const challenge = createHash('sha256').update(form.get('code_verifier')).digest('base64url');
    if (request?.get('code_challenge') !== challenge || request.get('redirect_uri') !== form.get('redirect_uri'))
      return { error: 'invalid_grant' };
    return tokensFor(request.get('user'), {
      nonce: request.get('nonce'),
      withRefreshToken: habits.givesRefreshToken(request),
    });
  }

  function answerTo(request) {
    const error = habits.faultIn(request) || (users[request.get('user')].isDisabled && 'access_denied');
    const code = randomUUID();
    codes.set(code, request);
    return `${request.get('redirect_uri')}?${new URLSearchParams({ ...(error ? { error } : { code }), state: request.get('state') })}`;
  }

  const { origin } = await serve(async (request, response) => {
    if (state.fault) return state.fault === 'down' && response.writeHead(502).end('Bad gateway');
    const { pathname, searchParams } = new URL(request.url, origin);
    if (pathname === '/keys') return sendJson(response, 200, { keys: [await exportJWK(publicKey)] });
    if (pathname === '/token') {
      const answer = await grant(new URLSearchParams(await text(request)));
      return sendJson(response, answer.error ? 400 : 200, answer);
    }
    if (pathname === '/authorize' && searchParams.has('user'))
      return response.writeHead(303, { location: answerTo(searchParams) }).end();
    if (pathname === '/authorize') {
      const links = Object.keys(users).map((name) => `<p><a href="?${searchParams}&user=${name}">${name}</a>`);
      return response.setHeader('content-type', 'text/html').end(`<link rel="icon" href="data:,">${links.join('')}`);
    }
    if (pathname !== `${habits.path}/.well-known/openid-configuration`) return response.writeHead(404).end();
    sendJson(response, 200, {
      issuer,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      jwks_uri: `${origin}/keys`,
      token_endpoint_auth_methods_supported: ['client_secret_basic', 'client_secret_post'],
      ...habits.metadata,
    });
  });
  const issuer = origin + habits.path;

  return {
    origin,
    issuer,
    users,
    state,
    idOf: (name) => `${issuer}#id-of-${name}`,
    /** An access token that the person got here by themselves. */
    token: (name, aud, claims?) => sign(name, { aud, ...claims }),
    async signIn(page, name) {
      state.visits++;
      return answerTo(new URL(`${page}&user=${name}`).searchParams);
    },
  };
}
