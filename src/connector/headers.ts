// The parts of a request that the modern protocol repeats in HTTP headers.
import { type Fields, hasFields, type Params } from './messages.js';

const ENCODED = /^=\?base64\?(.*)\?=$/s;
const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);

const encoded = (text: string): string =>
  /^[!-~](?:[ -~]*[!-~])?$/.test(text) && !ENCODED.test(text)
    ? text
    : `=?base64?${Buffer.from(text).toString('base64')}?=`;

/** Undefined where it claims to be Base64, and is not. */
export function decodedHeader(value: string): string | undefined {
  const base64 = ENCODED.exec(value)?.[1];
  if (base64 === undefined) return value;
  const bytes = Buffer.from(base64, 'base64');
  return bytes.toString('base64') === base64 ? bytes.toString() : undefined;
}

/** The arguments that a tool's schema marks with `x-mcp-header`. */
export function mirroredArguments(schema: unknown, input: unknown): [header: string, value: string][] {
  if (!hasFields(schema) || !hasFields(schema.properties) || !hasFields(input)) return [];
  return Object.entries(schema.properties).flatMap(([key, property]): [string, string][] => {
    const header = hasFields(property) && property['x-mcp-header'];
    const value = input[key];
    if (typeof header !== 'string' || !/^[\w!#$%&'*+.^`|~-]+$/.test(header)) return mirroredArguments(property, value);
    return value == null || typeof value === 'object' ? [] : [[`mcp-param-${header.toLowerCase()}`, String(value)]];
  });
}

/** What a request is about, such as the tool that it calls. */
export function subjectOf(method: string, params: Params): string | undefined {
  const subject = params[NAME_FIELDS.get(method) ?? ''];
  return typeof subject === 'string' ? subject : undefined;
}

export function modernHeaders(method: string, params: Params, inputSchema?: Fields): Record<string, string> {
  const headers = { 'mcp-method': method } as Record<string, string>;
  const subject = subjectOf(method, params);
  if (subject !== undefined) headers['mcp-name'] = encoded(subject);
  for (const [name, value] of mirroredArguments(inputSchema, params.arguments)) headers[name] = encoded(value);
  return headers;
}
