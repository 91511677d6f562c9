// Delivers every event, call and refusal to the collector, in batches and at least once. It sets nothing aside.
import { countCallsAfter, endedCallsAfter } from '../db/call-feed.js';
import { eventsAfter } from '../db/events.js';
import { deleteRefusals, oldestRefusals } from '../db/refusals.js';
import { recordOfCall, recordOfEvent } from '../domain/security-record.js';
import { type Collector, sendRecords } from '../outbound/collector.js';
import { COLLECTOR_JOB, COLLECTOR_START, type CollectorProgress } from '../registry/operations/collector.js';
import type { Registry } from '../registry/registry.js';
import { follow, retryInMs } from './follow.js';
import { type Lease, withLease } from './lease.js';
import { pause } from './loop.js';

const BATCH = 500;
const GATHER_MS = 500;
/** For the last write of a call to arrive, and for a replica's clock that is behind. */
const MARGIN_MS = 600_000;
/** For a replica whose own gateway is off. */
const LONGEST_ALLOWED_SECONDS = 86_400;

/** Sends until nothing is left. After a failure, returns how long to wait. */
async function sendBatches(
  registry: Registry,
  collector: Collector,
  { progress, save, signal }: Lease<CollectorProgress>,
): Promise<number | undefined> {
  const { db } = registry.database;
  const { longestCallSeconds = LONGEST_ALLOWED_SECONDS, timeoutSeconds = 0 } = registry.gateway?.limits ?? {};
  const longestMs = Math.max(longestCallSeconds, timeoutSeconds) * 1000 + MARGIN_MS;
  for (let size = BATCH; ; ) {
    // These come first, since they alone are dropped when too many wait.
    const refusals = await oldestRefusals(db, Math.ceil(size / 2));
    const room = size - refusals.length;
    const events = await eventsAfter(db, progress.seq, undefined, room);
    const { ended, place } = await endedCallsAfter(db, progress.calls, room - events.length, longestMs);
    const records = [...events.map(recordOfEvent), ...ended.map(recordOfCall), ...refusals.map(({ record }) => record)];
    if (records.length === 0) {
      if (place.id !== progress.calls.id || place.open.length !== progress.calls.open.length)
        await save({ ...progress, calls: place });
      return undefined;
    }
    const failure = await sendRecords(collector, records, signal);
    if (failure?.status === 413 && records.length > 1) {
      size = records.length >> 1;
      continue;
    }
    if (failure) {
      signal.throwIfAborted();
      await save({ ...progress, failures: progress.failures + 1, error: failure.error });
      return retryInMs(failure, progress.failures + 1);
    }
    const seq = events.at(-1)?.seq ?? progress.seq;
    progress = { seq, calls: place, failures: 0, lastDeliveredAt: new Date().toISOString() };
    await save(progress);
    await deleteRefusals(
      db,
      refusals.map(({ id }) => id),
    );
    // Under steady calls there is always one more, and each would be a request of its own.
    if (records.length < size / 2 && events.length === 0) return undefined;
  }
}

export async function collect(registry: Registry): Promise<void> {
  const {
    collector,
    database: { db },
    head,
    stopping,
  } = registry;
  if (!collector) return;
  await follow(registry, COLLECTOR_JOB, COLLECTOR_START, async ({ seq, calls }) => {
    if (seq < head.seq || (await countCallsAfter(db, calls, 1)) > 0 || (await oldestRefusals(db, 1)).length > 0)
      await withLease<CollectorProgress>(registry, COLLECTOR_JOB, (lease) => sendBatches(registry, collector, lease));
    await pause(GATHER_MS, stopping);
  });
}
