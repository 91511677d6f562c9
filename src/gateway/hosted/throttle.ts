// Limits on the rate of calls and on how many run at once, on this replica. Nothing queues.
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { RegistryError } from '../../domain/errors.js';

export class Throttle {
  readonly #running = new Map<string, number>();
  readonly #rate: RateLimiterMemory | undefined;

  /** `what` names the limited thing in a refusal, such as "calls to this server". */
  constructor(
    private readonly what: string,
    private readonly atOnce: number,
    private readonly aMinute = 0,
  ) {
    this.#rate = aMinute > 0 ? new RateLimiterMemory({ points: aMinute, duration: 60 }) : undefined;
  }

  async count(key: string): Promise<void> {
    await this.#rate?.consume(key).catch((refusal) => {
      const retryAfterSeconds = refusal instanceof RateLimiterRes ? Math.ceil(refusal.msBeforeNext / 1000) : 1;
      throw new RegistryError('rate_limited', `Over the limit of ${this.aMinute} ${this.what} a minute`, {
        retryAfterSeconds,
      });
    });
  }

  async within<T>(key: string, work: () => Promise<T>): Promise<T> {
    if (this.#rate) await this.count(key);
    const running = this.#running.get(key) ?? 0;
    if (running >= this.atOnce)
      throw new RegistryError('rate_limited', `Over the limit of ${this.atOnce} ${this.what} at a time`, {
        retryAfterSeconds: 1,
      });
    this.#running.set(key, running + 1);
    try {
      return await work();
    } finally {
      const left = (this.#running.get(key) ?? 1) - 1;
      if (left > 0) this.#running.set(key, left);
      else this.#running.delete(key);
    }
  }
}
