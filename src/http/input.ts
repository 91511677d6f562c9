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

/** Any content type is read as JSON, because `curl -d` calls it a form. */
const receiver = (mebibytes: number): ((request: Request, response: Response) => Promise<void>) =>
  promisify(express.raw({ type: () => true, limit: mebibytes * 2 ** 20 }));
const receiveBody = receiver(1);
/** An exported entry holds all of its name's pins. */
const receiveImport = receiver(16);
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

export async function readJson(request: Request, response: Response, receive = receiveBody): Promise<unknown> {
  await receive(request, response);
  if (request.body?.length > LARGE_BODY_BYTES) await takeTurn();
  reserveRoomFor(request.body, response);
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
  if (bodySchema === undefined) return undefined;
  const body = await readJson(request, response, id === 'importEntries' ? receiveImport : receiveBody).catch(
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
