// What a reader learns of a server that it has chosen: approved facts only, with present health.

import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { readClock } from '../../db/clock.js';
import { healthHistoryOf, listingsOf, servedNamesAfter } from '../../db/listings.js';
import { claimStaleProbes, hasStaleProbes, staleRemotes } from '../../db/probes.js';
import { reachOf, showsDetails } from '../../domain/access/access.js';
import { type Caller, hasRole, oversees, requireRole } from '../../domain/access/caller.js';
import { disclose, gatewayUrlFor, seesDetails, timestamp } from '../../domain/access/disclosure.js';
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
import { shapeDigest } from '../../domain/observation/digests.js';
import { publicHealth } from '../../domain/observation/health.js';
import type { Schemas } from '../../generated/api.js';
import type { Offer, OfferKind } from '../../offers/forms.js';
import { probeClaimed, probeLeaseMs } from '../probing/probe.js';
import type { Registry } from '../registry.js';
import { digestAhead, onNames, partsOf } from '../workload.js';

const LOOK_EVERY_MS = 100;

/** `read` must keep no more of the listing than it needs, and wait for no probe. */
function withListing<T>(
  registry: Registry,
  caller: Caller,
  name: string,
  read: (listing: Listing) => T | Promise<T>,
): Promise<T> {
  requireRole(caller, 'reader');
  return onNames(registry.database.db, [name], async () => read(await detailedListing(registry, caller, name)));
}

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
async function refresh(registry: Registry, name: string, stale: string[]): Promise<boolean> {
  if (stale.length === 0) return false;
  const checkedBefore = (await readClock(registry.database.db)) - registry.policy.probeIntervalSeconds * 1000;
  const probeStale = async (): Promise<boolean> => {
    const { database, prober, stopping } = registry;
    for (
      const deadline = performance.now() + prober.options.timeoutMs;
      performance.now() < deadline && !stopping.aborted;
    ) {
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
  { policy }: Registry,
  caller: Caller,
  listing: Listing,
): Promise<Pick<Schemas['Discovery'], 'remotes' | 'packages'>> {
  const gatewayUrl = gatewayUrlFor(listing.entry.name, caller, policy);
  await digestAhead(sourcesIn(listing).map(({ pin }) => pin));
  const approvedAt = (source: ListedSource): Schemas['DiscoveredSource'] => {
    const { supportedVersions, capabilities, instructions } = source.pin ?? {};
    const digests = digestsAt(listing, source, membershipOf(caller, listing));
    return { url: source.url, supportedVersions, capabilities, instructions, ...digests };
  };
  const remotes = listing.remotes.map((remote) => {
    const { authorisation } = remote.pin ?? {};
    return {
      type: remote.type,
      ...approvedAt(remote),
      ...(gatewayUrl ? { url: gatewayUrl } : { headers: remote.headers, variables: remote.variables }),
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
    const answer =
      (probed: boolean) =>
      async (listing: Listing): Promise<Schemas['Discovery']> => ({
        serverId: name,
        source: probed ? 'server' : storedSource(listing),
        ...(await sourcesFor(registry, caller, listing)),
        capabilityMemory: memoryPolicyFor(listing, caller),
      });
    const stored = await withListing(registry, caller, name, answer(false));
    const stale =
      probe && stored.source === 'cache'
        ? await staleRemotes(registry.database.db, name, registry.policy.probeIntervalSeconds * 1000)
        : [];
    // The probe may have suspended the name.
    const discovery = (await refresh(registry, name, stale))
      ? await withListing(registry, caller, name, answer(true))
      : stored;
    metrics.discoveries.inc({
      result: { cache: 'cache_hit', server: 'cache_miss', config: 'config' }[discovery.source],
    });
    readLog.add('discover', caller, [name]);
    return discovery;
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
  const wording = await withListing(registry, caller, name, async (listing) => {
    const gatewayUrl = gatewayUrlFor(name, caller, registry.policy);
    const sources = [
      ...listing.remotes.filter((remote) => (gatewayUrl ?? remote.url) === url),
      ...listing.packages.filter((source) => source.url === url),
    ];
    await digestAhead(
      sources.map(({ pin }) => pin),
      [shapeDigest],
    );
    return wordingFor(listing, sources, new Set(shapeDigests), membershipOf(caller, listing));
  });
  if (Object.values(wording).some((offers) => offers.length > 0)) registry.readLog.add('tools', caller, [name]);
  return wording;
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
  const tools = await withListing(registry, caller, name, (listing) => serverTools(listing, caller));
  if (!readsTools(caller, name)) throw new RegistryError('forbidden', 'This needs the role inspector');
  registry.readLog.add('tools', caller, [name]);
  return tools;
}

export async function listTools(
  { database: { db }, readLog }: Registry,
  caller: Caller,
  query: { cursor?: string; limit?: number },
): Promise<Schemas['ToolPage']> {
  requireRole(caller, 'inspector');
  const size = pageSize(query.limit);
  const names = await servedNamesAfter(db, decodeCursor(query.cursor, z.string()) ?? '', size + 1, reachOf(caller));
  const [{ names: fitting = [] } = {}] = await partsOf(db, names);
  const { items, metadata } = pageOf(
    Object.assign(fitting, { cut: fitting.length < names.length }),
    size,
    (name) => name,
  );
  const servers = await onNames(db, items, async () =>
    (await listingsOf(db, items))
      .filter(({ entry }) => seesDetails(entry, caller))
      .map((listing) => serverTools(listing, caller)),
  );
  if (servers.length > 0)
    readLog.add(
      'tools',
      caller,
      servers.map(({ serverId }) => serverId),
    );
  return { servers, metadata: { ...metadata, count: servers.length } };
}

export async function getHealthHistory(
  registry: Registry,
  caller: Caller,
  name: string,
): Promise<Schemas['HealthHistory']> {
  const remotes = await withListing(registry, caller, name, (listing) =>
    listing.remotes.map(({ url, health }) => ({ url, status: health })),
  );
  return {
    serverId: name,
    history: await healthHistoryOf(registry.database.db, name),
    remotes: gatewayUrlFor(name, caller, registry.policy) ? undefined : remotes,
  };
}
