// What a reader learns of a server that it has chosen: approved facts only, with present health.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { healthHistoryOf, listingsAfter, listingsOf, observationsOf } from '../../db/listings.js';
import { claimStaleProbes, hasStaleProbes } from '../../db/probes.js';
import { reachOf, showsDetails } from '../../domain/access/access.js';
import { type Caller, hasRole, oversees, requireRole } from '../../domain/access/caller.js';
import { disclose, gatewayUrlFor, timestamp } from '../../domain/access/disclosure.js';
import {
  digestsAt,
  type ListedSource,
  type Listing,
  membershipOf,
  offersOf,
  sourcesIn,
  wordingFor,
} from '../../domain/catalogue/listing.js';
import { memoryPolicyFor } from '../../domain/catalogue/memory.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { notFound, RegistryError } from '../../domain/errors.js';
import { publicHealth } from '../../domain/observation/health.js';
import type { Schemas } from '../../generated/api.js';
import type { Offer, OfferKind } from '../../offers/forms.js';
import { probeClaimed, probeLeaseMs } from '../probing/probe.js';
import type { Registry } from '../registry.js';

const LOOK_EVERY_MS = 100;

async function detailedListing({ database, policy }: Registry, caller: Caller, name: string): Promise<Listing> {
  requireRole(caller, 'reader');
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

async function sourcesFor(
  { database, policy }: Registry,
  caller: Caller,
  listing: Listing,
): Promise<Pick<Schemas['Discovery'], 'remotes' | 'packages'>> {
  const gatewayUrl = gatewayUrlFor(listing.entry.name, caller, policy);
  const observations = await observationsOf(database.db, listing.entry.name);
  const approvedAt = (source: ListedSource): Schemas['DiscoveredSource'] => {
    const { supportedVersions, capabilities, instructions } = source.pin ?? {};
    const digests = digestsAt(listing, source, observations.get(source.url) ?? {}, membershipOf(caller, listing));
    return { url: source.url, supportedVersions, capabilities, instructions, ...digests };
  };
  const remotes = listing.remotes.map((remote) => {
    const { authorisation } = remote.pin ?? {};
    return {
      type: remote.type,
      ...approvedAt(remote),
      url: gatewayUrl ?? remote.url,
      health: { ...publicHealth(remote), checkedAt: timestamp(remote.checkedAt) },
      authorisation: authorisation && { ...authorisation, resource: gatewayUrl ?? authorisation.resource },
    };
  });
  const packages = listing.packages.map((source) => {
    const { registryType, identifier, version } = source.package;
    return { registryType, identifier, version, seen: source.pin?.tools !== undefined, ...approvedAt(source) };
  });
  return { remotes, packages: packages.length > 0 ? packages : undefined };
}

export async function discover(
  registry: Registry,
  caller: Caller,
  name: string,
  { probe = true } = {},
): Promise<Schemas['Discovery']> {
  const { metrics, readLog } = registry;
  const stopTimer = metrics.discoverySeconds.startTimer();
  try {
    const stored = await detailedListing(registry, caller, name);
    const probed = probe && (await refresh(registry, stored));
    // The probe may have suspended the name.
    const listing = probed ? await detailedListing(registry, caller, name) : stored;
    const source = probed ? 'server' : storedSource(listing);
    metrics.discoveries.inc({ result: { cache: 'cache_hit', server: 'cache_miss', config: 'config' }[source] });
    readLog.add('discover', caller, [name]);
    return {
      serverId: name,
      source,
      ...(await sourcesFor(registry, caller, listing)),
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

export async function getApprovedWording(
  registry: Registry,
  caller: Caller,
  name: string,
  { url, shapeDigests }: Schemas['WordingRequest'],
): Promise<Schemas['Offers']> {
  const listing = await detailedListing(registry, caller, name);
  const gatewayUrl = gatewayUrlFor(name, caller, registry.policy);
  const sources = [
    ...listing.remotes.filter((remote) => (gatewayUrl ?? remote.url) === url),
    ...listing.packages.filter((source) => source.url === url),
  ];
  return wordingFor(listing, sources, new Set(shapeDigests), membershipOf(caller, listing));
}

function serverTools(listing: Listing, caller: Caller): Schemas['ServerTools'] {
  const approved = (kind: OfferKind): Offer[] => offersOf(listing, kind, membershipOf(caller, listing));
  const orNothing = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  const sources = sourcesIn(listing);
  const seen = new Set(
    sources.flatMap(({ pin, announced }) => [...(pin?.tools ?? []), ...announced]).map(({ name }) => name),
  );
  const tools = approved('tools');
  return {
    serverId: listing.entry.name,
    source: sources.some(({ pin }) => pin?.tools) ? 'cache' : 'config',
    tools,
    prompts: orNothing(approved('prompts')),
    resourceTemplates: orNothing(approved('resourceTemplates')),
    declaredOnly: orNothing(tools.map(({ name }) => name).filter((name) => !seen.has(name))),
  };
}

export async function getTools(registry: Registry, caller: Caller, name: string): Promise<Schemas['ServerTools']> {
  const listing = await detailedListing(registry, caller, name);
  if (!readsTools(caller, name)) throw new RegistryError('forbidden', 'This needs the role inspector');
  return serverTools(listing, caller);
}

export async function listTools(
  { database, policy }: Registry,
  caller: Caller,
  query: { cursor?: string; limit?: number },
): Promise<Schemas['ToolPage']> {
  requireRole(caller, 'inspector');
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
    .map((listing) => serverTools(listing, caller));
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
