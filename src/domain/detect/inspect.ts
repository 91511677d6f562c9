// Looks into what a call sends and what comes back, and keeps long work off the thread that serves requests.
// "Detectors" in docs/rules.md says what is found, and what is not.
import { Tinypool } from 'tinypool';
import { isShorterThan } from '../document/json.js';
import type { Kind } from './forms.js';
import type { Place } from './members.js';
import { type Inspection, inspectBy, redactBy } from './search.js';
import { type Run, runHere } from './tasks.js';
import type { LargeJob } from './worker.js';

/** By way of dist/, because a thread cannot run TypeScript when this file is run from source. */
const WORKER = new URL('../../../dist/domain/detect/worker.js', import.meta.url).href;
const LARGEST_INLINE = 32_768;
const LARGE = 400_000;

/** Each has threads of its own, so that large values hold up no others. */
const THREADS = { runTask: 2, runLarge: 1 };
const pools: Partial<Record<keyof typeof THREADS, Tinypool>> = {};

function inThread<Answer>(name: keyof typeof pools, job: unknown): Promise<Answer> {
  pools[name] ??= new Tinypool({
    filename: WORKER,
    name,
    minThreads: 0,
    maxThreads: THREADS[name],
    maxQueue: 1000,
    idleTimeout: 30_000,
    execArgv: [],
  });
  return pools[name].run(job);
}

const run: Run = (task, input) =>
  'text' in input && input.text.length <= LARGEST_INLINE ? runHere(task, input) : inThread('runTask', [task, input]);

/** Instructions take as long to look for as the other kinds together, so the two halves get a thread each. */
async function findKinds(input: { text: string; kinds: Kind[] }): Promise<Kind[]> {
  const { text, kinds } = input;
  const others = kinds.filter((kind) => kind !== 'instruction');
  if (text.length <= LARGEST_INLINE || others.length === 0 || others.length === kinds.length)
    return run('findKinds', input);
  const found = await Promise.all(
    [others, ['instruction' as const]].map((half) => run('findKinds', { text, kinds: half })),
  );
  return kinds.filter((kind) => found.flat().includes(kind));
}

/** Undefined for a value that is small, or is nested too deeply to be written out. */
function jsonIfLarge(value: unknown): string | undefined {
  try {
    return isShorterThan(value, LARGE) ? undefined : JSON.stringify(value);
  } catch {
    return undefined;
  }
}

const runLarge = async <Answer>(job: LargeJob): Promise<Answer> => JSON.parse(await inThread('runLarge', job));

/** Looks only for `kinds`. Rejects if too much is waiting to be looked into. */
export function inspect(value: unknown, kinds: Kind[], place: Place): Promise<Inspection> {
  const json = jsonIfLarge(value);
  return json ? runLarge({ work: 'inspect', json, kinds, place }) : inspectBy(findKinds, value, kinds, place);
}

/** JSON pointers to where a value does not fit a server's schema. Undefined if that could not be told in time. */
export const misfitsIn = (value: unknown, schema: unknown): Promise<string[] | undefined> =>
  run('misfits', { schema: JSON.stringify(schema), json: JSON.stringify(value) });

/** A copy without what is found of `kinds`. It may share what is unchanged with `value`. */
export function redact<Value>(
  value: Value,
  kinds: Kind[],
  place: Place,
  outputSchema?: unknown,
): Promise<{ value: Value; fitsSchema: boolean }> {
  const json = jsonIfLarge(value);
  return json
    ? runLarge({ work: 'redact', json, kinds, place, outputSchema })
    : redactBy(run, value, kinds, place, outputSchema);
}
