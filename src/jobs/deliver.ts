// Delivers events to each webhook in order and at least once. Each has its own place in the log, so none waits for another.

import { eventsAfter, type StoredEvent } from '../db/events.js';
import { readJobs, registerJob, requestJobs } from '../db/jobs.js';
import { nothingAside, putAside, type SetAside } from '../domain/set-aside.js';
import { slackMessage } from '../outbound/slack.js';
import { type DeliveryFailure, send, type Webhook } from '../outbound/webhook.js';
import { type DeliveryProgress, webhookJob } from '../registry/federation/progress.js';
import type { Registry } from '../registry/registry.js';
import { type Lease, withLease } from './lease.js';
import { backOffMs, pause, repeat } from './loop.js';

const BATCH = 100;
/** The answers that may be about one event, and after how many failures in a row the events behind it are tried. */
const PATIENCE: Record<number, number> = { 400: 3, 403: 3, 409: 3, 413: 2, 422: 3, 500: 5 };

type Post = (event: StoredEvent) => Promise<DeliveryFailure | undefined>;

const patienceWith = ({ status = 0, waitMs }: DeliveryFailure): number =>
  (waitMs === undefined && PATIENCE[status]) || Infinity;

const payloadOf = ({ type, at, name, version, actorId, actorName, change }: StoredEvent): object => ({
  type,
  timestamp: new Date(at).toISOString(),
  data: { name, version: version ?? undefined, actor: { id: actorId, name: actorName }, ...change },
});

/**
 * A wrong secret looks just like a bad event, so events are set aside only once the receiver has taken a later one.
 * Returns that one.
 */
async function stepOver(events: StoredEvent[], post: Post, aside: SetAside): Promise<StoredEvent | undefined> {
  for (const [index, later] of [...events.entries()].slice(1)) {
    const failure = await post(later);
    if (failure && patienceWith(failure) === Infinity) return undefined;
    if (failure) continue;
    // The receiver may have been mended this very moment, and then nothing must be lost.
    for (const event of events.slice(0, index)) {
      const refusal = await post(event);
      if (refusal && patienceWith(refusal) === Infinity) return undefined;
      if (refusal) putAside(aside, `Event ${event.seq}, ${event.type} ${event.name}`, refusal.error);
    }
    return later;
  }
  return undefined;
}

/** After a failure, returns how long to wait. */
async function deliverBatch(
  { database, head, publicUrl }: Registry,
  webhook: Webhook,
  { progress, save, signal }: Lease<DeliveryProgress>,
): Promise<number | undefined> {
  await head.confirm(database.db);
  const reached = head.seq;
  const events = await eventsAfter(database.db, progress.seq, webhook.events, BATCH);
  if (events.length === 0) await save({ ...progress, seq: reached });
  const post: Post = (event) =>
    send(
      webhook,
      `evt_${event.at}_${event.seq}`,
      webhook.format === 'slack' ? slackMessage(event, publicUrl) : payloadOf(event),
      signal,
    );
  for (const [index, event] of events.entries()) {
    const aside = structuredClone(progress.aside) ?? nothingAside();
    const failure = await post(event);
    const isStuck = failure && progress.failures + 1 >= patienceWith(failure);
    const taken = isStuck ? await stepOver(events.slice(index), post, aside) : undefined;
    if (failure && !taken) {
      signal.throwIfAborted();
      await save({ ...progress, failures: progress.failures + 1, error: failure.error });
      return Math.max(failure.waitMs ?? 0, backOffMs(progress.failures + 1));
    }
    progress = { seq: (taken ?? event).seq, failures: 0, lastDeliveredAt: new Date().toISOString(), aside };
    await save(progress);
    if (taken) break;
  }
  return undefined;
}

function follow(registry: Registry, webhook: Webhook): Promise<void> {
  const { database, head, stopping } = registry;
  // A new webhook hears of what happens from this start on, and not of the past.
  const [name, start] = [webhookJob(webhook), { seq: head.seq, failures: 0 }];
  let registered = false;
  return repeat(registry, name, async () => {
    if (!registered) {
      await registerJob(database.db, name, start);
      // A start is how a corrected URL or secret arrives, so it does not sit out the back-off.
      await requestJobs(database.db, [name]);
    }
    const job = (await readJobs(database.db)).get(name);
    registered = job !== undefined;
    if (!job) return;
    const { seq } = job.progress as DeliveryProgress;
    if (seq === head.seq) await head.movedFrom(seq, 10_000, stopping);
    else await withLease<DeliveryProgress>(registry, name, (lease) => deliverBatch(registry, webhook, lease));
    await pause(200, stopping);
  });
}

export async function deliver(registry: Registry): Promise<void> {
  await Promise.all(registry.webhooks.map((webhook) => follow(registry, webhook)));
}
