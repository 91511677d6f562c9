// A server as it is reached through the hosted gateway.
import type { Schemas } from '../generated/api.js';
import { isReachable, requestTo } from './remote-request.js';
import { httpFirst } from './ways.js';

type Server = Schemas['ServerJson'];

const SICK: Schemas['HealthStatus'][] = ['unreachable', 'not_mcp'];

/** Those that a gateway can reach. One that needs nothing from a person comes first, and the healthy before the sick. */
export function reachableRemotes<Remote extends Schemas['DiscoveredRemote']>(remotes: Remote[]): Remote[] {
  const sickness = ({ health }: Remote): number => Number(SICK.includes(health.status));
  const need = (remote: Remote): number => Number(requestTo(remote).url === undefined);
  return httpFirst(remotes.filter(isReachable)).sort((a, b) => need(a) - need(b) || sickness(a) - sickness(b));
}

export const gatewayUrlOf = (publicUrl: string, name: string): string => `${publicUrl}/gateway/servers/${name}/mcp`;

export const hasReachableRemote = ({ remotes = [] }: Server): boolean => remotes.some(isReachable);
