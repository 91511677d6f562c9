// Asks the advisory service about each name's packages: soon after they appear, and then at an interval.

import { registerJob } from '../db/jobs.js';
import { namesDueForAdvisories } from '../db/oversight.js';
import { loadRecords } from '../db/records.js';
import type { Package } from '../domain/catalogue/packages.js';
import { packagesInUse, recordAdvisories } from '../domain/trust/advisories.js';
import { OsvClient } from '../outbound/osv.js';
import { ADVISORIES_JOB } from '../registry/operations/status.js';
import type { Registry } from '../registry/registry.js';
import { approveOnceChecked } from '../registry/review/approval-rules.js';
import { onEachPart } from '../registry/workload.js';
import { changeEachName } from '../registry/write.js';
import { withLease } from './lease.js';
import { pause, repeat } from './loop.js';

const NAMES_A_ROUND = 500;
const LOOK_EVERY_MS = 1000;

async function checkDueNames(
  registry: Registry,
  client: OsvClient,
  intervalSeconds: number,
): Promise<string | undefined> {
  const { db } = registry.database;
  const names = await namesDueForAdvisories(db, NAMES_A_ROUND);
  const packages = new Map<string, Package>();
  for await (const records of onEachPart(db, names, (part) => loadRecords(db, part, 0))) {
    for (const record of records.values()) for (const [url, one] of packagesInUse(record)) packages.set(url, one);
  }
  const answers = await client.check(packages);
  registry.stopping.throwIfAborted();
  await changeEachName(registry, names, (record, tx) => {
    recordAdvisories(record, answers, intervalSeconds);
    return approveOnceChecked(tx, registry, record);
  });
  return [...answers.values()].flatMap((answer) => ('failure' in answer && !answer.lasting ? answer.failure : []))[0];
}

export async function checkAdvisories(registry: Registry): Promise<void> {
  const {
    advisoryService,
    policy: { advisoryIntervalSeconds },
    database: { db },
    stopping,
    metrics,
  } = registry;
  if (!advisoryService || !advisoryIntervalSeconds) return;
  const client = new OsvClient(advisoryService, stopping);
  await repeat(registry, ADVISORIES_JOB, async () => {
    if ((await namesDueForAdvisories(db, 1)).length > 0) {
      await registerJob(db, ADVISORIES_JOB, {});
      await withLease(registry, ADVISORIES_JOB, async ({ save }) => {
        const error = await checkDueNames(registry, client, advisoryIntervalSeconds);
        if (error) metrics.jobFailures.inc({ job: ADVISORIES_JOB });
        await save({ error });
        return undefined;
      });
    }
    await pause(LOOK_EVERY_MS, stopping);
  });
}
