// When one of a server's lists is read again. Reads never overlap or queue up, however many callers and notices come.
import { ignore, waitFor } from '../waiting.js';

/** A list is read before each use, until that has been done this many times too fast. */
const BURST = 20;
/** From then on, a list this young is used again. */
const REUSE_MS = 1000;
/** How long a list of many servers waits for one of them: the first time, and later. */
const FIRST_PATIENCE_MS = 5000;
const PATIENCE_MS = 1000;
const SHORTEST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 5000;

export class Refresher {
  #reading: { done: Promise<void>; startedAt: number } | undefined;
  #following: Promise<void> | undefined;
  /** When the last read began, if it succeeded. */
  #readAt: number | undefined;
  /** If the last read failed: when a list of many servers may try again. */
  #retryAt: number | undefined;
  #isStale = false;
  #credit = { reads: BURST, at: 0 };
  #pause: { ms: number; endsAt: number; timer?: NodeJS.Timeout } = { ms: 0, endsAt: 0 };

  constructor(
    private readonly read: () => Promise<void>,
    private readonly readsASecond: number,
  ) {}

  /** Starts a read, or returns undefined if the last one is recent enough. */
  fresh(): Promise<void> | undefined {
    const now = performance.now();
    const reads = Math.min(BURST, this.#credit.reads + ((now - this.#credit.at) * this.readsASecond) / 1000);
    if (reads < 1 && !this.#isStale && now - (this.#readAt ?? -Infinity) < REUSE_MS) return undefined;
    this.#credit = { reads: Math.max(0, reads - 1), at: now };
    return this.#start();
  }

  /** Never fails. A read is waited for only while it is young, so a server that hangs delays few lists. */
  async freshIfQuick(): Promise<void> {
    const now = performance.now();
    if (now < (this.#retryAt ?? 0)) return;
    const patienceMs = this.#isUntried ? FIRST_PATIENCE_MS : PATIENCE_MS;
    const leftMs = patienceMs - (now - (this.#reading?.startedAt ?? now));
    const reading = leftMs > 0 && this.fresh();
    if (reading) await waitFor(reading, leftMs, ignore).catch(ignore);
  }

  /** The list may have changed. The pause before the next read doubles for as long as such news keeps coming. */
  markStale(): void {
    if (!this.#reading && this.#isUntried) return;
    this.#isStale = true;
    if (this.#pause.timer) return;
    const now = performance.now();
    const last = this.#pause;
    const ms = now - last.endsAt < 2 * last.ms ? Math.min(2 * last.ms, LONGEST_PAUSE_MS) : SHORTEST_PAUSE_MS;
    const timer = setTimeout(() => {
      this.#pause.timer = undefined;
      if (this.#isStale) this.#start().catch(ignore);
    }, ms).unref();
    this.#pause = { ms, endsAt: now + ms, timer };
  }

  get #isUntried(): boolean {
    return this.#readAt === undefined && this.#retryAt === undefined;
  }

  #start(): Promise<void> {
    if (!this.#reading) return this.#begin();
    if (!this.#isStale) return this.#reading.done;
    // The read in progress began before the change was announced, so it may miss that change.
    this.#following ??= this.#reading.done.catch(ignore).then(() => {
      this.#following = undefined;
      return this.#reading?.done ?? this.#begin();
    });
    return this.#following;
  }

  #begin(): Promise<void> {
    const startedAt = performance.now();
    this.#isStale = false;
    const done = this.read().then(
      () => {
        this.#reading = undefined;
        this.#readAt = startedAt;
        this.#retryAt = undefined;
      },
      (failure) => {
        this.#reading = undefined;
        this.#readAt = undefined;
        const now = performance.now();
        // Asking a server that fails at once costs a list little.
        this.#retryAt = now + (now - startedAt < PATIENCE_MS ? REUSE_MS : LONGEST_PAUSE_MS);
        throw failure;
      },
    );
    this.#reading = { done, startedAt };
    return done;
  }
}
