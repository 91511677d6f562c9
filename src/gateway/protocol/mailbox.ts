// Carries a message to the request that waits for it, which in a hosted gateway may be on another replica.
import { LRUCache } from 'lru-cache';
import type { Message } from '../../connector/messages.js';

export interface Mailbox {
  post(box: string, message: Message): Promise<void>;
  /** The oldest message in the box, once there is one. */
  take(box: string, signal: AbortSignal): Promise<Message>;
}

const UNCLAIMED_MS = 60_000;

export class LocalMailbox implements Mailbox {
  readonly waiting = new Map<string, (message: Message) => void>();
  /** As JSON, which can take twenty times its length once it is parsed. */
  readonly #unclaimed = new LRUCache<string, string[]>({
    maxSize: 16 * 2 ** 20,
    sizeCalculation: (texts, box) => texts.reduce((total, { length }) => total + length, box.length),
    ttl: UNCLAIMED_MS,
  });

  async post(box: string, message: Message): Promise<void> {
    const deliver = this.waiting.get(box);
    if (deliver) deliver(message);
    else this.#unclaimed.set(box, [...(this.#unclaimed.get(box) ?? []), JSON.stringify(message)]);
  }

  async take(box: string, signal: AbortSignal): Promise<Message> {
    signal.throwIfAborted();
    const [first, ...rest] = this.#unclaimed.get(box) ?? [];
    if (first) {
      this.#unclaimed.set(box, rest.length > 0 ? rest : undefined);
      return JSON.parse(first);
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        if (this.waiting.get(box) === deliver) this.waiting.delete(box);
        signal.removeEventListener('abort', onAbort);
      };
      function deliver(message: Message): void {
        leave();
        resolve(message);
      }
      function onAbort(): void {
        leave();
        reject(signal.reason);
      }
      signal.addEventListener('abort', onAbort);
      this.waiting.set(box, deliver);
    });
  }
}
