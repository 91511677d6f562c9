// Logs each call once, whether it ran or was refused.
import type { Schemas } from '../../../client/index.js';
import { ServerFailure } from '../../../connector/failure.js';
import { GatewayError, Refusal } from '../../errors.js';
import type { Call, Step } from '../call.js';

export const RECORDED_METHODS = new Set(['tools/call', 'prompts/get', 'resources/read']);

function outcomeOf(error: unknown, { signal, delivery }: Call): [Schemas['CallOutcome'], string?] {
  if (signal.aborted && !(signal.reason instanceof GatewayError)) return ['cancelled'];
  if (error instanceof ServerFailure) return ['failed', `server_${error.kind}`];
  const { reason, code } = error as { reason?: string; code?: unknown };
  const known = reason ?? (typeof code === 'string' ? code : undefined);
  return [error instanceof Refusal || (known && !delivery.isSent) ? 'refused' : 'failed', known];
}

export const record: Step = async (call, next) => {
  if (!RECORDED_METHODS.has(call.method)) return next(call);
  const { endpoint, server, subject } = call;
  const record = endpoint.beginRecord(
    call,
    subject?.kind === 'resources'
      ? { serverId: server.id, uri: subject.uri }
      : { serverId: server.id, tool: subject?.name },
  );
  try {
    const result = await next({ ...call, record });
    record.end(result.resultType === 'input_required' ? 'input_required' : result.isError ? 'tool_error' : 'ok');
    return result;
  } catch (error) {
    record.end(...outcomeOf(error, call));
    throw error;
  }
};
