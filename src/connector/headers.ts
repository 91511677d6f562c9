// The parts of a request that the modern protocol repeats in HTTP headers.
import { type Fields, hasFields, type Params } from './messages.js';

const ENCODED = /^=\?base64\?(.*)\?=$/s;
const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES = new Set<unknown>(['string', 'integer', 'boolean']);
/** Keywords whose values are data, in which any key may occur. */
const DATA_KEYWORD = /^(?:default|const|enum|examples?|x-.*)$/;
const SCHEMAS_BY_NAME = /^(?:properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;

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
    if (typeof header !== 'string' || !HEADER_NAME.test(header)) return mirroredArguments(property, value);
    return value == null || typeof value === 'object' ? [] : [[`mcp-param-${header.toLowerCase()}`, String(value)]];
  });
}

/** Each `x-mcp-header` must be a header's name, unique, and on a plain argument that `properties` alone lead to. */
export function hasSoundHeaders(inputSchema: unknown): boolean {
  const names = new Set<string>();
  function isSound(node: unknown, place: 'root' | 'argument' | 'elsewhere'): boolean {
    if (Array.isArray(node)) return node.every((item) => isSound(item, 'elsewhere'));
    if (!hasFields(node)) return true;
    const header = node['x-mcp-header'];
    if (header !== undefined) {
      if (typeof header !== 'string' || !HEADER_NAME.test(header) || names.has(header.toLowerCase())) return false;
      if (place !== 'argument' || !HEADER_TYPES.has(node.type)) return false;
      names.add(header.toLowerCase());
    }
    return Object.entries(node).every(([keyword, value]) => {
      if (DATA_KEYWORD.test(keyword)) return true;
      if (!SCHEMAS_BY_NAME.test(keyword) || !hasFields(value)) return isSound(value, 'elsewhere');
      const inner = keyword === 'properties' && place !== 'elsewhere' ? 'argument' : 'elsewhere';
      return Object.values(value).every((schema) => isSound(schema, inner));
    });
  }
  return isSound(inputSchema, 'root');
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
