// A client or a model provider refuses a whole list for one bad schema. So what is wrong in a schema is left out, which
// only ever makes it admit more. The server goes on checking its own arguments.
import { unescape as unescapeUrl } from 'node:querystring';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { type Fields, hasFields } from '../../connector/messages.js';
import type { Offer } from '../../offers/forms.js';

const TYPES = new Set<unknown>(['string', 'number', 'integer', 'boolean', 'null', 'array', 'object']);
const NESTED = /^(?:items|prefixItems|additionalProperties|(?:any|one|all)Of|not|if|then|else|contains)$/;
const NESTED_BY_NAME = /^(?:properties|patternProperties|\$defs|definitions)$/;
const KNOWN_DIALECT = /json-schema\.org\/(?:draft-0[67]|draft\/20(?:19-09|20-12))\/schema#?$/;
/** Compiling takes about a millisecond for each 500 characters, here and in the client. */
const LONGEST_COMPILED = 32_000;

const mapped = (fields: Fields, change: (value: unknown) => unknown): Fields =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, change(value)]));

function leadsSomewhere(reference: unknown, root: Fields): boolean {
  if (typeof reference !== 'string') return false;
  if (!reference.startsWith('#/')) return true;
  const steps = reference.split('/').map((step) => unescapeUrl(step).replaceAll('~1', '/').replaceAll('~0', '~'));
  return steps.slice(1).reduce<unknown>((node, step) => (node as Fields | undefined)?.[step], root) !== undefined;
}

function isSound(keyword: string, value: unknown, root: Fields): boolean {
  if (keyword === 'type') return [value].flat().every((type) => TYPES.has(type));
  if (keyword === 'required') return Array.isArray(value) && value.every((name) => typeof name === 'string');
  if (keyword === '$ref') return leadsSomewhere(value, root);
  return !NESTED_BY_NAME.test(keyword) || hasFields(value);
}

function mendedPart(node: unknown, root: Fields): unknown {
  const mend = (child: unknown): unknown => mendedPart(child, root);
  if (Array.isArray(node)) return node.map(mend);
  if (!hasFields(node)) return node;
  const sound = Object.entries(node).filter(([keyword, value]) => isSound(keyword, value, root));
  return Object.fromEntries(
    sound.map(([keyword, value]) => {
      if (NESTED_BY_NAME.test(keyword)) return [keyword, mapped(value as Fields, mend)];
      return [keyword, NESTED.test(keyword) ? mend(value) : value];
    }),
  );
}

/** The older SDK wants each property's schema to be an object. */
function mended(schema: Fields): Fields {
  const result = mendedPart(schema, schema) as Fields;
  const asObject = (property: unknown): Fields =>
    hasFields(property) ? property : property === false ? { not: {} } : {};
  return hasFields(result.properties) ? { ...result, properties: mapped(result.properties, asObject) } : result;
}

/** Clients compile an output schema, some of them all at once in one namespace, where an `$id` could collide. */
const compilable = new LRUCache<string, boolean, Fields>({
  maxSize: 2 ** 21,
  sizeCalculation: (_, text) => text.length,
  memoMethod(text, _, { context: schema }) {
    const dialect = String(schema.$schema ?? 'json-schema.org/draft/2020-12/schema');
    if (text.length > LONGEST_COMPILED || text.includes('"$id":') || !KNOWN_DIALECT.test(dialect)) return false;
    const options = { strict: false, validateSchema: false, meta: false, logger: false } as const;
    try {
      for (const Compiler of dialect.includes('2020') ? [Ajv, Ajv2020] : [Ajv])
        addFormats.default(new Compiler(options)).compile(schema);
      return true;
    } catch {
      return false;
    }
  },
});

function fitOutput(schema: unknown, takesAnyOutput: boolean): Fields | undefined {
  if (!hasFields(schema) || (!takesAnyOutput && schema.type !== 'object')) return undefined;
  const fit = mended(schema);
  // Under `not` or `oneOf`, a part that admits more could make a client refuse a good result.
  const text = JSON.stringify(fit);
  if (text !== JSON.stringify(schema) && /"(?:not|oneOf|if)":/.test(text)) return undefined;
  return compilable.memo(text, { context: fit }) ? fit : undefined;
}

const isHint = ([name, value]: [string, unknown]): boolean =>
  name === 'title' ? typeof value === 'string' : !name.endsWith('Hint') || typeof value === 'boolean';

/** Returns the object that it was given if nothing was wrong. */
export function fitTool(tool: Offer, { takesAnyOutput }: { takesAnyOutput: boolean }): Offer {
  const { inputSchema, outputSchema, annotations } = tool;
  if (!hasFields(inputSchema)) return tool;
  const fit = {
    ...tool,
    inputSchema: { ...mended(inputSchema), type: 'object' },
    outputSchema: fitOutput(outputSchema, takesAnyOutput),
    annotations: hasFields(annotations) ? Object.fromEntries(Object.entries(annotations).filter(isHint)) : undefined,
  };
  return JSON.stringify(fit) === JSON.stringify(tool) ? tool : fit;
}

/** Finds only faults that every server would refuse. Many read "5" as 5, and ignore unknown arguments. */
export function faultInArguments({ inputSchema }: Offer, input: Fields): string | undefined {
  const { properties = {}, required = [] } = inputSchema as {
    properties?: Record<string, Fields>;
    required?: string[];
  };
  const missing = required.find((name) => !(name in input) && properties[name]?.default === undefined);
  if (missing !== undefined) return `must have required property '${missing}'`;
  for (const [name, value] of Object.entries(input)) {
    const type = Object.hasOwn(properties, name) ? properties[name]?.type : undefined;
    const isNumeric = type === 'integer' || type === 'number';
    if (isNumeric && Number.isNaN(Number(value))) return `${name} must be ${type}`;
  }
  return undefined;
}
