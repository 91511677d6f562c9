import { and, eq, inArray, isNull, lt, or, sql } from 'drizzle-orm';
import { timestamp } from '../domain/access/disclosure.js';
import type { Schemas } from '../generated/api.js';
import { isAnyOf } from './bulk.js';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { events, keys, tokens } from './schema.js';

type Key = Schemas['Key'];
export type StoredToken = typeof tokens.$inferSelect;

export async function insertKey(db: Db, hash: string, details: Key): Promise<void> {
  await db.insert(keys).values({ id: details.id, hash, details, personId: details.person?.id });
}

export async function findKey(db: Db, hash: string): Promise<{ details: Key; isFormerSecret: boolean } | undefined> {
  const [row] = await db
    .select()
    .from(keys)
    .where(or(eq(keys.hash, hash), eq(keys.formerHash, hash)));
  return row && { details: row.details, isFormerSecret: row.hash !== hash };
}

export async function replaceSecret(tx: Db, id: string, hash: string, change: Partial<Key>): Promise<Key | undefined> {
  const [row] = await tx.select().from(keys).where(eq(keys.id, id)).for('update');
  if (!row) return undefined;
  const details = { ...row.details, ...change };
  await tx.update(keys).set({ hash, formerHash: row.hash, details }).where(eq(keys.id, id));
  return details;
}

/** With an id, only those that are for that person. */
export async function allKeys(db: Db, personId?: string): Promise<Key[]> {
  const rows = await db
    .select()
    .from(keys)
    .where(personId === undefined ? undefined : eq(keys.personId, personId));
  return rows
    .map(({ details, lastUsedAt }) => ({ ...details, lastUsedAt: timestamp(lastUsedAt) }))
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

export async function noteKeyUse(db: Db, id: string, atMostEveryMs: number): Promise<void> {
  const isDue = or(isNull(keys.lastUsedAt), lt(keys.lastUsedAt, inMs(-atMostEveryMs)));
  await db
    .update(keys)
    .set({ lastUsedAt: NOW })
    .where(and(eq(keys.id, id), isDue));
}

export const removeKey = async (db: Db, id: string): Promise<Key | undefined> =>
  (await db.delete(keys).where(eq(keys.id, id)).returning())[0]?.details;

export const removeKeysOf = async (db: Db, personId: string): Promise<Key[]> =>
  (await db.delete(keys).where(eq(keys.personId, personId)).returning()).map(({ details }) => details);

export async function insertToken(db: Db, token: StoredToken): Promise<void> {
  await db.insert(tokens).values(token);
}

export const findToken = async (db: Db, hash: string): Promise<StoredToken | undefined> =>
  (await db.select().from(tokens).where(eq(tokens.hash, hash)))[0];

export async function deleteExpiredTokens(db: Db): Promise<void> {
  await db.delete(tokens).where(lt(tokens.expiresAt, NOW));
}

export const personOfKey = async (db: Db, id: string): Promise<string | undefined> =>
  (await db.select({ personId: keys.personId }).from(keys).where(eq(keys.id, id)))[0]?.personId ?? undefined;

type KeyEvent = typeof events.$inferSelect & { change: { before?: Key; after?: Key } };

/** Oldest first. */
export const keysMadeOrRotatedBy = async (db: Db, actorIds: string[]): Promise<KeyEvent[]> =>
  (await db
    .select()
    .from(events)
    .where(and(isAnyOf(events.actorId, actorIds), inArray(events.type, ['key_created', 'key_rotated'])))
    .orderBy(events.seq)) as KeyEvent[];

export async function deletionOfKey(db: Db, id: string): Promise<KeyEvent | undefined> {
  const isOfKey = sql`case when type = 'key_deleted' then change::json #>> '{before,id}' = ${id} end`;
  return (await db.select().from(events).where(isOfKey).limit(1))[0] as KeyEvent | undefined;
}
