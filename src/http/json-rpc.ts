// Reads the body of a request to the registry's MCP server or to the gateway.
import type { Request, Response } from 'express';
import { checkJsonSafety } from '../domain/contract.js';
import { RegistryError } from '../domain/errors.js';
import { type BodyBounds, readJson } from './input.js';

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
/** A body this short cannot be nested deeply enough to matter. */
const SHALLOW_BYTES = 128;

interface Rules extends BodyBounds {
  /** What is wrong with a body that is sound JSON. */
  faultIn(body: unknown): string | undefined;
}

/** Undefined where it has answered with a JSON-RPC error, which is the only kind that an MCP client can read. */
export async function readMessages(request: Request, response: Response, rules: Rules): Promise<unknown> {
  const refuse = (status: number, code: number, message: string): undefined =>
    void response.status(status).json({ jsonrpc: '2.0', id: null, error: { code, message } });
  let body: unknown;
  try {
    body = await readJson(request, response, rules);
  } catch (error) {
    if (error instanceof RegistryError && error.code === 'bad_request') return refuse(400, PARSE_ERROR, error.message);
    if (error instanceof RegistryError && error.code === 'too_large')
      return refuse(413, INVALID_REQUEST, error.message);
    throw error;
  }
  const issues = request.body.length > SHALLOW_BYTES ? checkJsonSafety(body, { allowsNul: true }) : [];
  const tooDeep = issues.find(({ reference }) => reference === 'nesting-too-deep');
  const fault = tooDeep ? `The message ${tooDeep.message}` : rules.faultIn(body);
  return fault ? refuse(400, INVALID_REQUEST, fault) : body;
}
