// Starts the hosted gateway's part of a replica. It is loaded only where the gateway is on.
import { setMaxListeners } from 'node:events';
import { rollUpCalls } from '../db/usage-roll-up.js';
import { HostedGateway } from '../gateway/hosted/gateway.js';
import type { Gate } from '../http/admission.js';
import { gatewayRoute } from '../http/gateway-route.js';
import type { Route } from '../http/router.js';
import { pause, repeat } from '../jobs/loop.js';
import { watchLog } from '../jobs/upkeep.js';
import { reseal } from '../registry/gateway/grants.js';
import type { Registry } from '../registry/registry.js';
import { endGrants } from '../registry/rules/access-requests.js';

export interface RunningGateway {
  routeFor(gate: Gate): Route;
  /** Call it once the registry has new settings. */
  followSettings(): void;
  /** Call it once the replica is stopping. It resolves when the last call has ended, or been ended at the deadline. */
  drain(deadline: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** The embedded database runs in this thread, so its steps are kept short. */
const CALLS_A_ROLL_UP = { postgresql: 10_000, embedded: 500 };

export function startHostedGateway(registry: Registry, version: string): RunningGateway {
  const { database, head } = registry;
  const gateway = new HostedGateway(registry, version);
  const { parts } = gateway;
  const { cache, usageLog } = parts;
  // A draining replica enforces and records until its last call ends, so these jobs outlast the others.
  const drained = new AbortController();
  setMaxListeners(0, drained.signal);
  const untilDrained = { ...registry, stopping: drained.signal };
  const every = (ms: number, job: string, round: () => unknown, within = untilDrained): Promise<void> =>
    repeat(within, job, async () => {
      await round();
      await pause(ms, within.stopping);
    });

  async function followLog(): Promise<void> {
    const { seq } = head;
    await cache.catchUp();
    await head.movedFrom(seq, 60_000, drained.signal);
  }
  async function rollUp(): Promise<void> {
    const most = CALLS_A_ROLL_UP[database.kind];
    while ((await database.transaction((tx) => rollUpCalls(tx, most))) === most && !registry.stopping.aborted)
      await pause(10, registry.stopping);
  }
  const jobs = [
    // The pause gathers a burst of writes into one round.
    every(20, 'gateway-log', followLog),
    every(500, 'gateway-usage', () => usageLog.flush()),
    every(20_000, 'gateway-tidy', () => gateway.tidy()),
    database.kind === 'postgresql' && every(100, 'gateway-messages', () => gateway.bus.poll()),
  ];
  if (registry.role !== 'api')
    jobs.push(
      every(10_000, 'gateway-roll-up', rollUp, registry),
      every(
        5000,
        'gateway-grants',
        () => parts.allow.some(({ onRequest }) => onRequest) && endGrants(registry),
        registry,
      ),
      every(600_000, 'gateway-keys', () => reseal(registry), registry),
    );
  return {
    routeFor: (gate) => gatewayRoute(gate, gateway),
    followSettings: () => gateway.limiters.followLimits(),
    async drain(deadline) {
      jobs.push(watchLog(untilDrained));
      await gateway.drain(deadline);
    },
    async close() {
      drained.abort();
      await Promise.all(jobs);
      await gateway.close();
    },
  };
}
