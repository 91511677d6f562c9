// Passes messages between replicas. Any replica serves any request, so a client's answer or cancellation may arrive at
// a different replica from the one that is waiting for it.
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Message } from '../../connector/messages.js';
import type { Database } from '../../db/database.js';
import { deleteOldReplicaMessages, insertReplicaMessage, replicaMessagesFor } from '../../db/replica-messages.js';
import type { Sealer } from '../../domain/access/sealer.js';
import { Limiter } from '../../registry/limiter.js';
import { LocalMailbox, type Mailbox } from '../protocol/mailbox.js';
import type { Found } from '../recent-goals.js';
import type { SessionChange } from './sessions.js';

/** What a caller has done at one replica, and all must act on. */
export type Announcement =
  | { type: 'enabled' }
  | { type: 'found'; found: Found }
  | { type: 'cancelled'; sessionId: string; requestId: unknown }
  | { type: 'roots'; sessionId: string }
  | { type: 'session'; sessionId: string; change: SessionChange };

type Envelope = { userId: string } & ({ box: string; message: Message } | { announcement: Announcement });

const BYTES_A_MINUTE = 32 * 2 ** 20;
/** What a row costs beside its text. */
const ROW_BYTES = 2048;
const PRUNE_EVERY_MS = 10_000;

export class ReplicaBus {
  readonly #id = randomUUID();
  readonly #local = new LocalMailbox();
  readonly #known = new LRUCache<number, true>({ max: 20_000, ttl: 10_000 });
  readonly #limiter = new Limiter({ what: 'bytes of answers and notices', aMinute: BYTES_A_MINUTE });
  #prunedAt = 0;

  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
    private readonly onAnnouncement: (userId: string, announcement: Announcement) => void,
  ) {}

  /** Each caller's boxes are their own. */
  mailboxOf(userId: string): Mailbox {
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

  /** Acts on it here, and then tells the other replicas. */
  announce(userId: string, announcement: Announcement): Promise<void> {
    this.onAnnouncement(userId, announcement);
    return this.#send({ userId, announcement });
  }

  async poll(): Promise<void> {
    const { db } = this.database;
    for (const { id, sealed } of await replicaMessagesFor(db, this.#id, [...this.#known.keys()])) {
      if (this.#known.has(id)) continue;
      this.#known.set(id, true);
      const envelope = this.sealer.open<Envelope>(['replica message'], sealed);
      if (envelope && 'box' in envelope) await this.#local.post(envelope.box, envelope.message);
      else if (envelope) this.onAnnouncement(envelope.userId, envelope.announcement);
    }
    if (performance.now() - this.#prunedAt < PRUNE_EVERY_MS) return;
    this.#prunedAt = performance.now();
    await deleteOldReplicaMessages(db);
  }

  async #send(envelope: Envelope): Promise<void> {
    if (this.database.kind === 'embedded') return;
    const sealed = this.sealer.seal(['replica message'], envelope);
    await this.#limiter.count(envelope.userId, sealed.length + ROW_BYTES);
    await insertReplicaMessage(this.database.db, this.#id, sealed);
  }
}
