// Lookout as an ordinary OpenID Connect client of the company's provider.
import * as oidc from 'openid-client';
import type { Claims } from '../domain/access/claims.js';
import type { ExchangeSettings } from '../domain/access/server-credentials.js';
import { checkJsonSafety } from '../domain/contract.js';
import { expectedIn, RegistryError, rootMessageOf } from '../domain/errors.js';
import { cut } from '../domain/text.js';
import { configuredFetch } from './configured-fetch.js';

export interface LoginSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  scope?: string;
  /** Added to the authorization request. */
  parameters: Record<string, string>;
}

export interface ProviderTokens {
  accessToken: string;
  accessExpiresAt?: number;
  refreshToken?: string;
}

/** A refresh may come without an ID token, and so without claims. */
export type ProviderAnswer = ProviderTokens & { claims?: Claims };

/** What the browser keeps, sealed, until the provider sends it back. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
  /** Whether Lookout added `offline_access` by itself. */
  triesOffline: boolean;
}

/** The provider will not give this person `offline_access`, but may sign them in without it. */
export class OfflineRefused extends Error {}

const GRANT_TYPE = 'urn:ietf:params:oauth:grant-type';
const ACCESS_TOKEN_TYPE = 'urn:ietf:params:oauth:token-type:access_token';
const TIMEOUT_SECONDS = 8;
const METADATA_MS = 600_000;
/** With these the provider says that the person must sign in again, if they still can. */
const REFUSALS = ['invalid_grant', 'access_denied', 'interaction_required', 'login_required', 'consent_required'];
/** These are about the provider or Lookout's client there, and say nothing of the person. */
const OWN_FAULTS = [
  'invalid_client',
  'unauthorized_client',
  'unsupported_grant_type',
  'server_error',
  'temporarily_unavailable',
];

const statusIn = (error: unknown): number | undefined =>
  (error as { status?: number }).status ?? (error as { cause?: { status?: number } }).cause?.status;

const oauthErrorIn = (error: unknown): { error: string; error_description?: string } | undefined =>
  error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError ? error : undefined;

function explained(error: unknown): RegistryError {
  const answer = oauthErrorIn(error);
  const words = answer && cut([answer.error, answer.error_description].filter(Boolean).join(': '), 300);
  if (answer && REFUSALS.includes(answer.error))
    return new RegistryError('forbidden', `Your company's provider did not sign you in (${words})`);
  const status = statusIn(error);
  const cause = words ?? (status ? `it answered ${status}` : rootMessageOf(error));
  const message = `Your company's provider could not be asked who you are (${cause}). Try again, or tell an operator`;
  return expectedIn(error) ?? new RegistryError('unavailable', message, { retryAfterSeconds: 5 });
}

function failureOfExchange(error: unknown): RegistryError {
  const answer = oauthErrorIn(error);
  const status = statusIn(error);
  // Its description is left out, since it may quote the token.
  const said = answer?.error.match(/^[a-z_]{1,40}$/)?.[0] ?? status;
  const cause = said ? `it answered ${said}` : rootMessageOf(error);
  const message = `Your company's provider gave no token for this server (${cause})`;
  return answer && status !== 429 && !OWN_FAULTS.includes(answer.error)
    ? new RegistryError('forbidden', message)
    : new RegistryError('unavailable', `${message}. Try again, or tell an operator`, { retryAfterSeconds: 5 });
}

function answerOf(tokens: oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers): ProviderAnswer {
  const claims = tokens.claims();
  if (claims && (!claims.sub || checkJsonSafety(claims).length > 0)) throw new Error('its ID token cannot be stored');
  const seconds = tokens.expiresIn();
  return {
    claims,
    accessToken: tokens.access_token,
    accessExpiresAt: seconds === undefined ? undefined : Date.now() + seconds * 1000,
    refreshToken: tokens.refresh_token,
  };
}

export class Provider {
  #discovered: { client: Promise<oidc.Configuration>; at: number } | undefined;

  constructor(
    private readonly settings: LoginSettings,
    private readonly callbackUrl = '',
  ) {}

