// Whom to ask for a server's tokens, for what, and as which client.
import {
  type AuthorizationServerMetadata,
  type OAuthClientInformationMixed,
  type OAuthClientMetadata,
  registerClient,
} from '@modelcontextprotocol/client';
import type { Fetch } from '../send.js';
import { tidying } from './answers.js';
import { audienceFor, type Challenge, isSameIssuer, readIssuer, readProtectedResource, scopesIn } from './metadata.js';
import type { IssuerSettings } from './settings.js';
import { SignInFailure, step } from './sign-in-failure.js';

export interface Authority {
  issuer: string;
  /** Absent only for a server that is its own issuer, at the paths of MCP 2025-03-26. */
  metadata?: AuthorizationServerMetadata;
  resource?: string;
  scopes: string[];
  /** Whether to ask for the scope `offline_access` as well. */
  offline?: boolean;
  parameters?: IssuerSettings['parameters'];
}

export interface Wish {
  challenge: Challenge;
  /** The issuers that a reviewer approved, if any. */
  trusted?: string[];
  settings?: IssuerSettings[];
  /** The scopes that the person has so far. */
  granted?: string[];
  /** Whether the grant is to outlast its first token. */
  lasts: boolean;
}

export const settingsFor = (settings: IssuerSettings[], issuer: string): IssuerSettings | undefined =>
  settings.find((one) => one.issuer === undefined || isSameIssuer(one.issuer, issuer));

function requirePkce(metadata: Authority['metadata'], isOwnIssuer: boolean, own: IssuerSettings | undefined): void {
  const isVouchedFor = !!(own?.issuer ?? own?.clientId);
  if (!metadata && !(isOwnIssuer && isVouchedFor))
    throw new SignInFailure('the issuer has no metadata that says where to sign in', {
      remedy: isOwnIssuer ? 'ownIssuer' : undefined,
    });
  if (!isVouchedFor && !metadata?.code_challenge_methods_supported?.includes('S256'))
    throw new SignInFailure('the issuer does not announce PKCE', { remedy: 'issuer' });
}

/** A challenge's scopes are the narrowest that will do, and one that asks for more adds to those that were granted. */
function scopesFor({ challenge, granted = [] }: Wish, supported: string[], own: IssuerSettings | undefined): string[] {
  const isNarrow = challenge.error === 'insufficient_scope';
  if (!own?.scope) return scopesIn([...(challenge.scopes.length > 0 ? challenge.scopes : supported), ...granted]);
  const scopes = scopesIn(own.scope);
  if (isNarrow && scopes.every((scope) => granted.includes(scope)))
    throw new SignInFailure('the server asks for more than the scopes that are set', { remedy: 'scope' });
  return scopes;
}

export function findAuthority(
  fetch: Fetch,
  url: URL,
  wish: Wish,
): Promise<{ authority: Authority; own: IssuerSettings | undefined }> {
  const { challenge, trusted = [], settings = [], lasts } = wish;
  return step("the server's metadata or its issuer's could not be read", async () => {
    const described = await readProtectedResource(fetch, url, challenge);
    // Under MCP 2025-03-26 a server is its own issuer.
    const named = described?.issuers?.length ? described.issuers : [url.origin];
    const approved = named.filter((one) => trusted.length === 0 || trusted.some((other) => isSameIssuer(one, other)));
    const issuer = approved.find((one) => settingsFor(settings, one)) ?? approved[0];
    if (!issuer) throw new SignInFailure('the server names an issuer that no reviewer has approved');
    const own = settingsFor(settings, issuer);
    const metadata = await readIssuer(fetch, issuer, own?.metadataIssuer);
    requirePkce(metadata, isSameIssuer(issuer, url.origin), own);
    const scopes = scopesFor(wish, described?.scopes ?? [], own);
    // Asked for alone, `offline_access` would take the place of the issuer's default scopes.
    const offline = lasts && !own?.scope && scopes.length > 0 && metadata?.scopes_supported?.includes('offline_access');
    // A server with no metadata of its own is from before resource indicators.
    const resource = (own?.resource ?? (described && audienceFor(url, described.resource))) || undefined;
    return { authority: { issuer, metadata, resource, scopes, offline, parameters: own?.parameters }, own };
  });
}

export const scopeOf = ({ scopes, offline }: Authority): string | undefined =>
  scopesIn(offline ? [...scopes, 'offline_access'] : scopes).join(' ') || undefined;

/** With an issuer's metadata, it asks only for what that issuer offers. */
export function clientMetadataOf(
  name: string,
  redirectUrl: string,
  metadata?: Authority['metadata'],
): OAuthClientMetadata {
  const methods = metadata?.token_endpoint_auth_methods_supported;
  const method = ['none', 'client_secret_post', 'client_secret_basic'].find((one) => methods?.includes(one));
  const refreshes = metadata?.grant_types_supported?.includes('refresh_token') ?? true;
  return {
    client_name: name,
    redirect_uris: [redirectUrl],
    grant_types: refreshes ? ['authorization_code', 'refresh_token'] : ['authorization_code'],
    response_types: ['code'],
    token_endpoint_auth_method: method ?? 'none',
    application_type: redirectUrl.startsWith('https:') ? 'web' : 'native',
  };
}

/** Some issuers allow a client only the scopes that it registered, and others refuse a registration that names any. */
export async function register(
  fetch: Fetch,
  authority: Authority,
  clientMetadata: OAuthClientMetadata,
): Promise<OAuthClientInformationMixed> {
  const { issuer, metadata } = authority;
  const fetchFn = tidying(fetch, { redirect_uris: clientMetadata.redirect_uris });
  const ask = (scope?: string): Promise<OAuthClientInformationMixed> =>
    step('the issuer registered no client', () => registerClient(issuer, { metadata, clientMetadata, scope, fetchFn }));
  const scope = scopeOf(authority);
  return ask(scope)
    .catch((failure: SignInFailure) => (scope && failure.details.status === 400 ? ask() : Promise.reject(failure)))
    .catch(({ message, details }: SignInFailure) => {
      const said = details.status ? `no client was registered: ${message}` : message;
      throw new SignInFailure(said, { ...details, remedy: 'registration' });
    });
}

/** The client that was registered by hand, if any. */
export const clientIn = (own: IssuerSettings | undefined): OAuthClientInformationMixed | undefined =>
  own?.clientId === undefined ? undefined : { client_id: own.clientId, client_secret: own.clientSecret };
