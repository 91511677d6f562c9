// The OAuth library, set up as MCP's authorization specification asks.
import { randomUUID } from 'node:crypto';
import type { JWK } from 'jose';
import Provider, {
  type Account,
  type Configuration,
  type KoaContextWithOIDC as Context,
  errors,
  interactionPolicy,
} from 'oidc-provider';
import { keepRecord } from '../db/oauth-records.js';
import { noteConsentUse } from '../db/people.js';
import { SCOPES } from '../domain/access/claims.js';
import { audienceAt } from '../domain/access/endpoints.js';
import { ACCESS_TOKEN_SECONDS } from '../domain/access/people.js';
import type { Reach } from '../outbound/guarded-fetch.js';
import { confirmedLogin, loginOf, rightsIn } from '../registry/identity/logins.js';
import { JWKS_PATH, SIGNING_ALGORITHM } from '../registry/identity/signing-keys.js';
import type { Registry } from '../registry/registry.js';
import { JUST_CONFIRMED_MS, sessionOf } from './browser.js';
import { tidyClient } from './clients.js';
import { DOCUMENT_KIND, documentFetcher } from './documents.js';
import { confirmCodePage, messagePage, userCodePage } from './pages.js';
import { Records, recordIdOf } from './records.js';

const DAY_SECONDS = 86_400;
/** How long a person has for the pages of one sign-in. */
export const SIGN_IN_SECONDS = 900;
const USED_CLIENT_MS = 400 * DAY_SECONDS * 1000;

export const INTERACTION_PATH = '/oauth/interaction';

const DEVICE_PROBLEMS: Record<string, string> = {
  AbortedError: 'The device was not signed in.',
  ExpiredError: 'That code has expired. Begin again on the device.',
  AlreadyUsedError: 'That code has been used. Begin again on the device.',
  NotFoundError: 'No device is waiting with that code.',
  NoCodeError: 'Type the code.',
};

function accountFinder(registry: Registry): Configuration['findAccount'] {
  const { db } = registry.database;
  return async (context, accountId, token): Promise<Account | undefined> => {
    const account = { accountId, claims: () => ({ sub: accountId }) };
    if (!token) {
      // The code must leave through the browser in which its person is signed in.
      if ((await sessionOf(registry, context))?.personId === accountId) return account;
      throw new errors.SessionNotFound('another person is signed in in this browser');
    }
    const maxAgeMs = token.kind === 'RefreshToken' ? 0 : JUST_CONFIRMED_MS;
    if (!rightsIn(registry, await confirmedLogin(registry, accountId, maxAgeMs))) return undefined;
    const clientId = token.clientId ?? '';
    await noteConsentUse(db, accountId, clientId);
    await keepRecord(
      db,
      recordIdOf(clientId.startsWith('https:') ? DOCUMENT_KIND : 'Client', clientId),
      USED_CLIENT_MS,
    );
    return account;
  };
}

/** Clients ask for no scope, or for those of other servers. All get to read, and a refresh token. */
function normaliseScope({ oidc: { params = {} } }: Context): void {
  const writes = String(params.scope).split(' ').includes(SCOPES.write);
  params.scope = [SCOPES.read, writes ? SCOPES.write : [], 'offline_access'].flat().join(' ');
}