  async begin(mayTryOffline: boolean): Promise<{ page: URL; attempt: Attempt }> {
    const { scope, parameters } = this.settings;
    const client = await this.#client().catch((error) => Promise.reject(explained(error)));
    const offersOffline = client.serverMetadata().scopes_supported?.includes('offline_access') ?? false;
    const attempt = {
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
      verifier: oidc.randomPKCECodeVerifier(),
      triesOffline: mayTryOffline && offersOffline && scope === undefined,
    };
    const page = oidc.buildAuthorizationUrl(client, {
      ...parameters,
      redirect_uri: this.callbackUrl,
      scope: scope ?? `openid profile email${attempt.triesOffline ? ' offline_access' : ''}`,
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
    });
    return { page, attempt };
  }

  /** `query` is that of the redirect. */
  async finish(attempt: Attempt, query: string): Promise<ProviderAnswer & { claims: Claims }> {
    const checks = { expectedState: attempt.state, expectedNonce: attempt.nonce, pkceCodeVerifier: attempt.verifier };
    try {
      const url = new URL(`${this.callbackUrl}?${query}`);
      // With a nonce to check, the library refuses an answer that has no ID token.
      return answerOf(await oidc.authorizationCodeGrant(await this.#client(), url, checks)) as {
        claims: Claims;
      } & ProviderAnswer;
    } catch (error) {
      // Keycloak answers `not_allowed` for a user who lacks its role offline_access.
      if (attempt.triesOffline && ['invalid_scope', 'not_allowed'].includes(oauthErrorIn(error)?.error ?? ''))
        throw new OfflineRefused();
      throw explained(error);
    }
  }

  /** Undefined if the provider no longer vouches for the person. */
  async refresh(refreshToken: string): Promise<ProviderAnswer | undefined> {
    try {
      return answerOf(await oidc.refreshTokenGrant(await this.#client(), refreshToken));
    } catch (error) {
      if (REFUSALS.includes(oauthErrorIn(error)?.error ?? '')) return undefined;
      throw explained(error);
    }
  }

  /** By RFC 8693, or in Entra's on-behalf-of form. */
  async exchange(token: string, { audience, scope, onBehalfOf }: ExchangeSettings): Promise<ProviderTokens> {
    try {
      const client = await this.#client();
      const isEntra = 'cloud_instance_name' in client.serverMetadata() || /\/v2\.0\/?$/.test(this.settings.issuer);
      const answer = await ((onBehalfOf ?? isEntra)
        ? oidc.genericGrantRequest(client, `${GRANT_TYPE}:jwt-bearer`, {
            assertion: token,
            requested_token_use: 'on_behalf_of',
            scope: scope ?? `${audience}/.default`,
          })
        : oidc.genericGrantRequest(client, `${GRANT_TYPE}:token-exchange`, {
            subject_token: token,
            subject_token_type: ACCESS_TOKEN_TYPE,
            requested_token_type: ACCESS_TOKEN_TYPE,
            audience,
            ...(scope && { scope }),
          }));
      if (!/^[!-~]+$/.test(answer.access_token)) throw new Error('its token fits in no header');
      return answerOf(answer);
    } catch (error) {
      throw failureOfExchange(error);
    }
  }

  /** Throws unless the provider knows Lookout's client and its secret. */
  async check(): Promise<void> {
    await this.refresh('a-token-that-was-never-issued');
  }

  #client(): Promise<oidc.Configuration> {
    if (this.#discovered && Date.now() - this.#discovered.at < METADATA_MS) return this.#discovered.client;
    const { issuer, clientId, clientSecret } = this.settings;
    const authenticate: oidc.ClientAuth = (server, ...request) => {
      // The form is preferred because providers disagree on how the Basic header is encoded.
      const takesForm = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
      const method = clientSecret ? (takesForm ? oidc.ClientSecretPost : oidc.ClientSecretBasic) : oidc.None;
      return method(clientSecret)(server, ...request);
    };
    const client = oidc.discovery(new URL(issuer), clientId, undefined, authenticate, {
      [oidc.customFetch]: configuredFetch as oidc.CustomFetch,
      timeout: TIMEOUT_SECONDS,
      // Plain HTTP only where the operator wrote the issuer so.
      execute: [oidc.enableNonRepudiationChecks, ...(issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [])],
    });
    this.#discovered = { client, at: Date.now() };
    client.catch(() => {
      this.#discovered = undefined;
    });
    return client;
  }
}
