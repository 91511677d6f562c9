import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { PartialList } from '../../domain/observation/observe.js';
import type { Schemas } from '../../generated/api.js';
import type { Guard, GuardedRequest } from '../guarded-fetch.js';
import { failureOf, type ProbeFailure } from './failure.js';
import { discoveryFetch } from './fetch.js';
import { readAll, type Sight } from './sight.js';

type Observation = Schemas['Observation'];
type Handshake = 'discover' | 'initialize' | 'sse';

export interface VisitPlan {
  type: 'streamable-http' | 'sse';
  url: string;
  secretHeadersFor?: GuardedRequest['secretHeadersFor'];
  /** Go only far enough to learn whether the server asks for authorisation. */
  knockOnly?: boolean;
}

/** What the server showed, and what stopped it from showing the rest. */
export interface Visit {
  seen: Observation;
  identity?: Sight['identity'];
  overSse?: boolean;
  failure?: ProbeFailure;
  partialList?: PartialList;
  unlisted?: Schemas['OfferKind'][];
}

const CLIENT_INFO = { name: 'lookout-probe', version: '1' };
const GOODBYE_MS = 1000;
// The guard keeps the deadline; the client's own would cut in after a minute.
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

/** Talks to the server in the newest way that it understands. */
export async function visit(guard: Guard, plan: VisitPlan): Promise<Visit> {
  if (plan.type === 'sse') return converse(guard, plan, 'sse');
  let result = await converse(guard, plan, 'discover');
  // The client falls back to initialize by itself, except from a server that crashes on an unknown method.
  if (handshakeFailedWith([500], result)) result = await converse(guard, plan, 'initialize');
  if (!handshakeFailedWith([400, 404, 405], result)) return result;
  const overSse = await converse(guard, plan, 'sse');
  return overSse.failure?.health === 'not_mcp' && !overSse.seen.supportedVersions ? result : overSse;
}

const handshakeFailedWith = (statuses: number[], { seen, failure }: Visit): boolean =>
  !seen.supportedVersions && statuses.includes(failure?.answer?.status ?? 0);

async function converse(guard: Guard, plan: VisitPlan, handshake: Handshake): Promise<Visit> {
  if (guard.signal.aborted) return { seen: {}, failure: failureOf(guard.signal.reason) };
  // The first outcome counts, whether the client reports it, the fetch or the guard.
  let finish: (failure?: ProbeFailure) => void = () => {};
  const finished = new Promise<ProbeFailure | undefined>((resolve) => {
    finish = resolve;
  });
  const onFailure = (error: unknown): void => finish(failureOf(guard.signal.aborted ? guard.signal.reason : error));
  guard.signal.addEventListener('abort', onFailure);

  const fetch = discoveryFetch(guard, {
    transport: handshake === 'sse' ? 'sse' : 'streamable-http',
    secretHeadersFor: plan.secretHeadersFor,
    onFailure,
    onToolsOffered: plan.knockOnly ? () => finish() : undefined,
  });
  const Transport = handshake === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  const transport = new Transport(new URL(plan.url), { fetch, redirectPolicy: 'follow' });
  const client = new Client(CLIENT_INFO, {
    versionNegotiation: { mode: handshake === 'discover' ? 'auto' : 'legacy' },
  });

  const sight: Sight = { seen: {}, sent: [], unlisted: [] };
  client
    .connect(transport, NO_TIMEOUT)
    .then(() => readAll(client, sight, NO_TIMEOUT))
    .then(() => finish(), onFailure);

  const failure = await finished;
  const { seen, sent, unlisted, identity } = sight;
  const brokeOff = failure && seen.supportedVersions && (failure.health === 'not_mcp' || sent.length > 0);
  const result = {
    seen,
    identity,
    overSse: handshake === 'sse',
    failure,
    unlisted: unlisted.length > 0 ? unlisted : undefined,
    partialList: brokeOff ? { instructions: seen.instructions, tools: [...sent] } : undefined,
  };
  if (transport instanceof StreamableHTTPClientTransport && transport.sessionId) {
    const patience = setTimeout(() => transport.close(), GOODBYE_MS);
    await transport.terminateSession().catch(() => {});
    clearTimeout(patience);
  }
  await transport.close();
  guard.signal.removeEventListener('abort', onFailure);
  return result;
}
