import { retryAfterMs } from '../configured-fetch.js';
import type { Guard } from '../guarded-fetch.js';
import { isUnderPrefix, type ProbeCredential } from './credentials.js';
import type { ProbeFailure } from './failure.js';
import { readProtectedResource, requestToken, withCause } from './oauth.js';
import type { ProbeResult, ProbeTarget } from './probe.js';
import { visit } from './visit.js';

const waitAskedBy = ({ answer }: ProbeFailure): number | undefined =>
  retryAfterMs(new Response(null, { headers: answer?.headers }));

/** Visits as a stranger first, since only a stranger is told how to log in, and then with the credential. */
export async function observe(guard: Guard, target: ProbeTarget, credential?: ProbeCredential): Promise<ProbeResult> {
  const { seen, failure, partialList, unlisted } = await visit(guard, {
    ...target,
    knockOnly: credential !== undefined,
  });
  if (failure && failure.health !== 'auth_required') {
    // Some gateways answer a stranger with a 404 or a login page.
    const waitMs = waitAskedBy(failure);
    const mayBeLogin =
      failure.health !== 'unknown' && waitMs === undefined && (failure.answer || failure.health === 'not_mcp');
    if (!credential || !mayBeLogin || guard.signal.aborted)
      return { health: failure.health, reason: failure.message, partialList, waitMs };
  }

  const challenged = failure?.health === 'auth_required';
  const { authorisation, reason } = challenged
    ? await readProtectedResource(guard, target.url, failure.answer?.headers)
    : { authorisation: undefined, reason: undefined };
  const login = authorisation && { authorisation };
  const lockedOut = (why: string | undefined): ProbeResult => ({
    health: 'auth_required',
    observation: { ...seen, ...login },
    ...(why && { reason: why }),
  });
  if (!credential)
    return challenged ? { ...lockedOut(reason), partialList } : { health: 'ok', observation: seen, unlisted };

  let secret: Record<string, string>;
  try {
    secret = await secretHeadersOf(guard, credential, target.url, authorisation?.resource);
  } catch (error) {
    const why = withCause('The issuer gave no token for the probe credential', error);
    return challenged ? lockedOut(why) : { health: 'unreachable', reason: why };
  }

  const inside = await visit(guard, {
    ...target,
    secretHeadersFor: (url) => (isUnderPrefix(credential.urlPrefix, url) ? secret : {}),
  });
  if (!inside.failure) {
    const loginUnread = failure !== undefined && !login;
    return {
      health: 'ok',
      observation: { ...inside.seen, ...login },
      unlisted: inside.unlisted,
      ...(loginUnread && { loginUnread }),
    };
  }
  const { health, message } = inside.failure;
  if (health === 'auth_required') {
    const why = 'The server refused the probe credential, or led the probe outside its URL prefix';
    return { ...lockedOut(why), partialList: inside.partialList };
  }
  return { health, reason: message, waitMs: waitAskedBy(inside.failure), partialList: inside.partialList };
}

async function secretHeadersOf(
  guard: Guard,
  credential: ProbeCredential,
  url: string,
  resource: string | undefined,
): Promise<Record<string, string>> {
  if ('header' in credential) return { [credential.header.name]: credential.header.value };
  return { authorization: `Bearer ${await requestToken(guard, credential.oauth, url, resource)}` };
}
