// How far the collector has come.
import { type CallPlace, countCallsAfter } from '../../db/call-feed.js';
import type { Db } from '../../db/database.js';
import { countEventsAfter } from '../../db/events.js';
import type { JobRow } from '../../db/jobs.js';
import { countRefusals } from '../../db/refusals.js';
import type { Schemas } from '../../generated/api.js';

export const COLLECTOR_JOB = 'collector';

const MOST_CALLS_COUNTED = 1_000_000;

export interface CollectorProgress extends Omit<Schemas['CollectorStatus'], 'pending'> {
  seq: number;
  calls: CallPlace;
}

/** The first collector gets all that is stored, so it does not matter which replica hears of it first. */
export const COLLECTOR_START: CollectorProgress = { seq: 0, calls: { id: 0, open: [] }, failures: 0 };

export const collectorProgressIn = (jobs: Map<string, JobRow>): CollectorProgress =>
  (jobs.get(COLLECTOR_JOB)?.progress as CollectorProgress | undefined) ?? COLLECTOR_START;

export async function collectorStatus(db: Db, jobs: Map<string, JobRow>): Promise<Schemas['CollectorStatus']> {
  const { seq, calls, ...progress } = collectorProgressIn(jobs);
  const pending =
    (await countEventsAfter(db, seq)) +
    (await countCallsAfter(db, calls, MOST_CALLS_COUNTED)) +
    (await countRefusals(db));
  const dueAt = progress.failures > 0 && jobs.get(COLLECTOR_JOB)?.dueAt;
  return { ...progress, pending, retryAt: dueAt ? new Date(dueAt).toISOString() : undefined };
}
