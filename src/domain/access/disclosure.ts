// The one place that decides what a caller is told about a version.
import type { Schemas } from '../../generated/api.js';
import { namespaceOf } from '../catalogue/names.js';
import type { ServerState, VersionRecord } from '../catalogue/record.js';
import { OFFICIAL_KEY, SYNOPSIS_KEY } from '../document/declared.js';
import { fromJson, type Json, merged, toJson } from '../json-text.js';
import type { Policy } from '../policy.js';
import { belongsTo, type Level, levelOf, showsDetails } from './access.js';
import { type Caller, oversees } from './caller.js';

export type Synopsis = Schemas['Synopsis'];
type Remote = NonNullable<Schemas['ServerJson']['remotes']>[number];

/** A stored version with the facts of its name. */
export type Entry = { document: string; ownSynopsis: string; revisionTrust: 'pending' | 'rejected' | null } & Pick<
  VersionRecord,
  | 'version'
  | 'status'
  | 'statusMessage'
  | 'statusChangedAt'
  | 'publishedAt'
  | 'updatedAt'
  | 'trust'
  | 'trustReason'
  | 'isLatest'
  | 'served'
  | 'block'
> &
  Pick<
    ServerState,
    | 'name'
    | 'access'
    | 'hold'
    | 'upstream'
    | 'contact'
    | 'successor'
    | 'advisories'
    | 'health'
    | 'healthReason'
    | 'drift'
    | 'productionApproved'
    | 'checkedAt'
    | 'validatedAt'
    | 'synopsisVersion'
    | 'capabilityVersion'
  >;

export interface Disclosure {
  level: Level;
  status: Entry['status'];
  server: Json<Schemas['ServerJson']>;
  official: Json<Schemas['OfficialMeta']>;
  synopsis: Json<Synopsis>;
}

export type Tombstone = Omit<Disclosure, 'level' | 'synopsis'> & { synopsis?: undefined };

/** `served` is the same for everyone. With `all`, owners and reviewers also get held and unapproved versions. */
export type View = 'served' | 'all';

const EXTENSION_PATH = '/v0.1/x/internal.lookout';

export const discoveryPath = (name: string): string => `${EXTENSION_PATH}/servers/${encodeURIComponent(name)}/discover`;

export const capabilityLabel = (counter: number): string => `cap-${counter}`;

export const timestamp = (time: number | null): string | undefined =>
  time === null ? undefined : new Date(time).toISOString();

/** The URL that stands in for every remote of this name, where the caller may not see the backend's. */
export function gatewayUrlFor(name: string, caller: Caller, { gatewayUrl }: Policy): string | undefined {
  if (gatewayUrl === undefined || caller.roles.some((role) => role !== 'reader')) return undefined;
  return filledGatewayUrl(gatewayUrl, name);
}

export function filledGatewayUrl(template: string, name: string): string {
  return template
    .replaceAll('{name}', encodeURIComponent(name))
    .replaceAll('{namespace}', namespaceOf(name))
    .replaceAll('{server}', name.slice(name.indexOf('/') + 1));
}

/** Publishers often forget `isSecret`. */
const CREDENTIAL_HEADER =
  /authori[sz]ation|authentication|\bauth\b|(?:api|access|subscription)[-_]?key|token|secret|passw|cookie/i;

/**
 * A remote behind the operator's gateway, which holds the server's credentials.
 * Of the variables, only those that a header uses are kept: the others describe the backend's URL.
 */
export function viaGateway({ type, headers: all, variables = {} }: Remote, url: string): Remote {
  const headers = all?.filter(({ name, value = '', isSecret, variables: own }) => {
    const secrets = Object.entries({ ...variables, ...own }).filter(([, variable]) => variable.isSecret);
    const hasSecret = isSecret || secrets.some(([id]) => value.includes(`{${id}}`));
    return !hasSecret && !CREDENTIAL_HEADER.test(name) && !/^(?:bearer|basic) /i.test(value);
  });
  const used = Object.entries(variables).filter(([name]) => headers?.some(({ value }) => value?.includes(`{${name}}`)));
  return { type, url, headers, variables: used.length > 0 ? Object.fromEntries(used) : undefined };
}

function documentFor(entry: Entry, level: Level, gatewayUrl: string | undefined): string {
  if (level !== 'stub' && gatewayUrl === undefined) return entry.document;
  const server: Schemas['ServerJson'] = JSON.parse(entry.document);
  const { $schema, name, title, description, version, remotes } = server;
  if (level === 'stub') return JSON.stringify({ $schema, name, title, description, version });
  return JSON.stringify({
    ...server,
    remotes: remotes?.map((remote) => viaGateway(remote, gatewayUrl as string)),
  });
}

export function shortSynopsis(entry: Entry): Synopsis {
  const { serverId, displayName, capabilityCategories, risk }: Synopsis = JSON.parse(entry.ownSynopsis);
  const { description }: Schemas['ServerJson'] = JSON.parse(entry.document);
  return { serverId, displayName, description, capabilityCategories, risk, detailsRestricted: true };
}

