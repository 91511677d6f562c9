// Keeps one caller, or all of them together, from taking the registry away from the others.
import type { ServerResponse } from 'node:http';
import { type Caller, hasRole } from '../domain/access/caller.js';
import { heapFor, Limiter } from '../registry/limiter.js';

type Answering = ServerResponse & { locals: { caller?: string } };

const FAILURES_A_MINUTE = 60;
const IN_FLIGHT_A_CALLER = 128;
const IN_FLIGHT = 512;
/** Kept for reviewers and admins, so that an overload cannot keep them from revoking. */
const RESERVED = 64;

const MEBIBYTE = 2 ** 20;
/** Bodies this small are not counted, so that large ones cannot keep anyone from revoking. */
const SMALL_BODY_BYTES = 4096;
/** Work goes on after its caller has hung up, for about as long as the database may take to fail. */
const ABANDONED_WORK_MS = 10_000;

/** The heap that the API's parsed bodies may take. It is of the whole process, as the heap is. */
const parsedBodies = new Limiter({ each: 48 * MEBIBYTE, all: 48 * MEBIBYTE });

/**
 * Call before parsing a body. Refuses at once if those of the requests under way leave no room for it. `reserve` takes
 * the room in place of the API's own.
 */
export function reserveRoomFor(json: Buffer | undefined, response: Answering, reserve?: (bytes: number) => void): void {
  if (!json || json.length <= SMALL_BODY_BYTES) return;
  if (reserve) return void reserve(heapFor(json));
  const release = parsedBodies.take(response.locals.caller, heapFor(json));
  const onClose = (): unknown => (response.writableEnded ? release() : setTimeout(release, ABANDONED_WORK_MS).unref());
  if (response.closed) onClose();
  else response.once('close', onClose);
}

const SMALL_ANSWER_BYTES = 256 * 1024;
const STALLED_MS = 30_000;

/** What answers may take while their readers are slow. */
const unreadAnswers = new Limiter({ each: 128 * MEBIBYTE, all: 256 * MEBIBYTE });

export function reserveRoomForAnswer(bytes: number, response: Answering): void {
  if (bytes <= SMALL_ANSWER_BYTES || response.closed) return;
  response.once('close', unreadAnswers.take(response.locals.caller, bytes));
  response.setTimeout(STALLED_MS, () => response.destroy());
}

export class Limits {
  readonly #requests: Limiter;
  readonly #failures: Limiter;

  constructor(aMinute: number) {
    this.#requests = new Limiter({ what: 'requests', aMinute, each: IN_FLIGHT_A_CALLER, all: IN_FLIGHT });
    this.#failures = new Limiter({ what: 'failed authentications', aMinute: Math.min(aMinute, FAILURES_A_MINUTE) });
  }

  countRequest(key: string): Promise<void> {
    return this.#requests.count(key);
  }

  /** Only failures are refused. A good credential from the same address still works, as an admin's behind that NAT must. */
  countFailure(address: string): Promise<void> {
    return this.#failures.count(address);
  }

  /** Runs the work if there is room for it, and otherwise refuses at once. */
  within<T>(key: string, caller: Caller | undefined, work: () => Promise<T>): Promise<T> {
    return this.#requests.within(key, work, !caller || hasRole(caller, 'reviewer') ? RESERVED : 0);
  }
}
