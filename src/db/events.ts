import { randomUUID } from 'node:crypto';
import { and, desc, eq, getTableColumns, gt, gte, inArray, lt, lte, or, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import type { NewEvent } from '../domain/catalogue/record.js';
import type { Schemas } from '../generated/api.js';
import { insertAll } from './bulk.js';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import type { Fitted } from './entry-rows.js';
import { type calls, events, type reads, registry } from './schema.js';
import { bytesOf, fitting } from './sizes.js';
import { endsWith, fitsFilter, looksForText } from './visibility.js';

export type StoredEvent = typeof events.$inferSelect;
/** With its change still as JSON text. */
export type EventText = Omit<StoredEvent, 'change'> & { change: string };
export type LogPosition = typeof registry.$inferSelect;

function only([row]: LogPosition[]): LogPosition {
  if (!row) throw new Error('The registry table has lost its row');
  return row;
}

/** Gives a new database its identity. The caller keeps other processes out meanwhile. */
export async function openLog(db: Db): Promise<void> {
  if ((await db.$count(registry)) === 0) await db.insert(registry).values({ id: randomUUID(), seq: 0, clock: 0 });
}

export const readPosition = async (db: Db): Promise<LogPosition> => only(await db.select().from(registry));

const appended = new WeakMap<Db, StoredEvent[]>();

export const eventsAppendedIn = (tx: Db): StoredEvent[] => appended.get(tx) ?? [];

/** Takes the lock that orders all writes. Do as little as possible between this and the commit. */
export async function appendEvents(tx: Db, added: NewEvent[]): Promise<LogPosition> {
  const position = only(
    await tx
      .update(registry)
      .set({
        seq: sql`${registry.seq} + ${added.length}`,
        clock: sql`greatest(${registry.clock} + 1, ${NOW})`,
      })
      .returning(),
  );
  const rows = added.map(({ type, actor, name, version, before, after }, index) => ({
    seq: position.seq - added.length + index + 1,
    at: position.clock,
    type,
    actorId: actor.id,
    actorName: actor.name,
    name: name ?? null,
    version: version ?? null,
    change: { before, after },
  }));
  await insertAll(tx, events, rows);
  appended.set(tx, eventsAppendedIn(tx).concat(rows));
  return position;
}

/** The names that changed after `seq`, and the position that covers them. */
export async function namesChangedAfter(db: Db, seq: number, limit: number): Promise<{ names: string[]; seq: number }> {
  const rows = await db
    .select({ seq: events.seq, name: events.name })
    .from(events)
    .where(gt(events.seq, seq))
    .orderBy(events.seq)
    .limit(limit);
  return { names: [...new Set(rows.flatMap(({ name }) => name ?? []))], seq: rows.at(-1)?.seq ?? seq };
}

/** After one of these, a credential of the caller whom it is about may have ended, or have other rights. */
export const CREDENTIAL_EVENTS = ['key_deleted', 'key_rotated', 'signed_out', 'rights', 'person_block'] as const;

/** The events after `seq`, without their changes. `callerId` says whose account, key or sign-in one is about. */
export const eventHeadsAfter = (
  db: Db,
  seq: number,
  limit: number,
): Promise<(Pick<StoredEvent, 'seq' | 'type' | 'name'> & { callerId: string | null })[]> =>
  db
    .select({
      seq: events.seq,
      type: events.type,
      name: events.name,
      callerId: sql<string | null>`case
        when type = 'connection' then change::json #>> '{after,user,id}'
        when type = 'access_decided' then change::json #>> '{after,caller,id}'
        when type = 'key_rotated' then change::json #>> '{after,id}'
        when type = 'key_deleted' and change::json #>> '{before,personal}' is null then change::json #>> '{before,id}'
        when type = 'key_deleted' then change::json #>> '{before,person,id}'
        when type in ${[...CREDENTIAL_EVENTS]} then change::json #>> '{after,person,id}' end`,
    })
    .from(events)
    .where(gt(events.seq, seq))
    .orderBy(events.seq)
    .limit(limit);

/** The other ways in which a served version is withdrawn. An upstream's revocation arrives as the first. */
const withdraws = sql`case
  when ${events.type} = 'status' then ${events.change}::json #>> '{after,status}' = 'deleted'
  when ${events.type} in ('rejected', 'reopened') then
    ${events.change}::json #>> '{before,trust}' = 'approved' and ${events.change}::json #>> '{after,trust}' <> 'approved'
  else false end`;

/** Whoever acts on a revocation has to hear of every withdrawal. Without `types`, all are wanted. */
const wantedAfter = (seq: number, types?: Schemas['EventType'][]): SQL | undefined =>
  and(gt(events.seq, seq), types && or(inArray(events.type, types), types.includes('revoked') ? withdraws : undefined));

/** An edit's event holds two documents, so the sizes are read first. */
async function eventsWhere(db: Db, where: SQL | undefined, order: SQL, limit: number): Promise<Fitted<EventText>> {
  const found = await db
    .select({ seq: events.seq, bytes: bytesOf('change').mapWith(Number) })
    .from(events)
    .where(where)
    .orderBy(order)
    .limit(limit);
  const chosen = fitting(found).map(({ seq }) => seq);
  const rows =
    chosen.length > 0
      ? await db
          .select({ ...getTableColumns(events), change: sql<string>`change` })
          .from(events)
          .where(inArray(events.seq, chosen))
          .orderBy(order)
      : [];
  return Object.assign(rows, { cut: chosen.length < found.length });
}

export const eventsAfter = async (
  db: Db,
  seq: number,
  types: Schemas['EventType'][] | undefined,
  limit: number,
): Promise<StoredEvent[]> =>
  (await eventsWhere(db, wantedAfter(seq, types), sql`${events.seq}`, limit)).map((event) => ({
    ...event,
    change: JSON.parse(event.change),
  }));

export const countEventsAfter = (db: Db, seq: number, types?: Schemas['EventType'][]): Promise<number> =>
  db.$count(events, wantedAfter(seq, types));

/** Whether the log has, or had before it was pruned, an event of this time. */
export const hasEventAt = async (db: Db, at: number): Promise<boolean> =>
  (await db.$count(events, eq(events.at, at))) > 0 || at < ((await oldestEvent(db))?.at ?? 0);

export const oldestEvent = async (db: Db): Promise<{ seq: number; at: number } | undefined> =>
  (await db.select({ seq: events.seq, at: events.at }).from(events).orderBy(events.seq).limit(1))[0];

/** Deletes one batch from before `seq`, and returns whether there may be more. */
export async function deleteEventsOlderThan(db: Db, ms: number, seq: number): Promise<boolean> {
  const batch = db
    .select({ seq: events.seq })
    .from(events)
    .where(and(lt(events.at, inMs(-ms)), lt(events.seq, seq)))
    .orderBy(events.at, events.seq)
    .limit(1000);
  return (await db.delete(events).where(inArray(events.seq, batch)).returning({ seq: events.seq })).length > 0;
}

export interface AuditFilter {
  actor?: string;
  actorId?: string;
  name?: string;
  since?: number;
  until?: number;
  /** The id of the last row of the page before. */
  before?: number;
  limit: number;
}

/** An actor is given by its id, its name, or the subject of its tokens. `*text*` also finds a part of its name. */
export function byActor(
  { actorId, actorName }: Record<'actorId' | 'actorName', PgColumn | SQL>,
  actor?: string,
): SQL | undefined {
  if (actor === undefined) return undefined;
  const isPart = looksForText(actor);
  const whole = isPart ? actor.slice(1, -1) : actor;
  const named = isPart ? fitsFilter(actorName, actor) : sql`${actorName} = ${actor}`;
  return or(sql`${actorId} = ${whole}`, named, endsWith(actorId, `#${whole}`));
}

export const byActorAndTime = (
  table: typeof events | typeof reads | typeof calls,
  { actor, actorId, since, until }: Omit<AuditFilter, 'limit'>,
): SQL | undefined =>
  and(
    byActor(table, actor),
    actorId === undefined ? undefined : eq(table.actorId, actorId),
    since === undefined ? undefined : gte(table.at, since),
    until === undefined ? undefined : lte(table.at, until),
  );

export const findEvents = (db: Db, filter: AuditFilter): Promise<EventText[]> =>
  eventsWhere(
    db,
    and(
      byActorAndTime(events, filter),
      fitsFilter(events.name, filter.name),
      filter.before === undefined ? undefined : lt(events.seq, filter.before),
    ),
    desc(events.seq),
    filter.limit,
  );

const ofVersion = (name: string, version: string, type: Schemas['EventType']): SQL | undefined =>
  and(eq(events.name, name), eq(events.version, version), eq(events.type, type));

export const lastApproval = async (db: Db, name: string, version: string): Promise<EventText | undefined> =>
  (await eventsWhere(db, ofVersion(name, version, 'approved'), desc(events.seq), 1))[0];

export const firstEditSince = async (
  db: Db,
  name: string,
  version: string,
  time: number,
): Promise<EventText | undefined> =>
  (await eventsWhere(db, and(ofVersion(name, version, 'edited'), gt(events.at, time)), sql`${events.seq}`, 1))[0];
