// What an agent's host asks between goals: whether its memory still holds, and what to offer before login.
import { listingsOf } from '../../db/listings.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { type Synopsis, seesDetails } from '../../domain/access/disclosure.js';
import { memoryPolicyFor } from '../../domain/catalogue/memory.js';
import { fromJson } from '../../domain/json-text.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { onEachPart } from '../workload.js';
import { listServers } from './browse.js';

export async function revalidateMemory(
  { database }: Registry,
  caller: Caller,
  { records }: Schemas['RevalidationRequest'],
): Promise<Schemas['Revalidation']> {
  requireRole(caller, 'reader');
  const policies = new Map<string, Schemas['MemoryPolicy']>();
  const names = [...new Set(records.map(({ serverId }) => serverId))];
  const policiesOf = async (part: string[]): Promise<[string, Schemas['MemoryPolicy']][]> =>
    (await listingsOf(database.db, part))
      .filter(({ entry }) => seesDetails(entry, caller))
      .map((listing) => [listing.entry.name, memoryPolicyFor(listing, caller)]);
  for await (const part of onEachPart(database.db, names, policiesOf))
    for (const [name, found] of part) policies.set(name, found);
  return {
    results: records.map(({ serverId, capabilityVersion }) => {
      const capabilityMemory = policies.get(serverId);
      if (!capabilityMemory) return { serverId, state: 'gone' };
      return {
        serverId,
        state: capabilityMemory.capabilityVersion === capabilityVersion ? 'valid' : 'changed',
        capabilityMemory,
      };
    }),
  };
}

function connectorOf(
  { serverId, displayName, capabilityCategories = [], authorisation }: Synopsis,
  known: Schemas['Category'][],
): Schemas['Connector'] {
  const categories = known.filter(({ id }) =>
    capabilityCategories.some((declared) => `${declared}.`.startsWith(`${id}.`)),
  );
  return {
    id: serverId,
    name: displayName,
    blurb: categories.map(({ blurb }) => blurb.replace(/\.?$/, '.')).join(' ') || 'It has no category.',
    categories: categories.map(({ id }) => id),
    modes: authorisation?.supportedModes ?? [],
  };
}

export async function listConnectors(
  registry: Registry,
  caller: Caller,
  { cursor, limit = 100 }: { cursor?: string; limit?: number },
): Promise<Schemas['ConnectorPage']> {
  requireRole(caller, 'reader');
  const { servers, metadata } = await listServers(registry, caller, { cursor, limit, version: 'latest' });
  return {
    connectors: servers.flatMap(({ synopsis }) =>
      synopsis ? connectorOf(fromJson(synopsis), registry.policy.categories) : [],
    ),
    metadata,
  };
}
