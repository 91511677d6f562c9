// The usage log of the hosted gateway.
import { and, count, countDistinct, desc, lt, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import type { Reach } from '../domain/access/access.js';
import { insertAll } from './bulk.js';
import type { Db } from './database.js';
import { type AuditFilter, byActorAndTime } from './events.js';
import { calls, versions } from './schema.js';
import { fitsPattern, overseenBy } from './visibility.js';

export type NewCall = typeof calls.$inferInsert;
export type CallFilter = Omit<AuditFilter, 'limit'> & { tool?: string; reach: Reach };

export interface Tally {
  calls: number;
  failed: number;
  refused: number;
  callers: number;
  meanMs: number;
  lastAt: number;
}

const DAY_MS = 86_400_000;

export const insertCalls = (db: Db, rows: NewCall[]): Promise<void> => insertAll(db, calls, rows);

const matching = (filter: CallFilter): SQL | undefined =>
  and(
    byActorAndTime(calls, filter),
    overseenBy(calls.name, filter.reach),
    fitsPattern(calls.name, filter.name),
    fitsPattern(calls.tool, filter.tool),
    filter.before === undefined ? undefined : lt(calls.id, filter.before),
  );

export const findCalls = (db: Db, filter: CallFilter, limit: number): Promise<(typeof calls.$inferSelect)[]> =>
  db.select().from(calls).where(matching(filter)).orderBy(desc(calls.id)).limit(limit);

const TALLY = {
  calls: count(),
  failed: sql`count(*) filter (where outcome in ('failed', 'tool_error'))`.mapWith(Number),
  refused: sql`count(*) filter (where outcome = 'refused')`.mapWith(Number),
  callers: countDistinct(calls.actorId),
  meanMs: sql`coalesce(round(avg(ms)), 0)`.mapWith(Number),
  lastAt: sql`coalesce(max(at), 0)`.mapWith(Number),
};

const GROUPS = {
  all: [],
  server: [calls.name],
  tool: [calls.name, calls.tool],
  caller: [calls.actorId],
  day: [sql`at / ${sql.raw(String(DAY_MS))}`],
} satisfies Record<string, (PgColumn | SQL)[]>;

/** The busiest groups first. `groups` is how many there are in all. */
export function tallyCalls(
  db: Db,
  filter: CallFilter,
  by: keyof typeof GROUPS,
  limit: number,
): Promise<(Tally & { groups: number; name: string; tool: string; actorId: string; actorName: string })[]> {
  const any = (column: PgColumn): SQL<string> => sql<string>`max(${column})`;
  const groups = sql`count(*) over ()`.mapWith(Number);
  const labels = {
    name: any(calls.name),
    tool: any(calls.tool),
    actorId: any(calls.actorId),
    actorName: any(calls.actorName),
  };
  return db
    .select({ ...TALLY, ...labels, groups })
    .from(calls)
    .where(and(matching(filter), by === 'tool' ? sql`method = 'tools/call' and tool is not null` : undefined))
    .groupBy(...GROUPS[by])
    .orderBy(desc(count()), ...GROUPS[by])
    .limit(limit);
}

/** The served names with a remote on which no call has run in the filter's time. */
export async function uncalledNames(db: Db, filter: CallFilter): Promise<string[]> {
  const called = db
    .selectDistinct({ name: calls.name })
    .from(calls)
    .where(and(matching(filter), sql`outcome <> 'refused'`));
  const rows = await db
    .select({ name: versions.name })
    .from(versions)
    .where(
      and(
        sql`is_latest and served and json_array_length(traits::json -> 'remotes') > 0 and ${versions.name} not in ${called}`,
        overseenBy(versions.name, filter.reach),
        fitsPattern(versions.name, filter.name),
      ),
    )
    .orderBy(versions.name);
  return rows.map(({ name }) => name);
}

export const calledTools = (db: Db, filter: CallFilter): Promise<{ name: string; tool: string | null }[]> =>
  db
    .selectDistinct({ name: calls.name, tool: calls.tool })
    .from(calls)
    .where(and(matching(filter), sql`method = 'tools/call' and outcome <> 'refused'`));
