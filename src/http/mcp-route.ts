import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Request, RequestHandler, Response } from 'express';
import type { Caller } from '../domain/access/caller.js';
import { checkJsonSafety } from '../domain/contract.js';
import { RegistryError } from '../domain/errors.js';
import { admit, type Gate, limitKey } from './admission.js';
import { readJson } from './input.js';

export type McpEndpoint = (
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
) => Promise<void>;

const [PARSE_ERROR, INVALID_REQUEST] = [-32700, -32600];
const LONGEST_BATCH = 100;

function faultIn(body: unknown): string | undefined {
  const tooDeep = checkJsonSafety(body).find(({ reference }) => reference === 'nesting-too-deep');
  if (tooDeep) return `The message ${tooDeep.message}`;
  if (!Array.isArray(body)) return undefined;
  if (body.length > LONGEST_BATCH) return `A batch may hold ${LONGEST_BATCH} messages at most`;
  // The rate limit counts requests, and a batch could hold a hundred searches.
  if (body.filter((message) => message?.method === 'tools/call').length > 1)
    return 'A batch may hold one tool call at most';
  const ids = body.flatMap((message) => (message?.method ? (message.id ?? []) : []));
  return new Set(ids).size < ids.length ? 'Two requests of the batch have the same id' : undefined;
}

/** Undefined where it has answered with a JSON-RPC error, which is the only kind that an MCP client can read. */
export async function readMessages(request: Request, response: Response): Promise<unknown> {
  const refuse = (code: number, message: string, status = 400): undefined =>
    void response.status(status).json({ jsonrpc: '2.0', id: null, error: { code, message } });
  let body: unknown;
  try {
    body = await readJson(request, response);
  } catch (error) {
    if (error instanceof RegistryError && error.code === 'bad_request') return refuse(PARSE_ERROR, error.message);
    if (error instanceof RegistryError && error.code === 'too_large')
      return refuse(INVALID_REQUEST, error.message, 413);
    throw error;
  }
  const fault = faultIn(body);
  if (fault) return refuse(INVALID_REQUEST, fault);
  // A cancelled request is never answered, and its batch would wait for that answer for ever.
  const kept = Array.isArray(body) ? body.filter((message) => message?.method !== 'notifications/cancelled') : [];
  return kept.length > 0 ? kept : body;
}

/** The protocol asks for this against DNS rebinding. */
export function requireOwnOrigin({ publicUrl, mcpOrigins }: Gate['settings'], { headers: { origin } }: Request): void {
  if (origin !== undefined && origin !== new URL(publicUrl).origin && !mcpOrigins.includes(origin))
    throw new RegistryError('forbidden', 'That Origin may not use /mcp. An operator can add it to mcp.origins');
}

/** Admits callers as the REST routes do, and hands the rest to the MCP server. */
export function mcpRoute(gate: Gate, endpoint: McpEndpoint): RequestHandler {
  return async (request, response) => {
    response.locals.operation = 'mcp';
    requireOwnOrigin(gate.settings, request);
    const caller = await admit(gate, request, response, 'anonymous', false);
    if (request.method !== 'POST') {
      response.setHeader('Allow', 'POST');
      throw new RegistryError('method_not_allowed', 'This route takes POST');
    }
    await gate.limits.within(limitKey(caller, request), caller, async () => {
      const body = await readMessages(request, response);
      if (body !== undefined) await endpoint(caller, request, response, body);
    });
  };
}
