// Sends entries and removals in batches, and keeps count of what is known to have gone in.
import { type LookoutClient, LookoutError, type Schemas } from '../../client/index.js';
import type { FileEntry } from './files.js';

/** An entry, or else the removal of a name. */
export type Task = FileEntry | { name: string };

export type Result = Omit<Schemas['ApplyResult'], 'outcome'> & {
  /** `unknown` was sent, and no answer came. */
  outcome: Schemas['ApplyResult']['outcome'] | 'unknown' | 'not-sent';
  file?: string;
};

type Settings = Pick<Schemas['ApplyRequest'], 'set' | 'prune' | 'dryRun'>;

const MOST_TASKS = 100;
const MOST_BYTES = 900_000;

function* inBatches(tasks: Task[]): Generator<Task[]> {
  let [batch, bytes] = [[] as Task[], 0];
  for (const task of tasks) {
    const size = Buffer.byteLength(JSON.stringify(task));
    if (batch.length === MOST_TASKS || (batch.length > 0 && bytes + size > MOST_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(task);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

const resultOf = (task: Task, outcome: Result['outcome'], more?: Partial<Result>): Result => ({
  ...{ changes: [], issues: [], ...more, outcome, name: task.name },
  ...('value' in task && { version: task.version, file: task.place.file }),
});

/** A batch that is refused whole is halved until the culprit is alone. */
async function* send(client: LookoutClient, batch: Task[], settings: Settings): AsyncGenerator<Result> {
  const entries = batch.flatMap((task) => ('value' in task ? [task.value] : []));
  const remove = batch.flatMap((task) => ('value' in task ? [] : task.name));
  let results: Schemas['ApplyResult'][];
  try {
    ({ results } = await client.applyEntries({ ...settings, entries, remove }));
  } catch (error) {
    if (!(error instanceof LookoutError) || ![400, 413, 422].includes(error.status ?? 0)) throw error;
    if (batch.length > 1) {
      yield* send(client, batch.slice(0, batch.length >> 1), settings);
      return yield* send(client, batch.slice(batch.length >> 1), settings);
    }
    const issue = {
      type: 'json',
      path: '',
      message: error.message.replace(/entries\[0\]\.?/g, ''),
      severity: 'error',
      reference: 'unreadable',
    } as const;
    results = [{ outcome: 'refused', changes: [], issues: [issue] }];
  }
  if (results.length !== batch.length)
    throw new LookoutError('bad_response', 'The registry did not answer for each entry');
  for (const [index, result] of results.entries()) yield resultOf(batch[index] as Task, result.outcome, result);
}

/** Tells of every task exactly once, also where it throws. */
export async function sendAll(
  client: LookoutClient,
  tasks: Task[],
  settings: Settings,
  tell: (result: Result) => void,
): Promise<void> {
  let [answered, sent] = [0, 0];
  try {
    for (const batch of inBatches(tasks)) {
      sent += batch.length;
      for await (const result of send(client, batch, settings)) {
        answered += 1;
        tell(result);
      }
    }
  } catch (error) {
    const wasTurnedAway = error instanceof LookoutError && [401, 403, 404, 429].includes(error.status ?? 0);
    for (const [index, task] of [...tasks.entries()].slice(answered)) {
      tell(resultOf(task, index < sent && !wasTurnedAway && !settings.dryRun ? 'unknown' : 'not-sent'));
    }
    throw error;
  }
}
