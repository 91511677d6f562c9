import { type LookoutClient, LookoutError, type Schemas } from '../../client/index.js';
import type { Found, Place } from './files.js';

export type Outcome = Place & Schemas['ImportResult'];

const MAX_ENTRIES = 100;
const BATCH_BYTES = 2 ** 20;
/** The registry's limit on an import's body, less room for what surrounds the entries. */
const MAX_BYTES = 16 * 2 ** 20 - 64;

function refusal(found: Found, issues: Schemas['Issue'][]): Outcome {
  return { ...found.place, outcome: 'refused', repairs: [], issues };
}

function unreadable(message: string): Schemas['Issue'][] {
  return [{ type: 'json', path: '', message, severity: 'error', reference: 'unreadable' }];
}

function measure(found: Found): [Found, number] {
  if ('fault' in found) return [found, 0];
  try {
    const bytes = Buffer.byteLength(JSON.stringify(found.value)) + 1;
    return bytes > MAX_BYTES
      ? [{ place: found.place, fault: 'The entry is over the limit of 16 MiB' }, 0]
      : [found, bytes];
  } catch {
    return [{ place: found.place, fault: 'The entry is nested too deeply' }, 0];
  }
}

export async function* inBatches(entries: AsyncIterable<Found>): AsyncGenerator<Found[]> {
  let batch: Found[] = [];
  let batchBytes = 0;
  for await (const entry of entries) {
    const [found, bytes] = measure(entry);
    if (batch.length === MAX_ENTRIES || (batch.length > 0 && batchBytes + bytes > BATCH_BYTES)) {
      yield batch;
      batch = [];
      batchBytes = 0;
    }
    batch.push(found);
    batchBytes += bytes;
  }
  if (batch.length > 0) yield batch;
}

/** Gives one outcome for each entry, in order. A batch that is refused whole is halved until the culprit is alone. */
export async function importBatch(client: LookoutClient, batch: Found[], dryRun: boolean): Promise<Outcome[]> {
  const entries = batch.flatMap((found) => ('value' in found ? [found.value] : []));
  try {
    const { results } = entries.length > 0 ? await client.importEntries({ entries, dryRun }) : { results: [] };
    return batch.map((found) => {
      if ('fault' in found) return refusal(found, unreadable(found.fault));
      const result = results.shift();
      if (!result) throw new LookoutError('bad_response', 'The registry answered for fewer entries than it was sent');
      return { ...found.place, ...result };
    });
  } catch (error) {
    if (!(error instanceof LookoutError) || ![400, 413, 422].includes(error.status ?? 0)) throw error;
    if (batch.length === 1) return batch.map((found) => refusal(found, issuesOfOnlyEntry(error)));
    const half = Math.ceil(batch.length / 2);
    const first = await importBatch(client, batch.slice(0, half), dryRun);
    return [...first, ...(await importBatch(client, batch.slice(half), dryRun))];
  }
}

function issuesOfOnlyEntry({ issues, message }: LookoutError): Schemas['Issue'][] {
  const withinEntry = (text: string): string => text.replace(/entries\[0\]\.?/, '');
  if (issues.length === 0) return unreadable(withinEntry(message));
  return issues.map((issue) => ({ ...issue, path: withinEntry(issue.path) }));
}
