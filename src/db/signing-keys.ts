import { desc, gt, isNull, lt, or } from 'drizzle-orm';
import type { Db } from './database.js';
import { signingKeys } from './schema.js';

export type StoredSigningKey = typeof signingKeys.$inferSelect;

/** Newest first. */
export const allSigningKeys = (db: Db): Promise<StoredSigningKey[]> =>
  db.select().from(signingKeys).orderBy(desc(signingKeys.signsFrom), signingKeys.id);

export async function insertSigningKey(db: Db, key: StoredSigningKey): Promise<void> {
  await db.insert(signingKeys).values(key);
}

/** Ends every key by that time, and deletes those that have ended. */
export async function retireSigningKeys(tx: Db, expiresAt: number): Promise<void> {
  const lastsLonger = or(isNull(signingKeys.expiresAt), gt(signingKeys.expiresAt, expiresAt));
  await tx.update(signingKeys).set({ expiresAt }).where(lastsLonger);
  await tx.delete(signingKeys).where(lt(signingKeys.expiresAt, Date.now()));
}
