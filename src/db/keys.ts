import { eq, lt } from 'drizzle-orm';
import type { Schemas } from '../generated/api.js';
import { NOW } from './clock.js';
import type { Db } from './database.js';
import { keys, tokens } from './schema.js';

type Key = Schemas['Key'];
export type StoredToken = typeof tokens.$inferSelect;

export async function insertKey(db: Db, hash: string, details: Key): Promise<void> {
  await db.insert(keys).values({ id: details.id, hash, details });
}

export const findKey = async (db: Db, hash: string): Promise<Key | undefined> =>
  (await db.select().from(keys).where(eq(keys.hash, hash)))[0]?.details;

export const allKeys = async (db: Db): Promise<Key[]> => (await db.select().from(keys)).map(({ details }) => details);

export const removeKey = async (db: Db, id: string): Promise<Key | undefined> =>
  (await db.delete(keys).where(eq(keys.id, id)).returning())[0]?.details;

export async function insertToken(db: Db, token: StoredToken): Promise<void> {
  await db.insert(tokens).values(token);
}

export const findToken = async (db: Db, hash: string): Promise<StoredToken | undefined> =>
  (await db.select().from(tokens).where(eq(tokens.hash, hash)))[0];

export async function deleteExpiredTokens(db: Db): Promise<void> {
  await db.delete(tokens).where(lt(tokens.expiresAt, NOW));
}
