// The servers that each caller has enabled at the hosted gateway, and the names under which a caller knows servers.
import { and, eq, type SQL } from 'drizzle-orm';
import type { Db } from './database.js';
import { enabledServers, givenNames } from './schema.js';

export type GivenNames = Pick<typeof givenNames.$inferSelect, 'prefixes' | 'uris'>;
export type NamesKey = Pick<typeof givenNames.$inferSelect, 'userId' | 'collection'>;

export async function enabledBy(db: Db, userId: string): Promise<string[]> {
  const rows = await db
    .select()
    .from(enabledServers)
    .where(eq(enabledServers.userId, userId))
    .orderBy(enabledServers.name);
  return rows.map(({ name }) => name);
}

export async function insertEnabled(db: Db, userId: string, name: string): Promise<void> {
  await db.insert(enabledServers).values({ userId, name }).onConflictDoNothing();
}

export async function deleteEnabled(db: Db, userId: string, name: string): Promise<boolean> {
  const own = and(eq(enabledServers.userId, userId), eq(enabledServers.name, name));
  return (await db.delete(enabledServers).where(own).returning()).length > 0;
}

const identifies = ({ userId, collection }: NamesKey): SQL | undefined =>
  and(eq(givenNames.userId, userId), eq(givenNames.collection, collection));

export async function readGivenNames(db: Db, key: NamesKey): Promise<GivenNames> {
  const [{ prefixes = [], uris = [] } = {}] = await db.select().from(givenNames).where(identifies(key));
  return { prefixes, uris };
}

/** The row is locked meanwhile, so two replicas cannot give one name to two servers. */
export async function changeGivenNames(
  tx: Db,
  key: NamesKey,
  change: (given: GivenNames) => GivenNames,
): Promise<GivenNames> {
  const [row] = await tx
    .insert(givenNames)
    .values({ ...key, prefixes: [], uris: [] })
    .onConflictDoUpdate({ target: [givenNames.userId, givenNames.collection], set: key })
    .returning({ prefixes: givenNames.prefixes, uris: givenNames.uris });
  const changed = change(row as GivenNames);
  await tx.update(givenNames).set(changed).where(identifies(key));
  return changed;
}
