// What an HTTP request says about its client, checked by the rules of its era.
import type { IncomingHttpHeaders } from 'node:http';
import { RPC_CODES } from '../../connector/failure.js';
import { decodedHeader, mirroredArguments, subjectOf } from '../../connector/headers.js';
import { LEGACY_VERSIONS, META, type Message, MODERN_VERSION, type Params } from '../../connector/messages.js';
import { CallError, invalidParams } from '../errors.js';
import { legacyTermsOf, modernTermsOf, unsupportedVersion } from '../protocol/decode.js';
import type { ClientTerms } from '../protocol/request.js';
import type { Session } from './sessions.js';

/** A client that sends no version speaks this one. */
const UNVERSIONED = '2025-03-26';
const TRACE_PARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;
const STATUS_BY_CODE = new Map([
  [RPC_CODES.headerMismatch, 400],
  [RPC_CODES.missingCapability, 400],
  [RPC_CODES.unsupportedVersion, 400],
  [RPC_CODES.methodNotFound, 404],
]);

/** A proxy may have decided by the headers, so they must say what the body does. */
function requireHeader(headers: IncomingHttpHeaders, name: string, value: string): void {
  const given = headers[name] === undefined ? undefined : decodedHeader(String(headers[name]));
  if (given !== value)
    throw new CallError({ code: RPC_CODES.headerMismatch, message: `The header ${name} does not match the body` });
}

export function requireMirroredArguments(
  headers: IncomingHttpHeaders,
  schema: unknown,
  { arguments: input }: Params,
): void {
  for (const [name, value] of mirroredArguments(schema, input)) requireHeader(headers, name, value);
}

export function termsOf(
  headers: IncomingHttpHeaders,
  { method = '', params = {} }: Message,
  session?: Session,
): ClientTerms & { logLevel?: string } {
  const [stated, enveloped] = [headers['mcp-protocol-version'] as string | undefined, params?._meta?.[META.version]];
  if (typeof enveloped === 'string') requireHeader(headers, 'mcp-protocol-version', enveloped);
  const modern = modernTermsOf(params ?? {});
  if (modern) {
    requireHeader(headers, 'mcp-method', method);
    const subject = subjectOf(method, params);
    if (subject !== undefined) requireHeader(headers, 'mcp-name', subject);
    return modern;
  }
  if (stated === MODERN_VERSION) throw invalidParams(`_meta: ${META.version} is required`);
  if (method === 'initialize') return legacyTermsOf(params ?? {});
  if (stated !== undefined && !LEGACY_VERSIONS.includes(stated)) throw unsupportedVersion(stated);
  return session?.client ?? { version: stated ?? UNVERSIONED, capabilities: {} };
}

/** The modern protocol gives some errors a status of their own. */
export const modernStatusOf = ({ error }: Message): number => STATUS_BY_CODE.get(error?.code ?? 0) ?? 200;

export function traceIn({ traceparent, tracestate }: IncomingHttpHeaders): Record<string, string> | undefined {
  if (typeof traceparent !== 'string' || !TRACE_PARENT.test(traceparent)) return undefined;
  return typeof tracestate === 'string' && tracestate.length <= 512 ? { traceparent, tracestate } : { traceparent };
}
