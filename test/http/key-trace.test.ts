import { expect, test } from 'vitest';
import { hosting } from '../hosted/support.js';
import { remote, server, X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { registryForTest } from '../support/registry.js';

test('a leaked key is traced to every key, goal and read, also once it and the keys between are deleted', async () => {
  const registry = await registryForTest(hosting());
  const { admin, as } = registry;
  await admin.publish('com.example/pay');
  const make = (maker, name) => maker.ok('post', `${X}/keys`, { name, roles: ['admin'] });
  const [leaked, pipeline] = [await make(admin, 'leaked'), await make(admin, 'pipeline')];
  await make(as(pipeline.key), 'innocent');
  const thief = as(leaked.key);
  const between = await make(thief, 'between');
  await make(as(between.key), 'back-door');
  await make(as((await thief.ok('post', `${X}/keys/${pipeline.id}/rotation`, {})).key), 'later');
  await thief.ok('delete', `${X}/keys/${between.id}`);
  await thief.ok('post', `${X}/search/feedback`, { query: 'order lunch', serverId: 'com.example/pay' });
  for (const path of ['audit', 'keys', 'usage', 'people', 'keys', 'search/unmet']) await thief.read(`${X}/${path}`);

  const trace = () => admin.read(`${X}/keys/${leaked.id}/trace`);
  expect((await trace()).learned).toEqual([{ serverId: 'com.example/pay', goal: 'order lunch' }]);
  await admin.ok('delete', `${X}/keys/${leaked.id}`);
  const { outliving, ...rest } = await trace();
  expect(rest).toMatchObject({
    key: { name: 'leaked' },
    deleted: { by: { id: 'admin' } },
    learned: [],
    deletedKeys: [{ id: between.id, name: 'between' }],
  });
  expect(outliving.map(({ key, how, by }) => `${key.name} ${how} by ${by.name}`)).toEqual([
    'pipeline rotated by leaked',
    'back-door made by between',
    'later made by pipeline',
  ]);
  expect((await admin.read(`${X}/search/learned`)).counts.goals).toBe(0);
  const { reads } = await admin.read(`${X}/audit/reads?actor=*LEAK*`);
  expect(reads.map(({ type }) => type).reverse()).toEqual(['feedback', 'audit', 'keys', 'usage', 'people', 'goals']);
  const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey };
  expect((await runCli(['keys', 'trace', leaked.id], { env })).stdout).toMatch(
    /leaked was deleted.*3 keys.*back-door/s,
  );
});

test('a counted search finds every name with a part, and `callable` only what the caller may call', async () => {
  const registry = await registryForTest(hosting({}, { allow: [{ servers: ['io.github.a7/*', 'com.example/*'] }] }));
  const entries = Array.from({ length: 520 }, (_, index) =>
    server(`io.github.a${index}/s`, remote('http://127.0.0.1:1/mcp')),
  );
  for (let start = 0; start < entries.length; start += 200)
    await registry.admin.ok('post', `${X}/import`, { entries: entries.slice(start, start + 200) });
  await registry.admin.publish('com.example/no-remote');
  await registry.admin.publish('com.example/not-admitted', remote('https://s.invalid/mcp'));
  const reader = await registry.key('reader');
  expect((await reader.search({ query: 'io.github', facets: true })).total).toBe(520);
  const paged = new Set();
  for (let offset = 0; offset < 600; offset += 50)
    for (const { serverId } of (await reader.search({ query: 'io.github', limit: 50, offset })).matches)
      paged.add(serverId);
  expect(paged.size).toBe(520);
  expect(await reader.search({ callable: true, facets: true })).toMatchObject({
    total: 1,
    matches: [{ serverId: 'io.github.a7/s' }],
  });
});
