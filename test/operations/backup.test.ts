import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { describe, expect, onTestFinished, test } from 'vitest';
import { restoreLines } from '../../src/db/backup.js';
import { MIGRATIONS } from '../../src/db/database.js';
import { openPostgres } from '../../src/db/postgres.js';
import { X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { folderForTest } from '../support/gateway.js';
import { isNoTraceOfReading, makeHistory, readEverything, STILL } from '../support/history.js';
import { ADMIN_KEY, environmentFor, registryForTest } from '../support/registry.js';
import { hasServices, runSql } from '../support/services.js';

async function backUp({ url }, key = ADMIN_KEY) {
  const file = join(folderForTest(), 'backup.jsonl.gz');
  return { file, ...(await runCli(['backup', file], { env: { LOOKOUT_URL: url, LOOKOUT_KEY: key } })) };
}

const linesIn = (file) => gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');

describe.skipIf(!hasServices)('a backup', () => {
  test.each([
    ['embedded', 'external'],
    ['external', 'embedded'],
  ])('moves everything from the %s stack to the %s one', async (from, to) => {
    const original = await registryForTest({ ...STILL, stack: from });
    const memberKey = await makeHistory(original);
    const { nextCursor } = (await original.admin.read(`${X}/changes`)).metadata;
    const before = await readEverything(original, memberKey);
    const { file } = await backUp(original);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(linesIn(file).join()).not.toContain(memberKey);

    const env = await environmentFor({ ...STILL, stack: to });
    expect((await runCli(['restore', file], { env })).stdout).toMatch(/^Restored 5 servers in 8 versions/);
    const copy = await registryForTest({ ...STILL, stack: to, env });
    expect(await readEverything(copy, memberKey)).toEqual(before);
    expect(before.reviews).toHaveLength(3);

    await copy.indexed();
    expect(await copy.as(memberKey).found({ constraints: { environment: 'production' } })).toEqual([
      'com.example/leave',
    ]);
    const reads = await copy.admin.walk(`${X}/audit/reads`, 'reads');
    expect(reads.filter(isNoTraceOfReading)).toHaveLength(before.reads.length + 1);
    expect((await copy.admin.get(`${X}/changes?cursor=${nextCursor}`)).status).toBe(410);
    await copy.key('reader');
    const [created, earlier] = (await copy.admin.read(`${X}/audit`)).events;
    expect(earlier.id).toBeGreaterThanOrEqual(before.audit[0].id);
    expect(created.id).toBe(earlier.id + 1);
  });

  test('taken during writes holds one moment', async () => {
    const registry = await registryForTest();
    let writing = true;
    const writers = [0, 1, 2].map(async (writer) => {
      for (let count = 0; writing && count < 2000; count++)
        await registry.admin.publish(`com.example/s${writer}-${count}`);
    });
    const { file } = await backUp(registry);
    writing = false;
    await Promise.all(writers);
    const rows = (table) =>
      linesIn(file).flatMap((line) => (line.startsWith(`["${table}"`) ? JSON.parse(line)[1] : []));
    expect(rows('versions').length).toBeGreaterThan(0);
    expect(rows('versions')).toHaveLength(rows('servers').length);
    expect(rows('versions')).toHaveLength(rows('events').filter(({ type }) => type === 'published').length);
    expect(rows('events')).toHaveLength(rows('registry')[0].seq);
  });

  test('that is refused leaves no file', async () => {
    const registry = await registryForTest();
    const { code, stderr, file } = await backUp(registry, (await registry.key('reviewer')).key);
    expect([code, stderr, existsSync(file)]).toEqual([1, 'lookout: This needs the role admin\n', false]);
  });

  test('that is damaged, foreign or too new is named as such, and changes nothing', async () => {
    const original = await registryForTest();
    await original.admin.publish('com.example/a');
    const { file } = await backUp(original);
    const [whole, lines, env] = [readFileSync(file), linesIn(file), await environmentFor()];
    const zipped = (texts) => gzipSync(texts.join('\n'));
    for (const [content, reason] of [
      [whole.subarray(0, -4), 'It is damaged'],
      [lines.join('\n'), 'not a file from `lookout backup`'],
      [zipped(['{"server":{}}']), 'It is not a file from `lookout backup`'],
      [zipped(lines.slice(0, -1)), 'It is incomplete'],
      [zipped(lines.with(2, '["events",{')), 'Line 3 is damaged'],
      [zipped(lines.with(0, lines[0].replace(/"migrations":\d+/, '"migrations":9999'))), 'from a newer Lookout'],
    ]) {
      writeFileSync(file, content);
      expect(await runCli(['restore', file], { env })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(reason),
      });
    }
    writeFileSync(file, whole);
    expect((await runCli(['restore', file], { env })).code).toBe(0);
    expect((await runCli(['restore', file], { env })).stderr).toContain('The database is not empty');
    const running = await registryForTest();
    expect((await runCli(['restore', file], { env: running.env })).stderr).toContain('A replica is using the database');
  });

  test('of an earlier schema goes through the later migrations, however long they take', async () => {
    const original = await registryForTest();
    await original.admin.publish('com.example/a');
    const [{ file }, { DATABASE_URL }] = [await backUp(original), await environmentFor()];
    const database = await openPostgres(DATABASE_URL, { patient: true });
    onTestFinished(database.close);
    const later = {
      sql: ['alter table versions rename version to release', `update versions set release = 'v' || release`],
    };
    async function* lines() {
      yield* linesIn(file);
    }
    await restoreLines(database, lines(), [...readMigrationFiles(MIGRATIONS), later]);
    expect((await database.db.execute('show statement_timeout')).rows).toEqual([{ statement_timeout: '0' }]);
    expect((await runSql(DATABASE_URL, 'select release from versions')).rows).toEqual([{ release: 'v1.0.0' }]);
  });
});
