// Reads served latest versions with all that is approved about them, for search and for discovery.
import { and, eq, gt, or, sql } from 'drizzle-orm';
import type { Access, Reach } from '../domain/access/access.js';
import { submissionOf } from '../domain/catalogue/content.js';
import type { ListedSource, Listing } from '../domain/catalogue/listing.js';
import { packageUrl } from '../domain/catalogue/packages.js';
import { blankSource } from '../domain/trust/sources.js';
import { isAnyOf } from './bulk.js';
import type { Db } from './database.js';
import { isServedLatest, ofItsName } from './entries.js';
import { selectEntries } from './entry-rows.js';
import { servers, sources, versions } from './schema.js';
import { admits, fitsPattern } from './visibility.js';

/** Choose the names with `onEachPart`: their pins may be large. */
export async function listingsOf(db: Db, names: string[]): Promise<Listing[]> {
  const rows = await selectEntries<{ declared: string | null; rules: string }>(db, {
    texts: { declared: 'declared', rules: 'offer_rules' },
    where: and(isServedLatest, isAnyOf(versions.name, names)),
  });
  if (rows.length === 0) return [];
  const { name, url, health, reason, checkedAt, dueAt, pin, personalForms, announced } = sources;
  const stored = await db
    .select({ name, url, health, reason, checkedAt, dueAt, pin, personalForms, announced })
    .from(sources)
    .where(
      and(
        isAnyOf(
          sources.name,
          rows.map((row) => row.name),
        ),
        sql`${sources.active}`,
      ),
    );
  const byUrl = new Map(stored.map((source) => [`${source.name} ${source.url}`, source]));
  return rows.map((entry) => {
    const { server, declared = {} } = submissionOf(entry);
    const at = (url: string): ListedSource =>
      byUrl.get(`${entry.name} ${url}`) ?? blankSource({ type: 'package', url });
    return {
      entry,
      server,
      declared,
      rules: JSON.parse(entry.rules),
      remotes: (server.remotes ?? []).map(({ type, url, headers, variables }) => ({
        ...at(url),
        type,
        headers,
        variables,
      })),
      packages: (server.packages ?? []).map((one) => ({ ...at(packageUrl(one)), package: one })),
    };
  });
}

export async function servedNamesAfter(db: Db, name: string, limit: number, reach?: Reach): Promise<string[]> {
  const rows = await db
    .select({ name: servers.name })
    .from(servers)
    .where(
      and(
        gt(servers.name, name),
        sql`latest_version is not null and hold is null`,
        reach && admits(servers.name, servers.audiences, reach),
      ),
    )
    .orderBy(servers.name)
    .limit(limit);
  return rows.map((row) => row.name);
}

export const healthHistoryOf = async (db: Db, name: string): Promise<(typeof servers.$inferSelect)['healthHistory']> =>
  (await db.select({ history: servers.healthHistory }).from(servers).where(eq(servers.name, name)))[0]?.history ?? [];

/** The served names with a remote that fit any of the patterns, with who may see each. */
export const remoteNamesLike = (db: Db, patterns: string[]): Promise<{ name: string; access: Access }[]> =>
  db
    .select({ name: servers.name, access: servers.access })
    .from(versions)
    .innerJoin(servers, ofItsName)
    .where(
      and(
        isServedLatest,
        or(sql`false`, ...patterns.map((pattern) => fitsPattern(servers.name, pattern))),
        sql`json_array_length(traits::json -> 'remotes') > 0`,
      ),
    )
    .orderBy(servers.name);

/** Why a name has no listing. */
export async function whyNotServed(db: Db, name: string): Promise<'no_such_server' | 'on_hold' | 'not_approved'> {
  const [row] = await db.select({ hold: servers.hold }).from(servers).where(eq(servers.name, name));
  if (!row) return 'no_such_server';
  return row.hold ? 'on_hold' : 'not_approved';
}
