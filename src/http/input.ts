// Reads a request's parameters and body, and checks them against the API document.
import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import { checkParameter, requireShape } from '../domain/contract.js';
import { fault, suggest } from '../domain/document/issues.js';
import { quote } from '../domain/document/json.js';
import { describeIssues, type Issue, invalid, messageOf, RegistryError } from '../domain/errors.js';
import type { Schemas } from '../generated/api.js';
import { takeTurn } from '../registry/workload.js';
import { reserveRoomFor } from './limits.js';
import type { Operation } from './operations.js';

export interface BodyBounds {
  maxBytes?: number;
  /** Takes room for the parsed body, or throws, in place of the API's own room. */
  reserve?(bytes: number): void;
}

const MEBIBYTE = 2 ** 20;
/** An exported entry holds all of its name's pins. */
const IMPORT_BYTES = 16 * MEBIBYTE;
const LARGE_BODY_BYTES = 16_384;
const utf8 = new TextDecoder('utf-8', { fatal: true });

const badRequest = (issues: Issue[]): RegistryError =>
  new RegistryError('bad_request', describeIssues(issues), { issues });

export function readParameters(
  operation: Operation,
  request: Request,
): Record<'path' | 'query', Record<string, unknown>> {
  const start = request.url.indexOf('?');
  const given = new URLSearchParams(start < 0 ? '' : request.url.slice(start));
  const values = { path: {} as Record<string, unknown>, query: {} as Record<string, unknown> };
  const issues: Issue[] = [];
  for (const { name, in: place, schema, allowEmptyValue } of operation.parameters) {
    const all = place === 'path' ? [String(request.params[name])] : given.getAll(name);
    const texts = all.filter((text) => text !== '');
    // An unset variable in a script must not lift a constraint.
    if (operation.isClosed && !allowEmptyValue && all.some((text) => /^[\s,]*$/.test(text)))
      throw invalid([fault('empty-parameter', name, 'must not be empty')]);
    if (texts.length === 0) continue;
    const checked = checkParameter(name, schema, texts);
    values[place][name] = checked.value;
    issues.push(...checked.issues);
  }
  if (issues.length > 0) throw badRequest(issues);
  if (operation.isClosed) {
    const known = operation.parameters.map(({ name }) => name);
    const unknown = [...given.keys()].find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw invalid([
        fault('unknown-parameter', '', `${quote(unknown)} is not a parameter; ${suggest(unknown, known)}`),
      ]);
  }
  return values;
}

const receivers = new Map<number, (request: Request, response: Response) => Promise<void>>();

/** Any content type is read as JSON, because `curl -d` calls it a form. */
function receive(request: Request, response: Response, limit: number): Promise<void> {
  const receiver = receivers.get(limit) ?? promisify(express.raw({ type: () => true, limit }));
  receivers.set(limit, receiver);
  const size = limit % MEBIBYTE === 0 ? `${limit / MEBIBYTE} MiB` : `${limit} bytes`;
  return receiver(request, response).catch((error) => {
    throw error.status === 413 ? new RegistryError('too_large', `The body is over the limit of ${size}`) : error;
  });
}

export async function readJson(request: Request, response: Response, bounds: BodyBounds = {}): Promise<unknown> {
  await receive(request, response, bounds.maxBytes ?? MEBIBYTE);
  if (request.body?.length > LARGE_BODY_BYTES) await takeTurn();
  reserveRoomFor(request.body, response, bounds.reserve);
  try {
    return JSON.parse(utf8.decode(request.body));
  } catch (error) {
    const message = request.body?.length
      ? `The body is not JSON in UTF-8: ${messageOf(error)}`
      : 'The body is empty; send JSON';
    throw badRequest([fault('json-syntax', '', message, 'json')]);
  }
}

export async function readBody({ id, bodySchema }: Operation, request: Request, response: Response): Promise<unknown> {
  const body = await readJson(request, response, id === 'importEntries' ? { maxBytes: IMPORT_BYTES } : {}).catch(
    (error) => {
      // This route reports every fault in a 200, so its handler is given the error in place of a document.
      if (id === 'validateDocument' && error instanceof RegistryError && error.code === 'bad_request') return error;
      throw error;
    },
  );
  // A server.json is checked by its use case, which first upgrades an older form.
  if (bodySchema !== 'ServerJson') requireShape(bodySchema as keyof Schemas, body);
  return body;
}
