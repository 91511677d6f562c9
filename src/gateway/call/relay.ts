// Passes one call on to its server, and all that belongs to it back.
import type { IncomingHttpHeaders } from 'node:http';
import type { Connection } from '../../connector/connection.js';
import { RpcFailure, Timeout } from '../../connector/failure.js';
import { type Fields, hasFields, META, type Params, type Result } from '../../connector/messages.js';
import { GatewayError, RpcError } from '../errors.js';
import { LOG_LEVELS, notOffered, takesQuestion } from '../protocol/request.js';
import type { PendingCall, Upstream } from '../upstream/upstream.js';
import { together } from '../waiting.js';
import type { Call } from './call.js';

/** These apply to one hop only (client to gateway, or gateway to server), so they are made anew for the next. */
const HOP_META = new Set([...Object.values(META), 'progressToken']);
const TRACE_PARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;

function withoutHopMeta(params: Params): Params {
  if (params._meta === undefined) return params;
  const { _meta, ...fields } = params;
  const kept = Object.entries(hasFields(_meta) ? _meta : {}).filter(([key]) => !HOP_META.has(key));
  return kept.length > 0 ? { ...fields, _meta: Object.fromEntries(kept) } : fields;
}

/** W3C trace context. */
function traceIn({ traceparent, tracestate }: IncomingHttpHeaders = {}): Record<string, string> | undefined {
  if (typeof traceparent !== 'string' || !TRACE_PARENT.test(traceparent)) return undefined;
  return typeof tracestate === 'string' && tracestate.length <= 512 ? { traceparent, tracestate } : { traceparent };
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

function converse(call: Call, upstream: Upstream, connection: Connection, pending: PendingCall): Promise<Result> {
  const { method, codec, client, logLevel, signal, delivery } = call;
  const { terms, limits } = upstream.settings;
  const params = withoutHopMeta(call.params);
  const progressToken = call.params._meta?.progressToken;
  function onNotice(notice: string, told: Params): void {
    if (notice === 'notifications/message') pending.log(told);
    else if (notice !== 'notifications/progress') upstream.hear(notice, told);
    else if (progressToken !== undefined) client.notify(notice, { ...told, progressToken });
  }
  function send(answers?: Params): Promise<Result> {
    signal.throwIfAborted();
    delivery.isSent = true;
    return connection.request(method, answers ? { ...params, ...answers } : params, {
      timeoutMs: upstream.timeoutMs,
      longestMs: Math.max(limits.timeoutSeconds, limits.longestCallSeconds) * 1000,
      spentMs: answers ? 0 : performance.now() - call.startedAt,
      signal,
      capabilities: terms.capabilities,
      logLevel: logLevel ?? (codec.defaultLogLevel && (upstream.reconnector.logLevel ?? codec.defaultLogLevel)),
      inputSchema: method === 'tools/call' ? (call.offer?.inputSchema as Fields) : undefined,
      headers: traceIn(call.headers),
      onNotice,
      onRequest: pending.ask,
    });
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
    const { ttlMs: _, cacheScope: __, ...result } = withoutHopMeta(sent);
    requireWithinLimit(call, result, maxResultBytes);
    return result;
  } catch (error) {
    if (error instanceof RpcFailure) {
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
