import type { Schemas } from '../../generated/api.js';
import { coversName } from '../catalogue/names.js';
import { sha256 } from '../digest.js';
import { type Caller, hasRole, isAnonymous, oversees, ownNamespaces } from './caller.js';

export type Access = Schemas['Access'];

/**
 * How much of a name a caller gets: `stub` is the names alone, `brief` adds the whole server.json, `full` the whole
 * synopsis, and `overseer` what is not approved as well.
 */
export type Level = 'none' | 'stub' | 'brief' | 'full' | 'overseer';

const audience = (tenant: string | null, who: string): string => JSON.stringify([tenant, who]);

/** Access as a list of audiences, so that SQL and code admit a caller by one test: the lists overlap. */
export function audiencesOf({ visibility, groups = [], tenants = [] }: Access): string[] {
  const admitted = visibility === 'restricted' ? groups.map((group) => `group:${group}`) : [visibility];
  const audiences = (tenants.length > 0 ? tenants : [null]).flatMap((tenant) =>
    admitted.map((who) => audience(tenant, who)),
  );
  // No reader belongs to this one. It records that the version has been served, if only to its overseers.
  return audiences.length > 0 ? audiences : ['stewards'];
}

/** All that decides which names a caller may see. */
export interface Reach {
  everything: boolean;
  namespaces: string[];
  audiences: string[];
}

const reaches = new WeakMap<Caller, Reach>();

export function reachOf(caller: Caller): Reach {
  const known = reaches.get(caller);
  if (known) return known;
  const memberships = hasRole(caller, 'reader')
    ? ['organisation', ...caller.groups.map((group) => `group:${group}`)]
    : [];
  const tenants = caller.tenant === undefined ? [null] : [null, caller.tenant];
  const reach = {
    everything: hasRole(caller, 'reviewer'),
    namespaces: ownNamespaces(caller),
    audiences: tenants.flatMap((tenant) => ['public', ...memberships].map((who) => audience(tenant, who))),
  };
  reaches.set(caller, reach);
  return reach;
}

export const belongsTo = (caller: Caller, audiences: string[]): boolean =>
  reachOf(caller).audiences.some((own) => audiences.includes(own));

const knownAudiences = new WeakMap<Access, string[]>();

/** The level that an access setting gives to someone who neither owns the name nor reviews. */
export function levelUnder(access: Access, caller: Caller): Level {
  if (!knownAudiences.has(access)) knownAudiences.set(access, audiencesOf(access));
  if (!belongsTo(caller, knownAudiences.get(access) ?? [])) return 'none';
  if (access.detailsRestricted && !access.groups?.some((group) => caller.groups.includes(group))) return 'stub';
  return isAnonymous(caller) ? 'brief' : 'full';
}

export const levelOf = (caller: Caller, name: string, access: Access): Level =>
  oversees(caller, name) ? 'overseer' : levelUnder(access, caller);

export const showsDetails = (level: Level): boolean => level === 'full' || level === 'overseer';

/** Equal for two callers exactly when they are shown the same of every entry. */
export const rightsOf = (caller: Caller): string =>
  JSON.stringify(
    [caller.roles, ownNamespaces(caller), caller.groups].map((list) => list.toSorted()).concat([[caller.tenant ?? '']]),
  );

const rightsKeys = new WeakMap<Caller, string>();

/** The same, short and made once, for the keys of caches. */
export function rightsKeyOf(caller: Caller): string {
  const key = rightsKeys.get(caller) ?? sha256(rightsOf(caller)).slice(0, 32);
  rightsKeys.set(caller, key);
  return key;
}

/** The default of the narrowest namespace that covers the name. A slip of letter case must not widen access. */
export function defaultAccessFor(defaults: Record<string, Access>, name: string): Access {
  const [narrowest] = Object.keys(defaults)
    .filter((namespace) => coversName(namespace.toLowerCase(), name.toLowerCase()))
    .sort((a, b) => b.length - a.length);
  return defaults[narrowest ?? '*'] ?? { visibility: 'organisation' };
}

/** Whether nobody gets more of a name under the first setting than under the second. */
export function isWithin(inner: Access, outer: Access): boolean {
  const order = ['restricted', 'organisation', 'public'];
  const among = (some: string[] = [], all: string[] = []): boolean => some.every((one) => all.includes(one));
  const needsGroups = ({ visibility, detailsRestricted }: Access): boolean =>
    visibility === 'restricted' || !!detailsRestricted;
  return (
    order.indexOf(inner.visibility) <= order.indexOf(outer.visibility) &&
    (!outer.tenants?.length || (!!inner.tenants?.length && among(inner.tenants, outer.tenants))) &&
    (!needsGroups(outer) || (needsGroups(inner) && among(inner.groups, outer.groups)))
  );
}
