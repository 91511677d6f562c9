// Signing in from the person's own browser, with a redirect to loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import open from 'open';
import type { Fetch } from '../send.js';
import { type Authority, clientIn, clientMetadataOf, register } from './authority.js';
import { beginGrant, finishGrant, type Grant } from './grants.js';
import type { IssuerSettings } from './settings.js';
import { SignInFailure } from './sign-in-failure.js';

export interface SignInOptions {
  /** What the person has said of this issuer, and where. */
  own?: IssuerSettings;
  place?: string;
  name: string;
  callbackPort?: number;
  browser: boolean;
  /** Stores the grant, before the person is told that it has worked. */
  keep?(grant: Grant): Promise<void>;
}

export const SIGN_IN_MS = 300_000;

/** `granted` settles when the person has been to the page. */
export async function signInByBrowser(
  fetch: Fetch,
  authority: Authority,
  { own, place, callbackPort = 0, browser, name, keep }: SignInOptions,
): Promise<{ page: URL; granted: Promise<Grant> }> {
  const listener = createServer();
  const state = randomUUID();
  const close = (): void => listener.close().closeAllConnections();
  try {
    await once(listener.listen(callbackPort, '127.0.0.1'), 'listening').catch(() => {
      throw new SignInFailure(`port ${callbackPort} is not free for the redirect`);
    });
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const client =
      clientIn(own) ?? (await register(fetch, authority, clientMetadataOf(name, redirectUrl, authority.metadata)));
    const { page, pending } = await beginGrant({ ...authority, client, redirectUrl }, state);
    const granted = new Promise<Grant>((resolve, reject) => {
      const late = setTimeout(reject, SIGN_IN_MS, new SignInFailure('nobody signed in within five minutes')).unref();
      let finishing: Promise<Grant> | undefined;
      listener.on('request', async (request, response) => {
        const query = new URLSearchParams(/\?(.*)/.exec(request.url ?? '')?.[1]);
        if (query.get('state') !== state) return void response.writeHead(404).end();
        clearTimeout(late);
        finishing ??= finishGrant(fetch, pending, query).then(async (grant) => {
          await keep?.(grant);
          return grant;
        });
        const closed = once(response, 'close').catch(() => {});
        const outcome = await finishing.then(
          () => 'You can close this page.',
          (error: Error) =>
            `Signing in failed: ${place && error instanceof SignInFailure ? error.explain(place) : error.message}.`,
        );
        response.writeHead(200, { 'content-type': 'text/plain' }).end(outcome);
        await closed;
        resolve(finishing);
      });
    });
    // The address is shown as well, so a browser that does not open is no failure.
    if (browser)
      open(page.href).then(
        (opener) => opener.on('error', () => {}),
        () => {},
      );
    return { page, granted: granted.finally(close) };
  } catch (error) {
    close();
    throw error;
  }
}
