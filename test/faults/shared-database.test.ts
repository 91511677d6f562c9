import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { drizzle } from 'drizzle-orm/node-postgres';
import { migrate } from 'drizzle-orm/node-postgres/migrator';
import { describe, expect, test } from 'vitest';
import { folderForTest } from '../support/gateway.js';
import { registryForTest } from '../support/registry.js';
import { hasRelease, releaseForTest } from '../support/release.js';
import { hasServices, runSql } from '../support/services.js';
import { databaseChecks, newDatabase, newRole, restoreRelease, rowsAt } from './databases.js';

const [OLDER, NEWER] = [1_600_000_000_000, 4_000_000_000_000];
const start = (DATABASE_URL) => registryForTest({ env: { DATABASE_URL } });

/** Runs Drizzle's own migrator, with one migration of that date. */
async function migrateOtherApp(url, when) {
  const folder = folderForTest();
  mkdirSync(join(folder, 'meta'));
  writeFileSync(join(folder, 'meta/_journal.json'), JSON.stringify({ entries: [{ when, tag: 'orders' }] }));
  writeFileSync(join(folder, 'orders.sql'), 'create table orders as select 1 as id');
  const db = drizzle(url);
  await migrate(db, { migrationsFolder: folder }).finally(() => db.$client.end());
}

async function expectOtherAppWhole(url, when) {
  expect(await rowsAt(url, 'table orders')).toEqual([{ id: 1 }]);
  expect(await rowsAt(url, 'select created_at from drizzle.__drizzle_migrations')).toEqual([{ created_at: `${when}` }]);
}

async function fillByRelease(DATABASE_URL) {
  const release = await releaseForTest('0.1.0', { env: { DATABASE_URL } });
  await release.admin.publish('com.example/old');
  await release.stop();
}

describe.skipIf(!hasServices)('another Drizzle application', () => {
  test('may come first, with newer migrations', async () => {
    const url = await newDatabase();
    await migrateOtherApp(url, NEWER);
    await (await start(url)).admin.publish('com.example/a');
    await expectOtherAppWhole(url, NEWER);
  });

  test('may come second, with older migrations', async () => {
    const url = await newDatabase();
    await start(url);
    await migrateOtherApp(url, OLDER);
    await expectOtherAppWhole(url, OLDER);
  });

  test.skipIf(!hasRelease).each([
    ['before', NEWER],
    ['after', OLDER],
  ])('may come %s the upgrade of a released database', async (order, when) => {
    const url = await newDatabase();
    await fillByRelease(url);
    if (order === 'before') await migrateOtherApp(url, when);
    await (await start(url)).stop();
    if (order === 'after') await migrateOtherApp(url, when);
    expect(await (await start(url)).admin.listed()).toEqual(['com.example/old@1.0.0']);
    await expectOtherAppWhole(url, when);
  });
});

describe.skipIf(!hasServices)('a role without CREATE on the database', () => {
  test('restores and runs in its own schema, beside another application and another Lookout', async () => {
    const url = await newDatabase();
    await migrateOtherApp(url, NEWER);
    const neighbour = await start(url);
    await neighbour.admin.publish('com.example/neighbour');
    await neighbour.stop();
    const role = await newRole(url);
    await runSql(url, `create schema authorization ${role.name}`);
    expect(await restoreRelease(role.url)).toMatchObject({ code: 0, stderr: '' });
    const { admin } = await start(role.url);
    await admin.publish('com.example/a');
    expect(await admin.listed()).not.toContain('com.example/neighbour@1.0.0');
    expect(await rowsAt(url, 'select name from public.servers')).toEqual([{ name: 'com.example/neighbour' }]);
  });

  test('is told what it lacks if it has no schema', async () => {
    const role = await newRole(await newDatabase());
    await expect(start(role.url)).rejects.toThrow('permission denied for schema public');
  });
});

describe.skipIf(!hasServices)('other roles', () => {
  const grantByDefault = (url, rights, roles) =>
    runSql(
      url,
      `alter default privileges in schema public grant ${rights} on tables to ${roles};
       alter default privileges in schema public grant ${rights} on sequences to ${roles}`,
    );

  async function likeSupabase() {
    const url = await newDatabase();
    for (const role of ['anon', 'authenticated', 'service_role'])
      await runSql(url, `do $$ begin create role ${role}; exception when duplicate_object then end $$`);
    const web = await newRole(url, 'nologin');
    await newRole(url, `login noinherit in role anon, ${web.name}`);
    await grantByDefault(url, 'all', `anon, authenticated, service_role, ${web.name}, public`);
    await runSql(url, 'create table orders (id int)');
    return url;
  }

  const OPEN = `select distinct relname from pg_class, aclexplode(relacl)
    where relnamespace = 'public'::regnamespace and grantee <> relowner`;

  test.for([
    ['a first start', start],
    ['a restore', async (url) => expect(await restoreRelease(url)).toMatchObject({ code: 0 })],
    ['an upgrade', (url) => fillByRelease(url).then(() => start(url))],
  ])("lose Supabase's default grants at %s, on Lookout's tables alone", async ([name, act], { skip }) => {
    skip(name === 'an upgrade' && !hasRelease);
    const url = await likeSupabase();
    await act(url);
    expect(await rowsAt(url, OPEN)).toEqual([{ relname: 'orders' }]);
    await expect(runSql(url, `set role anon; insert into keys values ('a', 'b', '{}')`)).rejects.toThrow('denied');
  });

  test('are named by the doctor', async () => {
    const url = await likeSupabase();
    const registry = await start(url);
    const findings = async () => (await databaseChecks(registry)).filter(({ finding }) => finding.includes('tables'));
    expect(await findings()).toEqual([]);
    const other = await newRole(url);
    await runSql(url, `grant insert (id, hash, details) on keys to anon; grant update on keys to ${other.name}`);
    expect(await findings()).toMatchObject([
      { result: 'failure', finding: 'Its tables are open to anon' },
      { result: 'warning', finding: `Its tables can be changed by ${other.name}` },
    ]);
    await start(url);
    expect(await findings()).toMatchObject([{ result: 'warning' }]);
  });

  test('keep what they were given for backups and for replicas', async () => {
    const url = await likeSupabase();
    const [readers, writers] = [await newRole(url, 'nologin'), await newRole(url, 'nologin')];
    const backup = await newRole(url, `login in role ${readers.name}`);
    const replica = await newRole(url, `login in role ${writers.name}`);
    await grantByDefault(url, 'select', readers.name);
    await grantByDefault(url, 'all', writers.name);
    await (await start(url)).stop();
    const registry = await start(replica.url);
    await registry.admin.publish('com.example/a');
    expect(await rowsAt(backup.url, 'select name from servers')).toEqual([{ name: 'com.example/a' }]);
    expect(JSON.stringify(await databaseChecks(registry))).not.toContain('tables');
  });
});
