// The revision 2026-07-28. Each request says who asks, and a question is a result that the client answers by asking again.

import type { IncomingHttpHeaders } from 'node:http';
import { RPC_CODES } from '../../connector/failure.js';
import { decodedHeader, mirroredArguments } from '../../connector/headers.js';
import { META, MODERN_VERSION, withMeta } from '../../connector/messages.js';
import { GatewayError, RpcError } from '../errors.js';
import { continuationOf, resume, runResumable } from './continuation.js';
import { AFTER_VISIT, inPlaceOf } from './older-errors.js';
import { type Codec, MAY_ASK, questionsIn, requireTasks, takesQuestion, takesQuestions } from './request.js';
import { answerRounds } from './rounds.js';
import { fitTool } from './schemas.js';

const AFTER_CONNECTING = 'lookout-connect';
const CACHEABLE = /\/list$|^resources\/read$|^server\/discover$/;
const STATUS_BY_CODE = new Map([
  [RPC_CODES.headerMismatch, 400],
  [RPC_CODES.missingCapability, 400],
  [RPC_CODES.unsupportedVersion, 400],
  [RPC_CODES.methodNotFound, 404],
]);

/** A proxy may have decided by the headers, so they must say what the body does. */
export function requireHeader(headers: IncomingHttpHeaders, name: string, value: string): void {
  const given = headers[name] === undefined ? undefined : decodedHeader(String(headers[name]));
  if (given !== value)
    throw new RpcError({ code: RPC_CODES.headerMismatch, message: `The header ${name} does not match the body` });
}

export const modern: Codec = {
  era: 'modern',
  greeting: 'server/discover',
  ownMethods: new Set(['subscriptions/listen', 'tasks/get', 'tasks/update', 'tasks/cancel']),
  asksForTasks: false,
  hasSessions: false,
  missingResourceCode: RPC_CODES.invalidParams,

  channel: (write) => ({ notify: (method, params) => write({ jsonrpc: '2.0', method, params }) }),

  greet: (_terms, { capabilities: { tasks: _, ...capabilities }, instructions }) => ({
    supportedVersions: [MODERN_VERSION],
    capabilities,
    instructions,
  }),

  run(request, mailbox, handle) {
    if (request.method.startsWith('tasks/')) requireTasks(request.terms);
    if (!MAY_ASK.has(request.method)) return handle(request);
    const continuation = continuationOf(request);
    if (continuation) return resume(continuation, request, mailbox);
    const { requestState, inputResponses: _, ...fresh } = request.params;
    const own =
      requestState === AFTER_CONNECTING || requestState === AFTER_VISIT ? { ...request, params: fresh } : request;
    return takesQuestions(request.terms) ? runResumable(own, mailbox, handle) : handle(own);
  },

  async converse(request, send) {
    const { terms } = request;
    const result = await send().catch((failure) => inPlaceOf(failure, request));
    if (questionsIn(result)?.some(([, question]) => !takesQuestion(terms, question?.method)))
      throw new GatewayError('The server asked for input that this client is not set up to give.');
    return result;
  },

  inOneRequest: (request, send) =>
    answerRounds(
      request,
      send,
      ({ resultType, requestState }) => resultType === 'task' || requestState === AFTER_VISIT,
    ),

  fitTool: (tool) => fitTool(tool, { takesAnyOutput: true }),

  checkArguments({ headers, params }, inputSchema) {
    if (!headers) return;
    for (const [name, value] of mirroredArguments(inputSchema, params.arguments)) requireHeader(headers, name, value);
  },

  invite({ params }, url, trouble) {
    if (params.requestState === AFTER_CONNECTING) return undefined;
    const asked = { mode: 'url', url, message: `${trouble}Connect your account to use this server.` };
    const inputRequests = { connect: { method: 'elicitation/create', params: asked } };
    return { resultType: 'input_required', inputRequests, requestState: AFTER_CONNECTING };
  },

  encode({ method }, result, identity) {
    const { resultType = 'complete' } = result;
    // An answer depends on who asks, and a revocation must not wait for a cache.
    const caching = resultType === 'complete' && CACHEABLE.test(method) && { ttlMs: 0, cacheScope: 'private' };
    return withMeta({ resultType, ...result, ...caching }, { [META.serverInfo]: identity });
  },

  statusOf: ({ error }) => STATUS_BY_CODE.get(error?.code ?? 0) ?? 200,
};
