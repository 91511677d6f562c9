// The one place that decides how a server is reached in this set-up. Snippets, the gallery and the allow lists ask it.
import { liveCollections } from '../../db/collections.js';
import { type Caller, hasRole, isAnonymous, requireRole } from '../../domain/access/caller.js';
import { admits, rulesAbout } from '../../domain/access/calling.js';
import { type Disclosure, filledGatewayUrl, viaGateway } from '../../domain/access/disclosure.js';
import { RegistryError } from '../../domain/errors.js';
import { fromJson } from '../../domain/json-text.js';
import type { Schemas } from '../../generated/api.js';
import { gatewayUrlOf, hasReachableRemote } from '../../launch/hosted.js';
import { GATEWAY_NAME } from '../../launch/keys.js';
import { callableIn, permissionsOf, whyNotAllowed } from '../gateway/approval.js';
import { gatewayOf } from '../gateway/parts.js';
import type { Registry } from '../registry.js';
import { getVersion } from './browse.js';
import { requireCollection } from './collections.js';

type Server = Schemas['ServerJson'];
type WaysIn = Schemas['WaysIn'];

/** With neither, the hosted gateway is used where it serves a server, and the server's own remotes elsewhere. */
export interface Preference {
  direct?: boolean;
  gateway?: boolean;
}

export function usesHostedGateway(registry: Registry, { direct, gateway }: Preference): boolean {
  if (direct && gateway) throw new RegistryError('bad_request', 'direct: cannot be true together with gateway');
  if (gateway) gatewayOf(registry);
  return registry.gateway !== undefined && !direct && gateway !== false;
}

/** An issuer alone signs no editor in: it may register no clients, or serve only a CI system. */
export function entranceAt({ login, policy }: Registry, url: string): Schemas['GatewayEntrance'] {
  return login ? { url, signsIn: true } : { url, signsIn: false, client: policy.editorClient };
}

/** The hosted gateway's endpoint for all servers or for a collection, described like a server. */
export function endpointOf(registry: Registry, collectionId?: string): Server & WaysIn {
  const common = { version: '1.0.0', remotes: [], packages: [] };
  if (collectionId === undefined)
    return {
      ...common,
      name: GATEWAY_NAME,
      title: 'Lookout',
      description: "Finds and calls the approved servers, through Lookout's gateway",
      gateway: entranceAt(registry, `${registry.publicUrl}/gateway/mcp`),
    };
  return {
    ...common,
    name: `internal.lookout.collections/${collectionId}`,
    title: `Lookout: ${collectionId}`,
    description: `The servers of the collection ${collectionId}`,
    gateway: entranceAt(registry, `${registry.publicUrl}/gateway/collections/${collectionId}/mcp`),
  };
}

/** Those that a list admits. `/gateway/mcp` reaches beyond any collection, and only readers may list the collections. */
export async function endpointsFor(
  registry: Registry,
  caller: Caller,
  collectionId?: string,
): Promise<(Server & WaysIn)[]> {
  const listsAll = collectionId === undefined && hasRole(caller, 'reader');
  const others = listsAll ? await liveCollections(registry.database.db) : [];
  return [collectionId, ...others.map(({ id }) => id)].map((id) => endpointOf(registry, id));
}

const NO_RULE = 'No rule in gateway.allow names this server, so the hosted gateway does not serve it';
const NO_PACKAGES = 'The hosted gateway starts no package, so this runs on your machine, without its checks';
const NO_FIXED_HOST = 'Its latest version has no remote with a known host, so the hosted gateway does not serve it';

async function whyNotHosted(registry: Registry, { name, remotes = [] }: Server): Promise<string | undefined> {
  if (remotes.length === 0) return NO_PACKAGES;
  if (rulesAbout(gatewayOf(registry).allow, name).length === 0) return NO_RULE;
  // The gateway calls the stored latest version, whichever version or URL this caller was shown.
  const latest = await registry.latestEntry(name);
  return latest && hasReachableRemote(JSON.parse(latest.document)) ? undefined : NO_FIXED_HOST;
}

/** It is the same for every caller, because one person makes the list by which another's editor is judged. */
export async function waysInto(registry: Registry, server: Server, preference: Preference = {}): Promise<WaysIn> {
  const { name, remotes = [], packages = [] } = server;
  const { gatewayUrl } = registry.policy;
  const own = gatewayUrl ? remotes.map((remote) => viaGateway(remote, filledGatewayUrl(gatewayUrl, name))) : remotes;
  if (!usesHostedGateway(registry, preference) || remotes.length + packages.length === 0)
    return { name, remotes: own, packages };
  const note = await whyNotHosted(registry, server);
  if (note) return { name, remotes: preference.gateway ? [] : own, packages, note };
  return { name, gateway: entranceAt(registry, gatewayUrlOf(registry.publicUrl, name)), remotes: [], packages };
}

/** An owner can read a version that is not served. Undefined where it is served. */
export function withdrawalOf({ synopsis }: Disclosure): string | undefined {
  const { status = 'approved', hold, block } = fromJson(synopsis).trust ?? {};
  if (hold) return hold.status;
  if (block) return 'blocked';
  return status === 'approved' ? undefined : status;
}

export async function getWaysIn(
  registry: Registry,
  caller: Caller,
  name: string,
  { version = 'latest', ...preference }: Preference & { version?: string },
): Promise<WaysIn> {
  const entry = await getVersion(registry, caller, name, version);
  const withdrawal = withdrawalOf(entry);
  if (withdrawal) throw new RegistryError('conflict', `${name} is not served: it is ${withdrawal}`);
  if (entry.level === 'stub')
    throw new RegistryError('forbidden', `The details of ${name} are restricted to its groups`);
  const waysIn = await waysInto(registry, fromJson(entry.server), preference);
  if (!waysIn.gateway) {
    if (!preference.gateway) return waysIn;
    if (rulesAbout(gatewayOf(registry).allow, name).length === 0) throw new RegistryError('forbidden', NO_RULE);
    throw new RegistryError(
      'conflict',
      'The server has no remote with a known host, and the hosted gateway starts no package',
    );
  }
  // Who an anonymous caller is shows only when the editor signs in.
  const permission = isAnonymous(caller) ? 'allowed' : (await permissionsOf(registry, caller))(name);
  if (permission === 'allowed') {
    const { isLatest } = fromJson(entry.official);
    return isLatest ? waysIn : { ...waysIn, note: 'The hosted gateway always calls the latest version' };
  }
  const note = whyNotAllowed(registry, name, permission);
  if (preference.gateway) throw new RegistryError('forbidden', note);
  // Its own remotes would lead round the rule, and the allow list has the gateway's URL in their place.
  return { ...waysIn, gateway: undefined, note, mayRequest: permission === 'on_request' || undefined };
}

export async function getGatewayWayIn(registry: Registry, caller: Caller, collectionId?: string): Promise<WaysIn> {
  requireRole(caller, 'reader');
  const { allow, cache } = gatewayOf(registry);
  const { name, gateway, remotes, packages } = endpointOf(registry, collectionId);
  let isEmpty = !allow.some((rule) => admits(rule, caller));
  if (collectionId !== undefined) {
    await requireCollection(registry.database.db, collectionId);
    await cache.catchUp();
    isEmpty = (await callableIn(registry, caller, collectionId)).length === 0;
  }
  const note = isEmpty ? 'You may call no server there yet. An operator says who may, in gateway.allow' : undefined;
  return { name, gateway, remotes, packages, note };
}
