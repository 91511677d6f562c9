import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import type { Schemas } from '../generated/api.js';
import { apiDocument } from '../generated/document.js';
import { fault } from './document/issues.js';
import { childPath, hasAtMostValues, isObject } from './document/json.js';
import { checkJsonSafety } from './document/safety.js';
import { toIssues } from './document/schema-errors.js';
import { type Issue, invalid } from './errors.js';

export { checkJsonSafety };

interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  'x-keep-case'?: boolean;
}

const SCHEMAS = '#/components/schemas/';
const { schemas } = apiDocument.components as { schemas: Record<string, Schema> };

/** Ajv's cost of collecting every error is quadratic, so a value with more parts than this gets only the first. */
const MAX_PARTS_FOR_ALL_ERRORS = 3000;

/** Stricter than ajv-formats: what passes here must be a time to both Date and PostgreSQL. */
const TIME =
  /^(?!0000)\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-](?:0\d|1[0-5]):[0-5]\d)$/i;
const isDate = (fullFormats.date as { validate: (text: string) => boolean }).validate;
const formats = { ...fullFormats, 'date-time': (text: string) => TIME.test(text) && isDate(text.slice(0, 10)) };

/** Nothing is compiled until it is first needed, which keeps start-up short. */
function lazyCompiler(allErrors: boolean): (schema: Schema) => ValidateFunction {
  const compiled = new WeakMap<Schema, ValidateFunction>();
  let ajv: Ajv2020 | undefined;
  return (schema) => {
    let validate = compiled.get(schema);
    if (!validate) {
      ajv ??= new Ajv2020({
        allErrors,
        formats,
        verbose: true,
        strict: false,
        meta: false,
        validateSchema: false,
      }).addSchema({ components: { schemas } }, 'api');
      validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll(`"${SCHEMAS}`, `"api${SCHEMAS}`)));
      compiled.set(schema, validate);
    }
    return validate;
  };
}
const untilFirstError = lazyCompiler(false);
const withAllErrors = lazyCompiler(true);

function named(name: string): Schema {
  const schema = schemas[name];
  if (!schema) throw new Error(`The API document has no schema named ${name}`);
  return schema;
}

const resolve = (schema: Schema): Schema => (schema.$ref ? resolve(named(schema.$ref.slice(SCHEMAS.length))) : schema);

function validate(schema: Schema, value: unknown, path: string): Issue[] {
  let check = untilFirstError(schema);
  if (check(value)) return [];
  if (hasAtMostValues(value, MAX_PARTS_FOR_ALL_ERRORS)) {
    check = withAllErrors(schema);
    check(value);
  }
  return toIssues(check.errors ?? [], value, path);
}

/** Changes objects and arrays in place, and returns the value because a bare string cannot be. */
function lowerFixedValues(reference: Schema, value: unknown): unknown {
  const schema = resolve(reference);
  if (schema['x-keep-case']) return value;
  if (typeof value === 'string' && schema.enum && !schema.enum.includes(value)) {
    return schema.enum.includes(value.toLowerCase()) ? value.toLowerCase() : value;
  }
  const lowerChild = (child: Schema, key: string | number): void => {
    const parent = value as Record<string | number, unknown>;
    const lowered = lowerFixedValues(child, parent[key]);
    if (typeof lowered === 'string' && lowered !== parent[key]) parent[key] = lowered;
  };
  if (Array.isArray(value) && schema.items) for (const index of value.keys()) lowerChild(schema.items, index);
  if (isObject(value)) {
    for (const [key, child] of Object.entries(schema.properties ?? {})) if (key in value) lowerChild(child, key);
  }
  const branches = schema.allOf ?? schema.anyOf ?? schema.oneOf ?? [];
  return branches.reduce((current, branch) => lowerFixedValues(branch, current), value);
}

/**
 * Checks a value against a schema of the API document. Fixed values such as "High" are first lower-cased in place,
 * except in a server.json. `path` is where the value lies in a larger document.
 */
export function checkSchema(schemaName: keyof Schemas, value: unknown, path = ''): Issue[] {
  const schema = named(schemaName);
  lowerFixedValues(schema, value);
  return validate(schema, value, path);
}

/** Text that is not of the wanted type stays text, for the schema to refuse. */
function coerce({ type, format }: Schema, text: string): unknown {
  if ((type === 'integer' || type === 'number') && /^-?\d+(?:\.\d+)?$/.test(text)) return Number(text);
  if (type === 'boolean' && /^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  // The "+" of an offset arrives as a space from clients that do not encode it.
  if (format === 'date-time') return text.replace(/ (?=\d\d:\d\d$)/, '+').toUpperCase();
  return text;
}

const takesAnyText = (schema: Schema): boolean => schema.type === 'string' && Object.keys(schema).length === 1;

/** Reads a query or path parameter. A list may be repeated, comma-separated or both. */
export function checkParameter(
  name: string,
  schema: object,
  raw: string | string[],
): { value: unknown; issues: Issue[] } {
  const texts = typeof raw === 'string' ? [raw] : raw;
  // Most parameters are any one text, and printable ASCII needs no further check.
  if (texts.length === 1 && takesAnyText(schema) && /^[ -~]*$/.test(texts[0] as string))
    return { value: texts[0], issues: [] };
  const path = childPath('', name);
  const resolved = resolve(schema);
  const list = [resolved, ...(resolved.anyOf ?? resolved.oneOf ?? []).map(resolve)].find(({ items }) => items);
  if (!list && new Set(texts).size > 1) {
    return { value: undefined, issues: [fault('repeated-parameter', path, 'must be given only once', 'schema')] };
  }
  const coerced = list
    ? texts
        .flatMap((text) => text.split(','))
        .map((item) => item.trim())
        .filter((item) => item !== '')
        .map((item) => coerce(resolve(list.items ?? {}), item))
    : coerce(resolved, texts[0] ?? '');
  const value = lowerFixedValues(schema, coerced);
  const unsafe = checkJsonSafety(value).map((issue) => ({ ...issue, path: path + issue.path }));
  return { value, issues: unsafe.length > 0 ? unsafe : validate(schema, value, path) };
}

export const isUri = fullFormats.uri as (text: string) => boolean;

export function requireShape(schema: keyof Schemas, value: unknown): void {
  // The entries of an import are judged one by one, so that a bad one does not sink the batch.
  const unsafe = schema === 'ImportRequest' ? [] : checkJsonSafety(value);
  const issues = unsafe.length > 0 ? unsafe : checkSchema(schema, value);
  if (issues.length > 0) throw invalid(issues);
}
