// Reads versions with the facts of their names. The driver and drizzle take their time by the column, and on this path,
// the busiest, 25 columns cost more than the query. So most of them travel as one, a line each.
import { type SQL, sql } from 'drizzle-orm';
import { PgDialect } from 'drizzle-orm/pg-core';
import { LRUCache } from 'lru-cache';
import type { Access } from '../domain/access/access.js';
import type { Entry } from '../domain/access/disclosure.js';
import { textArray } from './bulk.js';
import { type Db, PLAN_ONCE, rowsOf } from './database.js';
import { bytesOf, PAGE_BYTES } from './sizes.js';

/** None holds a line break: free text is turned into JSON, and the rest is JSON, a number or a fixed word. */
const OF_VERSION = {
  document: 'document',
  ownSynopsis: 'profile',
  status: 'status',
  statusMessage: 'to_json(status_message)',
  statusChangedAt: 'status_changed_at',
  publishedAt: 'published_at',
  updatedAt: 'updated_at',
  trust: 'trust',
  trustReason: 'to_json(trust_reason)',
  // Parsing a large edit for one word would be slow, and that word always comes first.
  revisionTrust: `substring(left(revision, 20) from '^\\{"trust":("[a-z]+")')`,
  isLatest: 'is_latest',
  served: 'served',
  block: 'block',
};
const OF_NAME = {
  access: 'access',
  hold: 'hold',
  upstream: 'to_json(upstream)',
  contact: 'to_json(contact)',
  successor: 'to_json(successor)',
  advisories: 'advisories',
  health: 'health',
  healthReason: 'to_json(health_reason)',
  drift: 'drift',
  productionApproved: 'production_approved',
  checkedAt: 'checked_at',
  validatedAt: 'validated_at',
  synopsisVersion: 'synopsis_version',
  capabilityVersion: 'capability_version',
};

const PACKED = { ...OF_VERSION, ...OF_NAME };

const LINE = Object.fromEntries(Object.keys(PACKED).map((field, line) => [field, line])) as Record<
  keyof typeof PACKED,
  number
>;

const packing = (columns: object): string => `concat(${Object.values(columns).join(`, E'\\n', `)})`;

/**
 * Names and versions stay apart: search keeps them, and a piece of a string keeps the whole of it in memory.
 * A row that begins past a page's bytes comes without its texts.
 */
const selecting = (columns: object, fits: SQL): SQL =>
  sql`versions.name, version, case when ${fits} then ${sql.raw(packing(columns))} end as packed`;

const fitsAfter = (bytes: SQL, order: SQL): SQL =>
  sql`coalesce(sum(${bytes}) over (order by ${order} rows between unbounded preceding and 1 preceding), 0) < ${PAGE_BYTES}`;

const KEY = sql`versions.name, version`;
const SERVED_BYTES = bytesOf('document', 'profile');
/**
 * `updated_at` moves with all that is served of a version. PostgreSQL gives the name's row a new `xmin` at every update,
 * also at one that makes no event, such as a probe's timestamp.
 */
const STAMP = `concat(versions.name, ' ', name_xmin, ' ', updated_at, ' ', version)`;
const NEAR_COLUMNS = selecting({ ...OF_VERSION, facts: 'facts', stamp: STAMP }, fitsAfter(SERVED_BYTES, KEY));
const FACTS = sql.raw(`${packing(OF_NAME)} as facts, xmin as name_xmin`);

/** Most names share a few access settings, and what is derived from one is remembered by its identity. */
const accessSettings = new LRUCache<string, Access>({ max: 200, memoMethod: (json) => JSON.parse(json) });

const parseOrNull = <Value>(json: string | undefined): Value | null => (json ? JSON.parse(json) : null);

interface Row {
  name: string;
  version: string;
  packed: string | null;
}

/** `cut` is true where further rows were found, and left out for their size. */
export type Fitted<Item> = Item[] & { cut?: boolean };

function fitted<Given extends Row, Item>(rows: Given[], itemOf: (row: Given) => Item): Fitted<Item> {
  const items = rows.filter(({ packed }) => packed !== null).map(itemOf);
  return Object.assign(items, { cut: items.length < rows.length });
}

function entryOf({ name, version, packed }: Row): Entry {
  const lines = (packed as string).split('\n');
  return {
    name,
    version,
    document: lines[LINE.document] as string,
    ownSynopsis: lines[LINE.ownSynopsis] as string,
    status: lines[LINE.status] as Entry['status'],
    statusMessage: parseOrNull(lines[LINE.statusMessage]),
    statusChangedAt: lines[LINE.statusChangedAt] as string,
    publishedAt: lines[LINE.publishedAt] as string,
    updatedAt: Number(lines[LINE.updatedAt]),
    trust: lines[LINE.trust] as Entry['trust'],
    trustReason: parseOrNull(lines[LINE.trustReason]),
    revisionTrust: parseOrNull(lines[LINE.revisionTrust]),
    isLatest: lines[LINE.isLatest] === 't',
    served: lines[LINE.served] === 't',
    block: parseOrNull(lines[LINE.block]),
    contact: parseOrNull(lines[LINE.contact]),
    successor: parseOrNull(lines[LINE.successor]),
    advisories: parseOrNull(lines[LINE.advisories]),
    access: accessSettings.memo(lines[LINE.access] as string),
    hold: parseOrNull(lines[LINE.hold]),
    upstream: parseOrNull(lines[LINE.upstream]),
    health: lines[LINE.health] as Entry['health'],
    healthReason: parseOrNull(lines[LINE.healthReason]),
    drift: lines[LINE.drift] as Entry['drift'],
    productionApproved: lines[LINE.productionApproved] === 't',
    checkedAt: parseOrNull(lines[LINE.checkedAt]),
    validatedAt: parseOrNull(lines[LINE.validatedAt]),
    synopsisVersion: Number(lines[LINE.synopsisVersion]),
    capabilityVersion: Number(lines[LINE.capabilityVersion]),
  };
}

