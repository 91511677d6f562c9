// One caller cannot stop a replica, and the limits are those that the operator has set.
import { expect, test } from 'vitest';
import { callTool, endpointOf, hosting, rpc } from '../hosted/support.js';
import { server as entry, X } from '../support/api.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { registryForTest } from '../support/registry.js';
import { collectionOf, loggedCalls } from './endpoints.js';
import { callOf, openSession, post } from './requests.js';
import { hostForSuite } from './server.js';

const host = hostForSuite();

const smallProcess = async () =>
  serveProcess(await environmentForTest(hosting({ env: { NODE_OPTIONS: '--max-old-space-size=512' } })));
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

async function expectServing(replica, server) {
  expect(replica.output.stderr).not.toContain('out of memory');
  const { key } = await replica.key('reader');
  expect((await callTool(endpointOf(replica, server.name), key, 'read')).text).toBe(server.name);
}

test('requests with ever other capabilities of 1 MB leave a replica serving', async () => {
  const replica = await smallProcess();
  const servers = [];
  for (let index = 0; index < 20; index++) servers.push(await host.add(replica, { short: `s${index}` }));
  const url = await collectionOf(replica, servers);
  const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/list' };
  for (let round = 0; round < 24; round++) {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: { note: `${round}`.padEnd(1e6, 'x') } } },
    };
    const { status } = await rpc(url, replica.adminKey, 'tools/list', { _meta }, headers).catch(() => ({}));
    for (const { received } of servers) received.length = 0;
    expect(status, replica.output.stderr.slice(-2000)).toBeLessThan(500);
  }
  await expectServing(replica, servers[0]);
}, 300_000);

test('batches of large results that wait for a slow call leave a replica serving', async () => {
  const replica = await smallProcess();
  const server = await host.add(replica);
  const release = server.hold('wait');
  const bytes = Math.round(3.7 * 2 ** 20);
  const batch = [callOf('wait', {}, 19), ...times(19, (id) => callOf('large', { bytes }, id))];
  let ended = 0;
  const batches = times(5, () =>
    post(endpointOf(replica, server.name), replica.adminKey, batch)
      .then(async (response) => (response.ok ? (await response.text()).split('"jsonrpc"').length - 1 : 'refused'))
      .catch(() => 'cut off')
      .finally(() => ended++),
  );
  const hasSentAll = () =>
    server.callsOf('wait').length + ended >= 5 && server.callsOf('large').every(({ isOver }) => isOver);
  await expect.poll(hasSentAll, { timeout: 90_000 }).toBe(true);
  release();
  for (const answers of await Promise.all(batches)) expect([20, 'refused']).toContain(answers);
  expect(server.callsOf('large').length).toBeGreaterThan(0);
  await expectServing(replica, server);
}, 300_000);

test('long calls with large bodies leave room for a publish', async () => {
  const registry = await registryForTest(hosting());
  const server = await host.add(registry);
  const { key } = await registry.key('reader');
  const release = server.hold('wait');
  // 1 MB of JSON, which takes about ten when it is parsed.
  const input = { values: times(283_000, () => 0), text: 'x'.repeat(443_000) };
  let ended = 0;
  const calls = times(5, () => callTool(endpointOf(registry, server.name), key, 'wait', input).finally(() => ended++));
  await expect.poll(() => server.callsOf('wait').length + ended).toBe(5);
  const large = entry('com.example/large', { _meta: { 'com.example/notes': { text: 'x'.repeat(12_000) } } });
  const { status } = await registry.admin.send('post', '/v0.1/publish', large);
  release();
  await Promise.all(calls);
  expect(status).toBe(200);
  expect(server.callsOf('wait').length).toBeGreaterThan(0);
});

test("a server's question whose client has left fails, and keeps no slot", async () => {
  const registry = await registryForTest(hosting({}, { limits: { callerCallsAtOnce: 1 } }));
  const server = await host.add(registry);
  const url = endpointOf(registry, server.name);
  const session = await openSession(url, registry.adminKey, { elicitation: {} });
  const stop = new AbortController();
  const response = await post(url, registry.adminKey, callOf('ask'), session, stop);
  expect(Buffer.from((await response.body.getReader().read()).value).toString()).toContain('elicitation/create');
  stop.abort();
  const status = async () => (await callTool(url, registry.adminKey, 'read')).status;
  await expect.poll(status, { timeout: 10_000 }).toBe(200);
  await expect.poll(() => server.callsOf('ask')).toMatchObject([{ isOver: true }]);
});

test('a response whose id is no string or number gets 400', async () => {
  const registry = await registryForTest(hosting());
  const statuses = [];
  for (const id of [{ toString: 1 }, {}, [1], true])
    statuses.push((await post(endpointOf(registry), registry.adminKey, { jsonrpc: '2.0', id, result: {} })).status);
  expect(statuses).toEqual([400, 400, 400, 400]);
});

test('callerCallsAMinute: 0 is no limit, whatever LOOKOUT_RATE_LIMIT is', async () => {
  const limits = { callerCallsAMinute: 0 };
  const registry = await registryForTest(hosting({ env: { LOOKOUT_RATE_LIMIT: '10' } }, { limits }));
  const server = await host.add(registry);
  const reader = await registry.key('reader');
  const statuses = [];
  for (let round = 0; round < 25; round++)
    statuses.push((await callTool(endpointOf(registry, server.name), reader.key, 'read')).status);
  expect(statuses).toEqual(times(25, () => 200));
  expect((await reader.get(`${X}/whoami`)).status).toBe(200);
});

test('a body keeps its room for just as long as its call goes on without its client', async () => {
  const registry = await registryForTest(hosting());
  const server = await host.add(registry);
  const url = endpointOf(registry, server.name);
  const release = server.hold('large');
  // About 20 MB when it is parsed, of the caller's 32.
  const input = { bytes: 1, values: times(300_000, () => ({})) };
  const stop = new AbortController();
  const leaving = post(url, registry.adminKey, callOf('large', input), {}, stop).catch(() => {});
  await expect.poll(() => server.callsOf('large').length).toBe(1);
  stop.abort();
  await leaving;
  const status = async () => (await callTool(url, registry.adminKey, 'begin', input)).status;
  expect(await status()).toBe(503);
  release();
  await expect.poll(async () => (await loggedCalls(registry, server))[0]?.outcome).toBe('ok');
  expect(await status()).toBe(200);
});

test.each([
  ['tools/call', { name: 'nobody__read' }],
  ['resources/read', { uri: 'lookout://nobody/file:///handbook' }],
  ['resources/read', { uri: 'made://up' }],
])('%s of %o, which leads to no server, counts towards the rate', async (method, params) => {
  const registry = await registryForTest(hosting({}, { limits: { callerCallsAMinute: 2 } }));
  const statuses = [];
  for (let round = 0; round < 3; round++)
    statuses.push((await rpc(endpointOf(registry), registry.adminKey, method, params)).status);
  expect(statuses).toEqual([200, 200, 429]);
});

test('a request about a task counts once towards the rate', async () => {
  const registry = await registryForTest(hosting({}, { limits: { callerCallsAMinute: 3 } }));
  const url = endpointOf(registry, (await host.add(registry)).name);
  const { taskId } = (await rpc(url, registry.adminKey, 'tools/call', { name: 'begin', task: {} })).result.task;
  const statuses = [];
  for (let round = 0; round < 3; round++)
    statuses.push((await rpc(url, registry.adminKey, 'tasks/get', { taskId })).status);
  expect(statuses).toEqual([200, 200, 429]);
});
