// Reads the files to apply. Any fault in them stops the run before it has sent anything.
import { isDeepStrictEqual } from 'node:util';
import type { Schemas } from '../../client/index.js';
import { isObject, type JsonObject } from '../../domain/document/json.js';
import { Failure } from '../failure.js';
import { findFiles, type Place, readEntries } from '../import/files.js';
import { count } from '../output/text.js';
import { KIND_NAMES, KINDS, type KindName } from './kinds.js';

export interface FileEntry {
  place: Place;
  name: string;
  version: string;
  value: Schemas['AppliedEntry'];
}

export interface Definition {
  kind: KindName;
  id: string;
  file: string;
  request: JsonObject;
}

const placeOf = ({ file, line, column }: Place): string => `${file}:${line}:${column}`;

/** Access, the contact and decisions belong to a name, so each of its entries gets what any of them says. */
function shareSettings(entries: FileEntry[], faults: string[]): void {
  const [settings, versions] = [new Map<string, { value: unknown; place: Place }>(), new Map<string, Place>()];
  for (const { place, name, version, value } of entries) {
    const twin = versions.get(version);
    if (twin) faults.push(`${placeOf(place)}: ${name} ${version} is in ${placeOf(twin)} too`);
    versions.set(version, place);
    for (const field of ['access', 'contact', 'tools', 'prompts', 'resourceTemplates'] as const) {
      const earlier = settings.get(field);
      if (value[field] === undefined) continue;
      if (!earlier) settings.set(field, { value: value[field], place });
      else if (!isDeepStrictEqual(earlier.value, value[field]))
        faults.push(`${placeOf(place)}: ${field} of ${name} differs from ${placeOf(earlier.place)}`);
    }
  }
  for (const entry of entries) for (const [field, { value }] of settings) (entry.value as JsonObject)[field] = value;
}

async function addDefinition(kind: KindName, value: JsonObject, place: Place, all: Definition[]): Promise<string[]> {
  const { [kind]: id, $schema: _, ...request } = value;
  const { checkSchema } = await import('../../domain/contract.js');
  const issues = checkSchema(KINDS[kind].schema, request);
  if (issues.length === 0) issues.push(...((await KINDS[kind].faultsIn?.(String(id), request)) ?? []));
  const faults = issues.map(({ path, message }) => `${path}: ${message}`);
  if (typeof id !== 'string' || !/^[a-z\d][a-z\d._-]{0,63}$/.test(id))
    faults.push(`${kind}: must be an id of lower-case letters, digits, dots and dashes`);
  if (all.some((other) => other.kind === kind && other.id === id))
    faults.push(`${kind}: ${id} is in another place too`);
  all.push({ kind, id: String(id), file: place.file, request });
  return faults.map((fault) => `${placeOf(place)}: ${fault}`);
}

/** The entries are grouped by name, each in the order of its versions. */
export async function readFiles(
  paths: string[],
  mayBeEmpty: boolean,
): Promise<{ entries: FileEntry[]; definitions: Definition[] }> {
  const definitions: Definition[] = [];
  const [byName, faults] = [new Map<string, FileEntry[]>(), [] as string[]];
  for (const file of new Set((await findFiles(paths, mayBeEmpty)).map(({ file }) => file))) {
    let isEmpty = true;
    for await (const found of readEntries(file, () => {})) {
      isEmpty = false;
      const fields = 'value' in found && isObject(found.value) ? found.value : {};
      const kind = KIND_NAMES.find((name) => name in fields);
      if (kind) {
        faults.push(...(await addDefinition(kind, fields, found.place, definitions)));
        continue;
      }
      const value =
        'value' in found && isObject(found.value) && ('server' in found.value ? found.value : { server: found.value });
      const { name, version } = value && isObject(value.server) ? value.server : ({} as JsonObject);
      if (typeof name !== 'string' || typeof version !== 'string') {
        faults.push(
          `${placeOf(found.place)}: ${'fault' in found ? found.fault : 'This is no server.json: it needs a name and a version'}`,
        );
      } else
        byName.set(name, [
          ...(byName.get(name) ?? []),
          { place: found.place, name, version, value: value as Schemas['AppliedEntry'] },
        ]);
    }
    // A file that a failed step has emptied must not read as a removal.
    if (isEmpty) faults.push(`${file}: It holds no entry`);
  }
  for (const entries of byName.values()) {
    shareSettings(entries, faults);
    entries.sort((a, b) => a.version.localeCompare(b.version, 'en', { numeric: true }));
  }
  if (faults.length > 0)
    throw new Failure(`Nothing was applied, because the files have ${count(faults.length, 'fault')}`, [], faults);
  return { entries: [...byName.values()].flat(), definitions };
}
