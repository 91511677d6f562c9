// Loads and saves whole names, for writes and for reviews.
import { and, eq, getTableColumns, sql } from 'drizzle-orm';
import { outlineOf, submissionOf } from '../domain/catalogue/content.js';
import {
  findVersion,
  type ServerRecord,
  type ServerState,
  type SourceRecord,
  type VersionRecord,
} from '../domain/catalogue/record.js';
import { sha256 } from '../domain/digest.js';
import type { Submission } from '../domain/document/check.js';
import { notFound } from '../domain/errors.js';
import { type Neighbours, sourceDigestsOf } from '../domain/trust/neighbours.js';
import { insertAll, isAnyOf, textArray, updateAll } from './bulk.js';
import { type Db, rowsOf } from './database.js';
import { blocksInForce } from './package-blocks.js';
import { servers, sources, versions } from './schema.js';

const {
  document: _document,
  declared: _declared,
  ownSynopsis: _ownSynopsis,
  submittedBy: _submittedBy,
  ...versionColumns
} = getTableColumns(versions);
const { urlDigest: _urlDigest, leasedUntil: _leasedUntil, ...sourceColumns } = getTableColumns(sources);

/** Holds each name until the transaction ends, whether it exists or not. Twins in letter case share a lock, and one order rules out deadlocks. */
export async function lockNames(tx: Db, names: string[]): Promise<void> {
  await tx.execute(sql`
    select pg_advisory_xact_lock(key)
    from (select distinct hashtextextended(lower(name), 0) as key from unnest(${textArray(names)}) as name order by key) as keys`);
}

export async function loadSources(db: Db, names: string[]): Promise<Map<string, SourceRecord[]>> {
  const byName = new Map<string, SourceRecord[]>(names.map((name) => [name, []]));
  const rows = await db.select(sourceColumns).from(sources).where(isAnyOf(sources.name, names));
  for (const { name, ...source } of rows) byName.get(name)?.push(source);
  return byName;
}

export async function loadRecords(db: Db, names: string[], now: number): Promise<Map<string, ServerRecord>> {
  const states = await db.select().from(servers).where(isAnyOf(servers.name, names));
  const records = new Map<string, ServerRecord>(
    states.map((state) => [state.name, { state, versions: [], sources: [], now, events: [] }]),
  );
  if (records.size === 0) return records;
  for (const { name, ...version } of await db
    .select(versionColumns)
    .from(versions)
    .where(isAnyOf(versions.name, names))) {
    records.get(name)?.versions.push(version);
  }
  for (const [name, own] of await loadSources(db, names)) records.get(name)?.sources.push(...own);
  return records;
}

export async function loadNeighbours(tx: Db, written: ServerRecord[], proposed: Submission[]): Promise<Neighbours> {
  const folded = written.map(({ state }) => state.name.toLowerCase());
  const similar = await tx
    .select({ name: servers.name })
    .from(servers)
    .where(sql`lower(name) = any(${textArray(folded)})`);
  const digests = textArray(sourceDigestsOf(proposed.map(outlineOf)));
  // Two rows are enough to know whether another name holds this source.
  const held = await rowsOf<{ digest: string; first: string; last: string }>(
    tx,
    sql`select digest, min(name) as first, max(name) as last from servers, unnest(held_sources) as digest
      where hold is not null and digest in (select unnest(${digests})) group by digest`,
  );
  const holders = new Map(held.map(({ digest, first, last }) => [digest, [first, last]]));
  const editsPackages = proposed.some(
    ({ server }) =>
      server.packages?.length &&
      written.some((one) => one.state.name === server.name && findVersion(one, server.version)),
  );
  const blocks = editsPackages ? await blocksInForce(tx) : [];
  return { similarNames: similar.map(({ name }) => name), holders, written, blocks };
}

export async function loadSubmission(db: Db, name: string, version: VersionRecord): Promise<Submission> {
  if (version.newContent) return submissionOf(version.newContent);
  const [content] = await db
    .select({ document: versions.document, declared: versions.declared })
    .from(versions)
    .where(and(eq(versions.name, name), eq(versions.version, version.version)));
  if (!content) throw notFound();
  return submissionOf(content);
}

export async function saveNames(tx: Db, states: ServerState[], changed: [name: string, SourceRecord][]): Promise<void> {
  await insertAll(tx, servers, states, ['name']);
  const rows = changed.map(([name, source]) => ({ ...source, name, urlDigest: sha256(source.url) }));
  await insertAll(tx, sources, rows, ['name', 'urlDigest']);
}

export async function saveVersions(tx: Db, changed: [name: string, VersionRecord][]): Promise<void> {
  const key = ['name', 'version'];
  const rows = changed.map(([name, { newContent, ...version }]) => ({
    head: { ...version, name, submittedBy: (version.revision ?? version).provenance.authors.at(-1)?.id },
    newContent,
  }));
  await updateAll(
    tx,
    versions,
    rows.flatMap(({ head, newContent }) => (newContent ? [] : head)),
    key,
  );
  await insertAll(
    tx,
    versions,
    rows.flatMap(({ head, newContent }) => (newContent ? { ...head, ...newContent } : [])),
    key,
  );
}
