import type { IncomingMessage, ServerResponse } from 'node:http';
import type { RequestHandler } from 'express';
import type { Caller } from '../domain/access/caller.js';
import { RegistryError } from '../domain/errors.js';
import { admit, type Gate, limitKey } from './admission.js';
import { readJson } from './input.js';

export type McpEndpoint = (
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
) => Promise<void>;

/** Admits callers as the REST routes do, and hands the rest to the MCP server. */
export function mcpRoute(gate: Gate, endpoint: McpEndpoint): RequestHandler {
  const origins = [new URL(gate.settings.publicUrl).origin, ...gate.settings.mcpOrigins];
  return async (request, response) => {
    response.locals.operation = 'mcp';
    // The protocol asks for this against DNS rebinding.
    if (request.headers.origin !== undefined && !origins.includes(request.headers.origin)) {
      throw new RegistryError('forbidden', 'That Origin may not use /mcp. An operator can add it to mcp.origins');
    }
    const caller = await admit(gate, request, response, 'anonymous', false);
    if (request.method !== 'POST') {
      response.setHeader('Allow', 'POST');
      throw new RegistryError('method_not_allowed', 'This route takes POST');
    }
    await gate.limits.within(limitKey(caller, request), caller, async () =>
      endpoint(caller, request, response, await readJson(request, response)),
    );
  };
}
