// Messages between the replicas' gateways. They are polled, since a pooler in transaction mode passes on no NOTIFY.
import { and, gt, lt, ne, sql } from 'drizzle-orm';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { replicaMessages } from './schema.js';

const KEPT_MS = 5000;

export async function insertReplicaMessage(db: Db, sender: string, sealed: string): Promise<void> {
  await db.insert(replicaMessages).values({ at: NOW, sender, sealed });
}

/** Ids are not in commit order, so the reader names those that it has had. */
export const replicaMessagesFor = (
  db: Db,
  reader: string,
  known: number[],
): Promise<{ id: number; sealed: string }[]> =>
  db
    .select({ id: replicaMessages.id, sealed: replicaMessages.sealed })
    .from(replicaMessages)
    .where(
      and(
        gt(replicaMessages.at, inMs(-KEPT_MS)),
        ne(replicaMessages.sender, reader),
        sql`id <> all(${sql.param(known)}::bigint[])`,
      ),
    )
    .orderBy(replicaMessages.id)
    .limit(200);

export async function deleteOldReplicaMessages(db: Db): Promise<void> {
  await db.delete(replicaMessages).where(lt(replicaMessages.at, inMs(-KEPT_MS)));
}
