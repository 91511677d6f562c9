// Small facts about a session or a caller, which every replica of the hosted gateway can read until they expire.
import { and, desc, eq, gt, lt } from 'drizzle-orm';
import { inMs } from './clock.js';
import type { Db } from './database.js';
import { gatewayState } from './schema.js';

/** The newest first. */
export const readState = (db: Db, owner: string, limit: number): Promise<{ key: string; value: unknown }[]> =>
  db
    .select({ key: gatewayState.key, value: gatewayState.value })
    .from(gatewayState)
    .where(and(eq(gatewayState.owner, owner), gt(gatewayState.expiresAt, inMs(0))))
    .orderBy(desc(gatewayState.expiresAt))
    .limit(limit);

export async function setState(db: Db, owner: string, key: string, value: unknown, keptMs: number): Promise<void> {
  const set = { value, expiresAt: inMs(keptMs) };
  await db
    .insert(gatewayState)
    .values({ owner, key, ...set })
    .onConflictDoUpdate({ target: [gatewayState.owner, gatewayState.key], set });
}

export async function deleteState(db: Db, owner: string, key: string): Promise<void> {
  await db.delete(gatewayState).where(and(eq(gatewayState.owner, owner), eq(gatewayState.key, key)));
}

export async function deleteExpiredState(db: Db): Promise<void> {
  await db.delete(gatewayState).where(lt(gatewayState.expiresAt, inMs(0)));
}