export interface EntryQuery {
  where: SQL | undefined;
  /** Further small columns, named as the fields that they fill. */
  also?: SQL;
  /** Further long columns, by their fields. They come as text, and count towards the page's bytes. */
  texts?: Record<string, string>;
  order?: SQL;
  limit?: number;
}

export async function selectEntries<More = unknown>(
  db: Db,
  { where = sql`true`, also, texts = {}, order = KEY, limit }: EntryQuery,
): Promise<Fitted<Entry & More>> {
  const fits = fitsAfter(sql`${SERVED_BYTES} + ${bytesOf('null::text', ...Object.values(texts))}`, order);
  const more = [
    ...(also ? [also] : []),
    ...Object.entries(texts).map(
      ([field, column]) => sql`case when ${fits} then ${sql.raw(column)} end as ${sql.identifier(field)}`,
    ),
  ];
  const rows = await rowsOf<Row & More>(
    db,
    sql`select ${sql.join([selecting(PACKED, fits), ...more], sql`, `)} from versions join servers on servers.name = versions.name
      where ${where} order by ${order} limit ${limit ?? null}`,
  );
  return fitted(rows, (row) => (more.length > 0 ? Object.assign(entryOf(row), row) : (entryOf(row) as Entry & More)));
}

const LATEST_COLUMNS = sql.raw(
  new PgDialect().sqlToQuery(selecting(PACKED, fitsAfter(SERVED_BYTES, KEY)).inlineParams()).sql,
);

/** The served latest version of each name. It is written and planned once, since both cost more than running it. */
export async function selectLatestEntries(db: Db, names: string[]): Promise<Fitted<Entry>> {
  const rows = await rowsOf<Row>(
    db,
    sql`${sql.raw(PLAN_ONCE)} select ${LATEST_COLUMNS}
      from unnest(${textArray([...new Set(names)])}) as asked(name),
        lateral (select * from versions where name = asked.name collate "C" and is_latest and served offset 0) as versions,
        lateral (select * from servers where name = versions.name offset 0) as servers
      order by ${KEY}`,
  );
  return fitted(rows, entryOf);
}

export interface NearQuery {
  ofVersion?: SQL;
  ofName?: SQL;
  limit: number;
  /** Where `ofVersion` leaves few enough to look at them all. A short result then is all that there is. */
  isNarrow?: boolean;
}

/** Names a served version, and differs whenever a list would show it differently to some caller. */
export type Stamp = string;
export type Stamped = Entry & { stamp?: Stamp };

export const nameIn = (stamp: Stamp): string => stamp.slice(0, stamp.indexOf(' '));
export const versionIn = (stamp: Stamp): string => stamp.split(' ').slice(3).join(' ');

/**
 * A page from among the next few versions in key order. It leaves the planner no join to weigh, and packs each name's
 * facts once, which saves a third of the database's time. A short result does not mean that there are no more.
 */
export async function selectNearEntries(
  db: Db,
  { ofVersion, ofName, limit, isNarrow }: NearQuery,
): Promise<Fitted<Stamped>> {
  const rows = await rowsOf<Row>(
    db,
    sql`select ${NEAR_COLUMNS}
      from (select * from versions where ${ofVersion ?? sql`true`} order by name, version limit ${isNarrow ? null : 2 * limit}) as versions,
        lateral (select ${FACTS} from servers where name = versions.name and ${ofName ?? sql`true`} offset 0) as servers
      order by name, version limit ${limit}`,
  );
  return fitted(rows, (row) =>
    Object.assign(entryOf(row), { stamp: row.packed?.slice(row.packed.lastIndexOf('\n') + 1) ?? '' }),
  );
}

const STAMP_PAGES = [11, 31, 101];

/**
 * Such pages as stamps alone, one page after each of the `starts`. The index `versions_listed` holds all that this needs
 * of a version. `string_agg` takes its rows in the order of the subquery, since nothing joins or groups them.
 */
export async function selectNearStamps(
  db: Db,
  { ofVersion, ofName, limit, isNarrow }: NearQuery,
  starts: readonly [name: string, version: string][],
): Promise<Stamp[][]> {
  // The limits stand in the text, or PostgreSQL would plan it anew each time. Only a few sizes are used, because every
  // connection keeps each text prepared.
  const size = STAMP_PAGES.find((count) => count >= limit) ?? limit;
  const page = sql.raw(size.toFixed());
  const near = sql.raw(isNarrow ? 'all' : (2 * size).toFixed());
  const rows = await rowsOf<{ stamps: string | null }>(
    db,
    sql`${sql.raw(PLAN_ONCE)} select (
      select string_agg(line, E'\\n') from (
        select ${sql.raw(STAMP)} as line
        from (select name, version, updated_at from versions
            where ${ofVersion ?? sql`true`} and (name, version) > (start.name collate "C", start.version collate "C")
            order by name, version limit ${near}) as versions,
          lateral (select xmin as name_xmin from servers where name = versions.name and ${ofName ?? sql`true`} offset 0) as servers
        order by name, version limit ${page}) as page) as stamps
      from unnest(${textArray(starts.map(([name]) => name))}, ${textArray(starts.map(([, version]) => version))})
        with ordinality as start(name, version, place) order by place`,
  );
  return rows.map(({ stamps }) => stamps?.split('\n', limit) ?? []);
}
