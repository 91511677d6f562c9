// The reads of the official API and of the change feed.
import DataLoader from 'dataloader';
import { and, eq, gt, ne, type SQL, sql } from 'drizzle-orm';
import type { Reach } from '../domain/access/access.js';
import type { Entry } from '../domain/access/disclosure.js';
import type { VersionRecord } from '../domain/catalogue/record.js';
import { isAnyOf } from './bulk.js';
import type { Db } from './database.js';
import { selectEntries, selectNearEntries } from './entry-rows.js';
import { servers, versions } from './schema.js';
import { admits, containsText } from './visibility.js';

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
  version?: string;
  includeDeleted: boolean;
  limit: number;
}

const nameAndPosition = ({ search, after }: ListFilter): SQL | undefined =>
  and(afterKey(after), search ? containsText(servers.name, search) : undefined);

const exactVersion = ({ version }: ListFilter): SQL | undefined =>
  version ? eq(versions.version, version) : undefined;

export async function listEntries(db: Db, filter: ListFilter): Promise<Entry[]> {
  const { reach, after, search, version, includeDeleted, limit } = filter;
  const ofName = admits(servers.name, servers.audiences, reach);
  const ofVersion = and(
    sql`${versions.served}`,
    version === 'latest' ? sql`${versions.isLatest}` : exactVersion(filter),
    includeDeleted ? undefined : ne(versions.status, 'deleted'),
  );
  // Most callers see most names, so the next few versions usually fill a page.
  if (!search) {
    const near = await selectNearEntries(db, { ofVersion: and(ofVersion, versionsAfter(after)), ofName, limit });
    if (near.length === limit) return near;
  }
  return selectEntries(db, { where: and(ofVersion, ofName, nameAndPosition(filter)), order: byKey, limit });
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

export const entriesOfName = (db: Db, name: string, wanted?: string[]): Promise<Entry[]> =>
  selectEntries(db, { where: and(eq(versions.name, name), wanted && isAnyOf(versions.version, wanted)) });

export const latestEntries = (db: Db, names: string[]): Promise<Entry[]> =>
  selectEntries(db, { where: and(isAnyOf(versions.name, names), isServedLatest) });

/** Lookups that arrive in one turn of the event loop share a query. Nothing is kept, so each sees current data. */
export function latestEntryLoader(db: Db): (name: string) => Promise<Entry | undefined> {
  async function load(names: readonly string[]): Promise<(Entry | undefined)[]> {
    const byName = new Map((await latestEntries(db, [...names])).map((entry) => [entry.name, entry]));
    return names.map((name) => byName.get(name));
  }
  const loader = new DataLoader(load, { cache: false, maxBatchSize: 100, batchScheduleFn: setImmediate });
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
