import { LookoutError } from '../client/index.js';
import { RPC_CODES, type RpcFault, ServerFailure } from '../connector/failure.js';

/** An expected "no", in words that are fit for a model. */
export class Refusal extends Error {}

/** The request had reached the server, so it counts as failed and not as refused. */
export class Mishap extends Refusal {}

/** The server needs a credential that the gateway lacks. The message says how to give it one. */
export class NotConnected extends Refusal {
  constructor(
    message: string,
    /** Where a person can connect it now. */
    readonly page?: string,
  ) {
    super(message);
  }
}

/** Goes to the client as a JSON-RPC error. Of a server's errors, only those of a call are passed on in its words. */
export class CallError extends Error {
  constructor(readonly fault: RpcFault) {
    super(fault.message);
  }
}

export const invalidParams = (message: string, data?: unknown): CallError =>
  new CallError({ code: RPC_CODES.invalidParams, message, data });

export const noSuchMethod = (): CallError =>
  new CallError({ code: RPC_CODES.methodNotFound, message: 'Method not found' });

/** False for a bug in the gateway, and true for every failure that it expects. */
export const isExpected = (error: unknown): boolean =>
  [Refusal, CallError, ServerFailure, DOMException].some((kind) => error instanceof kind);

/** What to say of a failure, to the model and in the log. */
export function explain(error: unknown): string {
  if (error instanceof NotConnected) return `The server is not connected. Tell the user: ${error.message}`;
  if (error instanceof Refusal) return error.message;
  if (error instanceof ServerFailure) return `${error.message}.`;
  if (!(error instanceof LookoutError)) return 'The gateway failed.';
  if (error.code === 'unauthenticated')
    return "The gateway's key for the registry is missing or refused. The user has to set LOOKOUT_KEY, and restart it.";
  return error.code === 'not_found' ? 'The registry has no such approved server.' : `The registry: ${error.message}`;
}

export function failedOutcome(error: unknown, signal: AbortSignal): 'cancelled' | 'refused' | 'failed' {
  if (signal.aborted) return 'cancelled';
  return error instanceof Refusal && !(error instanceof Mishap) ? 'refused' : 'failed';
}
