// Reads what a URL offers, in the way that the validator does.
import type { HttpHead } from '../../connector/failure.js';
import { SIGN_IN_MS, type SignInOptions, signInByBrowser } from '../../connector/oauth/browser.js';
import { findAuthority } from '../../connector/oauth/grants.js';
import { challengeIn } from '../../connector/oauth/metadata.js';
import type { Sight } from '../../connector/sight.js';
import { parseAllowList } from '../../outbound/allow-list.js';
import { type Guard, openGuard } from '../../outbound/guarded-fetch.js';
import { visit } from '../../outbound/probe/visit.js';
import { Failure, reasonOf } from '../failure.js';
import { warn } from '../output/text.js';

const MAX_BYTES = 4 * 2 ** 20;

/** A server elsewhere must not be able to send the command to a port of this machine. */
function guarded<T>({ hostname }: URL, timeoutMs: number, work: (guard: Guard) => Promise<T>): Promise<T> {
  const isLocal = /^(?:(?:.+\.)?localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  const allowList = parseAllowList(`* 0.0.0.0/0 ::/0 ${isLocal ? '127.0.0.0/8 ::1' : ''}`);
  const guard = openGuard({ allowList, timeoutMs, maxBytes: MAX_BYTES });
  return work(guard).finally(guard.close);
}

/** The token lasts for this command, and is stored nowhere. */
async function signIn({ fetch }: Guard, url: URL, refusal: HttpHead, options: SignInOptions): Promise<string> {
  try {
    const authority = await findAuthority(fetch, url, challengeIn(refusal));
    const { page, granted } = await signInByBrowser(fetch, authority, {
      ...options,
      name: 'lookout inspect',
      keeps: false,
    });
    warn(['The server asks you to sign in, at:', page.href]);
    return (await granted).accessToken;
  } catch (error) {
    throw new Failure(
      `The server asks for credentials, and signing in failed: ${reasonOf(error)}`,
      [],
      ['Pass a token with --header, or a client that is registered at the issuer with --client-id.'],
    );
  }
}

export async function lookAtRemote(
  url: URL,
  given: Record<string, string>,
  options: SignInOptions & { timeout: number },
): Promise<Sight & { signedIn: boolean }> {
  const look = (headers: Record<string, string>): Promise<Sight> =>
    guarded(url, options.timeout, (guard) =>
      visit(guard, {
        type: 'streamable-http',
        url: url.href,
        secretHeadersFor: ({ origin }) => (origin === url.origin ? Object.fromEntries(new Headers(headers)) : {}),
      }),
    );
  let result = await look(given);
  const refusal = result.failure?.answer;
  const signedIn = refusal?.status === 401 && !new Headers(given).has('authorization');
  if (signedIn) {
    const token = await guarded(url, SIGN_IN_MS, (guard) => signIn(guard, url, refusal, options));
    result = await look({ ...given, authorization: `Bearer ${token}` });
  }
  if (result.failure) throw new Failure(`Cannot inspect ${url.origin}: ${result.failure.message}`);
  return { ...result, signedIn };
}
