// The servers that each caller has enabled at the hosted gateway.
import { and, eq } from 'drizzle-orm';
import type { Db } from './database.js';
import { enabledServers } from './schema.js';

export type Enabled = typeof enabledServers.$inferSelect;

export const enabledBy = (db: Db, userId: string): Promise<Enabled[]> =>
  db.select().from(enabledServers).where(eq(enabledServers.userId, userId)).orderBy(enabledServers.name);

export async function insertEnabled(db: Db, row: Enabled): Promise<void> {
  await db.insert(enabledServers).values(row).onConflictDoNothing();
}

export async function deleteEnabled(db: Db, userId: string, name: string): Promise<boolean> {
  const own = and(eq(enabledServers.userId, userId), eq(enabledServers.name, name));
  return (await db.delete(enabledServers).where(own).returning()).length > 0;
}
