import { LRUCache } from 'lru-cache';
import type { Db } from '../../db/database.js';
import { insertReads, type NewRead } from '../../db/reads.js';
import type { Caller } from '../../domain/access/caller.js';
import { withoutCredentials } from '../../domain/access/credentials.js';
import { cut, storable } from '../../domain/text.js';
import { BatchedLog } from './batched-log.js';

const MOST_BUFFERED = 20_000;
const LONGEST_QUERY = 500;

const startOf = (query: string): string => [...cut(query, 2 * LONGEST_QUERY)].slice(0, LONGEST_QUERY).join('');

/** Who searched, and who read what is not for everyone. */
export class ReadLog extends BatchedLog<NewRead> {
  readonly #recent = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });

  constructor(
    db: Db,
    private readonly keepsQueries: boolean,
  ) {
    super(
      (reads) => insertReads(db, reads),
      ({ type, actorName }, number) => `Read ${number}, a ${type} by ${actorName}`,
      MOST_BUFFERED,
    );
  }

  add(type: NewRead['type'], caller: Caller, servers: string[], query?: string, weak = false): void {
    const kept = this.keepsQueries && query ? storable(startOf(withoutCredentials(query))) : null;
    const [actorId, actorName] = [storable(caller.id), storable(caller.name)];
    this.push({ at: Date.now(), type, actorId, actorName, query: kept, servers, weak });
  }

  /** Once a minute for each caller, since a page of the console reads these again at every change. */
  addOnce(type: 'audit' | 'keys' | 'people' | 'usage' | 'goals' | 'requests', caller: Caller): void {
    const key = `${type} ${caller.id}`;
    if (this.#recent.has(key)) return;
    this.#recent.set(key, true);
    this.add(type, caller, []);
  }
}
