import {
  ClientCredentialsProvider,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  fetchToken,
} from '@modelcontextprotocol/client';
import type { Schemas } from '../../generated/api.js';
import { type Guard, OutboundError } from '../guarded-fetch.js';
import type { OAuthClient } from './credentials.js';

const sortedSet = (items: string[]): string[] => [...new Set(items)].sort();

/** The sentence, followed by the cause where that is known to hold no address. */
export const withCause = (sentence: string, error: unknown): string =>
  error instanceof OutboundError ? `${sentence}. ${error.message}` : sentence;

/** The RFC 9728 metadata behind the headers of a 401, or why there is none. */
export async function readProtectedResource(
  guard: Guard,
  url: string,
  headers: Headers | undefined,
): Promise<{ authorisation?: Schemas['ProtectedResource']; reason?: string }> {
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(new Response(null, { headers }));
  try {
    const metadata = await discoverOAuthProtectedResourceMetadata(url, { resourceMetadataUrl }, guard.fetch);
    return {
      authorisation: {
        resource: metadata.resource,
        issuers: sortedSet(metadata.authorization_servers ?? []),
        scopes: sortedSet(metadata.scopes_supported ?? scope?.split(' ').filter(Boolean) ?? []),
      },
    };
  } catch (error) {
    return { reason: withCause('No protected resource metadata could be read', error) };
  }
}

/** The operator chose the issuer and the scope. The server may only name itself as the audience. */
export async function requestToken(
  guard: Guard,
  { issuer, clientId, clientSecret, scope }: OAuthClient,
  url: string,
  claimedResource = url,
): Promise<string> {
  const isOwn = checkResourceAllowed({ requestedResource: url, configuredResource: claimedResource });
  const metadata = await discoverAuthorizationServerMetadata(issuer, { fetchFn: guard.fetch });
  const provider = new ClientCredentialsProvider({ clientId, clientSecret, scope, expectedIssuer: issuer });
  const resource = isOwn ? claimedResource : url;
  return (await fetchToken(provider, issuer, { metadata, resource, fetchFn: guard.fetch })).access_token;
}
