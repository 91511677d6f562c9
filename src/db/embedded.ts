import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import { lock } from 'proper-lockfile';
import { makeFolder, syncFolder, syncTree } from '../files/durable.js';
import { type Database, type Db, DRIZZLE_OPTIONS, type Opening } from './database.js';
import { openLog } from './events.js';
import { openGuarded } from './guarded-pglite.js';
import { endAllLeases } from './jobs.js';
import { migrate } from './migrations.js';
import { OUTAGE_STATES, outageFrom } from './outage.js';

const STALE_LOCK_MS = 10_000;

/** Two processes on one folder would silently lose each other's rows. */
async function lockFolder(folder: string): Promise<() => Promise<void>> {
  makeFolder(dirname(folder));
  // The lock of a killed process has to go stale before it can be taken, so the retries outlast that.
  const retries = { retries: 24, minTimeout: 500, maxTimeout: 500 };
  return lock(folder, { realpath: false, stale: STALE_LOCK_MS, update: 1000, retries }).catch((error) => {
    if (error.code !== 'ELOCKED') throw error;
    throw new Error(`Another Lookout is using ${folder}. Stop it, or give this one its own LOOKOUT_DATA_DIR.`);
  });
}

/** A kill during initialisation ruins a folder, so that happens beside the real one. */
async function initialise(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await openGuarded(draft)).client.close();
  // PGlite writes the first files itself, and PostgreSQL syncs only those that it changes.
  syncTree(draft);
  await rename(draft, folder);
}

async function openLocked(folder: string, fresh?: boolean): Promise<Database> {
  if (fresh) await rm(folder, { recursive: true, force: true });
  if (!existsSync(folder)) await initialise(folder);
  // At every start, because the one that renamed the folder may have been killed just then.
  syncFolder(dirname(folder));
  const { client, crashed } = await openGuarded(folder);
  function asOutage(error: { code?: unknown }): never {
    if (crashed.aborted) throw outageFrom(crashed.reason);
    throw OUTAGE_STATES.test(String(error.code)) ? outageFrom(error) : error;
  }
  function drizzleOver(target: Pick<PGlite, 'query'>): Db {
    const query: PGlite['query'] = (...statement) => target.query<never>(...statement).catch(asOutage);
    return drizzle({ client: { query } as PGlite, ...DRIZZLE_OPTIONS });
  }
  return {
    kind: 'embedded',
    crashed,
    db: drizzleOver(client),
    transaction: (work) => client.transaction((tx) => work(drizzleOver(tx))).catch(asOutage),
    // Closing writes a checkpoint, and a crashed database's memory is not fit for one. The next start replays the log.
    close: async () => (crashed.aborted ? undefined : client.close()),
  };
}

export async function openEmbedded(folder: string, { fresh, beforeMigrating }: Opening = {}): Promise<Database> {
  const unlock = await lockFolder(folder);
  let database: Database | undefined;
  const close = (): Promise<void> => Promise.resolve(database?.close()).finally(unlock);
  try {
    database = await openLocked(folder, fresh);
    await database.transaction(async (tx) => {
      await beforeMigrating?.(tx);
      await migrate(tx);
      await openLog(tx);
      await endAllLeases(tx);
    });
    return { ...database, close };
  } catch (error) {
    await close();
    throw error;
  }
}
