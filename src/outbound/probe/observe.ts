import { ServerFailure } from '../../connector/failure.js';
import { requestClientToken } from '../../connector/oauth/grants.js';
import { audienceFor, challengeIn, readProtectedResource } from '../../connector/oauth/metadata.js';
import { headerOf } from '../../connector/send.js';
import type { Sight } from '../../connector/sight.js';
import { isUnderPrefix, type SharedCredential } from '../../domain/access/server-credentials.js';
import type { PartialList } from '../../domain/observation/observe.js';
import type { Schemas } from '../../generated/api.js';
import { retryAfterMs } from '../configured-fetch.js';
import type { Guard } from '../guarded-fetch.js';
import type { ProbeResult, ProbeTarget } from './probe.js';
import { type VisitPlan, visit } from './visit.js';

const waitAskedBy = ({ answer }: ServerFailure): number | undefined =>
  answer && retryAfterMs(new Response(null, { headers: { 'retry-after': headerOf(answer, 'retry-after') } }));

/** The sentence, followed by the cause where that is known to hold no address. */
const withCause = (sentence: string, error?: unknown): string =>
  error instanceof ServerFailure ? `${sentence}. ${error.message}` : sentence;

async function look(
  guard: Guard,
  plan: VisitPlan,
): Promise<Pick<Sight, 'seen' | 'failure'> & { partialList?: PartialList; unlisted?: Sight['unlisted'] }> {
  const { seen, sent, failure, unlisted } = await visit(guard, plan);
  const brokeOff = failure && seen.supportedVersions && (failure.health === 'not_mcp' || sent.length > 0);
  return {
    seen,
    failure,
    unlisted: unlisted.length > 0 ? unlisted : undefined,
    partialList: brokeOff ? { instructions: seen.instructions, tools: sent } : undefined,
  };
}

/** How to log in, or why that is not known. */
async function readLogin(
  guard: Guard,
  url: string,
  { answer }: ServerFailure,
): Promise<{ authorisation?: Schemas['ProtectedResource']; reason?: string }> {
  const unread = (error?: unknown): { reason: string } => ({
    reason: withCause('No protected resource metadata could be read', error),
  });
  return readProtectedResource(guard.fetch, new URL(url), challengeIn(answer)).then(
    (found) => (found ? { authorisation: { ...found, issuers: found.issuers?.toSorted() } } : unread()),
    unread,
  );
}

/**
 * Connects without a credential first, since only that gets the login details in a 401, and then with the credential.
 */
export async function observe(
  guard: Guard,
  target: ProbeTarget,
  credentials: SharedCredential[],
): Promise<ProbeResult> {
  const hasCredential = credentials.length > 0;
  const { seen, failure, partialList, unlisted } = await look(guard, {
    ...target,
    knockOnly: hasCredential,
  });
  if (failure && failure.health !== 'auth_required') {
    // Some gateways answer a request without credentials with a 404 or a login page.
    const waitMs = waitAskedBy(failure);
    const mayBeLogin =
      failure.health !== 'unknown' && waitMs === undefined && (failure.answer || failure.health === 'not_mcp');
    if (!hasCredential || !mayBeLogin || guard.signal.aborted)
      return { health: failure.health, reason: failure.message, partialList, waitMs };
  }

  const challenged = failure?.health === 'auth_required';
  const { authorisation, reason } = challenged
    ? await readLogin(guard, target.url, failure)
    : { authorisation: undefined, reason: undefined };
  const login = authorisation && { authorisation };
  const lockedOut = (why: string | undefined): ProbeResult => ({
    health: 'auth_required',
    observation: { ...seen, ...login },
    ...(why && { reason: why }),
  });
  if (!hasCredential)
    return challenged ? { ...lockedOut(reason), partialList } : { health: 'ok', observation: seen, unlisted };

  let secrets: { urlPrefix: string; header: [string, string] }[];
  try {
    secrets = await Promise.all(
      credentials.map(async (one) => ({
        urlPrefix: one.urlPrefix,
        header: await headerFor(guard, one, target.url, authorisation?.resource),
      })),
    );
  } catch (error) {
    const why = withCause('The issuer gave no token for the probe credential', error);
    return challenged ? lockedOut(why) : { health: 'unreachable', reason: why };
  }

  const inside = await look(guard, {
    ...target,
    secretHeadersFor: (url) =>
      Object.fromEntries(secrets.filter(({ urlPrefix }) => isUnderPrefix(urlPrefix, url)).map(({ header }) => header)),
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

async function headerFor(
  guard: Guard,
  credential: SharedCredential,
  url: string,
  resource: string | undefined,
): Promise<[name: string, value: string]> {
  if ('header' in credential) return [credential.header.name.toLowerCase(), credential.header.value];
  const { accessToken } = await requestClientToken(guard.fetch, credential.oauth, audienceFor(new URL(url), resource));
  return ['authorization', `Bearer ${accessToken}`];
}
