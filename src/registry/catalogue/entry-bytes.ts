// Keeps what the disclosure function made of each listed version, so that a page is joined and not made again.
// The database still chooses the page. Bytes are used only under the stamp and the view for which they were made.
import { LRUCache } from 'lru-cache';
import type { Stamped } from '../../db/entry-rows.js';
import type { Caller } from '../../domain/access/caller.js';
import { disclose, type Entry, entryJson, viewOf } from '../../domain/access/disclosure.js';
import type { Policy } from '../../domain/policy.js';

/** A hundred of these stay within a page's bytes, so a page of kept entries is never one that would be cut short. */
const LARGEST_KEPT = 10_000;
/** Of the key and the objects around an entry's bytes. */
const OVERHEAD_BYTES = 350;

interface Kept extends Pick<Entry, 'access'> {
  stamp: string;
  view: string;
  bytes: Buffer;
}

/** The view depends on the entry too, so this only keeps different kinds of callers from replacing each other's bytes. */
const keyOf = ({ name, version }: Pick<Entry, 'name' | 'version'>, { roles }: Caller): string =>
  [
    roles.length === 0 ? 'anonymous' : roles.every((role) => role === 'reader') ? 'reader' : 'other',
    name,
    version,
  ].join(' ');

export class EntryBytes {
  readonly #kept: LRUCache<string, Kept>;

  constructor(
    private readonly policy: Policy,
    mebibytes: number,
  ) {
    const maxSize = Math.max(1, mebibytes * 2 ** 20);
    this.#kept = new LRUCache({ maxSize, sizeCalculation: ({ bytes }) => bytes.length + OVERHEAD_BYTES });
  }

  make(entry: Entry & Partial<Stamped>, caller: Caller): Buffer | undefined {
    const shown = disclose(entry, caller, this.policy);
    const bytes = shown && Buffer.from(entryJson(shown));
    if (
      bytes &&
      entry.stamp &&
      Math.max(bytes.length, entry.document.length + entry.ownSynopsis.length) < LARGEST_KEPT
    ) {
      // A copy, because a piece of a string keeps the whole row in memory.
      const stamp = structuredClone(entry.stamp);
      this.#kept.set(keyOf(entry, caller), {
        stamp,
        access: entry.access,
        view: viewOf(entry, caller, this.policy),
        bytes,
      });
    }
    return bytes;
  }

  /** Undefined unless every one is kept. */
  find(page: Stamped[], caller: Caller): Buffer[] | undefined {
    const found = [];
    for (const { name, version, stamp } of page) {
      const kept = this.#kept.get(keyOf({ name, version }, caller));
      if (kept?.stamp !== stamp || kept.view !== viewOf({ name, access: kept.access }, caller, this.policy))
        return undefined;
      found.push(kept.bytes);
    }
    return found;
  }
}
