// Delivers events to each webhook in order and at least once. Each has its own place in the log, so none waits for another.
import { eventsAfter, type StoredEvent } from '../db/events.js';
import { readJobs, registerJob, requestJobs } from '../db/jobs.js';
import { send, type Webhook } from '../outbound/webhook.js';
import { type DeliveryProgress, webhookJob } from '../registry/federation/progress.js';
import type { Registry } from '../registry/registry.js';
import { type Lease, withLease } from './lease.js';
import { backOffMs, pause, repeat } from './loop.js';

const BATCH = 100;

const payloadOf = ({ type, at, name, version, actorId, actorName, change }: StoredEvent): object => ({
  type,
  timestamp: new Date(at).toISOString(),
  data: { name, version: version ?? undefined, actor: { id: actorId, name: actorName }, ...change },
});

/** After a failure, returns when to try again. */
async function deliverBatch(
  { database, head }: Registry,
  webhook: Webhook,
  { progress, save, signal }: Lease<DeliveryProgress>,
): Promise<number | undefined> {
  await head.confirm(database.db);
  const reached = head.seq;
  const events = await eventsAfter(database.db, progress.seq, webhook.events, BATCH);
  if (events.length === 0) await save({ ...progress, seq: reached });
  for (const event of events) {
    const failure = await send(webhook, `evt_${event.at}_${event.seq}`, payloadOf(event), signal);
    if (failure) {
      signal.throwIfAborted();
      await save({ ...progress, failures: progress.failures + 1, error: failure.error });
      return Date.now() + Math.max(failure.waitMs ?? 0, backOffMs(progress.failures + 1));
    }
    progress = { seq: event.seq, failures: 0, lastDeliveredAt: new Date().toISOString() };
    await save(progress);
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
