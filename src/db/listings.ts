// Reads served latest versions with all that is approved about them, for search and for discovery.
import { and, eq, gt, type SQL, sql } from 'drizzle-orm';
import type { Reach } from '../domain/access/access.js';
import { submissionOf } from '../domain/catalogue/content.js';
import type { Listing } from '../domain/catalogue/listing.js';
import { isAnyOf } from './bulk.js';
import type { Db } from './database.js';
import { byKey, isServedLatest } from './entries.js';
import { selectEntries } from './entry-rows.js';
import { remotes, servers, versions } from './schema.js';
import { admits } from './visibility.js';

async function listingsWhere(db: Db, condition: SQL | undefined, limit: number): Promise<Listing[]> {
  const rows = await selectEntries<{ declared: string | null }>(db, {
    also: sql`${versions.declared}`,
    where: and(isServedLatest, condition),
    order: byKey,
    limit,
  });
  if (rows.length === 0) return [];
  const { name, url, health, reason, checkedAt, dueAt, pin, announced } = remotes;
  const stored = await db
    .select({ name, url, health, reason, checkedAt, dueAt, pin, announced })
    .from(remotes)
    .where(
      and(
        isAnyOf(
          remotes.name,
          rows.map((row) => row.name),
        ),
        sql`${remotes.active}`,
      ),
    );
  const byUrl = new Map(stored.map((remote) => [`${remote.name} ${remote.url}`, remote]));
  return rows.map((entry) => {
    const { server, declared = {} } = submissionOf(entry);
    const used = (server.remotes ?? []).flatMap(({ type, url }) => {
      const remote = byUrl.get(`${entry.name} ${url}`);
      return remote ? { ...remote, type } : [];
    });
    return { entry, server, declared, remotes: used };
  });
}

export const listingsOf = (db: Db, names: string[]): Promise<Listing[]> =>
  listingsWhere(db, isAnyOf(versions.name, names), names.length);

export const listingsAfter = (db: Db, name: string, limit: number, reach?: Reach): Promise<Listing[]> =>
  listingsWhere(
    db,
    and(gt(versions.name, name), gt(servers.name, name), reach && admits(servers.name, servers.audiences, reach)),
    limit,
  );

export const healthHistoryOf = async (db: Db, name: string): Promise<(typeof servers.$inferSelect)['healthHistory']> =>
  (await db.select({ history: servers.healthHistory }).from(servers).where(eq(servers.name, name)))[0]?.history ?? [];
