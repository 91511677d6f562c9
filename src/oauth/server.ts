// Lookout as the authorization server that MCP clients see. It is loaded only where `login` is set.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type Provider from 'oidc-provider';
import { type KoaContextWithOIDC as Context, errors } from 'oidc-provider';
import { SCOPES } from '../domain/access/claims.js';
import { expectedIn, RegistryError, rootOf } from '../domain/errors.js';
import type { Reach } from '../outbound/guarded-fetch.js';
import { endSource, verifyAccessToken } from '../registry/identity/access-tokens.js';
import { PROVIDER_CALLBACK_PATH } from '../registry/identity/logins.js';
import { privateKeyOf } from '../registry/identity/signing-keys.js';
import { Limiter } from '../registry/limiter.js';
import type { Registry } from '../registry/registry.js';
import { messagePage } from './pages.js';
import { adviceFor, createProvider, INTERACTION_PATH } from './provider.js';
import { SignIn, type Step } from './sign-in.js';

type Middleware = (context: Context, next: () => Promise<unknown>) => Promise<unknown>;

const STEPS: Record<string, Step> = {
  [`GET ${INTERACTION_PATH}`]: 'show',
  [`POST ${INTERACTION_PATH}/allow`]: 'allow',
  [`POST ${INTERACTION_PATH}/deny`]: 'deny',
  [`GET ${PROVIDER_CALLBACK_PATH}`]: 'callback',
  'GET /oauth/console': 'beginForConsole',
  'POST /oauth/console': 'issueConsoleToken',
  'DELETE /oauth/console': 'signOutOfConsole',
};

/** There is no `form-action`, which would stop the redirects that follow the consent. The library adds its own scripts' hashes. */
const PAGE_HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'",
  'X-Frame-Options': 'DENY',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

const ANSWERS: Partial<Record<RegistryError['code'], [status: number, error: string]>> = {
  forbidden: [403, 'access_denied'],
  not_found: [404, 'invalid_request'],
  rate_limited: [429, 'temporarily_unavailable'],
  unavailable: [503, 'temporarily_unavailable'],
};

/** An outage must not read as `invalid_grant`, at which a client throws its refresh token away. */
function answerFailure({ publicUrl, logger }: Registry, context: Context, cause: unknown): void {
  const expected = expectedIn(cause);
  const advice = adviceFor(cause);
  if (!expected && !advice) logger.error({ err: rootOf(cause) }, 'A sign-in failed');
  const [status, error] =
    (expected && ANSWERS[expected.code]) ?? (advice ? [400, 'invalid_request'] : [500, 'server_error']);
  const description = advice ?? `${expected?.message ?? 'The registry failed. Its log has the cause'}.`;
  context.remove('Location');
  context.status = status;
  if (expected?.details.retryAfterSeconds) context.set('Retry-After', String(expected.details.retryAfterSeconds));
  const isPage = context.accepts('json', 'html') === 'html';
  context.type = isPage ? 'html' : 'json';
  context.body = isPage
    ? messagePage(publicUrl, 'The sign-in failed', description)
    : { error, error_description: description };
}

/** None of this needs a credential, so it is bounded for each address. */
function limits(): Middleware {
  const requests = new Limiter({ what: 'requests to sign in', aMinute: 6000, each: 128, all: 512 });
  const registrations = new Limiter({ what: 'registrations', aMinute: 60 });
  const userCodes = new Limiter({ what: 'device codes', aMinute: 60 });
  const beginnings = new Limiter({ what: 'sign-ins', aMinute: 600 });
  const byPath = new Map([
    ['/oauth/register', registrations],
    ['/oauth/authorize', beginnings],
    ['/oauth/device-code', userCodes],
    ['/oauth/device', userCodes],
  ]);
  return async ({ ip, path }, next) => {
    await requests.count(ip);
    await byPath.get(path.toLowerCase().replace(/\/+$/, ''))?.count(ip);
    return requests.within(ip, next);
  };
}

/** The library cannot revoke a JWT, which it does not store. Ours end with their grant. */
async function revokeAccessToken(registry: Registry, context: Context): Promise<void> {
  const claims = await verifyAccessToken(registry, String(context.oidc.params?.token)).catch((error) => {
    if (expectedIn(error)?.code !== 'unauthenticated') throw error;
  });
  if (claims && claims.client_id === context.oidc.client?.clientId)
    await endSource(registry, claims.sid, 'A token was revoked');
  context.status = 200;
  context.body = '';
}

function connect(registry: Registry, provider: Provider, limit: Middleware): void {
  // The library's errors of its own are caught inside it, and reach us as an event.
  provider.on('server_error', (context, error) => Object.assign(context.state, { failure: error }));
  // Anyone can register any address, so a bad request is not sent on to one that the person has never seen.
  provider.on('authorization.error', ({ oidc }, error) => {
    if (oidc.route === 'authorization' && String(oidc.params?.redirect_uri).toLowerCase().startsWith('https:'))
      error.allow_redirect = false;
  });
  provider.on('revocation.error', (context, error) => {
    context.state.isJwt = error instanceof errors.UnsupportedTokenType;
  });
  provider.use(async (given, next) => {
    const context = given as Context;
    Object.assign(context, { mountPath: new URL(registry.publicUrl).pathname.replace(/\/$/, '') });
    context.set(PAGE_HEADERS);
    const step = STEPS[`${context.method} ${context.path.replace(/(?<=^\/oauth\/interaction)\/[\w-]+/, '')}`];
    try {
      await limit(context, () => (step ? new SignIn(registry, provider, context).take(step) : next()));
      if (context.state.failure) throw context.state.failure;
      if (context.state.isJwt) await revokeAccessToken(registry, context);
      if (context.oidc?.route === 'discovery')
        Object.assign(context.body as object, { scopes_supported: Object.values(SCOPES) });
      if (context.body === undefined && context.status === 404)
        throw new RegistryError('not_found', 'There is no such route');
    } catch (error) {
      answerFailure(registry, context, error);
    }
  });
}

export function authorizationServer(
  registry: Registry,
  reach: Reach,
): (request: IncomingMessage, response: ServerResponse, address: string) => Promise<void> {
  const { protocol, host } = new URL(registry.publicUrl);
  const limit = limits();
  let current: { keyId?: string; handle: ReturnType<Provider['callback']> } | undefined;
  return async (request, response, address) => {
    const key = await privateKeyOf(registry);
    // The library takes its key once, and keeps nothing else that is not in the database.
    if (!current || current.keyId !== key.kid) {
      const provider = Object.assign(createProvider(registry, key, reach), { proxy: true });
      connect(registry, provider, limit);
      current = { keyId: key.kid, handle: provider.callback() };
    }
    // Every URL that it makes is under the public one, whatever the request says.
    const forwarded = {
      'x-forwarded-proto': protocol.slice(0, -1),
      'x-forwarded-host': host,
      'x-forwarded-for': address,
    };
    Object.assign(request.headers, forwarded);
    // Under a path, the public URL's metadata is asked for with that path at the end.
    const url = request.url?.replace(/^(\/\.well-known\/[\w-]+)\/.*/, '$1');
    await current.handle(Object.assign(request, { url, originalUrl: '' }), response);
  };
}
