import { and, eq, isNotNull, sql } from 'drizzle-orm';
import type { Outline } from '../domain/catalogue/content.js';
import type { Schemas } from '../generated/api.js';
import type { Db } from './database.js';
import { afterKey, ofItsName, type VersionKey } from './entries.js';
import { packageBlocks, servers, versions } from './schema.js';

type Block = Schemas['PackageBlock'];

/** The two-number form, which is apart from the locks on names. */
const LOCK = sql.raw(`hashtext('lookout:package_blocks'), 0`);

export const allBlocks = async (db: Db): Promise<Block[]> =>
  (await db.select().from(packageBlocks))
    .map(({ details }) => details)
    .sort((a, b) => a.at.localeCompare(b.at) || a.id.localeCompare(b.id));

/** No block comes or goes until the transaction ends, so a write either sees a block or is seen by its sweep. */
export async function blocksInForce(tx: Db): Promise<Block[]> {
  await tx.execute(sql`select pg_advisory_xact_lock_shared(${LOCK})`);
  return allBlocks(tx);
}

export async function lockBlocks(tx: Db): Promise<Block[]> {
  await tx.execute(sql`select pg_advisory_xact_lock(${LOCK})`);
  return allBlocks(tx);
}

export async function insertBlock(tx: Db, details: Block): Promise<void> {
  await tx.insert(packageBlocks).values({ id: details.id, details, enforced: false });
}

export async function replaceBlock(tx: Db, details: Block): Promise<void> {
  // A block whose range an earlier release misread must be enforced again, on the versions that it missed.
  const sweep = details.misread !== undefined && { enforced: false };
  await tx
    .update(packageBlocks)
    .set({ details, ...sweep })
    .where(eq(packageBlocks.id, details.id));
}

export async function deleteBlock(tx: Db, id: string): Promise<void> {
  await tx.delete(packageBlocks).where(eq(packageBlocks.id, id));
}

export async function markEnforced(db: Db, block: Block): Promise<void> {
  await db.update(packageBlocks).set({ enforced: true }).where(eq(packageBlocks.details, block));
}

export const unenforcedBlocks = async (db: Db): Promise<Block[]> =>
  (await db.select().from(packageBlocks).where(eq(packageBlocks.enforced, false))).map(({ details }) => details);

/** A coarse filter: the outline holds the last word of the package's name. */
export const versionsMentioning = (
  db: Db,
  word: string,
  after: VersionKey | undefined,
  limit: number,
): Promise<{ name: string; version: string; outline: Outline }[]> =>
  db
    .select({ name: versions.name, version: versions.version, outline: versions.outline })
    .from(versions)
    .innerJoin(servers, ofItsName)
    .where(and(sql`strpos(lower(traits), ${word}) > 0`, afterKey(after)))
    .orderBy(versions.name, versions.version)
    .limit(limit);

export async function namesUnderLiftedBlocks(db: Db): Promise<string[]> {
  const rows = await db
    .selectDistinct({ name: versions.name })
    .from(versions)
    .where(and(isNotNull(versions.block), sql`block not in (select details from ${packageBlocks})`));
  return rows.map(({ name }) => name);
}
