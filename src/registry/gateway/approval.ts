// What a caller may use through the hosted gateway, now.
import { LRUCache } from 'lru-cache';
import { listingsOf } from '../../db/listings.js';
import { rightsKeyOf } from '../../domain/access/access.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { mayCall } from '../../domain/access/calling.js';
import { seesDetails } from '../../domain/access/disclosure.js';
import { digestsAt, type Listing, wordingFor } from '../../domain/catalogue/listing.js';
import { sha256 } from '../../domain/digest.js';
import { notFound, RegistryError } from '../../domain/errors.js';
import { fromJson } from '../../domain/json-text.js';
import { publicHealth } from '../../domain/observation/health.js';
import type { Schemas } from '../../generated/api.js';
import { listServers } from '../catalogue/browse.js';
import type { Registry } from '../registry.js';
import { digestAhead, onNames } from '../workload.js';
import { gatewayOf, whileCurrent } from './parts.js';

/** It holds the backends' URLs, which go to no client. */
export interface Approval {
  serverId: string;
  version: string;
  remotes: (Schemas['DiscoveredRemote'] & { keyHeader?: KeyHeader })[];
}

/** Where a remote takes a personal API key. */
export interface KeyHeader {
  name: string;
  prefix: string;
}

export const MOST_SERVERS = 200;

/** The same object for as long as it says the same, so that an unrelated write changes no link. */
const approvals = new LRUCache<string, Approval>({ maxSize: 8 * 2 ** 20 });

const AS_BEARER = { name: 'Authorization', prefix: 'Bearer ' };

/** Undefined where the entry does not say that the remote takes a key. */
function keyHeaderOf({ server, declared }: Listing, url: string): KeyHeader | undefined {
  const headers = server.remotes?.find((remote) => remote.url === url)?.headers ?? [];
  const { name, value = '' } =
    headers.find(({ isSecret, variables = {} }) => isSecret || Object.values(variables).some((one) => one.isSecret)) ??
    {};
  if (!name) return declared.authorisation?.supportedModes?.includes('api_key') ? AS_BEARER : undefined;
  if (!/^[\w-]+$/.test(name) || (/^authorization$/i.test(name) && !/^\w+ /.test(value))) return AS_BEARER;
  return { name, prefix: /^(\w+ )\S/.exec(value)?.[1] ?? '' };
}

function withListing<T>(
  { database }: Registry,
  caller: Caller,
  name: string,
  read: (listing: Listing) => T,
): Promise<T | undefined> {
  return onNames(database.db, [name], async () => {
    const [listing] = await listingsOf(database.db, [name]);
    if (!listing || !seesDetails(listing.entry, caller)) return undefined;
    await digestAhead(listing.remotes.map(({ pin }) => pin));
    return read(listing);
  });
}

/** A tool that is limited to groups is for their members only, whoever else may review it. */
function approvalOf(listing: Listing, { groups }: Caller): Approval {
  const remotes = listing.remotes.map((remote) => {
    const { capabilities, instructions, authorisation } = remote.pin ?? {};
    const [{ url, type }, health] = [remote, { status: publicHealth(remote).status }];
    const keyHeader = keyHeaderOf(listing, url);
    return {
      url,
      type,
      health,
      capabilities,
      instructions,
      authorisation,
      keyHeader,
      ...digestsAt(listing, remote, groups),
    };
  });
  const made = { serverId: listing.entry.name, version: listing.entry.version, remotes };
  const text = JSON.stringify(made);
  const digest = sha256(text);
  const approval = approvals.get(digest) ?? made;
  approvals.set(digest, approval, { size: text.length });
  return approval;
}

export async function approvalFor(registry: Registry, caller: Caller, name: string): Promise<Approval> {
  requireRole(caller, 'reader');
  const approval = await whileCurrent(registry, `approval ${rightsKeyOf(caller)} ${name}`, () =>
    withListing(registry, caller, name, (listing) => approvalOf(listing, caller)),
  );
  if (!approval) throw notFound();
  if (!mayCall(gatewayOf(registry).allow, caller, name))
    throw new RegistryError(
      'forbidden',
      'You may not call this server through the gateway. An operator says who may, in gateway.allow',
    );
  return approval;
}

export const isWithdrawal = (error: unknown): boolean =>
  error instanceof RegistryError && ['not_found', 'forbidden', 'unauthenticated'].includes(error.code);

export function approvedWordingFor(
  registry: Registry,
  caller: Caller,
  name: string,
  request: Schemas['WordingRequest'],
): Promise<Schemas['Offers']> {
  return whileCurrent(
    registry,
    `wording ${rightsKeyOf(caller)} ${name} ${sha256(JSON.stringify(request))}`,
    async () => {
      const read = (listing: Listing): Schemas['Offers'] =>
        wordingFor(
          listing,
          listing.remotes.filter(({ url }) => url === request.url),
          new Set(request.shapeDigests),
          caller.groups,
        );
      return (await withListing(registry, caller, name, read)) ?? {};
    },
  );
}

/** The collection's servers that have a remote, and that the caller may call. */
export function callableIn(registry: Registry, caller: Caller, collectionId: string): Promise<string[]> {
  return whileCurrent(registry, `collection ${rightsKeyOf(caller)} ${collectionId}`, async () => {
    const names: string[] = [];
    let cursor: string | undefined;
    do {
      const { servers, metadata } = await listServers(
        registry,
        caller,
        { limit: 100, version: 'latest', cursor },
        collectionId,
      );
      for (const { name, remotes } of servers.map(({ server }) => fromJson(server)))
        if (remotes?.length && mayCall(gatewayOf(registry).allow, caller, name)) names.push(name);
      if (names.length > MOST_SERVERS)
        throw new RegistryError(
          'bad_request',
          `The collection has over ${MOST_SERVERS} servers, which is more than one client can use`,
        );
      cursor = metadata.nextCursor;
    } while (cursor);
    return names;
  });
}
