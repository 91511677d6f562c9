import type { Db } from '../../db/database.js';
import { insertReads, type NewRead } from '../../db/reads.js';
import type { Caller } from '../../domain/access/caller.js';
import { withoutCredentials } from '../../domain/access/credentials.js';
import { inHalves, nothingAside, putAside, type SetAside } from '../../domain/set-aside.js';
import { cut, storable } from '../../domain/text.js';

const MOST_BUFFERED = 20_000;
const LONGEST_QUERY = 500;

const startOf = (query: string): string => [...cut(query, 2 * LONGEST_QUERY)].slice(0, LONGEST_QUERY).join('');

/** Collects searches and discoveries, and writes them in batches so that no answer waits for its own log line. */
export class ReadLog {
  readonly aside: SetAside = nothingAside();
  private buffer: NewRead[] = [];
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly db: Db,
    private readonly keepsQueries: boolean,
  ) {}

  add(type: NewRead['type'], caller: Caller, servers: string[], query?: string): void {
    const kept = this.keepsQueries && query ? storable(startOf(withoutCredentials(query))) : null;
    const [actorId, actorName] = [storable(caller.id), storable(caller.name)];
    const read = { at: Date.now(), type, actorId, actorName, query: kept, servers };
    if (this.buffer.length < MOST_BUFFERED) this.buffer.push(read);
    else this.lose(read, 'Too many reads were waiting to be stored');
  }

  private lose({ type, actorName }: NewRead, cause: unknown): void {
    putAside(this.aside, `Read ${this.aside.count + 1}, a ${type} by ${actorName}`, cause);
  }

  /** Resolves once all that was added before the call is stored. */
  flush(): Promise<void> {
    // Each part leaves the buffer as it is settled, so that an outage halfway neither loses nor repeats a read.
    const write = (): Promise<void> =>
      inHalves(
        this.buffer.slice(),
        (reads) => insertReads(this.db, reads).then(() => this.buffer.splice(0, reads.length)),
        (read, error) => {
          this.buffer.shift();
          this.lose(read, error);
        },
      );
    this.writing = this.writing.then(write, write);
    return this.writing;
  }
}
