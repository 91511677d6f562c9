// Makes the collections and the call rules match the files.
import { isDeepStrictEqual } from 'node:util';
import { type LookoutClient, LookoutError, type Schemas } from '../../client/index.js';
import type { JsonObject } from '../../domain/document/json.js';
import type { Definition } from './files.js';
import { KIND_NAMES, KINDS } from './kinds.js';
import type { Result } from './send.js';

type Settings = Pick<Schemas['ApplyRequest'], 'set' | 'dryRun'>;

const refused = (result: Result, message: string, reference: string): Result => ({
  ...result,
  outcome: 'refused',
  issues: [{ type: 'semantic', path: '', message, severity: 'error', reference }],
});

const isReviewer = async (client: LookoutClient): Promise<boolean> =>
  (await client.whoami()).roles.some((role) => role === 'reviewer' || role === 'admin');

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
    tell(wasRefused ? refused(result, error.message, error.code) : { ...result, outcome: 'unknown' });
    if (wasRefused) return;
    throw error;
  }
  tell(result);
}

const changesBetween = (stored: JsonObject, wanted: JsonObject): string[] =>
  Object.keys({ ...stored, ...wanted })
    .filter((field) => !isDeepStrictEqual(stored[field], wanted[field]))
    .map((field) => (field in wanted ? `set ${field} to ${JSON.stringify(wanted[field])}` : `remove ${field}`));

export async function applyDefinitions(
  client: LookoutClient,
  definitions: Definition[],
  settings: Settings,
  tell: (result: Result) => void,
): Promise<void> {
  for (const kind of new Set(definitions.map((one) => one.kind))) {
    const { list, complete, put } = KINDS[kind];
    const stored = (await isReviewer(client)) ? await list(client) : undefined;
    for (const { id, file, request } of definitions.filter((one) => one.kind === kind)) {
      const present = stored?.find((one) => one.id === id);
      const wanted = complete(request);
      const changes = present ? changesBetween(complete(present), wanted) : ['create'];
      const outcome = changes.length > 0 ? 'changed' : 'unchanged';
      const result: Result = { outcome, name: `${kind} ${id}`, file, changes, issues: [] };
      if (!stored) tell(refused({ ...result, changes: [] }, `Only a reviewer may apply a ${kind}`, 'forbidden'));
      else if (changes.length === 0) tell(result);
      else await attempt(result, settings, tell, () => put(client, id, { ...wanted, set: settings.set }));
    }
  }
}

export async function pruneDefinitions(
  client: LookoutClient,
  definitions: Definition[],
  settings: Settings,
  tell: (result: Result) => void,
): Promise<void> {
  if (!(await isReviewer(client))) return;
  for (const kind of KIND_NAMES) {
    for (const { id, set } of await KINDS[kind].list(client)) {
      if (set !== settings.set || definitions.some((one) => one.kind === kind && one.id === id)) continue;
      const result: Result = { outcome: 'changed', name: `${kind} ${id}`, changes: ['delete'], issues: [] };
      await attempt(result, settings, tell, () => KINDS[kind].remove(client, id));
    }
  }
}
