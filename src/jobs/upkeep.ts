// Small duties of every replica.

import { deleteRequestsOlderThan } from '../db/access-requests.js';
import { isBehind } from '../db/call-feed.js';
import { deleteExpiredConfirmations } from '../db/confirmations.js';
import { deleteEventsOlderThan } from '../db/events.js';
import { deleteExpiredState } from '../db/gateway-state.js';
import { readJobs } from '../db/jobs.js';
import { deleteExpiredTokens } from '../db/keys.js';
import { deleteExpiredRecords } from '../db/oauth-records.js';
import { deleteLoggedOlderThan } from '../db/pruning.js';
import { deleteRefusalsOlderThan } from '../db/refusals.js';
import { deleteCallersWithoutUsage, deleteUsageOlderThan } from '../db/usage-roll-up.js';
import { webhookJob } from '../registry/federation/progress.js';
import { collectorProgressIn } from '../registry/operations/collector.js';
import type { Registry } from '../registry/registry.js';
import { indexJobsOf } from '../registry/search/indexing.js';
import { pause, repeat } from './loop.js';

const DAY_MS = 86_400_000;

/** This is how a replica hears of the others' writes, well within the second that a revocation may take. */
export const watchLog = (registry: Registry): Promise<void> =>
  repeat(registry, 'watch-log', async () => {
    await registry.head.confirm(registry.database.db);
    await pause(200, registry.stopping);
  });

export const flushLogs = (registry: Registry): Promise<void> =>
  repeat(registry, 'flush-logs', async () => {
    await pause(500, registry.stopping);
    await Promise.all([registry.readLog.flush(), registry.refusalLog.flush()]);
  });

/** The first event that a webhook or an index may still need. The newest one always stays. */
async function firstNeededEvent(registry: Registry): Promise<number> {
  const { database, head, webhooks } = registry;
  const jobs = await readJobs(database.db);
  const followers = [...webhooks.map(webhookJob), ...indexJobsOf(registry)];
  return Math.min(
    head.seq,
    ...followers.flatMap((name) => (jobs.get(name)?.progress as { seq?: number } | undefined)?.seq ?? []),
  );
}

export const prune = (
  registry: Registry,
  { readLog, auditLog, gateway }: Record<'readLog' | 'auditLog' | 'gateway', { keepDays: number }>,
): Promise<void> =>
  repeat(registry, 'prune', async () => {
    const { db } = registry.database;
    await deleteExpiredTokens(db);
    await deleteExpiredState(db);
    await deleteExpiredRecords(db);
    await deleteExpiredConfirmations(db);
    await deleteRequestsOlderThan(db, auditLog.keepDays * DAY_MS);
    if (!registry.collector) await deleteRefusalsOlderThan(db, readLog.keepDays * DAY_MS);
    const collected = registry.collector && collectorProgressIn(await readJobs(db));
    const neededEvent = Math.min(await firstNeededEvent(registry), collected?.seq ?? Infinity);
    const more = [
      await deleteLoggedOlderThan(db, 'reads', readLog.keepDays * DAY_MS),
      await deleteLoggedOlderThan(db, 'calls', gateway.keepDays * DAY_MS, collected && isBehind(collected.calls)),
      await deleteUsageOlderThan(db, gateway.keepDays * DAY_MS),
      await deleteEventsOlderThan(db, auditLog.keepDays * DAY_MS, neededEvent),
    ];
    if (!more.includes(true)) await registry.database.transaction(deleteCallersWithoutUsage);
    await pause(more.includes(true) ? 100 : 600_000, registry.stopping);
  });
