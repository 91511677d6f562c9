// Tells the registry's usage log of this gateway's calls, in batches. A call never waits for that.
import { randomUUID } from 'node:crypto';
import { LookoutError, type Schemas } from '../../client/index.js';
import { ignore, waitFor } from '../waiting.js';
import type { Host } from './way.js';

type Ended = Omit<Schemas['ReportedCall'], 'id' | 'agoMs'>;

const EVERY_MS = 1000;
const LAST_REPORT_MS = 1500;
const CALLS_A_REPORT = 100;
const MOST_WAITING = 10_000;
const LONGEST_AGO_MS = 7 * 86_400_000;

export class CallReporter {
  readonly #waiting: (Ended & { id: string; at: number })[] = [];
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> = Promise.resolve();
  #lost = 0;

  constructor(private readonly host: Host) {}

  add(call: Ended): void {
    if (this.#waiting.length < MOST_WAITING)
      this.#waiting.push({ ...call, id: randomUUID(), at: Date.now() - call.ms });
    else this.#lost++;
    this.#schedule();
  }

  async close(): Promise<void> {
    await waitFor(this.#flush(), LAST_REPORT_MS, ignore);
    const calls = this.#lost + this.#waiting.length;
    if (calls > 0) this.host.logger.warn({ calls }, 'not reported');
  }

  #flush(): Promise<void> {
    this.#sending = this.#sending.then(() => this.#send());
    return this.#sending;
  }

  #schedule(): void {
    this.#timer ??= setTimeout(async () => {
      await this.#flush();
      this.#timer = undefined;
      if (this.#waiting.length > 0) this.#schedule();
    }, EVERY_MS).unref();
  }

  /** What an outage keeps back is sent later. */
  async #send(): Promise<void> {
    while (this.#waiting.length > 0) {
      const calls = this.#waiting
        .slice(0, CALLS_A_REPORT)
        .map(({ at, ...call }) => ({ ...call, agoMs: Math.min(Math.max(Date.now() - at, 0), LONGEST_AGO_MS) }));
      try {
        await this.host.registry.reportCalls({ calls });
      } catch (error) {
        if (!(error instanceof LookoutError) || !['invalid', 'too_large'].includes(error.code)) return;
        this.#lost += calls.length;
      }
      this.#waiting.splice(0, calls.length);
    }
    if (this.#lost > 0) this.host.logger.warn({ calls: this.#lost }, 'not reported');
    this.#lost = 0;
  }
}
