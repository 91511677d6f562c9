import { ProtocolError, SdkHttpError, SseError, UnsupportedProtocolVersionError } from '@modelcontextprotocol/client';
import { OutboundError } from '../guarded-fetch.js';

type Health = 'unknown' | 'auth_required' | 'unreachable' | 'not_mcp' | 'not_probed';

/** Why a visit ended early. Readers see the message. */
export class ProbeFailure extends Error {
  constructor(
    readonly health: Health,
    message: string,
    readonly answer?: { status: number; headers?: Headers },
  ) {
    super(message);
  }
}

const HEALTH_BY_KIND: Record<OutboundError['kind'], Health> = {
  refused: 'not_probed',
  network: 'unreachable',
  timeout: 'unreachable',
  cancelled: 'unreachable',
  too_large: 'not_mcp',
  redirect: 'not_mcp',
};
const INTERNAL_ERROR = -32603;

/** Whether the status turns the probe away without saying anything about what the server speaks. */
export const isRebuff = (status: number): boolean => [401, 403, 408, 429].includes(status) || status >= 500;

export function failureOfStatus(status: number, headers?: Headers): ProbeFailure {
  const rebuffed = ({ 401: 'auth_required', 403: 'auth_required', 429: 'unknown' } as const)[status] ?? 'unreachable';
  const health = isRebuff(status) ? rebuffed : 'not_mcp';
  return new ProbeFailure(health, `The server answered HTTP ${status}`, { status, headers });
}

/** The client's own messages quote the server and its URL, so none of them is passed on. */
export function failureOf(error: unknown): ProbeFailure {
  if (error instanceof ProbeFailure) return error;
  if (error instanceof OutboundError) return new ProbeFailure(HEALTH_BY_KIND[error.kind], error.message);
  if (error instanceof SdkHttpError) return failureOfStatus(error.status);
  if (error instanceof SseError && error.code && error.code >= 300) return failureOfStatus(error.code);
  if (error instanceof UnsupportedProtocolVersionError) {
    return new ProbeFailure('not_mcp', 'The server speaks no protocol version that the registry knows');
  }
  if (error instanceof ProtocolError) {
    const health = error.code === INTERNAL_ERROR ? 'unreachable' : 'not_mcp';
    return new ProbeFailure(health, `The server answered with JSON-RPC error ${error.code}`);
  }
  if (error instanceof Error && error.cause) return failureOf(error.cause);
  if ((error as NodeJS.ErrnoException | undefined)?.code?.toString().match(/^(UND_ERR_|ECONNRESET)/)) {
    return new ProbeFailure('unreachable', 'The connection was closed early');
  }
  return new ProbeFailure('not_mcp', 'The answer is not valid MCP');
}
