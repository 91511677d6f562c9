// Brings the tables up to date in one transaction. Nothing outlasts it, as a pooler may then give the session away.
import { setTimeout as sleep } from 'node:timers/promises';
import { drizzle } from 'drizzle-orm/node-postgres';
import type pg from 'pg';
import { DRIZZLE_OPTIONS, type Opening } from './database.js';
import { openLog } from './events.js';
import { closeTables } from './grants.js';
import { migrate } from './migrations.js';

/** Not the key of release 0.1.0, whose lock a pooler's idle session may still hold. */
export const MIGRATION_LOCK = 0x6c6f6f6c;
const RETRY_MS = 100;
const REMINDER_MS = 10_000;

/** A migration may be slow, but a replica that froze in one must not keep the lock. */
const BEGIN = `begin isolation level read committed;
  set local statement_timeout = 0; set local idle_in_transaction_session_timeout = '60s'`;
const HOLDER = `select pid from pg_locks where locktype = 'advisory' and granted and classid = 0 and objid = $1
  and database = (select oid from pg_database where datname = current_database())`;

/** It polls, because a waiting statement would occupy one of a pooler's sessions, and outlive this process. */
async function beginAlone(client: pg.Client, { logger, signal }: Opening): Promise<void> {
  for (let tries = 0; ; tries += 1) {
    await client.query(BEGIN);
    if ((await client.query('select where pg_try_advisory_xact_lock($1)', [MIGRATION_LOCK])).rowCount) return;
    await client.query('rollback');
    if (tries % (REMINDER_MS / RETRY_MS) === 0) {
      const { rows } = await client.query<{ pid: number }>(HOLDER, [MIGRATION_LOCK]);
      logger?.warn({ backendPid: rows[0]?.pid }, 'Waiting for the migration lock, which another replica holds');
    }
    await sleep(RETRY_MS, undefined, { signal });
  }
}

export async function preparePostgres(client: pg.Client, opening: Opening): Promise<void> {
  const { beforeMigrating, logger } = opening;
  await beginAlone(client, opening);
  const remind = (): void => logger?.warn('Still migrating. Another session may hold a lock on a table');
  const reminder = setInterval(remind, REMINDER_MS);
  try {
    const tx = drizzle({ client, ...DRIZZLE_OPTIONS });
    await beforeMigrating?.(tx);
    await migrate(tx);
    await openLog(tx);
    const roles = await closeTables(tx);
    await client.query('commit');
    if (roles.length > 0) logger?.warn({ roles }, 'Closed the tables to other roles');
  } finally {
    clearInterval(reminder);
  }
}
