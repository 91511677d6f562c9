import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { listEntries } from '../../src/db/entries.js';
import { reachOf } from '../../src/domain/access/access.js';
import { ANONYMOUS } from '../../src/domain/access/caller.js';
import { emptyRecord } from '../../src/domain/catalogue/record.js';
import { addVersion } from '../../src/domain/trust/publishing.js';
import { server, X } from '../support/api.js';
import { onBothStacks, registryForTest } from '../support/registry.js';

/** The rows that a plan's scans have read, those that they then dropped included. */
function rowsRead(plan) {
  const own = plan['Relation Name']
    ? (plan['Actual Rows'] + (plan['Rows Removed by Filter'] ?? 0)) * plan['Actual Loops']
    : 0;
  return (plan.Plans ?? []).reduce((sum, child) => sum + rowsRead(child), own);
}

onBothStacks('a large catalogue', (stack) => {
  test('a late page reads about as few rows as the first', async () => {
    const registry = await registryForTest({ stack, without: ['index'] });
    const nameAt = (position) => `com.example/s${1000 + position}`;
    for (let start = 0; start < 1000; start += 100) {
      const entries = Array.from({ length: 100 }, (_, index) => server(nameAt(start + index)));
      await registry.admin.ok('post', `${X}/import`, { entries });
    }
    const { db } = registry.parts.database;
    // PostgreSQL's autovacuum does this within a minute. The embedded database has none.
    if (stack === 'external') await db.execute(sql`analyze`);
    const reach = reachOf({ ...ANONYMOUS, roles: ['reader'] });
    const plans = [];
    const explaining = {
      async execute(query) {
        plans.push(await db.execute(sql`explain (analyze, format json) ${query}`));
        return db.execute(query);
      },
    };

    for (const version of [undefined, 'latest']) {
      for (const after of [undefined, [nameAt(500), '1.0.0'], [nameAt(980), '1.0.0']]) {
        await listEntries(explaining, { reach, after, version, includeDeleted: false, limit: 10 });
        const [{ Plan }] = plans.pop().rows[0]['QUERY PLAN'];
        expect([Plan['Actual Rows'], plans.length]).toEqual([10, 0]);
        expect(rowsRead(Plan), JSON.stringify({ version, after })).toBeLessThan(60);
      }
      const after = [nameAt(995), '1.0.0'];
      expect(await listEntries(explaining, { reach, after, version, includeDeleted: false, limit: 10 })).toHaveLength(
        4,
      );
      for (const { rows } of plans.splice(0)) expect(rowsRead(rows[0]['QUERY PLAN'][0].Plan)).toBeLessThan(60);
    }
  });

  test('a page is full though hundreds of hidden names lie within it', async () => {
    const defaultAccess = { 'org.hidden': { visibility: 'restricted', groups: ['hr'] } };
    const registry = await registryForTest({ stack, config: { defaultAccess }, without: ['index'] });
    const hidden = Array.from({ length: 200 }, (_, index) => server(`org.hidden/s${index}`));
    await registry.admin.ok('post', `${X}/import`, { entries: hidden });
    for (const name of ['org.a/first', 'org.z/second', 'org.z/third']) await registry.admin.publish(name);
    const { servers, metadata } = await (await registry.key('reader')).read('/v0.1/servers?limit=2');
    expect(servers.map((entry) => entry.server.name)).toEqual(['org.a/first', 'org.z/second']);
    expect(metadata.nextCursor).toBeDefined();
  });
});

test('a name takes 10,000 versions, and the next is refused with the limit', () => {
  const record = emptyRecord('com.example/busy', { defaultAccess: {} }, Date.now());
  const add = (version) =>
    addVersion(record, {
      submission: { server: server('com.example/busy', { version }) },
      findings: [],
      author: ANONYMOUS,
      neighbours: { similarNames: [], holders: new Map(), written: [] },
    });
  const first = add('1.0.0');
  for (let minor = 1; minor < 9999; minor++) record.versions.push({ ...first, version: `1.${minor}.0` });
  add('2.0.0');
  expect(() => add('3.0.0')).toThrow('at most 10,000 versions');
});
