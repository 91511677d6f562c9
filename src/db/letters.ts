// Messages between the replicas' gateways. They are polled, since a pooler in transaction mode passes on no NOTIFY.
import { and, gt, lt, ne, sql } from 'drizzle-orm';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { letters } from './schema.js';

const KEPT_MS = 5000;

export async function insertLetter(db: Db, sender: string, sealed: string): Promise<void> {
  await db.insert(letters).values({ at: NOW, sender, sealed });
}

/** Ids are not in commit order, so the reader names those that it has had. */
export const lettersFor = (db: Db, reader: string, known: number[]): Promise<{ id: number; sealed: string }[]> =>
  db
    .select({ id: letters.id, sealed: letters.sealed })
    .from(letters)
    .where(
      and(gt(letters.at, inMs(-KEPT_MS)), ne(letters.sender, reader), sql`id <> all(${sql.param(known)}::bigint[])`),
    )
    .orderBy(letters.id)
    .limit(200);

export async function deleteOldLetters(db: Db): Promise<void> {
  await db.delete(letters).where(lt(letters.at, inMs(-KEPT_MS)));
}
