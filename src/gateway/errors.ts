import { LookoutError } from '../client/index.js';
import { RPC_CODES, type RpcFault, ServerFailure } from '../connector/failure.js';

/** An expected failure, in words that are fit for a model. `reason` is its code in the log. */
export class GatewayError extends Error {
  constructor(
    message: string,
    readonly reason = 'invalid',
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The gateway says no. */
export class Refusal extends GatewayError {}

/** The caller may not use the server now. With a `cause`, that is what the client is answered. */
export class Withdrawn extends Refusal {}

/** A rule or a hook has stopped a call or its result. The message says which, and whether the call ran. */
export class RuleError extends GatewayError {}

/** A client gets it as a JSON-RPC error. From a tool of several servers it is a result, so that a model can read it. */
export class NoSuchOffer extends Refusal {
  constructor(kind: 'tools' | 'prompts', reason = 'no_such_offer') {
    super(
      `There is no such ${kind.slice(0, -1)} now. It may be unapproved, or its server disabled or revoked.`,
      reason,
    );
  }
}

/** The server needs a credential that the gateway lacks. The message says how to give it one. */
export class NotConnected extends Refusal {
  constructor(
    message: string,
    /** Where a person can connect it now. */
    readonly page?: string,
    /** What went wrong with an earlier sign-in, as sentences that end in a space. */
    readonly trouble = '',
  ) {
    super(message, 'not_connected');
  }
}

/** Goes to the client as a JSON-RPC error. Of a server's errors, only those of a call are passed on in its words. */
export class RpcError extends GatewayError {
  constructor(
    readonly fault: RpcFault,
    reason?: string,
  ) {
    super(fault.message, reason);
  }
}

export const invalidParams = (message: string, data?: unknown): RpcError =>
  new RpcError({ code: RPC_CODES.invalidParams, message, data });

export const noSuchMethod = (): RpcError =>
  new RpcError({ code: RPC_CODES.methodNotFound, message: 'Method not found' });

/** False for a bug in the gateway, and true for every failure that it expects. */
export const isExpected = (error: unknown): boolean =>
  [GatewayError, ServerFailure, DOMException].some((kind) => error instanceof kind);

/** What to say of a failure, to the model and in the log. */
export function explain(error: unknown): string {
  if (error instanceof NotConnected) return `The server is not connected. Tell the user: ${error.message}`;
  if (error instanceof GatewayError) return error.message;
  if (error instanceof ServerFailure) return `${error.message}.`;
  if (!(error instanceof LookoutError)) return 'The gateway failed.';
  if (error.code === 'unauthenticated')
    return "The gateway's key for the registry is missing or refused. The user has to run `lookout login`, or set LOOKOUT_KEY, and restart it.";
  return error.code === 'not_found' ? 'The registry has no such approved server.' : `The registry: ${error.message}`;
}

export const faultOf = (error: unknown): RpcFault =>
  error instanceof RpcError ? error.fault : { code: RPC_CODES.internalError, message: explain(error) };
