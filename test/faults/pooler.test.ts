import { once } from 'node:events';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../src/db/postgres.js';
import { MIGRATION_LOCK } from '../../src/db/prepare-postgres.js';
import { spawnCli } from '../support/cli.js';
import { environmentForTest } from '../support/process.js';
import { registryForTest } from '../support/registry.js';
import { hasRelease, releaseForTest } from '../support/release.js';
import { findProgram, hasServices, lockTable, startPgBouncer, until } from '../support/services.js';
import { newDatabase, restoreRelease, rowsAt } from './databases.js';

const LOCKS = `select from pg_locks where locktype = 'advisory'
  and database = (select oid from pg_database where datname = current_database())`;

describe.skipIf(!hasServices || !findProgram('pgbouncer'))('PgBouncer in transaction mode', () => {
  let pooler = null;
  beforeAll(async () => {
    pooler = await startPgBouncer(inject('services').postgresUrl);
  });
  afterAll(() => pooler?.close());
  const start = (url) => registryForTest({ env: { DATABASE_URL: pooler.before(url) } });

  test('replicas start together and again, and leave nothing in its sessions', async () => {
    const url = await newDatabase();
    const replicas = await Promise.all([start(url), start(url), start(url)]);
    await Promise.all(replicas.map(({ admin }, index) => admin.publish(`com.example/n${index}`)));
    await Promise.all(replicas.map(({ stop }) => stop()));
    expect(await rowsAt(url, LOCKS)).toEqual([]);
    for (let session = 0; session < 3; session++)
      expect(
        await rowsAt(
          pooler.before(url),
          `select name from pg_settings where source = 'session'
        and name like '%timeout'`,
        ),
      ).toEqual([]);
    expect(await (await start(url)).admin.listed()).toHaveLength(3);
  });

  test('statements keep their time limit, in a transaction and outside one', async () => {
    const database = await openPostgres(pooler.before(await newDatabase()));
    onTestFinished(database.close);
    const limit = async (db) => (await db.execute('show statement_timeout')).rows[0].statement_timeout;
    expect([await limit(database.db), await database.transaction(limit, 'snapshot')]).toEqual(['5s', '5s']);
  });

  test.skipIf(!hasRelease)('the lock that the release left behind does not hold up the upgrade', async () => {
    const url = await newDatabase();
    await (await releaseForTest('0.1.0', { env: { DATABASE_URL: pooler.before(url) } })).stop();
    const [leaked] = await rowsAt(url, LOCKS);
    expect(leaked).toBeDefined();
    await (await start(url)).admin.publish('com.example/a');
  });

  test('a restore is refused while a replica runs, and not for the sessions that it left', async () => {
    const url = await newDatabase();
    const replica = await start(url);
    expect((await restoreRelease(pooler.before(url))).stderr).toContain('A replica is using the database');
    await replica.stop();
    const RECENT = `select from pg_stat_activity where datname = current_database() and application_name = 'lookout'
      and state_change > now() - interval '5 seconds'`;
    await until(async () => (await rowsAt(url, RECENT)).length === 0);
    expect(await restoreRelease(pooler.before(url))).toMatchObject({ code: 0 });
  });

  async function beginStart(url) {
    const env = await environmentForTest({ env: { DATABASE_URL: pooler.before(url), LOOKOUT_LOG_LEVEL: 'info' } });
    const child = spawnCli(['serve'], { env });
    onTestFinished(() => void child.kill('SIGKILL'));
    const started = { log: '', terminate: () => child.kill('SIGTERM') && once(child, 'exit') };
    child.stdout.on('data', (chunk) => (started.log += chunk));
    return started;
  }

  test('a wait for the migration lock is logged, and ends on SIGTERM or with the lock', async () => {
    const url = await newDatabase();
    const holder = new pg.Client(url);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('select pg_advisory_lock($1)', [MIGRATION_LOCK]);
    const starts = [await beginStart(url), await beginStart(url)];
    await until(() => starts.every(({ log }) => log.includes('Waiting for the migration lock')));
    expect(starts[0].log).toContain(`"backendPid":${holder.processID}`);
    expect(await starts[0].terminate()).toEqual([0, null]);
    await holder.query('select pg_advisory_unlock_all()');
    await until(() => starts[1].log.includes('listening'));
  });

  test('a wait for a table ends on SIGTERM too', async () => {
    const url = await newDatabase();
    await (await openPostgres(url)).close();
    onTestFinished(await lockTable(url, 'registry'));
    const { terminate } = await beginStart(url);
    const WAITING = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    await until(async () => (await rowsAt(url, WAITING)).length > 0);
    expect(await terminate()).toEqual([0, null]);
  });
});
