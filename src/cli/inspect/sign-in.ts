// OAuth in the user's browser, with a redirect to loopback. The token lasts for this command, and is stored nowhere.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from '@modelcontextprotocol/client';
import open from 'open';
import type { Guard } from '../../outbound/guarded-fetch.js';
import { Failure, reasonOf } from '../failure.js';
import { warn } from '../output/text.js';

export interface SignInOptions {
  clientId?: string;
  callbackPort?: number;
  browser: boolean;
}

type Remembered<Method extends keyof OAuthClientProvider> = Awaited<
  ReturnType<Extract<OAuthClientProvider[Method], (...args: never[]) => unknown>>
>;

interface Session {
  client?: Remembered<'clientInformation'>;
  tokens?: Remembered<'tokens'>;
  discovery?: Remembered<'discoveryState'>;
  verifier?: string;
}

function providerFor(session: Session, redirectUrl: string, state: string, browser: boolean): OAuthClientProvider {
  const remember = (change: Session): void => void Object.assign(session, change);
  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'lookout inspect',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => state,
    // A client that the user names is meant for whichever issuer this server has.
    clientInformation: (context) => session.client && { issuer: context?.issuer, ...session.client },
    saveClientInformation: (client) => remember({ client }),
    tokens: () => session.tokens,
    saveTokens: (tokens) => remember({ tokens }),
    discoveryState: () => session.discovery,
    saveDiscoveryState: (discovery) => remember({ discovery }),
    codeVerifier: () => session.verifier ?? '',
    saveCodeVerifier: (verifier) => remember({ verifier }),
    redirectToAuthorization(url) {
      // The server chose it, and another scheme could start any program.
      if (!['http:', 'https:'].includes(url.protocol)) throw new Error('its sign-in page is no web address');
      warn(['The server asks you to sign in, at:', url.href]);
      if (browser)
        open(url.href).then(
          (opener) => opener.on('error', () => {}),
          () => {},
        );
    },
  };
}

const redirectTo = (listener: Server, state: string, signal: AbortSignal): Promise<URLSearchParams> =>
  new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(new Error('nobody signed in within five minutes')));
    listener.on('request', (request, response) => {
      const query = new URLSearchParams(request.url?.split('?')[1]);
      if (query.get('state') !== state) return void response.writeHead(404).end();
      response.writeHead(200, { 'content-type': 'text/plain' }).end('Go back to the terminal.', () => resolve(query));
    });
  });

/** `challenge` are the headers of the server's 401. Returns the access token. */
export async function signIn(
  guard: Guard,
  serverUrl: string,
  challenge: Headers | undefined,
  options: SignInOptions,
): Promise<string> {
  const [listener, state] = [createServer(), randomUUID()];
  const session: Session = { client: options.clientId ? { client_id: options.clientId } : undefined };
  try {
    await once(listener.listen(options.callbackPort ?? 0, '127.0.0.1'), 'listening');
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const provider = providerFor(session, redirectUrl, state, options.browser);
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(new Response(null, { headers: challenge }));
    const request = { serverUrl, resourceMetadataUrl, scope, fetchFn: guard.fetch };
    const [query] = await Promise.all([redirectTo(listener, state, guard.signal), auth(provider, request)]);
    const authorizationCode = query.get('code');
    if (!authorizationCode) throw new Error(`the issuer answered ${query.get('error') ?? 'without a code'}`);
    await auth(provider, { ...request, authorizationCode, iss: query.get('iss') ?? undefined });
    if (!session.tokens) throw new Error('the issuer gave no token');
    return session.tokens.access_token;
  } catch (error) {
    throw new Failure(
      `The server asks for credentials, and signing in failed: ${reasonOf(error)}`,
      [],
      ['Pass a token with --header, or a client that is registered at the issuer with --client-id.'],
    );
  } finally {
    listener.close().closeAllConnections();
  }
}
