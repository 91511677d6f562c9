// Applies what changes without a write: approvals that fall due, and package blocks that were left half enforced.

import { readClock } from '../db/clock.js';
import { namesToRenew } from '../db/oversight.js';
import { renewalThreshold } from '../domain/trust/renewal.js';
import type { Registry } from '../registry/registry.js';
import { resumeBlocks } from '../registry/review/package-blocks.js';
import { changeEachName } from '../registry/write.js';
import { pause, repeat } from './loop.js';

const BATCH = 100;
const LONGEST_PAUSE_MS = 60_000;

export function keepToPolicy(registry: Registry): Promise<void> {
  const {
    database: { db },
    policy,
    stopping,
  } = registry;
  const period = -(renewalThreshold(policy, 0) ?? -Infinity);
  return repeat(registry, 'policy', async () => {
    await resumeBlocks(registry);
    const names = await namesToRenew(db, renewalThreshold(policy, await readClock(db)), BATCH);
    await changeEachName(registry, names);
    await pause(names.length === BATCH ? 100 : Math.min(Math.max(period / 10, 200), LONGEST_PAUSE_MS), stopping);
  });
}
