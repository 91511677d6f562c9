import type { Db } from '../db/database.js';
import { type LogPosition, readPosition } from '../db/events.js';

/** A revocation must hold on every replica within a second. */
const TRUSTED_FOR_MS = 900;

/** How far this replica knows the event log to reach. Caches and background work follow it. */
export class LogHead {
  readonly databaseId: string;
  seq: number;
  private moves = 0;
  private confirmedAt = performance.now();
  private readonly waiters = new Set<() => void>();

  constructor(position: LogPosition) {
    this.databaseId = position.id;
    this.seq = position.seq;
  }

  /** What a cached value is stamped with, before it is read. Undefined while this replica may be behind. */
  get generation(): number | undefined {
    return performance.now() - this.confirmedAt < TRUSTED_FOR_MS ? this.moves : undefined;
  }

  advance(seq: number): void {
    if (seq > this.seq) this.moveTo(seq);
  }

  async confirm(db: Db): Promise<void> {
    const [startedAt, known] = [performance.now(), this.seq];
    const { seq } = await readPosition(db);
    // The position goes back only when the database has been restored from a backup.
    if (seq < known) this.moveTo(seq);
    else this.advance(seq);
    this.confirmedAt = startedAt;
  }

  /** Resolves when the log is no longer at `seq`, when the time is up, or on the signal. */
  movedFrom(seq: number, timeoutMs: number, signal: AbortSignal): Promise<void> {
    if (this.seq !== seq || signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, timeoutMs);
      signal.addEventListener('abort', wake);
      this.waiters.add(wake);
    });
  }

  private moveTo(seq: number): void {
    this.seq = seq;
    this.moves += 1;
    for (const wake of this.waiters) wake();
  }
}
