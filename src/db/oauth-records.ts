import { and, desc, eq, gt, inArray, isNull, lt, type SQL, sql } from 'drizzle-orm';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { oauthRecords as records } from './schema.js';

export type StoredRecord = typeof records.$inferSelect;
export type NewRecord = Omit<typeof records.$inferInsert, 'expiresAt' | 'consumedAt'>;

const MOST_ANONYMOUS = 10_000;
/** How long a spent code or token is recognised, so that sending it again ends its grant. */
const SPENT_MS = 7 * 86_400_000;

export async function saveRecord(db: Db, { id, ...record }: NewRecord, lifeMs: number): Promise<void> {
  const set = { ...record, expiresAt: inMs(lifeMs) };
  await db
    .insert(records)
    .values({ id, ...set })
    .onConflictDoUpdate({ target: records.id, set });
  if (!record.anonymous) return;
  const surplus = db
    .select({ id: records.id })
    .from(records)
    .where(and(eq(records.kind, record.kind), sql`anonymous`))
    .orderBy(desc(records.expiresAt))
    .limit(100)
    .offset(MOST_ANONYMOUS);
  await db.delete(records).where(inArray(records.id, surplus));
}

export async function keepRecord(db: Db, id: string, lifeMs: number): Promise<void> {
  await db
    .update(records)
    .set({ anonymous: false, expiresAt: inMs(lifeMs) })
    .where(eq(records.id, id));
}

export async function findRecord(db: Db, by: 'id' | 'userCode', value: string): Promise<StoredRecord | undefined> {
  const found = db.select().from(records);
  return (await found.where(and(eq(records[by], value), gt(records.expiresAt, NOW))))[0];
}

/** True for exactly one of those who try. */
export async function consumeRecord(db: Db, id: string): Promise<boolean> {
  const consumed = await db
    .update(records)
    .set({ consumedAt: NOW, expiresAt: inMs(SPENT_MS) })
    .where(and(eq(records.id, id), isNull(records.consumedAt)))
    .returning({ id: records.id });
  return consumed.length > 0;
}

export const deleteRecord = async (db: Db, id: string): Promise<StoredRecord | undefined> =>
  (await db.delete(records).where(eq(records.id, id)).returning())[0];

async function deleteWhere(db: Db, where: SQL | undefined): Promise<void> {
  await db.delete(records).where(where);
}

export const deleteRecordsOfGrant = (db: Db, grantId: string): Promise<void> =>
  deleteWhere(db, eq(records.grantId, grantId));

/** Without a client, those of all the person's clients and browsers. */
export const deleteRecordsOf = (db: Db, personId: string, clientId?: string): Promise<void> =>
  deleteWhere(
    db,
    and(eq(records.personId, personId), clientId === undefined ? undefined : eq(records.clientId, clientId)),
  );

export const deleteExpiredRecords = (db: Db): Promise<void> => deleteWhere(db, lt(records.expiresAt, NOW));