function featuresOf(registry: Registry): Configuration['features'] {
  const { publicUrl } = registry;
  const off = { enabled: false };
  const show = (context: Context, page: string): void => {
    context.body = page;
  };
  return {
    devInteractions: off,
    dPoP: off,
    pushedAuthorizationRequests: off,
    rpInitiatedLogout: off,
    userinfo: off,
    // The library's own ids can begin with a dash, which a command would take for an option.
    registration: { enabled: true, issueRegistrationAccessToken: false, idFactory: () => randomUUID() },
    clientIdMetadataDocument: {
      enabled: loginOf(registry).clientDocuments,
      ack: 'draft-03',
      cacheDuration: { min: 60, max: 3600 },
    },
    revocation: { enabled: true, allowedPolicy: (_, client, token) => token.clientId === client.clientId },
    resourceIndicators: {
      // Clients from before `resource` existed are taken to want the entry that `lookout setup` writes.
      defaultResource: (_context, _client, granted) => granted ?? `${publicUrl}/gateway/mcp`,
      getResourceServerInfo(_, resource) {
        const audience = audienceAt(publicUrl, resource);
        if (!audience) throw new errors.InvalidTarget(`resource must be ${publicUrl}, or one of its MCP endpoints`);
        return { audience, scope: Object.values(SCOPES).join(' '), accessTokenFormat: 'jwt' };
      },
    },
    deviceFlow: {
      enabled: true,
      deviceInfo: () => ({}),
      userCodeInputSource(context, _form, _out, error) {
        const problem = error && (DEVICE_PROBLEMS[error.name] ?? 'The sign-in failed. Begin again on the device.');
        const csrfToken = String(context.oidc.session?.state?.secret);
        show(context, userCodePage(publicUrl, `${publicUrl}/oauth/device`, csrfToken, problem));
      },
      userCodeConfirmSource: (context, form, _client, _device, code) =>
        show(context, confirmCodePage(publicUrl, form, code)),
      successSource: (context) =>
        show(context, messagePage(publicUrl, 'The device is signed in', 'You can close this page.')),
    },
  };
}

export function createProvider(registry: Registry, signingKey: JWK, reach: Reach): Provider {
  const { publicUrl } = registry;
  const { Prompt, Check } = interactionPolicy;
  // Every request goes through sign-in.ts, which knows the person and their consents.
  const isUndecided = new Check('undecided', 'The person must sign in', ({ oidc }) => !oidc.result?.consent);
  return new Provider(publicUrl, {
    adapter: (kind: string) => new Records(registry, kind),
    jwks: { keys: [signingKey] },
    fetch: documentFetcher(registry, reach),
    findAccount: accountFinder(registry),
    features: featuresOf(registry),
    routes: {
      authorization: '/oauth/authorize',
      token: '/oauth/token',
      registration: '/oauth/register',
      revocation: '/oauth/revoke',
      device_authorization: '/oauth/device-code',
      code_verification: '/oauth/device',
      jwks: JWKS_PATH,
    },
    interactions: {
      policy: [
        new Prompt({ name: 'login', requestable: true }, isUndecided),
        new Prompt({ name: 'consent', requestable: true }),
      ],
      url: (_, { uid }) => `${publicUrl}${INTERACTION_PATH}/${uid}`,
    },
    responseTypes: ['code'],
    pkce: { required: () => true },
    clientAuthMethods: ['none', 'client_secret_basic', 'client_secret_post', 'private_key_jwt'],
    clientDefaults: { id_token_signed_response_alg: SIGNING_ALGORITHM },
    extraClientMetadata: {
      properties: ['tidied'],
      validator: (_context, _key, _value, metadata) => tidyClient(metadata),
    },
    extraParams: { scope: normaliseScope },
    extraTokenClaims: (_, token) => ({ sid: recordIdOf('Grant', String('grantId' in token && token.grantId)) }),
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    clientBasedCORS: () => true,
    cookies: { names: { session: 'lookout-device', interaction: 'lookout-interaction', resume: 'lookout-resume' } },
    ttl: {
      AccessToken: ACCESS_TOKEN_SECONDS,
      RefreshToken: 30 * DAY_SECONDS,
      Grant: 90 * DAY_SECONDS,
      Interaction: SIGN_IN_SECONDS,
      Session: SIGN_IN_SECONDS,
      DeviceCode: SIGN_IN_SECONDS,
    },
    renderError(context, { error, error_description: description }, cause) {
      context.body = messagePage(
        publicUrl,
        'The sign-in failed',
        adviceFor(cause) ?? `${description ?? 'It cannot go on'} (${error}).`,
      );
    },
  });
}

export function adviceFor(error: unknown): string | undefined {
  if (error instanceof errors.SessionNotFound)
    return 'This sign-in is finished, has expired, or began in another browser. Begin it again in your editor.';
  if (error instanceof errors.InvalidRedirectUri)
    return 'The client wants the answer at an address that it has not registered (invalid_redirect_uri).';
  if (error instanceof errors.InvalidClient)
    return `Lookout does not know this client: ${error.error_description} (invalid_client). Clear its saved sign-in, and begin again.`;
  return undefined;
}
