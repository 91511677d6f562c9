// Loads and saves whole names, for writes and for reviews.
import { and, eq, getTableColumns, sql } from 'drizzle-orm';
import { submissionOf } from '../domain/catalogue/content.js';
import type { RemoteRecord, ServerRecord, ServerState, VersionRecord } from '../domain/catalogue/record.js';
import { sha256 } from '../domain/digest.js';
import type { Submission } from '../domain/document/check.js';
import { notFound } from '../domain/errors.js';
import { insertAll, isAnyOf, textArray, updateAll } from './bulk.js';
import type { Db } from './database.js';
import { remotes, servers, versions } from './schema.js';

const {
  document: _document,
  declared: _declared,
  ownSynopsis: _ownSynopsis,
  ...versionColumns
} = getTableColumns(versions);
const { urlDigest: _urlDigest, leasedUntil: _leasedUntil, ...remoteColumns } = getTableColumns(remotes);

/** Holds each name until the transaction ends, whether it exists or not. One order for all rules out deadlocks. */
export async function lockNames(tx: Db, names: string[]): Promise<void> {
  await tx.execute(sql`
    select pg_advisory_xact_lock(key)
    from (select distinct hashtextextended(name, 0) as key from unnest(${textArray(names)}) as name order by key) as keys`);
}

export async function loadRecords(db: Db, names: string[]): Promise<Map<string, ServerRecord>> {
  const states = await db.select().from(servers).where(isAnyOf(servers.name, names));
  const records = new Map<string, ServerRecord>(
    states.map((state) => [state.name, { state, versions: [], remotes: [], events: [] }]),
  );
  if (records.size === 0) return records;
  for (const { name, ...version } of await db
    .select(versionColumns)
    .from(versions)
    .where(isAnyOf(versions.name, names))) {
    records.get(name)?.versions.push(version);
  }
  for (const { name, ...remote } of await db.select(remoteColumns).from(remotes).where(isAnyOf(remotes.name, names))) {
    records.get(name)?.remotes.push(remote);
  }
  return records;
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

export async function saveNames(tx: Db, states: ServerState[], changed: [name: string, RemoteRecord][]): Promise<void> {
  await insertAll(tx, servers, states, ['name']);
  const rows = changed.map(([name, remote]) => ({ ...remote, name, urlDigest: sha256(remote.url) }));
  await insertAll(tx, remotes, rows, ['name', 'urlDigest']);
}

export async function saveVersions(tx: Db, changed: [name: string, VersionRecord][]): Promise<void> {
  const key = ['name', 'version'];
  const rows = changed.map(([name, { newContent, ...version }]) => ({ head: { ...version, name }, newContent }));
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
