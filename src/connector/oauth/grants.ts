// Getting and renewing OAuth tokens. Every step is plain data, so that another process can take the next one.
import {
  type AuthorizationServerMetadata,
  ClientCredentialsProvider,
  exchangeAuthorization,
  fetchToken,
  type OAuthClientInformationMixed,
  type OAuthClientMetadata,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
  registerClient,
  startAuthorization,
} from '@modelcontextprotocol/client';
import { ServerFailure } from '../failure.js';
import type { Fetch } from '../send.js';
import { audienceFor, type Challenge, isSameIssuer, readIssuer, readProtectedResource, scopesIn } from './metadata.js';

/** Whom to ask for a server's tokens, and for what. */
export interface Authority {
  issuer: string;
  metadata?: AuthorizationServerMetadata;
  resource: string;
  scopes: string[];
}

export interface PendingGrant extends Authority {
  client: OAuthClientInformationMixed;
  redirectUrl: string;
  verifier: string;
}

export interface Tokens {
  accessToken: string;
  refreshToken?: string;
  /** When to get a new one, a little before it expires. */
  renewAt?: number;
}

export type Grant = Omit<PendingGrant, 'verifier'> & Tokens;

interface OAuthClient {
  issuer: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
}

/** Its message holds no token, and none of the issuer's words but a standard code. */
export class SignInFailure extends Error {
  constructor(
    message: string,
    /** The issuer said no, so asking again would not help. */
    readonly isRefusal = false,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const MARGIN_SECONDS = 30;
const REFUSALS = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_scope', 'access_denied'];

const standardCode = (code: string | null): string => (code && /^[a-z_]{1,40}$/.test(code) ? code : 'with an error');

async function step<T>(what: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof SignInFailure) throw error;
    if (error instanceof OAuthError)
      throw new SignInFailure(`the issuer answered ${standardCode(error.code)}`, REFUSALS.includes(error.code));
    throw new SignInFailure(error instanceof ServerFailure ? `${what}. ${error.message}` : what, false, {
      cause: error,
    });
  }
}

export function tokensOf({
  access_token: accessToken,
  refresh_token: refreshToken,
  expires_in: seconds,
}: OAuthTokens): Tokens {
  if (!/^[!-~]+$/.test(accessToken)) throw new SignInFailure('the issuer gave a token that fits in no header');
  const renewAt = seconds ? Date.now() + (seconds - Math.min(MARGIN_SECONDS, seconds / 4)) * 1000 : undefined;
  return { accessToken, refreshToken, renewAt };
}

export const isDue = ({ renewAt = Infinity }: Tokens): boolean => renewAt <= Date.now();

/** `trusted` are the issuers that a reviewer approved, if any. The challenge's scopes are the narrowest that will do. */
export function findAuthority(
  fetch: Fetch,
  url: URL,
  challenge: Challenge,
  trusted: string[] = [],
): Promise<Authority> {
  return step("the server's metadata or its issuer's could not be read", async () => {
    const described = await readProtectedResource(fetch, url, challenge);
    // Before June 2025 a server was its own issuer.
    const named = described?.issuers?.length ? described.issuers : [url.origin];
    const issuer = named.find((one) => trusted.length === 0 || trusted.some((other) => isSameIssuer(one, other)));
    if (!issuer) throw new SignInFailure('the server names an issuer that no reviewer has approved');
    const scopes = challenge.scopes.length > 0 ? challenge.scopes : (described?.scopes ?? []);
    return {
      issuer,
      metadata: await readIssuer(fetch, issuer),
      resource: audienceFor(url, described?.resource),
      scopes,
    };
  });
}

export function clientMetadataOf(name: string, redirectUrl: string): OAuthClientMetadata {
  return {
    client_name: name,
    redirect_uris: [redirectUrl],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
    application_type: redirectUrl.startsWith('https:') ? 'web' : 'native',
  };
}

export const register = (
  fetch: Fetch,
  { issuer, metadata }: Authority,
  clientMetadata: OAuthClientMetadata,
): Promise<OAuthClientInformationMixed> =>
  step('the issuer registered no client', () => registerClient(issuer, { metadata, clientMetadata, fetchFn: fetch }));

/** With `lasts` a refresh token is asked for too. Returns the page at which the person signs in. */
export function beginGrant(
  request: Omit<PendingGrant, 'verifier'>,
  state: string,
  lasts: boolean,
): Promise<{ page: URL; pending: PendingGrant }> {
  const { issuer, metadata, client: clientInformation, redirectUrl, resource, scopes } = request;
  const offline = lasts && metadata?.scopes_supported?.includes('offline_access') ? ['offline_access'] : [];
  const scope = scopesIn([...scopes, ...offline]).join(' ');
  return step('the issuer has no authorization code flow with PKCE', async () => {
    if (metadata && !metadata.code_challenge_methods_supported) throw new Error('No PKCE');
    const started = await startAuthorization(issuer, {
      metadata,
      clientInformation,
      redirectUrl,
      scope,
      state,
      resource,
    });
    // The server chose it, and another scheme could start any program.
    if (!/^https?:$/.test(started.authorizationUrl.protocol))
      throw new SignInFailure('its sign-in page is no web address');
    return { page: started.authorizationUrl, pending: { ...request, verifier: started.codeVerifier } };
  });
}

/** `query` is that of the redirect. Its `iss` is checked, against a mix-up of issuers. */
export function finishGrant(
  fetch: Fetch,
  { verifier, ...grant }: PendingGrant,
  query: URLSearchParams,
): Promise<Grant> {
  const { issuer, metadata, client: clientInformation, redirectUrl: redirectUri, resource } = grant;
  return step('the code could not be exchanged for a token', async () => {
    const authorizationCode = query.get('code');
    if (!authorizationCode) throw new SignInFailure(`the issuer answered ${standardCode(query.get('error'))}`, true);
    const request = { metadata, clientInformation, authorizationCode, redirectUri, resource, fetchFn: fetch };
    const iss = query.get('iss') ?? undefined;
    return { ...grant, ...tokensOf(await exchangeAuthorization(issuer, { ...request, iss, codeVerifier: verifier })) };
  });
}

export function renewGrant(fetch: Fetch, grant: Grant): Promise<Grant> {
  const { issuer, metadata, client: clientInformation, refreshToken, resource } = grant;
  return step('the token could not be renewed', async () => {
    if (!refreshToken) throw new SignInFailure('the token has expired', true);
    const request = { metadata, clientInformation, refreshToken, resource, fetchFn: fetch };
    return { ...grant, ...tokensOf(await refreshAuthorization(issuer, request)) };
  });
}

/** The operator chose the issuer and the scope. */
export async function requestClientToken(fetch: Fetch, client: OAuthClient, resource: string): Promise<Tokens> {
  const { issuer, clientId, clientSecret, scope } = client;
  const metadata = await readIssuer(fetch, issuer);
  const provider = new ClientCredentialsProvider({ clientId, clientSecret, scope, expectedIssuer: issuer });
  return tokensOf(await fetchToken(provider, issuer, { metadata, resource, fetchFn: fetch }));
}
