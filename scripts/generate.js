// Merges openapi/*.yaml into one document and derives the types from it. With --check it only compares.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { parse } from 'yaml';

const read = (file) => parse(readFileSync(`openapi/${file}`, 'utf8'), { maxAliasCount: -1, merge: true });

function addAll(target, source, file) {
  for (const [key, value] of Object.entries(source ?? {})) {
    if (key in target) throw new Error(`openapi/${file} defines ${key} a second time`);
    target[key] = value;
  }
}

const merged = read('index.yaml');
const parts = readdirSync('openapi').filter((file) => !['index.yaml', 'examples.yaml'].includes(file));
for (const file of parts.sort()) {
  const part = read(file);
  addAll(merged.paths, part.paths, file);
  addAll(merged.components.schemas, part.schemas, file);
}
const document = JSON.parse(JSON.stringify(merged));
const examples = read('examples.yaml');
const resolved = (parameter) => document.components.parameters[parameter.$ref?.split('/').at(-1)] ?? parameter;
for (const operation of Object.values(document.paths).flatMap(Object.values)) {
  operation.responses.default = { $ref: '#/components/responses/Problem' };
  if (operation['x-role'] === 'none') operation.security = [];
  const { body, parameters = {}, needs } = examples[operation.operationId] ?? {};
  for (const [name, example] of Object.entries(parameters)) {
    const index = operation.parameters.findIndex((parameter) => resolved(parameter).name === name);
    operation.parameters[index] = { ...resolved(operation.parameters[index]), example };
  }
  if (needs) operation.description = `**The example needs ${needs}.**\n\n${operation.description ?? ''}`.trim();
  if (!operation.requestBody) continue;
  if (!body) throw new Error(`openapi/examples.yaml has no body for ${operation.operationId}`);
  operation.requestBody.content['application/json'].example = body;
}
const order = Object.keys(examples);
const placeOf = (methods) =>
  Math.min(
    order.length,
    ...Object.values(methods)
      .map(({ operationId }) => order.indexOf(operationId))
      .filter((place) => place >= 0),
  );
document.paths = Object.fromEntries(Object.entries(document.paths).sort(([, a], [, b]) => placeOf(a) - placeOf(b)));

const banner = '// Generated from openapi/ by `npm run generate`. Do not edit.\n';
const types = astToString(await openapiTS(structuredClone(document), { defaultNonNullable: false }));
const outputs = {
  'src/generated/api.ts': `${banner}${types}\nexport type Schemas = components['schemas'];\n`,
  'src/generated/document.ts': `${banner}export const apiDocument: Record<string, unknown> = ${JSON.stringify(document, null, 1)};\n`,
};

for (const [path, text] of Object.entries(outputs)) {
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date: run npm run generate`);
    process.exitCode = 1;
  }
}
