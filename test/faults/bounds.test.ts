import { sql } from 'drizzle-orm';
import { describe, expect, test } from 'vitest';
import { at, server, X, x } from '../support/api.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { onBothStacks, registryForSuite, registryForTest } from '../support/registry.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const large = (version, text = 'x') => ({ version, _meta: { large: text.repeat(400_000) } });
const ownerAt = (registry) => registry.key('publisher', { namespaces: ['com.example'] });

onBothStacks('large documents', (stack) => {
  const registry = registryForSuite({ stack });

  test('end a page early, and every list still gives each of them once', async () => {
    const { admin } = registry;
    const versions = many(7, (minor) => `1.${minor}.0`);
    for (const version of versions) await admin.publish('com.example/large', large(version));
    await admin.ok('put', at('com.example/large', '1.0.0'), server('com.example/large', large('1.0.0', 'yy')));
    const owner = await ownerAt(registry);
    for (const version of versions) await owner.publish('com.example/waiting', large(version));

    expect((await admin.read('/v0.1/servers?limit=100')).metadata.count).toBeLessThan(4);
    const versionsIn = (entries) => entries.map((entry) => entry.server.version);
    expect(versionsIn(await admin.walk('/v0.1/servers?limit=100'))).toEqual(versions);
    expect(versionsIn(await admin.walk('/v0.1/servers?updated_since=2000-01-01T00:00:00Z'))).toEqual(versions);
    expect(versionsIn(await admin.walk(`${X}/export`))).toEqual([...versions, ...versions]);
    expect(versionsIn(await admin.walk(`${X}/reviews`, 'reviews'))).toEqual(versions);
    const all = await owner.read(`${at('com.example/waiting')}/versions`);
    expect([versionsIn(all.servers), all.metadata.count]).toEqual([versions.toReversed(), 7]);
    expect(await owner.ok('patch', `${at('com.example/waiting')}/status`, { status: 'deleted' })).toMatchObject({
      updatedCount: 7,
    });
    const ids = (await admin.walk(`${X}/audit?limit=100`, 'events')).map(({ id }) => id);
    expect(ids).toEqual(many(ids[0], (index) => ids[0] - index));
  });
});

test('a replica with a small heap outlives the readers of a name that is many times that heap', async () => {
  const replica = await serveProcess(await environmentForTest({ env: { NODE_OPTIONS: '--max-old-space-size=256' } }));
  const [name, owner, reader] = ['com.example/heavy', await ownerAt(replica), await replica.key('reader')];
  await replica.admin.publish(name);
  for (let minor = 1; minor <= 40; minor++) await owner.publish(name, large(`1.${minor}.0`, '  '));
  const keys = Object.fromEntries(many(80_000, (index) => [index.toString(36), 1]));
  await replica.admin.publish('com.example/keys', { _meta: { ['k'.repeat(10_000)]: {} } });
  await owner.publish('com.example/keys', { version: '2.0.0', _meta: { ['k'.repeat(10_000)]: keys } });

  const statusOf = async ({ key }, path) => {
    const response = await fetch(replica.url + path, { headers: { Authorization: `Bearer ${key}` } });
    await response.body.pipeTo(new WritableStream());
    return response.status;
  };
  const reads = [reader, owner].flatMap((who) => many(10, () => statusOf(who, `${at(name)}/versions`)));
  expect(new Set(await Promise.all(reads))).toEqual(new Set([200]));
  const [review] = (await owner.read(`${X}/reviews?pattern=com.example/keys`)).reviews;
  expect(JSON.stringify(review.changes).length).toBeLessThan(2 ** 20);
});

test("a publisher's quotas refuse by name, leave others alone, and always let it withdraw", async () => {
  const registry = await registryForTest({ config: { quotas: { waitingVersions: 2, storedMebibytes: 2 } } });
  const [owner, other, name] = [await ownerAt(registry), await ownerAt(registry), 'com.example/many'];
  const answers = await Promise.all(many(4, (n) => owner.send('post', '/v0.1/publish', server(`${name}-${n}`))));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 403, 403]);
  expect(answers.find(({ status }) => status === 403).body.detail).toContain('waiting for review');

  await other.publish(name);
  const edit = (text) => other.send('put', at(name, '1.0.0'), server(name, large('1.0.0', text)));
  const statuses = [];
  for (const text of 'abcd') statuses.push((await edit(text)).status);
  expect([statuses, (await edit('e')).body.detail]).toEqual([
    [200, 200, 200, 403],
    expect.stringContaining('limit of 2 MiB'),
  ]);
  await other.ok('delete', at(name, '1.0.0'));
});

test("old events go, but not those that a webhook has yet to get, and the feed's cursors outlive them", async () => {
  const webhooks = [{ name: 'down', url: 'http://127.0.0.1:9/', secret: { env: 'SECRET' } }];
  const first = await registryForTest();
  await first.admin.publish('com.example/old');
  const { nextCursor } = (await first.admin.read(`${X}/changes`)).metadata;
  await first.key('reader');
  await first.stop();
  const env = { ...first.env, SECRET: btoa('s'.repeat(24)) };
  const second = await registryForTest({ env, config: { webhooks } });
  await expect
    .poll(
      async () =>
        (await second.parts.database.db.execute(sql`select from jobs where name = 'webhook:down'`)).rows.length,
    )
    .toBe(1);
  await second.admin.publish('com.example/undelivered');
  await second.indexed();
  await second.stop();

  const { admin } = await registryForTest({ env, config: { webhooks, auditLog: { keepDays: 1e-9 } } });
  await expect
    .poll(async () => (await admin.read(`${X}/audit`)).events.map(({ type }) => type))
    .toEqual(['approved', 'published', 'key_created']);
  expect((await admin.read(`${X}/changes?cursor=${nextCursor}`)).changes).toMatchObject([
    { name: 'com.example/undelivered' },
  ]);
});

describe('with one registry', () => {
  const registry = registryForSuite();

  test('a backup, an export and a read of tool definitions each leave a trace', async () => {
    const admin = await registry.key('admin', { name: 'curious' });
    await registry.admin.publish('com.example/traced');
    for (const path of [`${X}/backup`, `${X}/export`, `${X}/tools`, `${x('com.example/traced')}/tools`])
      await admin.get(path);
    expect((await admin.read(`${X}/audit?actor=curious`)).events.map(({ type }) => type)).toEqual(['export', 'backup']);
    expect((await admin.read(`${X}/audit/reads?actor=curious`)).reads).toMatchObject([
      { type: 'audit' },
      ...['tools', 'tools', 'export'].map((type) => ({ type, servers: ['com.example/traced'] })),
    ]);
  });

  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'capability_search', arguments: {} } };
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
  test.each([
    ['a batch that cancels its own call', JSON.stringify([call, cancel]), 200, '"result"'],
    ['one id twice', JSON.stringify([call, { ...call, method: 'ping' }]), 400, '-32600'],
    ['deep nesting', JSON.stringify(call).replace('{}', `{"a":${'['.repeat(9000)}${']'.repeat(9000)}}`), 400, '-32600'],
    ['broken JSON', '{"jsonrpc":', 400, '-32700'],
  ])('/mcp answers %s', async (_, body, status, text) => {
    const headers = {
      Authorization: `Bearer ${registry.adminKey}`,
      'Content-Type': 'application/json',
      Accept: 'application/json, text/event-stream',
    };
    const response = await fetch(`${registry.url}/mcp`, { method: 'POST', headers, body });
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(text)]);
  });
});
