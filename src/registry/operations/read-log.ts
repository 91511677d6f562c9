import type { Db } from '../../db/database.js';
import { insertReads, type NewRead } from '../../db/reads.js';
import type { Caller } from '../../domain/access/caller.js';
import { withoutCredentials } from '../../domain/access/credentials.js';

const MOST_BUFFERED = 20_000;
const LONGEST_QUERY = 500;

/** Collects searches and discoveries, and writes them in batches so that no answer waits for its own log line. */
export class ReadLog {
  private buffer: NewRead[] = [];
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly db: Db,
    private readonly keepsQueries: boolean,
  ) {}

  add(type: NewRead['type'], caller: Caller, servers: string[], query?: string): void {
    if (this.buffer.length >= MOST_BUFFERED) return;
    const kept =
      this.keepsQueries && query
        ? [...withoutCredentials(query.slice(0, 2 * LONGEST_QUERY))].slice(0, LONGEST_QUERY).join('')
        : null;
    this.buffer.push({ at: Date.now(), type, actorId: caller.id, actorName: caller.name, query: kept, servers });
  }

  /** Resolves once all that was added before the call is stored. */
  flush(): Promise<void> {
    const write = async (): Promise<void> => {
      const batch = this.buffer.slice();
      await insertReads(this.db, batch);
      this.buffer = this.buffer.slice(batch.length);
    };
    this.writing = this.writing.then(write, write);
    return this.writing;
  }
}
