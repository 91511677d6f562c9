// Writes the rows of calls in batches. A row is written when its call ends, and before that if the call is long or must
// be committed first.
import { randomBytes } from 'node:crypto';
import { type CallRow, saveCalls } from '../../db/calls.js';
import type { Db } from '../../db/database.js';
import { RegistryError } from '../../domain/errors.js';
import { inHalves, nothingAside, putAside, type SetAside } from '../../domain/set-aside.js';

const ROWS_A_WRITE = 2000;
const MOST_WAITING = 100_000;

export class UsageLog {
  readonly aside: SetAside = nothingAside();
  /** The rows that are new or have changed since they were last stored. */
  readonly #waiting = new Set<CallRow>();
  readonly #lost = new WeakSet<CallRow>();
  readonly #replica = randomBytes(6).toString('base64url');
  #count = 0;
  #writing: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(private readonly db: Db) {}

  /** It begins with the time, so that new ids lie together in their index. */
  newId(at: number): string {
    return `${at.toString(36)}-${this.#replica}-${(this.#count++).toString(36)}`;
  }

  /** Call it again after each change of the row. */
  save(row: CallRow): void {
    if (this.#waiting.size < MOST_WAITING) this.#waiting.add(row);
    else if (row.outcome !== 'unknown' && !this.#waiting.has(row))
      this.#lose(row, 'Too many were waiting to be stored');
  }

  /** Resolves once the row is in the database. Calls at the same time share one write. */
  async commit(row: CallRow): Promise<void> {
    this.#waiting.add(row);
    await this.flush();
    if (this.#lost.has(row)) throw new RegistryError('unavailable', 'The call could not be logged, so it was not sent');
  }

  /** Resolves once all that was saved before the call is stored. */
  flush(): Promise<void> {
    const start = (): Promise<void> => {
      this.#next = undefined;
      return this.#write();
    };
    if (!this.#next) {
      this.#next = this.#writing.then(start, start);
      this.#writing = this.#next;
    }
    return this.#next;
  }

  async #write(): Promise<void> {
    const rows = [...this.#waiting];
    for (let start = 0; start < rows.length; start += ROWS_A_WRITE) {
      const part = rows.slice(start, start + ROWS_A_WRITE);
      for (const row of part) this.#waiting.delete(row);
      try {
        await inHalves(
          part,
          (some) => saveCalls(this.db, some),
          (row, error) => this.#lose(row, error),
        );
      } catch (error) {
        for (const row of part) if (!this.#lost.has(row)) this.#waiting.add(row);
        throw error;
      }
    }
  }

  #lose(row: CallRow, cause: unknown): void {
    this.#lost.add(row);
    putAside(this.aside, `Call ${this.aside.count + 1}, to ${row.name} by ${row.actorName}`, cause);
  }
}
