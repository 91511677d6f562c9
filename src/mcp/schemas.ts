import type { Schemas } from '../generated/api.js';
import { apiDocument } from '../generated/document.js';

const { schemas } = apiDocument.components as { schemas: Record<string, object> };

type Schema = { type: 'object'; properties?: Record<string, { type?: unknown }> };

/** A model pays for each word of a definition in every request. The registry still checks the limits that these give. */
const LEFT_OUT =
  /^(?:(?:min|max)(?:Length|Items)|minimum|pattern|default|additionalProperties|description|examples|x-must)$/;
/** Where a name and a type do not say enough. */
const HINTS: Record<string, string> = {
  action: "A capability's id, or its last part",
  dataResidency: 'The only regions allowed',
  facets: 'Also count the matches',
  split: 'Show how the query was split',
};

function written(name: keyof Schemas, change: (key: string, value: unknown) => unknown = (_, value) => value): Schema {
  return JSON.parse(
    JSON.stringify(schemas[name], (key, value) =>
      change(key, value?.$ref ? schemas[value.$ref.split('/').at(-1)] : value),
    ),
  );
}

export function inputSchemaOf(name: keyof Schemas): { type: 'object' } {
  const bare = written(name, (key, value) => (LEFT_OUT.test(key) ? undefined : value));
  return JSON.parse(JSON.stringify(bare), (key, value) =>
    Object.hasOwn(HINTS, key) ? { ...value, description: HINTS[key] } : value,
  );
}

/** Only the top level, since a result explains itself. */
export function outputSchemaOf(name: keyof Schemas): { type: 'object' } {
  const fields = Object.entries(written(name).properties ?? {}).map(([field, { type = 'object' }]) => [
    field,
    { type },
  ]);
  return { type: 'object', ...{ properties: Object.fromEntries(fields) } };
}
