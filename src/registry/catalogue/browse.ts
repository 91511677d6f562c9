// The official API's reads.

import { z } from 'zod';
import {
  entriesOfName,
  entryAt,
  headsOf,
  type ListFilter,
  listEntries,
  listUpdatedEntries,
  type VersionKey,
} from '../../db/entries.js';
import { nameIn, type Stamp, type Stamped, versionIn } from '../../db/entry-rows.js';
import { withheldEntries } from '../../db/oversight.js';
import { reachOf } from '../../domain/access/access.js';
import { type Caller, oversees, requireRole } from '../../domain/access/caller.js';
import {
  type Disclosure,
  disclose,
  discloseToMirror,
  type Entry,
  type Tombstone,
  tombstoneOf,
} from '../../domain/access/disclosure.js';
import { selects } from '../../domain/catalogue/collection.js';
import { comparePublication, highest } from '../../domain/catalogue/versions.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { notFound, RegistryError } from '../../domain/errors.js';
import type { operations, Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';
import { requireCollection } from './collections.js';
import type { Load } from './entry-bytes.js';

const VERSIONS_A_QUERY = 500;

type ListQuery = NonNullable<operations['listServers']['parameters']['query']>;

/** A cursor carries its filter, because VS Code drops `search` from the second page on. */
const listCursor = z.object({
  after: z.tuple([z.string(), z.string()]),
  search: z.string().optional(),
  version: z.string().optional(),
  since: z.int().optional(),
  deleted: z.boolean().optional(),
});

export interface EntryPage<Shown = Disclosure> {
  servers: (Shown | Disclosure | Tombstone)[];
  metadata: Schemas['Page'];
}

/** Turns a page's entries into what a caller is shown. With `find`, it may have that ready. */
interface Presenter<Shown> {
  make(page: Stamped[], caller: Caller, search?: string): Shown[] | Promise<Shown[]>;
  find?(page: Stamp[], caller: Caller, search: string | undefined, load: Load): Promise<Shown[] | undefined>;
}

export const listServers = (
  registry: Registry,
  caller: Caller,
  query: ListQuery,
  collectionId?: string,
): Promise<EntryPage> =>
  listThrough(
    { make: (page) => page.flatMap((entry) => disclose(entry, caller, registry.policy) ?? []) },
    registry,
    caller,
    query,
    collectionId,
  );

/** The same page for sending, with runs of its entries written out already where that saves work. */
export const listServerBytes = (
  registry: Registry,
  caller: Caller,
  query: ListQuery,
  collectionId?: string,
): Promise<EntryPage<Buffer>> => listThrough(registry.entryBytes, registry, caller, query, collectionId);

async function listThrough<Shown>(
  presenter: Presenter<Shown>,
  { database, policy, listStamps, nameIndex }: Registry,
  caller: Caller,
  query: ListQuery,
  collectionId?: string,
): Promise<EntryPage<Shown>> {
  requireRole(caller, 'anonymous');
  const collection = collectionId === undefined ? undefined : await requireCollection(database.db, collectionId);
  if (query.updated_since !== undefined && query.include_deleted === false) {
    throw new RegistryError('bad_request', 'include_deleted: cannot be false together with updated_since');
  }
  const cursor = decodeCursor(query.cursor, listCursor);
  const search = query.search ?? cursor?.search;
  const version = query.version ?? cursor?.version;
  const since = query.updated_since === undefined ? cursor?.since : Date.parse(query.updated_since);
  const deleted = query.include_deleted ?? cursor?.deleted;
  const size = pageSize(query.limit);
  const former = collection?.former.filter(({ until }) => since !== undefined && until > since) ?? [];
  const filter: ListFilter = {
    reach: reachOf(caller),
    after: cursor?.after,
    search,
    version,
    includeDeleted: deleted ?? false,
    within: collection && [collection, ...former],
    limit: size + 1,
  };

  const positionAt = (...after: VersionKey): object => ({ after, search, version, since, deleted });
  const positionOf = (last: Entry): object => positionAt(last.name, last.version);
  // Entering a collection is an update too, or a mirror that asks from the newest time it has seen would miss it.
  const dated = <Row extends Entry>(row: Row): Row =>
    collection ? { ...row, updatedAt: Math.max(row.updatedAt, collection.changedAt) } : row;
  async function pageWhere(asked: ListFilter): Promise<EntryPage<Shown>> {
    const stamps = presenter.find && (await listStamps(asked));
    const known = stamps && pageOf(stamps, size, (last) => positionAt(nameIn(last), versionIn(last)));
    const load: Load = (names) => listEntries(database.db, { ...asked, names });
    const servers = known && (await presenter.find?.(known.items, caller, search, load));
    if (servers) return { servers, metadata: known.metadata };
    const { items, metadata } = pageOf(await listEntries(database.db, asked), size, positionOf);
    return { servers: await presenter.make(items.map(dated), caller, search), metadata };
  }

  if (since === undefined) {
    if (!search) return pageWhere(filter);
    const most = 2 * filter.limit;
    const names = await nameIndex.containing(search, filter.after?.[0] ?? '', most);
    const page = await pageWhere({ ...filter, names });
    // Only where the caller is shown few of many names does the database have to look through them all.
    return names.length < most || page.metadata.nextCursor ? page : pageWhere(filter);
  }
  const from = collection && collection.changedAt > since ? -1 : since;
  const { items, metadata } = pageOf(await listUpdatedEntries(database.db, from, filter), size, positionOf);
  const servers = items.flatMap((entry) => {
    const shown = discloseToMirror(dated(entry), caller, policy);
    return shown && collection && !selects(collection, entry.name) ? tombstoneOf(entry) : (shown ?? []);
  });
  return { servers, metadata };
}

export async function listWithheld(
  { database, policy }: Registry,
  caller: Caller,
  query: { cursor?: string; limit?: number },
): Promise<EntryPage> {
  requireRole(caller, 'overseer');
  const [size, after] = [pageSize(query.limit), decodeCursor(query.cursor, listCursor.shape.after)];
  const rows = await withheldEntries(database.db, reachOf(caller), after, size + 1);
  const { items, metadata } = pageOf(rows, size, ({ name, version }) => [name, version]);
  return { servers: items.flatMap((entry) => disclose(entry, caller, policy, 'all') ?? []), metadata };
}

/** All of a name's versions may be too many to hold, so they come a page's bytes at a time. */
export interface VersionList {
  first: Disclosure[];
  /** Absent where `first` is all. */
  rest?: AsyncIterable<Disclosure[]>;
}

export async function versionList(
  { database, policy }: Registry,
  caller: Caller,
  name: string,
  wanted: string[],
): Promise<VersionList> {
  let left = wanted;
  async function next(): Promise<Disclosure[]> {
    const asked = left.slice(0, VERSIONS_A_QUERY);
    const entries = await entriesOfName(database.db, name, asked);
    left = left.slice(entries.cut ? left.indexOf(entries.at(-1)?.version ?? '') + 1 : asked.length);
    return entries.flatMap((entry) => disclose(entry, caller, policy, 'all') ?? []);
  }
  async function* rest(): AsyncGenerator<Disclosure[]> {
    while (left.length > 0) yield next();
  }
  const first = await next();
  return { first, rest: left.length > 0 ? rest() : undefined };
}

export async function listVersions(
  registry: Registry,
  caller: Caller,
  name: string,
  includeDeleted = false,
): Promise<VersionList> {
  requireRole(caller, 'anonymous');
  const heads = await headsOf(registry.database.db, name);
  if (heads.length > VERSIONS_A_QUERY) await takeTurn();
  const wanted = heads
    .filter(({ status, served }) => (includeDeleted || status !== 'deleted') && (served || oversees(caller, name)))
    .sort((a, b) => comparePublication(b, a));
  const list = await versionList(
    registry,
    caller,
    name,
    wanted.map(({ version }) => version),
  );
  if (list.first.length === 0) throw notFound();
  return list;
}

async function getLatest(
  { database, policy, latestEntry }: Registry,
  caller: Caller,
  name: string,
  includeDeleted = false,
): Promise<Disclosure> {
  let entry = await latestEntry(name);
  if (!entry && includeDeleted) {
    const top = highest((await headsOf(database.db, name)).filter(({ served }) => served));
    entry = top && (await entryAt(database.db, name, top.version));
  }
  const disclosure = entry && disclose(entry, caller, policy);
  if (!disclosure) throw notFound();
  return disclosure;
}

export async function getSynopsis(registry: Registry, caller: Caller, name: string): Promise<Disclosure> {
  requireRole(caller, 'reader');
  return getLatest(registry, caller, name);
}

export function listCategories({ policy }: Registry, caller: Caller): Schemas['CategoryList'] {
  requireRole(caller, 'anonymous');
  return { categories: policy.categories };
}

export async function getVersion(
  registry: Registry,
  caller: Caller,
  name: string,
  version: string,
  includeDeleted = false,
): Promise<Disclosure> {
  requireRole(caller, 'anonymous');
  if (version === 'latest') return getLatest(registry, caller, name, includeDeleted);
  const entry = await entryAt(registry.database.db, name, version);
  const disclosure = entry && disclose(entry, caller, registry.policy, 'all');
  if (!disclosure || (disclosure.status === 'deleted' && !includeDeleted)) throw notFound();
  return disclosure;
}
