// The usage log of the hosted gateway.
import { and, count, desc, gte, isNotNull, lt, max, type SQL, sql } from 'drizzle-orm';
import type { Reach } from '../domain/access/access.js';
import type { Db } from './database.js';
import { type AuditFilter, byActorAndTime } from './events.js';
import { calls } from './schema.js';
import { containsText, fitsFilter, overseenBy } from './visibility.js';

export type CallRow = Omit<typeof calls.$inferInsert, 'id' | 'counted'> & { callId: string };
export type CallFilter = Omit<AuditFilter, 'limit'> & { tool?: string; rule?: string; reach: Reach };

/** Safe to repeat: a row is added once, and changed only while its outcome is not known. */
export async function saveCalls(db: Db, rows: CallRow[]): Promise<void> {
  await db.execute(sql`
    insert into gateway_calls (call_id, at, actor_id, actor_name, name, method, tool, uri, outcome, reason, ms,
      client_name, client_address, request_id, judgement, reported)
    select * from json_to_recordset(${JSON.stringify(rows)}::text::json) as given("callId" text, at bigint,
      "actorId" text, "actorName" text, name text, method text, tool text, uri text, outcome text, reason text, ms int,
      "clientName" text, "clientAddress" text, "requestId" text, judgement json, reported boolean)
    on conflict (call_id) do update
      set tool = excluded.tool, outcome = excluded.outcome, reason = excluded.reason, ms = excluded.ms,
        uri = excluded.uri, judgement = excluded.judgement
      where gateway_calls.outcome = 'unknown'`);
}

const judgedBy = (rule: string): SQL | undefined =>
  and(isNotNull(calls.judgement), rule === '*' ? undefined : containsText(calls.judgement, `"rule":"${rule}"`));

/** Few calls differ in what the rules made of them, so this is short. */
export const countJudgements = (
  db: Db,
  since: number,
): Promise<{ judgement: CallRow['judgement']; calls: number; lastAt: number }[]> =>
  db
    .select({ judgement: calls.judgement, calls: count(), lastAt: max(calls.at).mapWith(Number) })
    .from(calls)
    .where(and(isNotNull(calls.judgement), gte(calls.at, since)))
    .groupBy(calls.judgement);

export const findCalls = (db: Db, filter: CallFilter, limit: number): Promise<(typeof calls.$inferSelect)[]> =>
  db
    .select()
    .from(calls)
    .where(
      and(
        byActorAndTime(calls, filter),
        overseenBy(calls.name, filter.reach),
        fitsFilter(calls.name, filter.name),
        fitsFilter(calls.tool, filter.tool),
        filter.rule === undefined ? undefined : judgedBy(filter.rule),
        filter.before === undefined ? undefined : lt(calls.id, filter.before),
      ),
    )
    .orderBy(desc(calls.id))
    .limit(limit);
