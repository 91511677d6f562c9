import { and, count, desc, eq, gte, inArray, isNotNull, lt, sql } from 'drizzle-orm';
import { insertAll } from './bulk.js';
import type { Db } from './database.js';
import { type AuditFilter, byActorAndTime } from './events.js';
import { reads } from './schema.js';
import { fitsFilter } from './visibility.js';

export type NewRead = typeof reads.$inferInsert;

export const insertReads = (db: Db, rows: NewRead[]): Promise<void> => insertAll(db, reads, rows);

/** Erases the oldest batch of goals from `since` on, and returns the time that it has reached, if there were any. */
export async function eraseQueries(db: Db, since: number): Promise<number | undefined> {
  const batch = db
    .select({ id: reads.id })
    .from(reads)
    .where(and(gte(reads.at, since), isNotNull(reads.query)))
    .orderBy(reads.at)
    .limit(5000);
  const erased = await db
    .update(reads)
    .set({ query: null })
    .where(inArray(reads.id, batch))
    .returning({ at: reads.at });
  return erased.length > 0 ? Math.max(...erased.map(({ at }) => at)) : undefined;
}

export const findReads = (db: Db, filter: AuditFilter): Promise<(typeof reads.$inferSelect)[]> =>
  db
    .select()
    .from(reads)
    .where(
      and(
        byActorAndTime(reads, filter),
        filter.name === undefined
          ? undefined
          : sql`exists (select from unnest(${reads.servers}) as name where ${fitsFilter(sql`name`, filter.name)})`,
        filter.before === undefined ? undefined : lt(reads.id, filter.before),
      ),
    )
    .orderBy(desc(reads.id))
    .limit(filter.limit);

/** The goals that found nothing or only weak matches, the commonest first. Letter case and spacing do not tell two apart. */
export function countUnmetGoals(
  db: Db,
  since: number,
  limit: number,
): Promise<{ query: string; count: number; callers: string[]; lastAt: number }[]> {
  const query = sql<string>`lower(regexp_replace(${reads.query}, '\\s+', ' ', 'g'))`;
  const lastAt = sql`max(${reads.at})`.mapWith(Number);
  return db
    .select({ query, count: count(), callers: sql<string[]>`array_agg(distinct ${reads.actorId})`, lastAt })
    .from(reads)
    .where(
      and(
        gte(reads.at, since),
        eq(reads.type, 'search'),
        isNotNull(reads.query),
        sql`(weak or ${reads.servers} = '{}')`,
      ),
    )
    .groupBy(query)
    .orderBy(desc(count()), desc(lastAt))
    .limit(limit);
}
