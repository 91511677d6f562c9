// A server as it is reached through the hosted gateway.
import type { Schemas } from '../generated/api.js';
import { httpFirst } from './ways.js';

type Server = Schemas['ServerJson'];

const SICK: Schemas['HealthStatus'][] = ['unreachable', 'not_mcp'];

const isFixed = ({ url }: { url: string }): boolean => !url.includes('{') && URL.canParse(url);

/** Those with a fixed URL, the healthy before the sick. */
export function reachableRemotes<Remote extends Schemas['DiscoveredRemote']>(remotes: Remote[]): Remote[] {
  const sickness = ({ health }: Remote): number => Number(SICK.includes(health.status));
  return httpFirst(remotes.filter(isFixed)).sort((a, b) => sickness(a) - sickness(b));
}

export const gatewayUrlOf = (publicUrl: string, name: string): string => `${publicUrl}/gateway/servers/${name}/mcp`;

export const hasFixedRemote = ({ remotes = [] }: Server): boolean => remotes.some(isFixed);
