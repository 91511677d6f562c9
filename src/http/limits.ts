// Keeps one caller, or all of them together, from taking the registry away from the others.
import type { ServerResponse } from 'node:http';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { type Caller, hasRole } from '../domain/access/caller.js';
import { RegistryError } from '../domain/errors.js';

const FAILURES_A_MINUTE = 60;
const IN_FLIGHT_A_CALLER = 128;
const IN_FLIGHT = 512;
/** Kept for reviewers and admins, so that an overload cannot keep them from revoking. */
const RESERVED = 64;

/** The heap that parsed bodies may take together. One body alone always fits. */
const PARSED_BYTES = 48 * 2 ** 20;
/** Bodies this small are not counted, so that large ones cannot keep anyone from revoking. */
const SMALL_BODY_BYTES = 4096;
/** Work goes on after its caller has hung up, for about as long as the database may take to fail. */
const ABANDONED_WORK_MS = 10_000;

const overloaded = (): RegistryError =>
  new RegistryError('unavailable', 'The registry is overloaded', { retryAfterSeconds: 1 });

/** An estimate. Each `{`, `[`, `,` and `:` stands for a value, so a megabyte of `{},` takes over twenty. */
function heapFor(json: Buffer): number {
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === 0x7b || byte === 0x5b || byte === 0x2c || byte === 0x3a) values += 1;
  }
  return json.length + 32 * values;
}

/** Of the whole process, as the heap is. */
let parsedBytes = 0;

/** Call before parsing a body. Refuses at once if those of the requests under way leave no room for it. */
export function reserveRoomFor(json: Buffer | undefined, response: ServerResponse): void {
  if (!json || json.length <= SMALL_BODY_BYTES) return;
  const bytes = Math.min(heapFor(json), PARSED_BYTES);
  if (response.closed || parsedBytes + bytes > PARSED_BYTES) throw overloaded();
  parsedBytes += bytes;
  const release = (): void => {
    parsedBytes -= bytes;
  };
  response.once('close', () => (response.writableEnded ? release() : setTimeout(release, ABANDONED_WORK_MS).unref()));
}

/** What answers may take while their readers are slow. One caller gets half. */
const ANSWER_BYTES = 256 * 2 ** 20;
const SMALL_ANSWER_BYTES = 256 * 1024;
const STALLED_MS = 30_000;

const answerBytes = new Map<unknown, number>();

export function reserveRoomForAnswer(bytes: number, response: ServerResponse & { locals: { caller?: string } }): void {
  if (bytes <= SMALL_ANSWER_BYTES || response.closed) return;
  const { caller } = response.locals;
  const [own, all] = [answerBytes.get(caller) ?? 0, [...answerBytes.values()].reduce((sum, each) => sum + each, 0)];
  if (own + bytes > ANSWER_BYTES / 2 || all + bytes > ANSWER_BYTES) throw overloaded();
  answerBytes.set(caller, own + bytes);
  response.setTimeout(STALLED_MS, () => response.destroy());
  response.once('close', () => {
    const left = (answerBytes.get(caller) ?? 0) - bytes;
    if (left > 0) answerBytes.set(caller, left);
    else answerBytes.delete(caller);
  });
}

async function consume(limiter: RateLimiterMemory | undefined, key: string, what: string): Promise<void> {
  try {
    await limiter?.consume(key);
  } catch (refusal) {
    if (!(refusal instanceof RateLimiterRes)) throw refusal;
    const retryAfterSeconds = Math.max(1, Math.ceil(refusal.msBeforeNext / 1000));
    throw new RegistryError('rate_limited', `Over the limit of ${limiter?.points} ${what} a minute`, {
      retryAfterSeconds,
    });
  }
}

export class Limits {
  private readonly requests: RateLimiterMemory | undefined;
  private readonly failures: RateLimiterMemory | undefined;
  private readonly inFlight = new Map<string, number>();
  private total = 0;

  constructor(rateLimit: number) {
    const perMinute = (points: number): RateLimiterMemory | undefined =>
      rateLimit > 0 ? new RateLimiterMemory({ points, duration: 60 }) : undefined;
    this.requests = perMinute(rateLimit);
    this.failures = perMinute(Math.min(rateLimit, FAILURES_A_MINUTE));
  }

  countRequest(key: string): Promise<void> {
    return consume(this.requests, key, 'requests');
  }

  /** Only failures are refused. A good credential from the same address still works, as an admin's behind that NAT must. */
  countFailure(address: string): Promise<void> {
    return consume(this.failures, address, 'failed authentications');
  }

  /** Runs the work if there is room for it, and otherwise refuses at once: nothing queues. */
  async within<T>(key: string, caller: Caller | undefined, work: () => Promise<T>): Promise<T> {
    const own = this.inFlight.get(key) ?? 0;
    if (own >= IN_FLIGHT_A_CALLER) {
      throw new RegistryError('rate_limited', `Over the limit of ${IN_FLIGHT_A_CALLER} requests at a time`, {
        retryAfterSeconds: 1,
      });
    }
    if (this.total >= IN_FLIGHT + (!caller || hasRole(caller, 'reviewer') ? RESERVED : 0)) throw overloaded();
    this.inFlight.set(key, own + 1);
    this.total += 1;
    try {
      return await work();
    } finally {
      this.total -= 1;
      const left = (this.inFlight.get(key) ?? 1) - 1;
      if (left > 0) this.inFlight.set(key, left);
      else this.inFlight.delete(key);
    }
  }
}
