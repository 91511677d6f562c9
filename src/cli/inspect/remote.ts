// Reads what a URL offers, in the way that the validator does.
import { parse } from 'yaml';
import { z } from 'zod';
import type { HttpHead } from '../../connector/failure.js';
import { findAuthority } from '../../connector/oauth/authority.js';
import { SIGN_IN_MS, signInByBrowser } from '../../connector/oauth/browser.js';
import { challengeIn } from '../../connector/oauth/metadata.js';
import { ISSUER_SETTINGS, type IssuerSettings } from '../../connector/oauth/settings.js';
import { SignInFailure } from '../../connector/oauth/sign-in-failure.js';
import type { Sight } from '../../connector/sight.js';
import { parseAllowList } from '../../outbound/allow-list.js';
import { type Guard, openGuard } from '../../outbound/guarded-fetch.js';
import { visit } from '../../outbound/probe/visit.js';
import { Failure, reasonOf } from '../failure.js';
import { warn } from '../output/text.js';

export interface SignInOptions {
  clientId?: string;
  /** The settings for the issuer, in YAML. */
  oauth?: string;
  callbackPort?: number;
  browser: boolean;
}

const MAX_BYTES = 4 * 2 ** 20;
const SETTINGS_PLACE = '--oauth';

function settingsIn({ oauth = '{}', clientId }: SignInOptions): IssuerSettings {
  const parsed = z.strictObject({ ...ISSUER_SETTINGS, issuer: z.url().optional() }).safeParse(parse(oauth));
  if (!parsed.success)
    throw new Failure(`${SETTINGS_PLACE} is not valid`, [], z.prettifyError(parsed.error).split('\n'));
  return { clientId, ...parsed.data };
}

/** A server elsewhere must not be able to send the command to a port of this machine. */
function guarded<T>({ hostname }: URL, timeoutMs: number, work: (guard: Guard) => Promise<T>): Promise<T> {
  const isLocal = /^(?:(?:.+\.)?localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  const allowList = parseAllowList(`* 0.0.0.0/0 ::/0 ${isLocal ? '127.0.0.0/8 ::1' : ''}`);
  const guard = openGuard({ allowList, timeoutMs, maxBytes: MAX_BYTES });
  return work(guard).finally(guard.close);
}

/** The token lasts for this command, and is stored nowhere. */
async function signIn({ fetch }: Guard, url: URL, refusal: HttpHead, options: SignInOptions): Promise<string> {
  const settings = [settingsIn(options)];
  try {
    const { authority, own } = await findAuthority(fetch, url, {
      challenge: challengeIn(refusal),
      settings,
      lasts: false,
    });
    const { page, granted } = await signInByBrowser(fetch, authority, {
      ...options,
      own,
      place: SETTINGS_PLACE,
      name: 'lookout inspect',
    });
    warn(['The server asks you to sign in, at:', page.href]);
    return (await granted).accessToken;
  } catch (error) {
    throw new Failure(
      `The server asks for credentials, and signing in failed: ${error instanceof SignInFailure ? error.explain(SETTINGS_PLACE) : reasonOf(error)}`,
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
