// Reports the lists that servers give to callers, each time that one changes.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { rootOf } from '../../domain/errors.js';
import type { OfferKind } from '../../offers/forms.js';
import { recordSight, type UserSight } from '../../registry/gateway/sights.js';
import type { Registry } from '../../registry/registry.js';
import type { LiveList } from '../upstream/approved-list.js';
import type { Link } from '../upstream/upstream.js';

/** A server whose list changes at each reading is recorded no faster than this. */
const PAUSE_MS = 500;

export class Witness {
  readonly #recorded = new LRUCache<string, { digest?: string; approval: unknown; at: number }>({ max: 20_000 });

  constructor(private readonly registry: Registry) {}

  /** Undefined where there is nothing new. */
  report(
    link: Link,
    { userId, isPersonal }: Pick<UserSight, 'userId' | 'isPersonal'>,
    kind: OfferKind,
    { items, digest }: LiveList,
  ): Promise<unknown> | undefined {
    const [{ serverId: name, approval }, now] = [link, performance.now()];
    const key = `${kind} ${name} ${userId}`;
    const last = this.#recorded.get(key);
    const at = Math.max(now, (last?.at ?? -Infinity) + PAUSE_MS);
    if ((last?.digest === digest && last.approval === approval) || at - now > 2 * PAUSE_MS) return undefined;
    this.#recorded.set(key, { digest, approval, at });
    const sight = { name, url: link.route.source.url, userId, isPersonal, kind, offers: link.blank(items) };
    return sleep(at - now)
      .then(() => this.registry.stopping.aborted || recordSight(this.registry, sight))
      .catch((error) =>
        this.registry.logger.warn({ err: rootOf(error) }, 'An observation by the gateway was not stored'),
      )
      .then((isSettled) => isSettled || this.#recorded.set(key, { approval, at }));
  }
}
