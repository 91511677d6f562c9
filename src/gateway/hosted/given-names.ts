// The prefixes and the starts of URIs that each caller has been given at an endpoint. None ever goes to another server, so a
// copy is never wrong, and at worst lacks what another replica has added.
import { LRUCache } from 'lru-cache';
import type { Database } from '../../db/database.js';
import { changeGivenNames, type GivenNames, type NamesKey, readGivenNames } from '../../db/enabled.js';
import { chosenPrefixes, newPrefixes } from '../../domain/catalogue/prefixes.js';
import { sha256 } from '../../domain/digest.js';
import type { UriStore } from '../endpoint.js';

export interface Names {
  /** Each server's present prefix. */
  prefixes: Map<string, string>;
  /** With those that servers had before. */
  given: GivenNames['prefixes'];
  uris: GivenNames['uris'];
}

export class NameStore {
  /** Most callers of a collection have the same names, which are then held once. */
  readonly #byDigest = new LRUCache<string, Names>({ maxSize: 8 * 2 ** 20 });
  readonly #digests = new LRUCache<string, string>({ max: 50_000 });

  constructor(private readonly database: Database) {}

  async read(key: NamesKey, isFresh = false): Promise<Names> {
    const known = !isFresh && this.#byDigest.get(this.#digests.get(`${key.collection} ${key.userId}`) ?? '');
    return known || this.#keep(key, await readGivenNames(this.database.db, key));
  }

  /** Gives a prefix to each of the servers that has none yet, or has another than the one that is `chosen` for it. */
  async withPrefixes(key: NamesKey, serverIds: string[], chosen: Record<string, string> = {}): Promise<Names> {
    const names = await this.read(key);
    const isSettled =
      serverIds.every((serverId) => names.prefixes.has(serverId)) &&
      chosenPrefixes(serverIds, chosen, names.given).length === 0;
    if (isSettled) return names;
    return this.#change(key, (given) => {
      const known = [...given.prefixes, ...chosenPrefixes(serverIds, chosen, given.prefixes)];
      const lacking = serverIds.filter((serverId) => !known.some(([other]) => other === serverId));
      const taken = [...known.map(([, prefix]) => prefix), ...Object.values(chosen)];
      return { ...given, prefixes: [...known, ...newPrefixes(lacking, taken)] };
    });
  }

  urisOf(key: NamesKey): UriStore {
    const extended = (given: GivenNames, add: Parameters<UriStore['extend']>[0]): GivenNames => ({
      ...given,
      uris: [...given.uris, ...(add(given.uris) as GivenNames['uris'])],
    });
    return {
      read: async (isFresh) => (await this.read(key, isFresh)).uris,
      extend: async (add) => (await this.#change(key, (given) => extended(given, add))).uris,
    };
  }

  async #change(key: NamesKey, change: (given: GivenNames) => GivenNames): Promise<Names> {
    return this.#keep(key, await this.database.transaction((tx) => changeGivenNames(tx, key, change)));
  }

  #keep({ collection, userId }: NamesKey, given: GivenNames): Names {
    const text = JSON.stringify(given);
    const digest = sha256(text);
    // A copy, since a start that was sliced from a URI would keep the whole URI alive.
    const names =
      this.#byDigest.get(digest) ??
      structuredClone({ prefixes: new Map(given.prefixes), given: given.prefixes, uris: given.uris });
    this.#byDigest.set(digest, names, { size: text.length });
    this.#digests.set(`${collection} ${userId}`, digest);
    return names;
  }
}
