// Starts the hosted gateway's part of a replica. It is loaded only where the gateway is on.
import { Hub } from '../gateway/hosted/gateway.js';
import type { Gate } from '../http/admission.js';
import type { GatewayRoute } from '../http/app.js';
import { gatewayRoute } from '../http/gateway-route.js';
import { pause, repeat } from '../jobs/loop.js';
import { resealGrants } from '../registry/gateway/grants.js';
import type { Registry } from '../registry/registry.js';

export interface HostedGateway {
  routeFor(gate: Gate): GatewayRoute;
  /** Call it once the requests under way have been answered. */
  close(): Promise<void>;
}

export function startHostedGateway(registry: Registry, version: string): HostedGateway {
  const [hub, { stopping, database }] = [new Hub(registry, version), registry];
  const every = (ms: number, job: string, round: () => unknown): Promise<void> =>
    repeat(registry, job, async () => {
      await round();
      await pause(ms, stopping);
    });
  const jobs = [
    // The pause gathers a burst of writes into one round.
    every(50, 'gateway-log', () => hub.followLog(60_000)),
    every(20_000, 'gateway-tidy', () => hub.tidy()),
    every(600_000, 'gateway-keys', () => resealGrants(registry)),
    database.kind === 'postgresql' && every(100, 'gateway-letters', () => hub.post.collect()),
  ];
  stopping.addEventListener('abort', () => hub.endStreams());
  return { routeFor: (gate) => gatewayRoute(gate, hub), close: () => Promise.all(jobs).then(() => hub.close()) };
}
