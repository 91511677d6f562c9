// Serves each operation of the API document: admit the caller, check the input, call the handler, answer.

import type { Request, Response } from 'express';
import { rightsKeyOf } from '../domain/access/access.js';
import { ANONYMOUS, type Caller, MONITOR } from '../domain/access/caller.js';
import { issuerTokenIn } from '../registry/identity/authenticate.js';
import { noteRead } from '../registry/workload.js';
import { admit, countingFailures, type Gate, holdsMetricsKey, identify, limitKey, secretIn } from './admission.js';
import { readBody, readParameters } from './input.js';
import { Limits } from './limits.js';
import { Download, type Handlers, OPERATIONS, type Operation, type OperationId } from './operations.js';
import { type Reply, ReplyCache, replyOf, send } from './reply.js';
import { type Route, type Router, routerOf } from './router.js';
import { administration } from './routes/administration.js';
import { discovery } from './routes/discovery.js';
import { gateway } from './routes/gateway.js';
import { official } from './routes/official.js';
import { people } from './routes/people.js';
import { review } from './routes/review.js';
import { rules } from './routes/rules.js';
import { service } from './routes/service.js';

/** Their answers depend on the caller's rights and the stored entries alone. */
const CACHED: OperationId[] = [
  'listServers',
  'listVersions',
  'getVersion',
  'getSynopsis',
  'listCollectionServers',
  'listCollectionVersions',
  'getCollectionVersion',
  'getAllowList',
  'listGalleryServers',
  'listCollectionGalleryServers',
  'getGalleryVersion',
  'getCollectionGalleryVersion',
];
/** Posts that change nothing in the catalogue, and so need no scope to write. */
const READ_BY_POST: OperationId[] = [
  'search',
  'searchTools',
  'explain',
  'revalidateMemory',
  'getApprovedWording',
  'sendFeedback',
  'testRules',
  'getOwnRules',
  'noteSeen',
  'claimConfirmation',
  'reportCalls',
];

function untilGone(response: Response, stopping: AbortSignal): AbortSignal {
  const gone = new AbortController();
  const abort = (): void => gone.abort();
  if (stopping.aborted || response.closed) abort();
  stopping.addEventListener('abort', abort, { signal: gone.signal });
  response.once('close', abort);
  return gone.signal;
}

function serve(operation: Operation, handlers: Handlers, gate: Gate, cache: ReplyCache): Route {
  const { id, role, method, status } = operation;
  const { registry } = gate;
  // Long polls mostly sleep, and have places of their own so that they take none from other requests.
  const limits = id === 'listChanges' || id === 'getActivity' ? new Limits(0) : gate.limits;
  const handler = handlers[id] as (call: object) => unknown;
  const isCached = CACHED.includes(id);
  const writes = method !== 'get' && !READ_BY_POST.includes(id);

  async function answer(caller: Caller, request: Request, response: Response): Promise<Reply | Download> {
    const parameters = readParameters(operation, request);
    const body = operation.bodySchema && (await readBody(operation, request, response));
    const signal = (): AbortSignal => untilGone(response, registry.stopping);
    const issuerToken = issuerTokenIn(caller, secretIn(request));
    const call = {
      registry,
      caller,
      issuerToken,
      ...parameters,
      body,
      signal,
      span: response.locals.span,
      identify: async () => identify(gate, request),
    };
    const answered = await handler(call);
    return answered instanceof Download ? answered : replyOf(answered ?? null);
  }

  async function answerAnyone(request: Request, response: Response): Promise<Reply | Download> {
    // Health checks are never limited.
    if (method === 'get') return answer(ANONYMOUS, request, response);
    const key = limitKey(ANONYMOUS, request);
    await limits.countRequest(key);
    return countingFailures(gate, request, () =>
      limits.within(key, ANONYMOUS, () => answer(ANONYMOUS, request, response)),
    );
  }

  return async (request, response) => {
    response.locals.operation = id;
    if (role === 'none') return send(request, response, await answerAnyone(request, response), status);
    if (id === 'getMetrics' && holdsMetricsKey(gate, request))
      return send(request, response, await answer(MONITOR, request, response), status);
    const caller = await admit(gate, request, response, role, writes);
    const make = (): Promise<Reply | Download> =>
      limits.within(limitKey(caller, request), caller, () => answer(caller, request, response));
    if (isCached) noteRead();
    const reply = isCached ? cache.get(rightsKeyOf(caller) + request.url, registry.head.generation, make) : make();
    // A write has happened by now, so its answer is never refused.
    await send(request, response, await reply, status, !writes);
  };
}

export function apiRouter(gate: Gate): Router {
  const handlers: Handlers = {
    ...official,
    ...discovery,
    ...review,
    ...administration,
    ...gateway,
    ...people,
    ...rules,
    ...service(gate.settings),
  };
  const cache = new ReplyCache();
  const officialFirst = OPERATIONS.toSorted((a, b) => Number(b.id in official) - Number(a.id in official));
  return routerOf(officialFirst, (operation) => serve(operation, handlers, gate, cache));
}
