// Users' own accounts at servers, and the sign-ins that lead to them.
import { and, eq, lt, notLike, type SQL, sql } from 'drizzle-orm';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { connections, signIns } from './schema.js';

export type StoredConnection = typeof connections.$inferSelect;
type Key = Pick<StoredConnection, 'userId' | 'name'>;

export const SIGN_IN_MS = 600_000;

const identifies = ({ userId, name }: Key): SQL | undefined =>
  and(eq(connections.userId, userId), eq(connections.name, name));

export async function findConnection(
  db: Db,
  key: Key,
): Promise<(StoredConnection & { isLeased: boolean }) | undefined> {
  const [found] = await db
    .select({ row: connections, isLeased: sql<boolean>`leased_until > ${NOW}` })
    .from(connections)
    .where(identifies(key));
  return found && { ...found.row, isLeased: found.isLeased };
}

export const connectionsOf = (db: Db, userId: string): Promise<StoredConnection[]> =>
  db.select().from(connections).where(eq(connections.userId, userId)).orderBy(connections.name);

export async function saveConnection(db: Db, row: Omit<StoredConnection, 'leasedUntil'>): Promise<void> {
  const target = [connections.userId, connections.name];
  await db
    .insert(connections)
    .values(row)
    .onConflictDoUpdate({ target, set: { ...row, leasedUntil: 0 } });
}

/** Only if the row is still as it was read. Returns whether it was. */
export async function replaceSealed(
  db: Db,
  row: Key & { sealed: string },
  sealed: string,
  leaseMs = 0,
): Promise<boolean> {
  const changed = await db
    .update(connections)
    .set({ sealed, leasedUntil: leaseMs ? inMs(leaseMs) : 0 })
    .where(and(identifies(row), eq(connections.sealed, row.sealed)))
    .returning({ id: connections.id });
  return changed.length > 0;
}

/** Only if the account is still that one. Returns whether it changed anything. */
export async function setRefused(db: Db, row: StoredConnection, refused: boolean): Promise<boolean> {
  const isOtherwise = sql`(${connections.details}::json ->> 'refused' is not null) <> ${refused}`;
  const changed = await db
    .update(connections)
    .set({ details: { ...row.details, refused: refused || undefined } })
    .where(and(identifies(row), eq(connections.id, row.id), isOtherwise))
    .returning({ id: connections.id });
  return changed.length > 0;
}

/** Without a name, all of the user's. */
export const deleteConnectionRows = (db: Db, userId: string, name?: string): Promise<StoredConnection[]> =>
  db
    .delete(connections)
    .where(name === undefined ? eq(connections.userId, userId) : identifies({ userId, name }))
    .returning();

export const sealedByOtherKeys = (db: Db, keyId: string): Promise<StoredConnection[]> =>
  db
    .select()
    .from(connections)
    .where(and(notLike(connections.sealed, `${keyId}.%`), lt(connections.leasedUntil, NOW)));

export const countSignIns = (db: Db, userId: string): Promise<number> => db.$count(signIns, eq(signIns.userId, userId));

export async function insertSignIn(db: Db, row: Omit<typeof signIns.$inferInsert, 'at'>): Promise<void> {
  await db.insert(signIns).values({ ...row, at: NOW });
}

export async function deleteOldSignIns(db: Db): Promise<void> {
  await db.delete(signIns).where(lt(signIns.at, inMs(-SIGN_IN_MS)));
}

export const takeSignIn = async (db: Db, hash: string): Promise<typeof signIns.$inferSelect | undefined> =>
  (await db.delete(signIns).where(eq(signIns.hash, hash)).returning())[0];