/** What belongs to the name, and so appears on its latest version only. */
const factsOfName = (entry: Entry, policy: Policy): Partial<Synopsis> => ({
  health: { status: entry.health, reason: entry.healthReason ?? undefined, checkedAt: timestamp(entry.checkedAt) },
  contact: entry.contact ?? undefined,
  successor: entry.successor ?? undefined,
  advisories: (policy.advisoryIntervalSeconds && entry.advisories) || undefined,
  discovery: { href: discoveryPath(entry.name) },
  metadata: {
    synopsisVersion: String(entry.synopsisVersion),
    capabilityVersion: capabilityLabel(entry.capabilityVersion),
    lastValidatedAt: timestamp(entry.validatedAt) ?? null,
    maxAgeSeconds: policy.probeIntervalSeconds,
  },
});

const notesForOverseers = ({ trustReason, revisionTrust, hold, block }: Entry): Partial<Synopsis['trust']> => ({
  reason: trustReason ?? undefined,
  revision: revisionTrust ?? undefined,
  hold: hold ?? undefined,
  block: block ?? undefined,
});

function wholeSynopsisJson(entry: Entry, policy: Policy, seesUnapproved: boolean): Json<Synopsis> {
  const { ownSynopsis, upstream, isLatest, trust: status, productionApproved, drift } = entry;
  const trust = isLatest ? { status, productionApproved, drift } : { status };
  return merged<Synopsis>(
    ownSynopsis,
    toJson({
      origin: upstream === null ? undefined : { upstream },
      trust: seesUnapproved ? { ...trust, ...notesForOverseers(entry) } : trust,
      ...(isLatest && factsOfName(entry, policy)),
    }),
  );
}

export const wholeSynopsis = (entry: Entry, policy: Policy): Synopsis =>
  fromJson(wholeSynopsisJson(entry, policy, false));

/** Only the message is free text. The rest are fixed words and checked times, which need no escaping. */
export function officialMeta(entry: Entry, message = entry.statusMessage): Json<Schemas['OfficialMeta']> {
  const { status, statusChangedAt, publishedAt, updatedAt, isLatest } = entry;
  return (
    `{"status":"${status}",${message === null ? '' : `"statusMessage":${toJson(message)},`}` +
    `"statusChangedAt":"${statusChangedAt}","publishedAt":"${publishedAt}",` +
    `"updatedAt":"${timestamp(updatedAt)}","isLatest":${isLatest}}`
  );
}

export function disclose(entry: Entry, caller: Caller, policy: Policy, view: View = 'served'): Disclosure | undefined {
  const level = levelOf(caller, entry.name, entry.access);
  const seesUnapproved = view === 'all' && level === 'overseer';
  if (level === 'none' || !(entry.served || seesUnapproved)) return undefined;

  return {
    level,
    status: entry.status,
    server: documentFor(entry, level, gatewayUrlFor(entry.name, caller, policy)),
    official: officialMeta(entry, level === 'stub' ? null : entry.statusMessage),
    synopsis: showsDetails(level)
      ? wholeSynopsisJson(entry, policy, seesUnapproved)
      : toJson({ ...shortSynopsis(entry), needsSignIn: level === 'brief' || undefined }),
  };
}

/** Whether `disclose` would show this caller the details of the served version. It builds no answer. */
export const seesDetails = (entry: Entry, caller: Caller): boolean =>
  entry.served && showsDetails(levelOf(caller, entry.name, entry.access));

/** Callers for whom this is the same are told the same of a served version. */
export const viewOf = ({ name, access }: Pick<Entry, 'name' | 'access'>, caller: Caller, policy: Policy): string => {
  const level = levelOf(caller, name, access);
  const told = level === 'overseer' ? 'full' : level;
  return gatewayUrlFor(name, caller, policy) === undefined ? told : `${told} through the gateway`;
};

export const entryJson = ({ server, official, synopsis }: Disclosure | Tombstone): string =>
  `{"server":${server},"_meta":{"${OFFICIAL_KEY}":${official}${synopsis ? `,"${SYNOPSIS_KEY}":${synopsis}` : ''}}}`;

export const tombstoneOf = ({ name, version }: Entry): Tombstone => ({
  status: 'deleted',
  server: toJson({ name, description: 'Removed', version }),
  official: toJson({ status: 'deleted', isLatest: false }),
});

/** What a mirror gets: the version, or a tombstone if it was once served to this caller. */
export function discloseToMirror(
  entry: Entry & Pick<VersionRecord, 'pastAudiences'>,
  caller: Caller,
  policy: Policy,
): Disclosure | Tombstone | undefined {
  const disclosure = disclose(entry, caller, policy);
  if (disclosure) return disclosure;
  const wasServed = oversees(caller, entry.name)
    ? entry.pastAudiences.length > 0
    : belongsTo(caller, entry.pastAudiences);
  return wasServed ? tombstoneOf(entry) : undefined;
}
