// Signing in from the person's own browser, with a redirect to loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import open from 'open';
import type { Fetch } from '../send.js';
import {
  type Authority,
  beginGrant,
  clientMetadataOf,
  finishGrant,
  type Grant,
  register,
  SignInFailure,
} from './grants.js';

export interface SignInOptions {
  /** For an issuer that registers no clients by itself. */
  clientId?: string;
  callbackPort?: number;
  browser: boolean;
}

export const SIGN_IN_MS = 300_000;

/** `keeps` says that the grant is to outlast the command. `granted` settles when the person has been to the page. */
export async function signInByBrowser(
  fetch: Fetch,
  authority: Authority,
  { clientId, callbackPort = 0, browser, name, keeps }: SignInOptions & { name: string; keeps: boolean },
): Promise<{ page: URL; granted: Promise<Grant> }> {
  const listener = createServer();
  const state = randomUUID();
  const close = (): void => listener.close().closeAllConnections();
  try {
    await once(listener.listen(callbackPort, '127.0.0.1'), 'listening').catch(() => {
      throw new SignInFailure(`port ${callbackPort} is not free for the redirect`);
    });
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const client = clientId
      ? { client_id: clientId }
      : await register(fetch, authority, clientMetadataOf(name, redirectUrl));
    const { page, pending } = await beginGrant({ ...authority, client, redirectUrl }, state, keeps);
    const redirected = new Promise<URLSearchParams>((resolve, reject) => {
      setTimeout(reject, SIGN_IN_MS, new SignInFailure('nobody signed in within five minutes')).unref();
      listener.on('request', (request, response) => {
        const query = new URLSearchParams(request.url?.split('?')[1]);
        if (query.get('state') !== state) return void response.writeHead(404).end();
        response.writeHead(200, { 'content-type': 'text/plain' }).end('You can close this page.', () => resolve(query));
      });
    });
    // The address is shown as well, so a browser that does not open is no failure.
    if (browser)
      open(page.href).then(
        (opener) => opener.on('error', () => {}),
        () => {},
      );
    return { page, granted: redirected.finally(close).then((query) => finishGrant(fetch, pending, query)) };
  } catch (error) {
    close();
    throw error;
  }
}
