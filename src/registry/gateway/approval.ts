// What a caller may use through the hosted gateway, now.
import { LRUCache } from 'lru-cache';
import { levelOf, showsDetails } from '../../domain/access/access.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { mayCall } from '../../domain/access/calling.js';
import { seesDetails } from '../../domain/access/disclosure.js';
import { digestsAt, type Listing, wordingFor } from '../../domain/catalogue/listing.js';
import { sha256 } from '../../domain/digest.js';
import { notFound, RegistryError } from '../../domain/errors.js';
import { publicHealth } from '../../domain/observation/health.js';
import type { Schemas } from '../../generated/api.js';
import { reachableRemotes } from '../../launch/hosted.js';
import type { Registry } from '../registry.js';
import { gatewayOf } from './parts.js';

/** It holds the backends' URLs, which go to no client. */
export interface Approval {
  serverId: string;
  version: string;
  remotes: Schemas['DiscoveredRemote'][];
  /** Whether the synopsis says that it takes an API key. */
  takesApiKey: boolean;
}

export const MOST_SERVERS = 200;

/** The same object for as long as it says the same, so that what is made from it is made once. */
const approvals = new LRUCache<string, Approval>({ maxSize: 8 * 2 ** 20 });

/** A tool that is limited to groups is for their members only, whoever else may review it. */
function approvalOf(listing: Listing, groups: string[]): Approval {
  const remotes = listing.remotes.map((remote) => {
    const { capabilities, instructions, authorisation } = remote.pin ?? {};
    const { url, type, headers, variables } = remote;
    const health = { status: publicHealth(remote).status };
    return {
      url,
      type,
      health,
      capabilities,
      instructions,
      authorisation,
      headers,
      variables,
      ...digestsAt(listing, remote, groups),
    };
  });
  const takesApiKey = listing.declared.authorisation?.supportedModes?.includes('api_key') ?? false;
  const made = { serverId: listing.entry.name, version: listing.entry.version, remotes, takesApiKey };
  const text = JSON.stringify(made);
  const digest = sha256(text);
  const approval = approvals.get(digest) ?? made;
  approvals.set(digest, approval, { size: text.length });
  return approval;
}

/** By the groups that matter to a listing. */
const views = new WeakMap<Listing, Map<string, Approval>>();
const MOST_VIEWS = 100;

function viewFor(listing: Listing, caller: Caller): Approval {
  const groups = caller.groups.filter((group) => listing.rules.some((rule) => rule.groups?.includes(group)));
  const key = JSON.stringify(groups);
  const known = views.get(listing) ?? new Map<string, Approval>();
  const approval = known.get(key) ?? approvalOf(listing, groups);
  if (known.size < MOST_VIEWS) views.set(listing, known.set(key, approval));
  return approval;
}

/** `reason` is for the usage log. `error` is for the caller, to whom a hidden server reads like an absent one. */
export type Standing =
  { approval: Approval; listing: Listing } | { approval?: never; reason: string; error: RegistryError };

export async function standingOf(registry: Registry, caller: Caller, name: string): Promise<Standing> {
  requireRole(caller, 'reader');
  const { cache, allow } = gatewayOf(registry);
  const served = await cache.server(name);
  if (!served.listing) return { reason: served.reason, error: notFound() };
  const { listing } = served;
  if (!seesDetails(listing.entry, caller)) return { reason: 'hidden', error: notFound() };
  if (mayCall(allow, caller, name)) return { approval: viewFor(listing, caller), listing };
  const message = mayCall(allow, { ...caller, servers: undefined }, name)
    ? 'This key is limited to other servers'
    : 'You may not call this server through the gateway. An operator says who may, in gateway.allow';
  return { reason: 'not_allowed', error: new RegistryError('forbidden', message) };
}

export async function approvalFor(registry: Registry, caller: Caller, name: string): Promise<Approval> {
  const standing = await standingOf(registry, caller, name);
  if (!standing.approval) throw standing.error;
  return standing.approval;
}

export function approvedWording(
  listing: Listing,
  { groups }: Caller,
  request: Schemas['WordingRequest'],
): Schemas['Offers'] {
  const sources = listing.remotes.filter(({ url }) => url === request.url);
  return wordingFor(listing, sources, new Set(request.shapeDigests), groups);
}

/** The collection's servers that have a remote, and that the caller may call. `among` narrows them. */
export async function callableIn(
  registry: Registry,
  caller: Caller,
  collectionId: string,
  among?: ReadonlySet<string>,
): Promise<string[]> {
  const { cache, allow } = gatewayOf(registry);
  const { members } = await cache.collection(collectionId);
  const names = [...(among ?? members.keys())].filter((name) => {
    const access = members.get(name);
    return access && showsDetails(levelOf(caller, name, access)) && mayCall(allow, caller, name);
  });
  if (names.length <= MOST_SERVERS) return names;
  throw new RegistryError(
    'bad_request',
    `The collection has over ${MOST_SERVERS} servers, which is more than one client can use`,
  );
}

const chosen = new WeakMap<Approval, Approval['remotes']>();

/** The remote through which the gateway calls the server. */
export function chosenRemoteOf(approval: Approval): Approval['remotes'][number] | undefined {
  if (!chosen.has(approval)) chosen.set(approval, reachableRemotes(approval.remotes));
  return chosen.get(approval)?.[0];
}
