// Getting and renewing OAuth tokens. Every step is plain data, so that another process can take the next one.
import {
  ClientCredentialsProvider,
  exchangeAuthorization,
  fetchToken,
  type OAuthClientInformationMixed,
  type OAuthTokens,
  refreshAuthorization,
  startAuthorization,
} from '@modelcontextprotocol/client';
import type { Fetch } from '../send.js';
import { tidying } from './answers.js';
import { type Authority, scopeOf, settingsFor } from './authority.js';
import { isSameIssuer, readIssuer, scopesIn } from './metadata.js';
import type { IssuerSettings } from './settings.js';
import { failureOfIssuer, SignInFailure, step } from './sign-in-failure.js';

export interface PendingGrant extends Authority {
  client: OAuthClientInformationMixed;
  redirectUrl: string;
  verifier: string;
  asksConsent?: boolean;
}

export interface Tokens {
  accessToken: string;
  refreshToken?: string;
  /** When to get a new one, a little before it expires. */
  renewAt?: number;
}

export type Grant = Omit<PendingGrant, 'verifier' | 'asksConsent'> & Tokens;

interface OAuthClient extends Pick<IssuerSettings, 'resource' | 'metadataIssuer'> {
  issuer: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
}

const MARGIN_SECONDS = 30;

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

const forTokens = (fetch: Fetch, resource: string | undefined): Fetch =>
  tidying(fetch, { token_type: 'Bearer' }, resource);

/** Returns the page at which the person signs in. */
export function beginGrant(
  request: Omit<PendingGrant, 'verifier'>,
  state: string,
): Promise<{ page: URL; pending: PendingGrant }> {
  const { issuer, metadata, client, redirectUrl, resource, parameters = {} } = request;
  const registered = 'scope' in client ? client.scope : undefined;
  const offline = request.offline && (!registered || scopesIn(registered).includes('offline_access'));
  return step('the issuer has no authorization code flow', async () => {
    const { authorizationUrl: page, codeVerifier: verifier } = await startAuthorization(issuer, {
      // `findAuthority` has settled that it supports PKCE.
      metadata: metadata && { ...metadata, code_challenge_methods_supported: ['S256'] },
      clientInformation: client,
      redirectUrl,
      scope: scopeOf({ ...request, offline }),
      state,
      resource,
    });
    // The server chose it, and another scheme could start any program.
    if (!/^https?:$/.test(page.protocol)) throw new SignInFailure('its sign-in page is no web address');
    for (const [name, value] of Object.entries(parameters))
      if (value === null || value === '') page.searchParams.delete(name);
      else page.searchParams.set(name, String(value));
    return { page, pending: { ...request, verifier, asksConsent: page.searchParams.get('prompt') === 'consent' } };
  });
}

/** RFC 9207, against a mix-up of issuers. An issuer that is known by two names may give either. */
function requireOwnAnswer({ issuer, metadata }: Authority, iss: string | null): void {
  const stated = metadata?.issuer ?? issuer;
  const names = isSameIssuer(stated, issuer) ? [stated] : [stated, issuer];
  if (iss === null ? metadata?.authorization_response_iss_parameter_supported === true : !names.includes(iss))
    throw new SignInFailure('the answer does not name the issuer at which the sign-in began');
}

/** `query` is that of the redirect. */
export function finishGrant(
  fetch: Fetch,
  { verifier: codeVerifier, asksConsent, ...grant }: PendingGrant,
  query: URLSearchParams,
): Promise<Grant> {
  const { issuer, metadata, client: clientInformation, redirectUrl: redirectUri, resource } = grant;
  return step('the code could not be exchanged for a token', async () => {
    requireOwnAnswer(grant, query.get('iss'));
    const authorizationCode = query.get('code');
    if (!authorizationCode) throw failureOfIssuer(query.get('error'), { resource, asksConsent });
    const request = { metadata, clientInformation, authorizationCode, codeVerifier, redirectUri, resource };
    const fetchFn = forTokens(fetch, resource);
    return {
      ...grant,
      ...tokensOf(await exchangeAuthorization(issuer, { ...request, iss: metadata?.issuer, fetchFn })),
    };
  });
}

/** The settings of the grant's client, if that was registered by hand. */
export const settingsOfGrant = ({ issuer, client }: Grant, settings: IssuerSettings[]): IssuerSettings | undefined =>
  settingsFor(
    settings.filter(({ clientId }) => clientId === client.client_id),
    issuer,
  );

/** The secret of a client that was registered by hand may have been changed since. */
export function presentClientOf(grant: Grant, settings: IssuerSettings[]): Grant['client'] {
  const own = settingsOfGrant(grant, settings);
  return own ? { ...grant.client, client_secret: own.clientSecret } : grant.client;
}

/** A wrong secret in the settings is no refusal of the grant, which works again once that is mended. */
export function renewGrant(fetch: Fetch, grant: Grant, settings: IssuerSettings[] = []): Promise<Grant> {
  const { issuer, metadata, refreshToken, resource } = grant;
  const client = presentClientOf(grant, settings);
  return step('the token could not be renewed', async () => {
    if (!refreshToken) throw new SignInFailure('the token has expired', { isRefusal: true });
    const request = { metadata, clientInformation: client, refreshToken, resource };
    const tokens = await refreshAuthorization(issuer, { ...request, fetchFn: forTokens(fetch, resource) });
    return { ...grant, client, ...tokensOf(tokens) };
  }).catch((failure: SignInFailure) => {
    const isOfSettings = failure.details.code === 'invalid_client' && settingsOfGrant(grant, settings);
    throw isOfSettings ? new SignInFailure(failure.message, { ...failure.details, isRefusal: false }) : failure;
  });
}

/** The operator chose the issuer and the scope. */
export async function requestClientToken(fetch: Fetch, client: OAuthClient, audience: string): Promise<Tokens> {
  const { issuer, clientId, clientSecret, scope, metadataIssuer } = client;
  const resource = (client.resource ?? audience) || undefined;
  const metadata = await readIssuer(fetch, issuer, metadataIssuer);
  const expectedIssuer = metadata?.issuer ?? issuer;
  const provider = new ClientCredentialsProvider({ clientId, clientSecret, scope, expectedIssuer });
  return tokensOf(await fetchToken(provider, issuer, { metadata, resource, fetchFn: forTokens(fetch, resource) }));
}
