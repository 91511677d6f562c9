import { expect, test } from 'vitest';
import { sendJson } from '../../src/demo/loopback.js';
import { X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { registryForTest } from '../support/registry.js';
import { hasServices, until } from '../support/services.js';
import { startUpstream, synced, upstreamEntry } from '../support/upstream.js';

const FULL = '?full=true';
const OLD = { updatedAt: '2025-10-01T00:00:00Z' };

async function mirrored({ stack, ...settings } = {}) {
  const entries = Array.from({ length: 6 }, (_, index) => upstreamEntry(`org.up/s${index}`, {}, OLD));
  const upstream = await startUpstream([...entries], 2);
  const config = { upstreams: [{ name: 'public', url: upstream.url, approve: true, ...settings }] };
  const registry = await registryForTest({ stack, config });
  await synced(registry);
  return { entries, upstream, registry };
}
const served = async ({ admin }) => (await admin.listed()).map((key) => /s(\d)@/.exec(key)[1]).join('');

test('a version that vanishes is no longer served, and comes back when it is listed again', async () => {
  const { entries, upstream, registry } = await mirrored({ stack: 'embedded' });
  await registry.admin.publish('com.example/s9');
  upstream.entries = entries.slice(2);
  const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey };
  expect((await runCli(['sync', '--full'], { env })).stdout).toContain('2 removed');
  expect(await served(registry)).toBe('92345');
  expect((await runCli(['explain', 'org.up/s0'], { env })).stdout).toContain('the upstream public dropped it');
  upstream.entries = entries;
  await synced(registry, FULL);
  expect(await served(registry)).toBe('9012345');
  await synced(registry);
  expect(Date.parse(upstream.requests.at(-1).updated_since)).toBeGreaterThan(0);
});

test('a full read falls due by itself', async () => {
  const { upstream, registry } = await mirrored();
  upstream.entries.pop();
  await registry.parts.database.db.execute(
    `update jobs set progress = jsonb_set(progress::jsonb, '{fullReadAt}', '${Date.now() - 86_500_000}')::text where name = 'upstream:public'`,
  );
  await synced(registry);
  expect(await served(registry)).toBe('01234');
});

test('an outage, a listing that is cut off and an entry that is set aside remove nothing', async () => {
  const { upstream, registry } = await mirrored();
  const empty = (response) => !sendJson(response, 200, { servers: [] });
  for (const [fails, intercept] of [
    [true, ({ cursor }, response) => cursor === '2' && response.writeHead(503).end()],
    [true, ({ cursor }, response) => cursor === '2' && response.writeHead(404).end()],
    [true, ({ cursor }, response) => cursor === '2' && response.writeHead(200).end('{"servers": [')],
    [true, ({ name }, response) => (name ? response.writeHead(503).end() : empty(response))],
    [false, ({ cursor }, response) => cursor === '2' && empty(response)],
    [false, ({ name }, response) => !name && empty(response)],
  ]) {
    upstream.intercept = intercept;
    expect(['error' in (await synced(registry, FULL)), await served(registry)]).toEqual([fails, '012345']);
  }
  upstream.intercept = ({ name }, response) => name && response.writeHead(404).end();
  upstream.entries[0].server.description = 7;
  upstream.entries[1].server.version = 1;
  expect([(await synced(registry, FULL)).lastSync.refused, await served(registry)]).toEqual([2, '012345']);
});

test('only an answer that says "not there" removes a version', async () => {
  const { entries, upstream, registry } = await mirrored();
  upstream.entries = entries.slice(1);
  const page = (status) => (response) => response.writeHead(status, { 'content-type': 'text/html' }).end('<p>Later');
  const json = (status, body) => (response) => !sendJson(response, status, body);
  const syncWith = async (answer) => {
    upstream.intercept = ({ name }, response) => name && answer(response);
    return [(await synced(registry, FULL)).error, await served(registry)];
  };
  for (const answer of [
    page(200),
    page(404),
    json(200, {}),
    json(200, entries[1]),
    ...[400, 403, 405, 501].map((status) => json(status, {})),
  ])
    expect(await syncWith(answer)).toEqual([expect.stringContaining('org.up/s0'), '012345']);
  const deleted = upstreamEntry('org.up/s0', {}, { status: 'deleted' });
  expect(await syncWith(json(200, deleted))).toEqual([undefined, '12345']);
});

test('unlisted versions are asked for side by side', async () => {
  const { upstream, registry } = await mirrored();
  upstream.entries = [];
  const asked = () => upstream.requests.filter(({ name }) => name).length;
  upstream.intercept = async ({ name }) => void (name && (await until(() => asked() === 6)));
  expect([(await synced(registry, FULL)).lastSync.removed, await served(registry)]).toEqual([6, '']);
});

test.skipIf(!hasServices)('another replica finishes a full read from where the first one stopped', async () => {
  const { entries, upstream, registry } = await mirrored();
  upstream.entries = entries.slice(1);
  upstream.requests.length = 0;
  upstream.intercept = ({ cursor }) => cursor === '4';
  await registry.admin.ok('post', `${X}/sync${FULL}`);
  await until(() => upstream.requests.some(({ cursor }) => cursor === '4'));
  const other = await registryForTest({ env: registry.env });
  upstream.requests.length = 0;
  upstream.intercept = () => false;
  await registry.stop();
  await expect.poll(() => served(other)).toBe('12345');
  expect(upstream.requests.slice(0, 2)).toMatchObject([{ cursor: '4' }, { name: 'org.up/s0' }]);
});

test('a version that a narrower key no longer sees in an upstream Lookout goes', async () => {
  const first = await registryForTest();
  for (const name of ['org.up/s0', 'org.up/s1']) await first.admin.publish(name);
  await first.admin.ok('put', `${x('org.up/s0')}/access`, { visibility: 'restricted', groups: ['few'] });
  const upstream = { name: 'first', url: first.url, token: { env: 'KEY' }, access: { visibility: 'organisation' } };
  const config = { upstreams: [{ ...upstream, approve: true }] };
  const wide = await registryForTest({ config, env: { KEY: (await first.key('reader', { groups: ['few'] })).key } });
  await synced(wide);
  expect(await served(wide)).toBe('01');
  await wide.stop();
  const narrow = await registryForTest({ env: { ...wide.env, KEY: (await first.key('reader')).key } });
  await synced(narrow);
  expect(await served(narrow)).toBe('1');
});
