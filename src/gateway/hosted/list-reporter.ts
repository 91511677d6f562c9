// Reports the lists that servers give to callers, each time that one has something that the registry does not know.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Listing } from '../../domain/catalogue/listing.js';
import { rootOf } from '../../domain/errors.js';
import { gatewayOf } from '../../registry/gateway/parts.js';
import { isAsApproved, recordSight, type UserSight } from '../../registry/gateway/sights.js';
import type { Registry } from '../../registry/registry.js';
import type { LiveList } from '../upstream/live-list.js';
import { ignore, waitFor } from '../waiting.js';

/** A server whose list changes at each reading is recorded no faster than this. */
const PAUSE_MS = 500;
/** How long a list waits for its report, which may get its declared tools approved. */
const REPORT_MS = 2000;
const MOST_KNOWN = 100;

export class ListReporter {
  readonly #recorded = new LRUCache<string, { digest?: string; position: number; at: number }>({ max: 20_000 });
  /** The lists that hold nothing new, found once for all callers who are shown the same. */
  readonly #asApproved = new WeakMap<Listing, Set<string>>();

  constructor(private readonly registry: Registry) {}

  async report(sight: Omit<UserSight, 'offers'>, { items: offers, digest }: LiveList): Promise<void> {
    const { name, url, userId, kind } = sight;
    const { listing, position } = (await gatewayOf(this.registry).cache.server(name).catch(ignore)) ?? {};
    if (!listing || position === undefined) return;
    const known = this.#asApproved.get(listing) ?? new Set<string>();
    const list = `${kind} ${digest} ${url}`;
    if (known.has(list)) return;
    if (isAsApproved(listing, { url, kind, offers })) {
      if (known.size < MOST_KNOWN) this.#asApproved.set(listing, known.add(list));
      return;
    }

    const key = `${kind} ${name} ${userId}`;
    const last = this.#recorded.get(key);
    const now = performance.now();
    const at = Math.max(now, (last?.at ?? -Infinity) + PAUSE_MS);
    if ((last?.digest === digest && last.position === position) || at - now > 2 * PAUSE_MS) return;
    this.#recorded.set(key, { digest, position, at });
    const recording = sleep(at - now)
      .then(() => this.registry.stopping.aborted || recordSight(this.registry, { ...sight, offers }))
      .catch((error) =>
        this.registry.logger.warn({ err: rootOf(error) }, 'An observation by the gateway was not stored'),
      )
      .then((isSettled) => isSettled || this.#recorded.set(key, { position, at }));
    if (listing.declared.tools?.length || !listing.remotes.some(({ pin }) => pin?.[kind]))
      await waitFor(recording, REPORT_MS, ignore);
  }
}
