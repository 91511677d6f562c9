// Keeps what the disclosure function made of each listed version, so that a page is joined and not made again.
// The database still chooses the page. Bytes are used only under the stamp and the view for which they were made.
import { promisify } from 'node:util';
import { deflateRaw, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { nameIn, type Stamp, type Stamped } from '../../db/entry-rows.js';
import { PAGE_BYTES } from '../../db/sizes.js';
import type { Access } from '../../domain/access/access.js';
import type { Caller } from '../../domain/access/caller.js';
import { disclose, entryJson, viewOf } from '../../domain/access/disclosure.js';
import type { Policy } from '../../domain/policy.js';

const deflate = promisify(deflateRaw);

/** A page whose entries lie in more blocks than this is quicker made anew. */
const MOST_BLOCKS_A_PAGE = 3;
/** Every probe and import changes some entry of a page. Up to this share, those alone are made. */
const MOST_MISSING = 1 / 3;
/** After so many such answers, the page is made and kept anew. */
const MOST_INCOMPLETE = 50;
/** What a place takes in the heap, beside the text of its stamp. */
const PLACE_BYTES = 150;
/** What a block takes beside its places, with a list of its own. */
const BLOCK_BYTES = 1000;

/** The entries of a page that was made, with commas between them. Neighbours are alike, and so deflate to a tenth. */
interface Block {
  deflated: Buffer;
  length: number;
  stamps: Stamp[];
  list: string;
  /** How often a page of it had entries that were not kept. */
  incomplete: number;
}

interface Place {
  block: Block;
  start: number;
  end: number;
  access: Access;
  view: string;
}

export type Load = (names: string[]) => Promise<Stamped[]>;

type Run = Pick<Place, 'block' | 'start' | 'end'>;

/**
 * Callers of different kinds have different views, and a search puts other entries side by side than the whole list
 * does. In one list they would keep replacing each other's bytes.
 */
function listOf({ roles }: Caller, search = ''): string {
  const kind = roles.length === 0 ? 'anonymous' : roles.every((role) => role === 'reader') ? 'reader' : 'other';
  return `${kind} ${search.toLowerCase()}`;
}

export class EntryBytes {
  readonly #lists = new Map<string, Map<Stamp, Place>>();
  readonly #blocks: LRUCache<Block, Block>;

  constructor(
    private readonly policy: Policy,
    mebibytes: number,
  ) {
    this.#blocks = new LRUCache({
      maxSize: Math.max(1, mebibytes * 2 ** 20),
      sizeCalculation: ({ deflated, stamps }) =>
        stamps.reduce((total, { length }) => total + length + PLACE_BYTES, deflated.length + BLOCK_BYTES),
      dispose: (block) => {
        const places = this.#lists.get(block.list);
        for (const stamp of block.stamps) if (places?.get(stamp)?.block === block) places.delete(stamp);
        if (places?.size === 0) this.#lists.delete(block.list);
      },
    });
  }

  /** The entries that the caller may see, as one run. */
  async make(page: Stamped[], caller: Caller, search?: string): Promise<Buffer[]> {
    const shown = page.flatMap((entry) => {
      const disclosure = disclose(entry, caller, this.policy);
      return disclosure ? { entry, json: entryJson(disclosure) } : [];
    });
    if (shown.length === 0) return [];
    const bytes = Buffer.from(shown.map(({ json }) => json).join());
    if (shown[0]?.entry.stamp && bytes.length < Math.min(PAGE_BYTES, this.#blocks.maxSize))
      await this.#keep(bytes, shown, caller, listOf(caller, search));
    return [bytes];
  }

  /** Runs of entries. Undefined unless most are kept, and all fit a page. `load` reads the versions of the other names. */
  async find(page: Stamp[], caller: Caller, search: string | undefined, load: Load): Promise<Buffer[] | undefined> {
    const parts = this.#partsOf(page, caller, search);
    const runs = parts.filter((part) => typeof part !== 'string');
    const missing = parts.filter((part) => typeof part === 'string');
    const blocks = [...new Set(runs.map(({ block }) => block))];
    if (blocks.length > MOST_BLOCKS_A_PAGE || missing.length > MOST_MISSING * page.length) return undefined;
    if (missing.length > 0 && blocks.some((block) => block.incomplete++ >= MOST_INCOMPLETE)) return undefined;
    const made = new Map<Stamp | undefined, Buffer>();
    for (const entry of missing.length > 0 ? await load([...new Set(missing.map(nameIn))]) : []) {
      const disclosure = disclose(entry, caller, this.policy);
      if (disclosure) made.set(entry.stamp, Buffer.from(entryJson(disclosure)));
    }
    // One of them has changed again since the page was chosen.
    if (!missing.every((stamp) => made.has(stamp))) return undefined;
    for (const block of blocks) this.#blocks.get(block);
    // One chunk with a byte to spare, so that zlib neither copies it nor asks for a second.
    const inflated = blocks.map(({ deflated, length }) =>
      inflateRawSync(deflated, { chunkSize: Math.max(64, length + 1) }),
    );
    const pieces = parts.map((part) =>
      typeof part === 'string'
        ? (made.get(part) as Buffer)
        : (inflated[blocks.indexOf(part.block)] as Buffer).subarray(part.start, part.end),
    );
    return pieces.reduce((total, { length }) => total + length, 0) > PAGE_BYTES ? undefined : pieces;
  }

  /** An entry that is not kept stays a stamp. */
  #partsOf(page: Stamp[], caller: Caller, search: string | undefined): (Run | Stamp)[] {
    const places = this.#lists.get(listOf(caller, search));
    const parts: (Run | Stamp)[] = [];
    for (const stamp of page) {
      const place = places?.get(stamp);
      const last = parts.at(-1);
      if (!place || place.view !== viewOf({ name: nameIn(stamp), access: place.access }, caller, this.policy))
        parts.push(stamp);
      else if (typeof last === 'object' && last.block === place.block && last.end + 1 === place.start)
        last.end = place.end;
      else parts.push({ block: place.block, start: place.start, end: place.end });
    }
    return parts;
  }

  async #keep(bytes: Buffer, shown: { entry: Stamped; json: string }[], caller: Caller, list: string): Promise<void> {
    // Copies, because a piece of a buffer or a string keeps the whole of it in memory.
    const deflated = Buffer.from(new Uint8Array(await deflate(bytes, { level: 3 })).buffer);
    const stamps = structuredClone(shown.map(({ entry }) => entry.stamp as Stamp));
    const block = { deflated, length: bytes.length, stamps, list, incomplete: 0 };
    if (!this.#blocks.set(block, block).has(block)) return;
    const places = this.#lists.get(list) ?? new Map<Stamp, Place>();
    this.#lists.set(list, places);
    let start = 0;
    for (const [index, { entry, json }] of shown.entries()) {
      const [end, view] = [start + Buffer.byteLength(json), viewOf(entry, caller, this.policy)];
      places.set(stamps[index] as Stamp, { block, start, end, access: entry.access, view });
      start = end + 1;
    }
  }
}
