// Ending a grant at its issuer, by RFC 7009.
import { assertSecureTokenEndpoint, selectClientAuthMethod } from '@modelcontextprotocol/client';
import type { Fields } from '../messages.js';
import type { Fetch } from '../send.js';
import { fieldsOf } from './answers.js';
import { type Grant, presentClientOf } from './grants.js';
import { isSameIssuer, readIssuer, textsIn } from './metadata.js';
import type { IssuerSettings } from './settings.js';
import { failureOfIssuer, SignInFailure, step } from './sign-in-failure.js';

/** Many issuers revoke all that a person has granted to a client, so a grant is left alone if its successor shares that. */
export const sharesClient = (former: Grant, next: Grant | undefined): boolean =>
  !!next && isSameIssuer(former.issuer, next.issuer) && former.client.client_id === next.client.client_id;

/** Returns false where the issuer offers no revocation, and throws unless it has confirmed this one. */
export function revokeGrant(fetch: Fetch, grant: Grant, settings: IssuerSettings[]): Promise<boolean> {
  const { issuer, accessToken, refreshToken } = grant;
  const client = presentClientOf(grant, settings);
  return step('the issuer could not be reached', async () => {
    const stored: Fields | undefined = grant.metadata;
    // The issuer may have begun to offer it since the sign-in.
    const metadata: Fields | undefined = stored?.revocation_endpoint
      ? stored
      : await readIssuer(fetch, issuer, grant.metadata?.issuer);
    const [endpoint] = textsIn(metadata?.revocation_endpoint);
    if (!metadata || !endpoint) return false;
    const methods =
      metadata.revocation_endpoint_auth_methods_supported ?? metadata.token_endpoint_auth_methods_supported;
    const method = selectClientAuthMethod(client, textsIn(methods));

    async function revoke(url: URL, token: string, kind: string): Promise<void> {
      const body = new URLSearchParams({ token, token_type_hint: kind });
      const headers = new Headers({ 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' });
      const { client_id: id, client_secret: secret = '' } = client;
      if (method === 'client_secret_basic') headers.set('authorization', `Basic ${btoa(`${id}:${secret}`)}`);
      else body.set('client_id', id);
      if (method === 'client_secret_post') body.set('client_secret', secret);
      const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual' });
      const { error } = await fieldsOf(response);
      if (!response.ok || error) throw failureOfIssuer(error, { status: response.status });
    }

    const url = assertSecureTokenEndpoint(endpoint);
    const [lasting, brief] = [
      refreshToken ? await revoke(url, refreshToken, 'refresh_token').catch((error: Error) => error) : undefined,
      await revoke(url, accessToken, 'access_token').catch((error: Error) => error),
    ];
    // With the grant ended, an issuer may no longer know its access token, or may revoke none of that kind.
    const isMoot = refreshToken && brief instanceof SignInFailure && brief.details.isRefusal;
    if (lasting || (brief && !isMoot)) throw lasting ?? brief;
    return true;
  });
}
