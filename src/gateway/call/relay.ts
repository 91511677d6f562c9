// Passes one call on to its server, and all that belongs to it back.

import type { Connection } from '../../connector/connection.js';
import { RPC_CODES, RpcFailure, Timeout } from '../../connector/failure.js';
import { type Fields, hasFields, META, type Params, type Result } from '../../connector/messages.js';
import { TASKS } from '../../offers/extensions.js';
import { together } from '../../timing/together.js';
import { GatewayError, RpcError } from '../errors.js';
import { extensionsOf, LOG_LEVELS, notOffered, takesQuestion, takesTasks } from '../protocol/request.js';
import type { PendingCall, Upstream } from '../upstream/upstream.js';
import { awaitLegacyTask, awaitModernTask, type TaskLine } from './await-task.js';
import type { Call } from './call.js';
import { sendTraced } from './trace.js';

/** These apply to one hop only (client to gateway, or gateway to server), so they are made anew for the next. */
const HOP_META = new Set([...Object.values(META), 'progressToken']);
/** These say that the gateway's own request was wrong. A client would look for the fault in its own. */
const HOP_ERRORS = new Set([RPC_CODES.headerMismatch, RPC_CODES.unsupportedVersion]);

function withoutHopMeta(params: Params): Params {
  if (params._meta === undefined) return params;
  const { _meta, ...fields } = params;
  const kept = Object.entries(hasFields(_meta) ? _meta : {}).filter(([key]) => !HOP_META.has(key));
  return kept.length > 0 ? { ...fields, _meta: Object.fromEntries(kept) } : fields;
}

const labelOf = ({ method, offer }: Call): string =>
  method.startsWith('tasks/')
    ? 'The task'
    : (offer?.name ?? (method === 'resources/read' ? 'The resource' : 'The request'));

function requireWithinLimit(call: Call, answer: object, maxResultBytes: number): void {
  const bytes = Buffer.byteLength(JSON.stringify(answer));
  if (bytes <= maxResultBytes) return;
  throw new GatewayError(
    `${labelOf(call)} ran, but its result of ${bytes} bytes is over the limit of ${maxResultBytes}. Ask for less.`,
    'too_large',
  );
}

function pendingOf(
  { client, codec, logLevel = codec.defaultLogLevel, abort }: Call,
  { settings }: Upstream,
): PendingCall {
  return {
    abort,
    async ask(method, params, signal) {
      if (!client.ask || !takesQuestion(settings.terms, method)) throw notOffered();
      return client.ask(method, withoutHopMeta(params), signal);
    },
    log(entry) {
      if (logLevel && LOG_LEVELS.indexOf(String(entry.level)) >= LOG_LEVELS.indexOf(logLevel))
        client.notify('notifications/message', entry);
    },
  };
}

/** Reads the server's live list, since only the legacy protocol marks a tool as needing a task. */
function needsLegacyTask({ method, offer }: Call, upstream: Upstream, connection: Connection): boolean {
  if (method !== 'tools/call' || !connection.runsTasks) return false;
  const execution = upstream.lastList('tools').live.items.find(({ name }) => name === offer?.name)?.execution;
  return hasFields(execution) && execution.taskSupport === 'required';
}

function converse(call: Call, upstream: Upstream, connection: Connection, pending: PendingCall): Promise<Result> {
  const { method, codec, client, logLevel, signal, delivery } = call;
  const { terms, limits } = upstream.settings;
  const longestMs = Math.max(limits.timeoutSeconds, limits.longestCallSeconds) * 1000;
  const { task, ...params } = withoutHopMeta(call.params);
  if (task !== undefined && codec.asksForTasks) params.task = task;
  const progressToken = call.params._meta?.progressToken;
  function onNotice(notice: string, told: Params): void {
    if (notice === 'notifications/message') pending.log(told);
    else if (notice !== 'notifications/progress') upstream.hear(notice, told);
    else if (progressToken !== undefined) client.notify(notice, { ...told, progressToken });
  }
  const capabilities = upstream.capabilitiesFor(call.terms);
  // A legacy client cannot announce them. Doing so only after a refusal could run the tool twice.
  if (codec.asksForTasks && method === 'tools/call' && connection.hasExtension(TASKS))
    capabilities.extensions = { ...extensionsOf({ ...terms, capabilities }), [TASKS]: {} };
  function request(asked: string, given: Params, spentMs = 0): Promise<Result> {
    return sendTraced(call, asked, given, (traced, headers) =>
      connection.request(asked, traced, {
        // A legacy task's result is one long wait.
        timeoutMs: asked === 'tasks/result' && asked !== method ? longestMs : upstream.timeoutMs,
        longestMs,
        spentMs,
        signal: asked === 'tasks/cancel' && asked !== method ? undefined : signal,
        capabilities,
        logLevel: logLevel ?? (codec.defaultLogLevel && (upstream.reconnector.logLevel ?? codec.defaultLogLevel)),
        inputSchema: asked === 'tools/call' ? (call.offer?.inputSchema as Fields) : undefined,
        headers,
        onNotice,
        onRequest: pending.ask,
      }),
    );
  }
  const onProgress = (told: Params): void => onNotice('notifications/progress', told);
  const line: TaskLine = { request, ask: pending.ask, onProgress, signal, longestMs };
  async function send(answers?: Params): Promise<Result> {
    signal.throwIfAborted();
    delivery.isSent = true;
    const sent = answers ? { ...params, ...answers } : params;
    const spentMs = answers ? 0 : performance.now() - call.startedAt;
    if (!codec.asksForTasks && needsLegacyTask(call, upstream, connection))
      return awaitLegacyTask(await request(method, { ...sent, task: {} }, spentMs), line);
    const result = await request(method, sent, spentMs);
    return result.resultType === 'task' && !takesTasks(call.terms) ? awaitModernTask(result, line) : result;
  }
  return codec.converse({ ...call, terms, client: { notify: client.notify, ask: pending.ask } }, send);
}

export async function relay(call: Call): Promise<Result> {
  const upstream = call.server.upstream('call');
  const { maxResultBytes } = upstream.settings.limits;
  const pending = pendingOf(call, upstream);
  upstream.calls.add(pending);
  try {
    if (call.logLevel) await upstream.reconnector.setLogLevel(call.logLevel);
    const sent = await upstream.use((connection) => converse(call, upstream, connection, pending));
    await together();
    const { ttlMs, cacheScope: _, ...result } = withoutHopMeta(sent);
    // A task's `ttlMs` is its lifetime, and no leave to cache it.
    if (result.taskId !== undefined && ttlMs !== undefined) result.ttlMs = ttlMs;
    requireWithinLimit(call, result, maxResultBytes);
    return result;
  } catch (error) {
    if (error instanceof RpcFailure && !HOP_ERRORS.has(error.fault.code)) {
      requireWithinLimit(call, error.fault, maxResultBytes);
      throw new RpcError(error.fault, 'server_error');
    }
    if (!(error instanceof Timeout)) throw error;
    throw new GatewayError(
      `${labelOf(call)} did not answer within ${error.ms / 1000} s. It may still finish.`,
      'server_timeout',
    );
  } finally {
    upstream.calls.delete(pending);
  }
}
