import type { IncomingHttpHeaders } from 'node:http';

const HEALTH_BY_KIND = {
  /** The address is not admitted, so nothing was sent. */
  refused: 'not_probed',
  network: 'unreachable',
  timeout: 'unreachable',
  cancelled: 'unreachable',
  /** The connection or the process ended before the answer. */
  ended: 'unreachable',
  /** An error on the server's side. */
  down: 'unreachable',
  busy: 'unknown',
  unauthorised: 'auth_required',
  too_large: 'not_mcp',
  redirect: 'not_mcp',
  invalid: 'not_mcp',
} as const;

export type FailureKind = keyof typeof HEALTH_BY_KIND;

export interface HttpHead {
  status: number;
  headers: IncomingHttpHeaders;
}

export interface RpcFault {
  code: number;
  message: string;
  data?: unknown;
}

export const RPC_CODES = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  missingResource: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  urlElicitationRequired: -32042,
};

/** Why a server gave no result. Readers and models see the message, so it holds no address and none of its words. */
export class ServerFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly answer?: HttpHead,
  ) {
    super(message);
  }

  get health(): (typeof HEALTH_BY_KIND)[FailureKind] {
    return HEALTH_BY_KIND[this.kind];
  }
}

/** The server answered with a JSON-RPC error, whose own words are in `fault`. */
export class RpcFailure extends ServerFailure {
  constructor(
    readonly fault: RpcFault,
    answer?: HttpHead,
  ) {
    const kind = fault.code === RPC_CODES.internalError ? 'down' : 'invalid';
    super(kind, `The server answered with JSON-RPC error ${fault.code}`, answer);
  }
}

function kindOfStatus(status: number): FailureKind {
  if (status === 401 || status === 403) return 'unauthorised';
  if (status === 429) return 'busy';
  return status === 408 || status >= 500 ? 'down' : 'invalid';
}

export const failureOfStatus = ({ status, headers }: HttpHead): ServerFailure =>
  new ServerFailure(kindOfStatus(status), `The server answered HTTP ${status}`, { status, headers });

export const notMcp = (): ServerFailure => new ServerFailure('invalid', 'The answer is not valid MCP');

export const closedEarly = (): ServerFailure => new ServerFailure('ended', 'The connection was closed early');

export class Timeout extends ServerFailure {
  constructor(readonly ms: number) {
    super('timeout', `No complete answer within ${ms / 1000} s`);
  }
}

export const timedOut = (ms: number): ServerFailure => new Timeout(ms);

const NETWORK_FAULTS: [RegExp, FailureKind, string][] = [
  [/^(ENOTFOUND|EAI_)/, 'network', 'The host name does not resolve'],
  [/^ECONNREFUSED/, 'network', 'The connection was refused'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)/, 'ended', 'The connection was closed early'],
  [/CERT|UNABLE_TO_VERIFY/, 'network', 'The TLS certificate was not accepted'],
  [/^ERR_(SSL|TLS)/, 'network', 'The TLS handshake failed'],
];

/** Node's own messages name the host, so only the error's code is passed on. */
export function failureOfNetwork(error: unknown): ServerFailure {
  if (error instanceof ServerFailure) return error;
  const code = String((error as NodeJS.ErrnoException | undefined)?.code ?? '');
  const [, kind = 'network', fault = 'The connection failed'] =
    NETWORK_FAULTS.find(([codes]) => codes.test(code)) ?? [];
  return new ServerFailure(kind, code ? `${fault} (${code})` : fault);
}
