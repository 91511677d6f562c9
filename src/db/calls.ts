// The usage log of the hosted gateway.
import { and, desc, lt, sql } from 'drizzle-orm';
import type { Reach } from '../domain/access/access.js';
import type { Db } from './database.js';
import { type AuditFilter, byActorAndTime } from './events.js';
import { calls } from './schema.js';
import { fitsPattern, overseenBy } from './visibility.js';

export type CallRow = Omit<typeof calls.$inferInsert, 'id' | 'counted'> & { callId: string };
export type CallFilter = Omit<AuditFilter, 'limit'> & { tool?: string; reach: Reach };

/** Safe to repeat: a row is added once, and changed only while its outcome is not known. */
export async function saveCalls(db: Db, rows: CallRow[]): Promise<void> {
  await db.execute(sql`
    insert into gateway_calls (call_id, at, actor_id, actor_name, name, method, tool, uri, outcome, reason, ms,
      client_name, client_address, request_id)
    select * from json_to_recordset(${JSON.stringify(rows)}::text::json) as given("callId" text, at bigint,
      "actorId" text, "actorName" text, name text, method text, tool text, uri text, outcome text, reason text, ms int,
      "clientName" text, "clientAddress" text, "requestId" text)
    on conflict (call_id) do update
      set tool = excluded.tool, outcome = excluded.outcome, reason = excluded.reason, ms = excluded.ms
      where gateway_calls.outcome = 'unknown'`);
}

export const findCalls = (db: Db, filter: CallFilter, limit: number): Promise<(typeof calls.$inferSelect)[]> =>
  db
    .select()
    .from(calls)
    .where(
      and(
        byActorAndTime(calls, filter),
        overseenBy(calls.name, filter.reach),
        fitsPattern(calls.name, filter.name),
        fitsPattern(calls.tool, filter.tool),
        filter.before === undefined ? undefined : lt(calls.id, filter.before),
      ),
    )
    .orderBy(desc(calls.id))
    .limit(limit);
