// Reads the files to apply. Any fault in them stops the run before it has sent anything.
import { isDeepStrictEqual } from 'node:util';
import type { Schemas } from '../../client/index.js';
import { isObject, type JsonObject } from '../../domain/document/json.js';
import { Failure } from '../failure.js';
import { findFiles, type Place, readEntries } from '../import/files.js';
import { count } from '../output/text.js';

export interface FileEntry {
  place: Place;
  name: string;
  version: string;
  value: Schemas['AppliedEntry'];
}

export interface FileCollection {
  id: string;
  file: string;
  request: Schemas['CollectionRequest'];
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

async function addCollection(value: JsonObject, place: Place, collections: FileCollection[]): Promise<string[]> {
  const { collection: id, ...request } = value;
  const { checkSchema } = await import('../../domain/contract.js');
  const faults = checkSchema('CollectionRequest', request).map(({ path, message }) => `${path}: ${message}`);
  if (typeof id !== 'string' || !/^[a-z\d][a-z\d._-]{0,63}$/.test(id))
    faults.push('collection: must be an id of lower-case letters, digits, dots and dashes');
  if (collections.some((other) => other.id === id)) faults.push(`collection: ${id} is in another place too`);
  collections.push({ id: String(id), file: place.file, request: request as Schemas['CollectionRequest'] });
  return faults.map((fault) => `${placeOf(place)}: ${fault}`);
}

/** The entries are grouped by name, each in the order of its versions. */
export async function readFiles(
  paths: string[],
  mayBeEmpty: boolean,
): Promise<{ entries: FileEntry[]; collections: FileCollection[] }> {
  const collections: FileCollection[] = [];
  const [byName, faults] = [new Map<string, FileEntry[]>(), [] as string[]];
  for (const file of new Set((await findFiles(paths, mayBeEmpty)).map(({ file }) => file))) {
    let isEmpty = true;
    for await (const found of readEntries(file, () => {})) {
      isEmpty = false;
      if ('value' in found && isObject(found.value) && 'collection' in found.value) {
        faults.push(...(await addCollection(found.value, found.place, collections)));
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
  return { entries: [...byName.values()].flat(), collections };
}
