// Stores what probes have seen, a batch at a time. A sweep thus takes one connection, and leaves the rest to requests.
import { confirmProbe, type ProbeTarget, releaseProbes } from '../../db/probes.js';
import { waitBeforeProbeMs } from '../../domain/observation/health.js';
import { applyProbe, outcomeOf, type ScannedProbe } from '../../domain/observation/observe.js';
import type { Registry } from '../registry.js';
import { partsOf, yieldToRequests } from '../workload.js';
import { changeNames } from '../write.js';

const BATCH = 16;

export interface Probed {
  target: ProbeTarget;
  probe: ScannedProbe;
  /** Whether the probe holds the remote's lease, which then ends. */
  claimed: boolean;
}

type Waiting = Probed & { resolve(): void; reject(error: unknown): void };

/** A registry has a queue for as long as it is being drained. */
const queues = new WeakMap<Registry, Waiting[]>();

async function store(registry: Registry, batch: Probed[]): Promise<void> {
  const [{ db }, interval] = [registry.database, registry.policy.probeIntervalSeconds];
  const news: Probed[] = [];
  for (const probed of batch) {
    const { target, probe } = probed;
    const routine = { outcome: outcomeOf(probe), startedAt: probe.startedAt, waitMs: waitBeforeProbeMs(0, interval) };
    if (!(probe.observation && (await confirmProbe(db, target, routine)))) news.push(probed);
  }
  if (news.length === 0) return;
  for (const { names } of await partsOf(db, [...new Set(news.map(({ target }) => target.name))])) {
    await changeNames(registry, names, async (recordOf) => {
      for (const { target, probe } of news.filter(({ target }) => names.includes(target.name))) {
        const record = recordOf(target.name);
        const source = record.sources.find(({ url }) => url === target.url);
        if (source) applyProbe(record, source, probe, interval);
        await yieldToRequests();
      }
    });
  }
}

async function storeAndAnswer(registry: Registry, batch: Waiting[]): Promise<void> {
  try {
    await store(registry, batch);
  } catch (error) {
    // One at a time, so that a name that cannot be written takes no other with it.
    for (const waiting of batch) {
      if (batch.length === 1 || registry.stopping.aborted) waiting.reject(error);
      else await storeAndAnswer(registry, [waiting]);
    }
    return;
  }
  const leased = batch.flatMap(({ claimed, target }) => (claimed ? target : []));
  // A lease that cannot be ended runs out.
  await releaseProbes(registry.database.db, leased).catch(() => {});
  for (const { resolve } of batch) resolve();
}

async function drain(registry: Registry, queue: Waiting[]): Promise<void> {
  queues.set(registry, queue);
  while (queue.length > 0) await storeAndAnswer(registry, queue.splice(0, BATCH));
  queues.delete(registry);
}

export const recordProbe = (registry: Registry, probed: Probed): Promise<void> =>
  new Promise((resolve, reject) => {
    const [waiting, queue] = [{ ...probed, resolve, reject }, queues.get(registry)];
    if (queue) queue.push(waiting);
    else void drain(registry, [waiting]);
  });
