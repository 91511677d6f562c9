// One look at a remote, through a guard.
import { connectToRemote, type RemoteTarget } from '../../connector/connect.js';
import { ServerFailure } from '../../connector/failure.js';
import { isSuccess } from '../../connector/http-channel.js';
import { discard, type HttpRequest, type Send, withHeaders } from '../../connector/send.js';
import { lookAtServer, type Sight } from '../../connector/sight.js';
import type { Guard } from '../guarded-fetch.js';

export interface VisitPlan {
  type: RemoteTarget['type'];
  url: string;
  headers?: Record<string, string>;
  secretHeadersFor?: HttpRequest['secretHeadersFor'];
  /** Go only far enough to learn whether the server asks for authorisation. */
  knockOnly?: boolean;
}

const DISCOVERY_METHODS = [
  'server/discover',
  'initialize',
  'notifications/initialized',
  'notifications/cancelled',
  'tools/list',
  'prompts/list',
  'resources/templates/list',
];
/** The most requests that a server can make the probe send: replies to its own requests, and reopened streams. */
const MAX_PROMPTED_REQUESTS = 20;
/** No limit is needed here, because the guarded fetch limits all responses together. */
const UNLIMITED = Infinity;

/** Stops a visit that only checks whether authorisation is needed, before the list is read. */
const LET_IN = new ServerFailure('cancelled', 'The server lists its tools to a stranger');

/** All of a probe's requests go through here, so that no tool is called whatever the connector is asked to do. */
export function discoveryOnly(send: Send, { secretHeadersFor, knockOnly }: Omit<VisitPlan, 'type' | 'url'>): Send {
  let promptedRequests = 0;
  return async (url, request) => {
    const message = JSON.parse(request.body ?? '{}');
    if (Array.isArray(message) || ('method' in message && !DISCOVERY_METHODS.includes(message.method)))
      throw new Error('A probe sends nothing but discovery, initialisation and lists');
    if (!message.method && ++promptedRequests > MAX_PROMPTED_REQUESTS)
      throw new ServerFailure('invalid', 'The server keeps asking for further requests');
    const answer = await send(url, { ...request, secretHeadersFor });
    if (!knockOnly || message.method !== 'tools/list' || !isSuccess(answer)) return answer;
    discard(answer);
    throw LET_IN;
  };
}

export async function visit(guard: Guard, plan: VisitPlan): Promise<Sight> {
  const target = {
    type: plan.type,
    url: new URL(plan.url),
    send: discoveryOnly(withHeaders(guard.send, plan.headers), plan),
    maxBytes: UNLIMITED,
  };
  const looking = { name: 'lookout-probe', timeoutMs: guard.timeoutMs, signal: guard.signal };
  const sight = await lookAtServer((connecting) => connectToRemote(target, connecting), looking);
  return sight.failure === LET_IN ? { ...sight, failure: undefined } : sight;
}
