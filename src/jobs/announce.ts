// Lets `status` and `doctor` at any replica speak for all of them.
import { isDeepStrictEqual } from 'node:util';
import { announceReplica, describeReplica, type Replica, withdrawReplica } from '../registry/operations/replicas.js';
import type { Registry } from '../registry/registry.js';
import { pause, repeat } from './loop.js';

const LOOK_EVERY_MS = 500;
const RENEW_EVERY_MS = 10_000;

export async function announce(registry: Registry): Promise<void> {
  if (registry.database.kind !== 'postgresql') return;
  let last: { replica: Replica; at: number } | undefined;
  await repeat(registry, 'announce', async () => {
    const replica = describeReplica(registry);
    if (!last || performance.now() - last.at > RENEW_EVERY_MS || !isDeepStrictEqual(replica, last.replica)) {
      last = { replica, at: performance.now() };
      await announceReplica(registry, replica, 3 * RENEW_EVERY_MS);
    }
    await pause(LOOK_EVERY_MS, registry.stopping);
  });
  await withdrawReplica(registry);
}
