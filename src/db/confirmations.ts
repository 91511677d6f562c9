// A confirmation that has expired is as if it were deleted.
import { and, arrayOverlaps, desc, eq, getTableColumns, gt, inArray, lte, or, sql } from 'drizzle-orm';
import type { Party } from '../domain/rules/confirmation.js';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { confirmations } from './schema.js';

export type StoredConfirmation = Omit<typeof confirmations.$inferSelect, 'sealed'> & { sealed?: string | null };

const { sealed: _, ...WITHOUT_ARGUMENTS } = getTableColumns(confirmations);
const isLive = gt(confirmations.expiresAt, inMs(0));

/** Two requests of one caller cannot both use a confirmation, or both ask for it. */
export async function lockConfirmationsOf(tx: Db, callerId: string): Promise<StoredConfirmation[]> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('lookout:confirmations'), hashtext(${callerId}))`);
  return tx
    .select(WITHOUT_ARGUMENTS)
    .from(confirmations)
    .where(and(eq(confirmations.callerId, callerId), isLive));
}

export async function insertConfirmation(
  tx: Db,
  row: Omit<StoredConfirmation, 'requestedAt' | 'expiresAt' | 'decidedBy'>,
  keptMs: number,
): Promise<void> {
  await tx.insert(confirmations).values({ ...row, requestedAt: NOW, expiresAt: inMs(keptMs) });
}

export const findConfirmation = async (db: Db, id: string): Promise<StoredConfirmation | undefined> =>
  (
    await db
      .select()
      .from(confirmations)
      .where(and(eq(confirmations.id, id), isLive))
  )[0];

/** Those that wait come first, and then the newest. */
export const confirmationsFor = (
  db: Db,
  { id, personId, groups }: Party,
  limit: number,
): Promise<StoredConfirmation[]> =>
  db
    .select(WITHOUT_ARGUMENTS)
    .from(confirmations)
    .where(
      and(
        isLive,
        or(
          eq(confirmations.callerId, id),
          personId === undefined ? undefined : eq(confirmations.personId, personId),
          groups.length > 0 ? arrayOverlaps(confirmations.byGroups, groups) : undefined,
        ),
      ),
    )
    .orderBy(sql`status <> 'waiting'`, desc(confirmations.requestedAt))
    .limit(limit);

/** Undefined if it no longer waits. */
export async function saveDecision(
  tx: Db,
  id: string,
  decision: Pick<StoredConfirmation, 'status' | 'decidedBy'>,
  keptMs: number,
): Promise<StoredConfirmation | undefined> {
  const [row] = await tx
    .update(confirmations)
    .set({ ...decision, sealed: null, expiresAt: inMs(keptMs) })
    .where(and(eq(confirmations.id, id), eq(confirmations.status, 'waiting'), isLive))
    .returning();
  return row;
}

export async function markUsed(tx: Db, ids: string[]): Promise<void> {
  await tx.update(confirmations).set({ status: 'used' }).where(inArray(confirmations.id, ids));
}

export async function deleteExpiredConfirmations(db: Db): Promise<void> {
  await db.delete(confirmations).where(lte(confirmations.expiresAt, inMs(0)));
}
