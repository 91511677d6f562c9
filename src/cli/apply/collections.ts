// Makes the collections match the files.
import { isDeepStrictEqual } from 'node:util';
import { type LookoutClient, LookoutError, type Schemas } from '../../client/index.js';
import type { FileCollection } from './files.js';
import type { Result } from './send.js';

type Settings = Pick<Schemas['ApplyRequest'], 'set' | 'dryRun'>;

const NOT_ALLOWED: Schemas['Issue'] = {
  type: 'semantic',
  path: '',
  message: 'Only a reviewer may apply a collection',
  severity: 'error',
  reference: 'forbidden',
};

async function attempt(
  result: Result,
  { dryRun }: Settings,
  tell: (result: Result) => void,
  write: () => Promise<unknown>,
): Promise<void> {
  try {
    if (!dryRun) await write();
  } catch (error) {
    const wasRefused = error instanceof LookoutError && (error.status ?? 500) < 500;
    tell(
      wasRefused
        ? { ...result, outcome: 'refused', issues: [{ ...NOT_ALLOWED, message: error.message, reference: error.code }] }
        : { ...result, outcome: 'unknown' },
    );
    if (wasRefused) return;
    throw error;
  }
  tell(result);
}

export async function applyCollections(
  client: LookoutClient,
  wanted: FileCollection[],
  settings: Settings,
  tell: (result: Result) => void,
): Promise<void> {
  if (wanted.length === 0) return;
  const [{ collections }, { roles }] = [await client.listCollections(), await client.whoami()];
  for (const { id, file, request } of wanted) {
    const present = collections.find((one) => one.id === id);
    const whole = { exclude: [], prefixes: {}, tools: {}, ...request };
    const stored = { prefixes: {}, tools: {}, ...present };
    const differing = (['title', 'include', 'exclude', 'prefixes', 'tools'] as const).filter(
      (field) => !isDeepStrictEqual(stored[field], whole[field]),
    );
    const changes = present ? differing.map((field) => `set ${field} to ${JSON.stringify(whole[field])}`) : ['create'];
    const result: Result = {
      outcome: changes.length > 0 ? 'changed' : 'unchanged',
      name: `collection ${id}`,
      file,
      changes,
      issues: [],
    };
    if (!roles.includes('reviewer') && !roles.includes('admin'))
      tell({ ...result, outcome: 'refused', issues: [NOT_ALLOWED] });
    else if (changes.length === 0) tell(result);
    else await attempt(result, settings, tell, () => client.putCollection(id, { ...whole, set: settings.set }));
  }
}

export async function pruneCollections(
  client: LookoutClient,
  wanted: FileCollection[],
  settings: Settings,
  tell: (result: Result) => void,
): Promise<void> {
  for (const { id, set } of (await client.listCollections()).collections) {
    if (set !== settings.set || wanted.some((one) => one.id === id)) continue;
    await attempt(
      { outcome: 'changed', name: `collection ${id}`, changes: ['delete'], issues: [] },
      settings,
      tell,
      () => client.deleteCollection(id),
    );
  }
}
