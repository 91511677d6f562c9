// Reads the YAML file that LOOKOUT_CONFIG names.
import { dirname } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../domain/errors.js';
import { type Config, schemaOf } from './config-schema.js';
import { type Environment, LISTS, parseOrExplain, readText } from './values.js';

function readYaml(path: string): unknown {
  try {
    return parse(readText(path));
  } catch (error) {
    throw new Error(`Cannot read ${path} (LOOKOUT_CONFIG): ${messageOf(error).split(':\n', 1)[0]}`);
  }
}

export const configFrom = (value: unknown, environment: Environment = {}, path?: string, files?: Set<string>): Config =>
  parseOrExplain(schemaOf({ environment, folder: dirname(path ?? '.'), files }), value ?? {}, `${path} is not valid`);

/** Adds the files that it names to `files`. */
export function loadConfig(path: string, environment: Environment, files?: Set<string>, mayBeEmpty = true): Config {
  const value = readYaml(path);
  // That is how a file looks whose writing has failed, and it would lift every setting.
  if (value == null && !mayBeEmpty) throw new Error(`${path} is empty. To go back to the defaults, write {}`);
  return configFrom(value, environment, path, files);
}

/** With no environment, secrets are not read. */
export function checkConfig(path: string, environment?: Environment): void {
  const schema = schemaOf({ environment: environment ?? {}, folder: dirname(path) }, environment !== undefined);
  parseOrExplain(schema, readYaml(path) ?? {}, `${path} is not valid`);
}

export const configJsonSchema = (): object =>
  z.toJSONSchema(schemaOf({ environment: {}, folder: '.' }, false), {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (!LISTS.has(zodSchema) || !jsonSchema.items) return;
      const { items } = jsonSchema;
      const scalars = (items as { type?: string }).type === 'string' ? [{ type: ['number', 'boolean'] }] : [];
      const item = { anyOf: [items, ...scalars] };
      for (const key of ['type', 'items']) delete jsonSchema[key];
      jsonSchema.anyOf = [{ type: 'array', items: item }, item] as typeof jsonSchema.anyOf;
    },
  });
