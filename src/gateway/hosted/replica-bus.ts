// Passes messages between replicas. Any replica serves any request, so a client's answer or cancellation may arrive at
// a different replica from the one that is waiting for it.
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { Message } from '../../connector/messages.js';
import { deleteOldLetters, insertLetter, lettersFor } from '../../db/letters.js';
import { RegistryError } from '../../domain/errors.js';
import { gatewayOf } from '../../registry/gateway/parts.js';
import type { Registry } from '../../registry/registry.js';
import { LocalMail, type Mail } from '../protocol/mailbox.js';

/** A message with no box is broadcast to every replica. */
interface Letter {
  userId: string;
  box?: string;
  message: Message;
}

const BYTES_A_MINUTE = 32 * 2 ** 20;
const LETTER_BYTES = 2048;
const PRUNE_EVERY_MS = 10_000;

export class PostOffice {
  readonly #id = randomUUID();
  readonly #local = new LocalMail();
  readonly #known = new LRUCache<number, true>({ max: 20_000, ttl: 10_000 });
  readonly #postage = new RateLimiterMemory({ points: BYTES_A_MINUTE, duration: 60 });
  #prunedAt = 0;

  constructor(
    private readonly registry: Registry,
    private readonly onNews: (userId: string, news: Message) => void,
  ) {}

  /** Each caller's boxes are their own. */
  mailOf(userId: string): Mail {
    const own = (box: string): string => JSON.stringify([userId, box]);
    return {
      take: (box, signal) => this.#local.take(own(box), signal),
      post: async (box, message) => {
        const isAwaitedHere = this.#local.waiting.has(own(box));
        await this.#local.post(own(box), message);
        if (!isAwaitedHere) await this.#send({ userId, box: own(box), message });
      },
    };
  }

  /** Tells the other replicas. */
  announce(userId: string, message: Message): Promise<void> {
    return this.#send({ userId, message });
  }

  async collect(): Promise<void> {
    const { db } = this.registry.database;
    for (const { id, sealed } of await lettersFor(db, this.#id, [...this.#known.keys()])) {
      if (this.#known.has(id)) continue;
      this.#known.set(id, true);
      const letter = gatewayOf(this.registry).sealer.open<Letter>(['letter'], sealed);
      if (letter?.box) await this.#local.post(letter.box, letter.message);
      else if (letter) this.onNews(letter.userId, letter.message);
    }
    if (performance.now() - this.#prunedAt < PRUNE_EVERY_MS) return;
    this.#prunedAt = performance.now();
    await deleteOldLetters(db);
  }

  async #send(letter: Letter): Promise<void> {
    const { database } = this.registry;
    if (database.kind === 'embedded') return;
    const sealed = gatewayOf(this.registry).sealer.seal(['letter'], letter);
    await this.#postage.consume(letter.userId, sealed.length + LETTER_BYTES).catch(() => {
      throw new RegistryError('rate_limited', 'Too many answers and notices in a minute', { retryAfterSeconds: 60 });
    });
    await insertLetter(database.db, this.#id, sealed);
  }
}
