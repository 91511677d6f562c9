// A full read of an upstream starts with every version that is mirrored from it, and strikes off those that it meets.
import { and, eq, ne, or, sql } from 'drizzle-orm';
import { isAnyOf, textArray } from './bulk.js';
import type { Database, Db } from './database.js';
import { ofItsName } from './entries.js';
import { servers, unlistedVersions, versions } from './schema.js';

type Key = { name: string; version: string };

const isOf = (upstream: string): ReturnType<typeof eq> => eq(unlistedVersions.upstream, upstream);

export const markAllUnlisted = (database: Database, upstream: string): Promise<void> =>
  database.transaction(async (tx) => {
    await tx.delete(unlistedVersions).where(isOf(upstream));
    await tx.insert(unlistedVersions).select(
      tx
        .select({
          upstream: sql<string>`${servers.upstream}`.as('upstream'),
          name: versions.name,
          version: versions.version,
        })
        .from(versions)
        .innerJoin(servers, ofItsName)
        .where(and(eq(servers.upstream, upstream), ne(versions.status, 'deleted'))),
    );
  });

/** A key without a version stands for every version of its name. */
export async function strikeOff(db: Db, upstream: string, keys: { name: string; version?: string }[]): Promise<void> {
  const namesOf = (some: typeof keys): string[] => some.map(({ name }) => name);
  const exact = keys.filter((key): key is Key => key.version !== undefined);
  const pairs = sql`select * from unnest(${textArray(namesOf(exact))}, ${textArray(exact.map(({ version }) => version))})`;
  await db
    .delete(unlistedVersions)
    .where(
      and(
        isOf(upstream),
        isAnyOf(unlistedVersions.name, namesOf(keys)),
        or(
          sql`(name, version) in (${pairs})`,
          isAnyOf(unlistedVersions.name, namesOf(keys.filter(({ version }) => version === undefined))),
        ),
      ),
    );
}

/** In no fixed order, so that one about which the upstream never answers does not hold up the same others each time. */
export const someUnlisted = (db: Db, upstream: string, limit: number): Promise<Key[]> =>
  db
    .select({ name: unlistedVersions.name, version: unlistedVersions.version })
    .from(unlistedVersions)
    .where(isOf(upstream))
    .orderBy(sql`random()`)
    .limit(limit);
