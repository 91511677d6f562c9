// Finds the names that contain a text, for which PostgreSQL has no index without an extension. It only proposes names,
// and the database decides what is served of them. Nothing is loaded before the first search.
import type { Db } from '../../db/database.js';
import { eventsFrom, readAllNames } from '../../db/names.js';
import { yieldToRequests } from '../workload.js';

/** Further behind than this, reading every name again is quicker. */
const MOST_EVENTS = 2000;
const NAMES_A_BLOCK = 32;
const BUCKETS = 2048;

/** Neighbouring names, and a Bloom filter of their trigrams, by which a search passes over most blocks unread. */
interface Block {
  names: string[];
  trigrams: Uint8Array;
}

function trigramsOf(text: string): number[] {
  const buckets = [];
  for (let at = 2; at < text.length; at++)
    buckets.push((text.charCodeAt(at - 2) * 1031 + text.charCodeAt(at - 1) * 37 + text.charCodeAt(at)) % BUCKETS);
  return buckets;
}

function blockOf(names: string[]): Block {
  const trigrams = new Uint8Array(BUCKETS);
  for (const name of names) for (const bucket of trigramsOf(name.toLowerCase())) trigrams[bucket] = 1;
  return { names, trigrams };
}

/** `names` are in order. A block may grow to twice its size before it is split. */
function* blocksOf(names: string[]): Generator<Block> {
  const size = Math.ceil(names.length / Math.max(1, Math.floor(names.length / NAMES_A_BLOCK)));
  for (let start = 0; start < names.length; start += size) yield blockOf(names.slice(start, start + size));
}

export class NameIndex {
  #blocks: Block[] = [];
  #mark: string | undefined;
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(private readonly db: Db) {}

  /** In order, from the name `first` on. It has every name that any replica had stored when it was asked. */
  async containing(text: string, first: string, limit: number): Promise<string[]> {
    await this.#catchUpNext();
    const wanted = text.toLowerCase();
    const buckets = trigramsOf(wanted);
    const found: string[] = [];
    for (const { names, trigrams } of this.#blocks) {
      if (found.length >= limit) break;
      if ((names.at(-1) as string) < first || !buckets.every((bucket) => trigrams[bucket])) continue;
      found.push(...names.filter((name) => name >= first && name.toLowerCase().includes(wanted)));
    }
    return found.slice(0, limit);
  }

  /** A query that is under way may have missed a write, so all who ask meanwhile share the one after it. */
  #catchUpNext(): Promise<void> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      const catchingUp = this.#catchUp();
      this.#running = catchingUp.catch(() => {});
      return catchingUp;
    });
    return this.#next;
  }

  async #catchUp(): Promise<void> {
    const events = this.#mark ? await eventsFrom(this.db, this.#mark, MOST_EVENTS) : [];
    if (events[0] && events[0].mark === this.#mark && events.length < MOST_EVENTS) {
      for (const name of new Set(events.map((event) => event.name))) {
        if (name) this.#add(name);
        await yieldToRequests();
      }
      this.#mark = events.at(-1)?.mark;
    } else {
      const { names, mark } = await readAllNames(this.db);
      const blocks = [];
      for (const block of blocksOf(names)) {
        blocks.push(block);
        await yieldToRequests();
      }
      this.#blocks = blocks;
      this.#mark = mark;
    }
  }

  #add(name: string): void {
    const index = Math.max(
      0,
      this.#blocks.findLastIndex(({ names }) => (names[0] as string) <= name),
    );
    const { names = [] } = this.#blocks[index] ?? {};
    if (!names.includes(name)) this.#blocks.splice(index, 1, ...blocksOf([...names, name].sort()));
  }
}
