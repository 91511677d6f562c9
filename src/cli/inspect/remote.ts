// Reads what a URL offers, in the way that the validator does.
import { parseAllowList } from '../../outbound/allow-list.js';
import { type Guard, openGuard } from '../../outbound/guarded-fetch.js';
import { type Visit, visit } from '../../outbound/probe/visit.js';
import { Failure } from '../failure.js';
import { type SignInOptions, signIn } from './sign-in.js';

const SIGN_IN_MS = 300_000;
const MAX_BYTES = 4 * 2 ** 20;

/** A server elsewhere must not be able to send the command to a port of this machine. */
function guarded<T>({ hostname }: URL, timeoutMs: number, work: (guard: Guard) => Promise<T>): Promise<T> {
  const isLocal = /^(?:(?:.+\.)?localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  const allowList = parseAllowList(`* 0.0.0.0/0 ::/0 ${isLocal ? '127.0.0.0/8 ::1' : ''}`);
  const guard = openGuard({ allowList, timeoutMs, maxBytes: MAX_BYTES });
  return work(guard).finally(guard.close);
}

export async function lookAtRemote(
  url: URL,
  given: Record<string, string>,
  options: SignInOptions & { timeout: number },
): Promise<Visit & { signedIn: boolean }> {
  const look = (headers: Record<string, string>): Promise<Visit> =>
    guarded(url, options.timeout, (guard) =>
      visit(guard, {
        type: 'streamable-http',
        url: url.href,
        secretHeadersFor: ({ origin }) => (origin === url.origin ? headers : {}),
      }),
    );
  let result = await look(given);
  const { status, headers: challenge } = result.failure?.answer ?? {};
  const signedIn = status === 401 && !new Headers(given).has('authorization');
  if (signedIn) {
    const token = await guarded(url, SIGN_IN_MS, (guard) => signIn(guard, url.href, challenge, options));
    result = await look({ ...given, authorization: `Bearer ${token}` });
  }
  if (result.failure) throw new Failure(`Cannot inspect ${url.origin}: ${result.failure.message}`);
  return { ...result, signedIn };
}
