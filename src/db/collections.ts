import { eq, sql } from 'drizzle-orm';
import type { Collection } from '../domain/catalogue/collection.js';
import type { Db } from './database.js';
import { collections } from './schema.js';

/** A deleted one too. */
export const findCollection = async (db: Db, id: string): Promise<Collection | undefined> =>
  (await db.select().from(collections).where(eq(collections.id, id)))[0]?.details;

export async function lockCollection(tx: Db, id: string): Promise<Collection | undefined> {
  await tx.execute(sql`select pg_advisory_xact_lock(2, hashtext(${id}))`);
  return findCollection(tx, id);
}

export const liveCollections = async (db: Db): Promise<Collection[]> =>
  (await db.select().from(collections).orderBy(collections.id)).flatMap(({ details }) =>
    details.deleted ? [] : details,
  );

export async function saveCollection(tx: Db, details: Collection): Promise<void> {
  await tx
    .insert(collections)
    .values({ id: details.id, details })
    .onConflictDoUpdate({ target: collections.id, set: { details } });
}
