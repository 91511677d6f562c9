import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { sendJson } from '../../src/demo/loopback.js';
import { withoutCredentials } from '../../src/domain/access/credentials.js';
import { newSecret } from '../../src/registry/identity/keys.js';
import { wordsOf } from '../../src/search/text.js';
import { X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { serve } from '../support/http-servers.js';
import { registryForTest } from '../support/registry.js';
import { hasServices, runSql } from '../support/services.js';
import { startUpstream, synced, upstreamEntry } from '../support/upstream.js';

const statusOf = ({ admin }) => admin.read(`${X}/status`);
const goalsOf = async ({ admin }) => (await admin.read(`${X}/search/unmet`)).goals.map(({ query }) => query);

test('no word is cut inside a surrogate pair', () => {
  for (let length = 55; length < 70; length++)
    for (const word of wordsOf(`${'x'.repeat(length)}${'\u{10330}'.repeat(5)}`)) expect(word.isWellFormed()).toBe(true);
});

test('the mask takes keys wherever they stand, and leaves words alone', () => {
  const key = newSecret('lk');
  for (const before of ['', 'key=', 'MY_KEY_', 'Bearer%20', 'glued'])
    expect(withoutCredentials(before + key)).toBe(`${before}…`);
  for (const name of ['bulk_create_customer_records_now', `bulk_${'create_records_'.repeat(5)}`])
    expect(withoutCredentials(name)).toBe(name);
});

test('text that ends in half a pair when it is cut stops neither the index nor the read log', async () => {
  const registry = await registryForTest();
  const description = `${'x'.repeat(63)}\u{10330}`;
  await registry.admin.publish('com.example/gothic', { description });
  await registry.indexed();
  expect(await registry.admin.found(description)).toEqual(['com.example/gothic']);
  for (const gap of [' ', '  ']) await registry.admin.search(`${newSecret('lk')}${gap}${'😀'.repeat(600)}`);
  expect((await goalsOf(registry))[0]).toMatch(/^… 😀+$/u);
  expect((await statusOf(registry)).setAside).toEqual([]);
});

describe.skipIf(!hasServices)('a row that the database refuses', () => {
  const refuse = ({ env }, table, condition) =>
    runSql(env.DATABASE_URL, `alter table ${table} add constraint picky check (not (${condition}))`);
  const mend = ({ env }, table) => runSql(env.DATABASE_URL, `alter table ${table} drop constraint picky`);

  test('is set aside by the index, shown by status and doctor, and taken back by a reindex', async () => {
    const registry = await registryForTest();
    await refuse(registry, 'search_documents', "name like '%bad'");
    for (const name of ['a', 'bad', 'c']) await registry.admin.publish(`com.example/${name}`, { description: 'Rota' });
    await registry.indexed();
    expect((await registry.admin.found('rota')).sort()).toEqual(['com.example/a', 'com.example/c']);
    const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey };
    for (const command of ['status', 'doctor'])
      expect((await runCli([command], { env })).stdout).toMatch(/index:database.*com\.example\/bad.*picky/);

    await mend(registry, 'search_documents');
    await registry.admin.ok('post', `${X}/reindex`);
    await registry.indexed();
    expect((await statusOf(registry)).setAside).toEqual([]);
    expect(await registry.admin.found('rota')).toHaveLength(3);
  });

  test('is set aside by the read log, which stores the others', async () => {
    const registry = await registryForTest();
    await refuse(registry, 'reads', "query = 'bad'");
    for (const goal of ['before', 'bad', 'later']) await registry.admin.search(goal);
    expect((await goalsOf(registry)).sort()).toEqual(['before', 'later']);
    expect((await statusOf(registry)).setAside).toMatchObject([{ queue: 'read-log', count: 1 }]);
  });

  test('is set aside by a sync, and shown until the upstream sends it again', async () => {
    const upstream = await startUpstream([]);
    const registry = await registryForTest({ config: { upstreams: [{ name: 'up', url: upstream.url }] } });
    await synced(registry);
    await refuse(registry, 'versions', "name like '%bad'");
    upstream.entries = ['a', 'bad', 'c'].map((name) => upstreamEntry(`org.up/${name}`));
    await expect.poll(async () => (await synced(registry)).lastSync).toMatchObject({ refused: 1 });
    upstream.entries = [];
    await synced(registry);
    expect(await statusOf(registry)).toMatchObject({
      database: { servers: 2 },
      setAside: [{ queue: 'upstream:up', count: 1 }],
    });

    await mend(registry, 'versions');
    upstream.entries = [upstreamEntry('org.up/bad')];
    await synced(registry);
    expect(await statusOf(registry)).toMatchObject({ database: { servers: 3 }, setAside: [] });
  });
});

describe('an embedding service', () => {
  /** `refusal` may give the status and headers with which some texts are answered. */
  async function registryWithService(refusal, role?) {
    const { origin } = await serve(async (request, response) => {
      const { input } = await json(request);
      const refused = refusal(input);
      if (refused) response.writeHead(...refused).end();
      else sendJson(response, 200, { data: input.map(() => ({ embedding: [1, 2, 3] })) });
    });
    const registry = await registryForTest({ env: { LOOKOUT_EMBEDDINGS: origin }, role });
    if (role) await registryForTest({ env: registry.env, role: 'jobs' });
    await expect.poll(() => statusOf(registry)).toMatchObject({ search: { semantic: true } });
    return registry;
  }

  const refusals = [[400, undefined], [500, undefined], ...(hasServices ? [[400, 'api']] : [])];
  test.each(refusals)('that answers %i to one text stays in use for the others (role: %s)', async (status, role) => {
    const registry = await registryWithService((texts) => texts.join().includes('poison') && [status], role);
    for (const name of ['a', 'poison', 'c']) await registry.admin.publish(`com.example/${name}`);
    await registry.indexed();
    expect((await registry.admin.search('poison')).semantic).toBe(false);
    expect((await registry.admin.search('anything else')).semantic).toBe(true);
    expect((await statusOf(registry)).setAside).toMatchObject([
      { queue: 'embed', items: [{ item: 'com.example/poison' }] },
    ]);
  });

  test('is asked again after one 429, and left alone for as long as Retry-After says', async () => {
    const refusals = [];
    let requests = 0;
    const registry = await registryWithService(() => ++requests && refusals.shift());
    refusals.push([429]);
    expect((await registry.admin.search('rota')).semantic).toBe(true);

    refusals.push([429, { 'retry-after': '600' }]);
    const before = requests;
    for (const goal of ['one', 'two']) expect((await registry.admin.search(goal)).semantic).toBe(false);
    expect(requests).toBe(before + 1);
    expect((await statusOf(registry)).search.embeddings.error).toMatch(/limits its rate/);
  });
});
