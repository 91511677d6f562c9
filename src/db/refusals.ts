import { inArray, sql } from 'drizzle-orm';
import type { SecurityRecord } from '../domain/security-record.js';
import { insertAll } from './bulk.js';
import type { Db } from './database.js';
import { pendingRefusals } from './schema.js';

export const insertRefusals = (db: Db, records: SecurityRecord[]): Promise<void> =>
  insertAll(
    db,
    pendingRefusals,
    records.map((record) => ({ record })),
  );

export const countRefusals = (db: Db): Promise<number> => db.$count(pendingRefusals);

export const oldestRefusals = (db: Db, limit: number): Promise<(typeof pendingRefusals.$inferSelect)[]> =>
  db.select().from(pendingRefusals).orderBy(pendingRefusals.id).limit(limit);

export async function deleteRefusals(db: Db, ids: number[]): Promise<void> {
  if (ids.length > 0) await db.delete(pendingRefusals).where(inArray(pendingRefusals.id, ids));
}

export async function deleteRefusalsOlderThan(db: Db, ms: number): Promise<void> {
  await db
    .delete(pendingRefusals)
    .where(sql`record::json ->> 'at' < ${new Date(Math.max(0, Date.now() - ms)).toISOString()}`);
}
