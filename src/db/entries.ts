// The reads of the official API and of the change feed.
import DataLoader from 'dataloader';
import { and, eq, gt, ne, or, type SQL, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import type { Reach } from '../domain/access/access.js';
import type { Entry } from '../domain/access/disclosure.js';
import type { Selection } from '../domain/catalogue/collection.js';
import type { VersionRecord } from '../domain/catalogue/record.js';
import { isAnyOf, textArray } from './bulk.js';
import type { Db } from './database.js';
import {
  type Fitted,
  type NearQuery,
  type Stamp,
  type Stamped,
  selectEntries,
  selectLatestEntries,
  selectNearEntries,
  selectNearStamps,
} from './entry-rows.js';
import { servers, versions } from './schema.js';
import { admits, containsText, selectedBy } from './visibility.js';

export type VersionKey = [name: string, version: string];
export type MirrorEntry = Entry & Pick<VersionRecord, 'pastAudiences'>;

const pastAudiences = sql`${versions.pastAudiences} as "pastAudiences"`;

export const byKey = sql`${versions.name}, ${versions.version}`;
export const ofItsName = eq(servers.name, versions.name);
export const isServedLatest = sql`${versions.isLatest} and ${versions.served}`;

const versionsAfter = (key: VersionKey | undefined): SQL | undefined => key && sql`(${byKey}) > (${key[0]}, ${key[1]})`;

/** The bound is repeated for `servers`, or a merge join would read that table from its start. */
export const afterKey = (key: VersionKey | undefined): SQL | undefined =>
  key && sql`${versionsAfter(key)} and ${servers.name} >= ${key[0]}`;

export interface ListFilter {
  reach: Reach;
  after?: VersionKey;
  search?: string;
  /** Only these, which all contain any `search`. */
  names?: string[];
  version?: string;
  includeDeleted: boolean;
  /** A name must be in one of these. */
  within?: Selection[];
  limit: number;
}

const nameAndPosition = ({ search, names, after, within }: ListFilter): SQL | undefined =>
  and(
    afterKey(after),
    within && or(...within.map((selection) => selectedBy(servers.name, selection))),
    names && isAnyOf(servers.name, names),
    search ? containsText(servers.name, search) : undefined,
  );

const exactVersion = ({ version }: ListFilter): SQL | undefined =>
  version ? eq(versions.version, version) : undefined;

const ofVersionIn = (filter: ListFilter): SQL | undefined =>
  and(
    sql`${versions.served}`,
    filter.version === 'latest' ? sql`${versions.isLatest}` : exactVersion(filter),
    filter.includeDeleted ? undefined : ne(versions.status, 'deleted'),
  );

/** Most callers see most names, so the next few versions usually fill a page. */
function nearQueryOf(filter: ListFilter): NearQuery | undefined {
  const { reach, after, search, names, within, limit } = filter;
  if ((search && !names) || within) return undefined;
  return {
    ofVersion: and(ofVersionIn(filter), versionsAfter(after), names && isAnyOf(versions.name, names)),
    ofName: admits(servers.name, servers.audiences, reach),
    limit,
    isNarrow: names !== undefined,
  };
}

export async function listEntries(db: Db, filter: ListFilter): Promise<Stamped[]> {
  const [query, { reach, limit }] = [nearQueryOf(filter), filter];
  const near = query && (await selectNearEntries(db, query));
  if (near && (near.length === limit || near.cut || query.isNarrow)) return near;
  const where = and(ofVersionIn(filter), admits(servers.name, servers.audiences, reach), nameAndPosition(filter));
  return selectEntries(db, { where, order: byKey, limit });
}

/**
 * Gives the stamps of the page that `listEntries` would give, if that can be found cheaply. Requests
 * that arrive together and differ only in their cursor share a query.
 */
export function stampLoader(db: Db): (filter: ListFilter) => Promise<Stamp[] | undefined> {
  const loaders = new LRUCache<string, DataLoader<VersionKey, Stamp[]>>({ max: 100 });
  return async ({ after = ['', ''], ...filter }) => {
    const query = nearQueryOf(filter);
    if (!query) return undefined;
    if (query.isNarrow) return (await selectNearStamps(db, query, [after]))[0];
    const kind = JSON.stringify(filter);
    const load = (starts: readonly VersionKey[]): Promise<Stamp[][]> => selectNearStamps(db, query, starts);
    const loader = loaders.get(kind) ?? new DataLoader(load, { cache: false, maxBatchSize: 8 });
    loaders.set(kind, loader);
    const stamps = await loader.load(after);
    return stamps.length === filter.limit ? stamps : undefined;
  };
}

const wasEverServedTo = (reach: Reach): SQL | undefined =>
  and(sql`${versions.pastAudiences} <> '{}'`, admits(versions.name, versions.pastAudiences, reach));

/** Whether the caller can see no latest version of the name: it has none, is held, or does not admit the caller. */
const showsNoLatestTo = (reach: Reach): SQL =>
  sql`(${servers.latestVersion} is null or ${servers.hold} is not null
    or not ${admits(servers.name, servers.audiences, reach) ?? sql`true`})`;

/** With `latest`, a name that shows no latest version brings its withdrawn ones, so that a mirror drops it. */
export const listUpdatedEntries = (db: Db, since: number, filter: ListFilter): Promise<MirrorEntry[]> =>
  selectEntries(db, {
    also: pastAudiences,
    where: and(
      gt(versions.updatedAt, since),
      wasEverServedTo(filter.reach),
      nameAndPosition(filter),
      filter.version === 'latest'
        ? sql`(${versions.isLatest} or ${showsNoLatestTo(filter.reach)})`
        : exactVersion(filter),
    ),
    order: byKey,
    limit: filter.limit,
  });

export const entryAt = async (db: Db, name: string, version: string): Promise<Entry | undefined> =>
  (await selectEntries(db, { where: and(eq(versions.name, name), eq(versions.version, version)) }))[0];

/** Those of the first versions that fit a page, in the order given. */
export const entriesOfName = (db: Db, name: string, wanted: string[]): Promise<Fitted<Entry>> =>
  selectEntries(db, {
    where: and(eq(versions.name, name), isAnyOf(versions.version, wanted)),
    order: sql`array_position(${textArray(wanted)}, version collate "default")`,
  });

export type VersionHead = Pick<Entry, 'version' | 'publishedAt' | 'status' | 'served' | 'isLatest'>;

/** Enough to choose among a name's versions without loading any. */
export function headsOf(db: Db, name: string): Promise<VersionHead[]> {
  const { version, publishedAt, status, served, isLatest } = versions;
  return db.select({ version, publishedAt, status, served, isLatest }).from(versions).where(eq(versions.name, name));
}

/** A page's bytes at a time. */
export async function* latestEntries(db: Db, names: string[]): AsyncGenerator<Entry[]> {
  for (let rest = names; rest.length > 0; ) {
    const entries = await selectLatestEntries(db, rest);
    yield entries;
    const last = entries.at(-1)?.name ?? '';
    rest = entries.cut ? rest.filter((name) => name > last) : [];
  }
}

/**
 * Lookups that arrive together share a query. Nothing is kept, so each sees current data. Batches are small, so that the
 * database works on one while this process answers another.
 */
export function latestEntryLoader(db: Db): (name: string) => Promise<Entry | undefined> {
  async function load(names: readonly string[]): Promise<(Entry | undefined)[]> {
    const byName = new Map<string, Entry>();
    for await (const entries of latestEntries(db, [...names]))
      for (const entry of entries) byName.set(entry.name, entry);
    return names.map((name) => byName.get(name));
  }
  const loader = new DataLoader(load, { cache: false, maxBatchSize: 16 });
  return (name) => loader.load(name);
}

export const entriesChangedAfter = (
  db: Db,
  [at, name, version]: [number, ...VersionKey],
  reach: Reach,
  limit: number,
): Promise<MirrorEntry[]> =>
  selectEntries(db, {
    also: pastAudiences,
    where: and(sql`(${versions.updatedAt}, ${byKey}) > (${at}, ${name}, ${version})`, wasEverServedTo(reach)),
    order: sql`${versions.updatedAt}, ${byKey}`,
    limit,
  });
