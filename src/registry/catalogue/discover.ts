// What a reader learns of a server that it has chosen: approved facts only, with present health.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { healthHistoryOf, listingsAfter, listingsOf } from '../../db/listings.js';
import { claimStaleProbes, hasStaleProbes } from '../../db/probes.js';
import { reachOf, showsDetails } from '../../domain/access/access.js';
import { type Caller, hasRole, oversees } from '../../domain/access/caller.js';
import { disclose, gatewayUrlFor, timestamp } from '../../domain/access/disclosure.js';
import { type Listing, toolsOf } from '../../domain/catalogue/listing.js';
import { memoryPolicyFor } from '../../domain/catalogue/memory.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { notFound, RegistryError } from '../../domain/errors.js';
import { publicHealth } from '../../domain/observation/health.js';
import { approvedDigests } from '../../domain/trust/offers.js';
import type { Schemas } from '../../generated/api.js';
import { probeClaimed, probeLeaseMs } from '../probing/probe.js';
import type { Registry } from '../registry.js';

const LOOK_EVERY_MS = 100;

async function detailedListing({ database, policy }: Registry, caller: Caller, name: string): Promise<Listing> {
  const [listing] = await listingsOf(database.db, [name]);
  const disclosure = listing && disclose(listing.entry, caller, policy);
  if (!disclosure) throw notFound();
  if (!showsDetails(disclosure.level))
    throw new RegistryError('forbidden', "This server's details are restricted to its groups");
  return listing;
}

const storedSource = ({ remotes }: Listing): Schemas['DiscoverySource'] =>
  remotes.some(({ dueAt }) => dueAt !== null) ? 'cache' : 'config';

/**
 * Probes the remotes whose last probe, good or bad, is too old, and returns whether there is a new one. Callers at the
 * same time share the probe. One that the validator or another replica has begun is waited for, not repeated.
 */
async function refresh(registry: Registry, { entry: { name }, remotes }: Listing): Promise<boolean> {
  const checkedBefore = Date.now() - registry.policy.probeIntervalSeconds * 1000;
  const stale = remotes
    .filter(({ dueAt, checkedAt }) => dueAt !== null && (checkedAt ?? 0) < checkedBefore)
    .map(({ url }) => url);
  if (stale.length === 0) return false;
  const probeStale = async (): Promise<boolean> => {
    const { database, prober, stopping } = registry;
    for (const deadline = Date.now() + prober.options.timeoutMs; Date.now() < deadline && !stopping.aborted; ) {
      const targets = await claimStaleProbes(database.db, name, stale, checkedBefore, probeLeaseMs(registry));
      await Promise.all(targets.map((target) => probeClaimed(registry, target)));
      if (!(await hasStaleProbes(database.db, name, stale, checkedBefore))) return true;
      await sleep(LOOK_EVERY_MS);
    }
    return false;
  };
  const probing = registry.probesOnDemand.get(name) ?? probeStale().finally(() => registry.probesOnDemand.delete(name));
  registry.probesOnDemand.set(name, probing);
  return probing;
}

function remotesFor(
  { entry, declared, remotes }: Listing,
  caller: Caller,
  { policy }: Registry,
): Schemas['DiscoveredRemote'][] {
  const gatewayUrl = gatewayUrlFor(entry.name, caller, policy);
  return remotes.map((remote) => {
    const { supportedVersions, capabilities, instructions, authorisation } = remote.pin ?? {};
    return {
      type: remote.type,
      url: gatewayUrl ?? remote.url,
      health: { ...publicHealth(remote), checkedAt: timestamp(remote.checkedAt) },
      supportedVersions,
      capabilities,
      instructions,
      authorisation: authorisation && { ...authorisation, resource: gatewayUrl ?? authorisation.resource },
      toolDigests: approvedDigests(remote, declared.tools ?? []),
    };
  });
}

export async function discover(registry: Registry, caller: Caller, name: string): Promise<Schemas['Discovery']> {
  const { metrics, readLog } = registry;
  const stopTimer = metrics.discoverySeconds.startTimer();
  try {
    const stored = await detailedListing(registry, caller, name);
    const probed = await refresh(registry, stored);
    // The probe may have suspended the name.
    const listing = probed ? await detailedListing(registry, caller, name) : stored;
    const source = probed ? 'server' : storedSource(listing);
    metrics.discoveries.inc({ result: { cache: 'cache_hit', server: 'cache_miss', config: 'config' }[source] });
    readLog.add('discover', caller, [name]);
    return {
      serverId: name,
      source,
      remotes: remotesFor(listing, caller, registry),
      capabilityMemory: memoryPolicyFor(listing, caller),
    };
  } catch (error) {
    metrics.discoveries.inc({ result: 'error' });
    throw error;
  } finally {
    stopTimer();
  }
}

export const readsTools = (caller: Caller, name: string): boolean =>
  hasRole(caller, 'inspector') || oversees(caller, name);

const serverTools = (listing: Listing): Schemas['ServerTools'] => ({
  serverId: listing.entry.name,
  source: listing.remotes.some(({ pin }) => pin?.tools) ? 'cache' : 'config',
  tools: toolsOf(listing),
});

export async function getTools(registry: Registry, caller: Caller, name: string): Promise<Schemas['ServerTools']> {
  const listing = await detailedListing(registry, caller, name);
  if (!readsTools(caller, name)) throw new RegistryError('forbidden', 'This needs the role inspector');
  return serverTools(listing);
}

export async function listTools(
  { database, policy }: Registry,
  caller: Caller,
  query: { cursor?: string; limit?: number },
): Promise<Schemas['ToolPage']> {
  const size = pageSize(query.limit);
  const listings = await listingsAfter(
    database.db,
    decodeCursor(query.cursor, z.string()) ?? '',
    size + 1,
    reachOf(caller),
  );
  const { items, metadata } = pageOf(listings, size, ({ entry }) => entry.name);
  const servers = items
    .filter(({ entry }) => showsDetails(disclose(entry, caller, policy)?.level ?? 'none'))
    .map(serverTools);
  return { servers, metadata: { ...metadata, count: servers.length } };
}

export async function getHealthHistory(
  registry: Registry,
  caller: Caller,
  name: string,
): Promise<Schemas['HealthHistory']> {
  await detailedListing(registry, caller, name);
  return { serverId: name, history: await healthHistoryOf(registry.database.db, name) };
}
