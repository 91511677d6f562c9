// Keeps large documents and large names from holding the event loop or filling the heap.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Tinypool } from 'tinypool';
import type { Db } from '../db/database.js';
import { PAGE_BYTES, weightsOf } from '../db/sizes.js';
import type { ServerRecord } from '../domain/catalogue/record.js';
import { isShorterThan } from '../domain/document/json.js';
import { TASKS } from '../domain/examine.js';
import { exactDigest, normalDigest } from '../domain/observation/digests.js';
import { OFFER_KINDS, type Offers } from '../offers/forms.js';

/** By way of dist/, because a thread cannot run TypeScript when this file is run from source. */
const THREAD = new URL('../../dist/domain/examine.js', import.meta.url).href;
const LARGEST_INLINE = 30_000;
const HEAVY_BYTES = 256 * 1024;

let lastTurn: Promise<unknown> = Promise.resolve();

/** Resolves in a turn of the event loop that no other caller gets, so that costly steps never add up. */
export function takeTurn(): Promise<unknown> {
  lastTurn = lastTurn.then(() => nextTurn());
  return lastTurn;
}

const SLICE_MS = 1;
/** While the catalogue is being read, long work rests after each slice. That also leaves the database to the readers. */
const REST = { ms: 3, afterReadMs: 20 };
let [sliceEnd, lastReadAt] = [0, -Infinity];

export function noteRead(): void {
  lastReadAt = performance.now();
}

export const isBeingRead = (): boolean => performance.now() - lastReadAt < REST.afterReadMs;

/** Call it between the steps of long work. It lets waiting requests in whenever the work has run for a millisecond. */
export async function yieldToRequests(): Promise<void> {
  if (performance.now() < sliceEnd) return;
  if (isBeingRead()) await sleep(REST.ms);
  await takeTurn();
  sliceEnd = performance.now() + SLICE_MS;
}

let thread: Tinypool | undefined;

type Tasks = typeof TASKS;

/** In a thread where the input is large. It must have passed `checkJsonSafety`, or a probe's limit on nesting. */
export async function compute<Task extends keyof Tasks>(
  task: Task,
  input: Parameters<Tasks[Task]>[0],
): Promise<ReturnType<Tasks[Task]>> {
  if (isShorterThan(input, LARGEST_INLINE)) return TASKS[task](input as never) as ReturnType<Tasks[Task]>;
  await takeTurn();
  thread ??= new Tinypool({ filename: THREAD, minThreads: 0, maxThreads: 1, idleTimeout: 10_000, execArgv: [] });
  const json: string = await thread.run({ task, json: JSON.stringify(input) });
  await takeTurn();
  return JSON.parse(json);
}

/** Heavy names are worked on one at a time. Each database has a lane of its own. */
const lanes = new WeakMap<Db, ReturnType<typeof pLimit>>();

function inLane<T>(db: Db, bytes: number, work: (heavy: boolean) => Promise<T>): Promise<T> {
  if (bytes < HEAVY_BYTES) return work(false);
  const lane = lanes.get(db) ?? pLimit(1);
  lanes.set(db, lane);
  return lane(() => takeTurn().then(() => work(true)));
}

/** For work that loads these names. Call it outside any transaction, and never within other such work. */
export async function onNames<T>(db: Db, names: string[], work: (heavy: boolean) => Promise<T>): Promise<T> {
  const weights = [...(await weightsOf(db, names)).values()];
  // Many small names together are no heavier than a page.
  return inLane(db, Math.max(0, ...weights), work);
}

/** The names in order, in parts that are each no heavier than a page, or else one name alone. */
export async function partsOf(
  db: Db,
  names: string[],
  mostBytes = PAGE_BYTES,
): Promise<{ names: string[]; heaviest: number }[]> {
  const weights = await weightsOf(db, names);
  const parts: { names: string[]; heaviest: number; bytes: number }[] = [];
  for (const name of names) {
    const [last, bytes] = [parts.at(-1), weights.get(name) ?? 0];
    if (!last || last.bytes + bytes > mostBytes) parts.push({ names: [name], heaviest: bytes, bytes });
    else
      Object.assign(last, {
        names: [...last.names, name],
        heaviest: Math.max(last.heaviest, bytes),
        bytes: last.bytes + bytes,
      });
  }
  return parts;
}

/** Like `onNames`, a part at a time. Stop reading, and the rest is never loaded. */
export async function* onEachPart<T>(
  db: Db,
  names: string[],
  work: (names: string[]) => Promise<T>,
): AsyncGenerator<T> {
  for (const part of await partsOf(db, names)) yield inLane(db, part.heaviest, () => work(part.names));
}

/** Digests are remembered, so computing them here in slices spares the rules one long step. */
export async function digestAhead(lists: (Offers | null)[], digests = [exactDigest, normalDigest]): Promise<void> {
  for (const offers of lists) {
    for (const kind of OFFER_KINDS) {
      for (const offer of offers?.[kind] ?? []) {
        for (const digest of digests) digest(kind, offer);
        await yieldToRequests();
      }
    }
  }
}

export const observationsIn = ({ sources }: ServerRecord): (Offers | null)[] =>
  sources.filter(({ active }) => active).flatMap(({ observation, pin }) => [observation, pin]);
