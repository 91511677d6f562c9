// Every call that names a server is in the log once, whether it ran or was refused.
import { describe, expect, test } from 'vitest';
import { callTool, endpointOf, hosting, rpc } from '../hosted/support.js';
import { X } from '../support/api.js';
import { registryForSuite } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import { registryBehindProxy } from './database-proxy.js';
import { block, connect, ENDPOINTS, HOSTED, loggedCalls, suspend } from './endpoints.js';
import { callOf, openSession, post } from './requests.js';
import { hostForSuite } from './server.js';

const allow = [{ servers: ['com.example*/hr'] }, { servers: ['com.example*/pay'], groups: ['payroll'] }];
const host = hostForSuite();
const registry = registryForSuite(hosting({}, { allow }));

const WITHDRAWALS = [
  ['a hold', (server) => suspend(registry, server), 'on_hold'],
  ['a revocation', ({ name }) => registry.admin.trust(name, '1.0.0', 'revoked'), 'not_approved'],
  ['a block', (server) => block(registry, server, 'tools/write'), expect.stringMatching(/^\w+$/)],
];

describe.each(ENDPOINTS)('at %s', (endpoint) => {
  const rowOf = ({ name }, tool, more) => ({
    serverId: name,
    [endpoint === 'stdio' ? 'target' : 'tool']: tool,
    ...more,
  });
  const expectLast = ({ log }, row) =>
    expect.poll(async () => (await log()).at(-1), { timeout: 5000 }).toMatchObject(row);

  test.each(WITHDRAWALS)('a call that is refused for %s is logged with its reason', async (_, withdraw, cause) => {
    // The registry does not tell a reader why a server is withheld.
    const reason = endpoint === 'stdio' && cause === 'on_hold' ? 'not_approved' : cause;
    const server = await host.add(registry);
    const peer = await connect(registry, endpoint, [server]);
    await withdraw(server);
    await expect.poll(() => peer.names().catch(() => [])).not.toContain(`${peer.prefix}write`);
    await peer.call(`${peer.prefix}write`).catch(() => {});
    await expectLast(peer, rowOf(server, 'write', { outcome: 'refused', reason }));
    expect(server.callsOf('write')).toEqual([]);
  });

  test('a call to a server that is down keeps its tool', async () => {
    const server = await host.add(registry);
    const peer = await connect(registry, endpoint, [server]);
    server.stop();
    expect((await peer.call(`${peer.prefix}write`)).isError).toBe(true);
    await expectLast(peer, rowOf(server, 'write'));
    if (!HOSTED.includes(endpoint)) return;
    const { unused } = await registry.admin.read(`${X}/usage?server=${server.name}`);
    expect(unused).toContainEqual({ serverId: server.name, tool: 'read' });
    expect(unused).not.toContainEqual({ serverId: server.name, tool: 'write' });
  });

  test('a read is logged with its URI', async () => {
    const server = await host.add(registry);
    const peer = await connect(registry, endpoint, [server]);
    await peer.client.readResource({ uri: 'file:///handbook' });
    await expectLast(peer, { serverId: server.name, uri: 'file:///handbook', outcome: 'ok' });
  });
});

test('of 19 calls with 8 refused, the report has 19 with 8', async () => {
  const server = await host.add(registry, { short: 'pay' });
  const member = await registry.key('reader', { groups: ['payroll'] });
  const outsider = await registry.key('reader');
  async function callTimes(times, { key }, tool) {
    for (let round = 0; round < times; round++) await callTool(endpointOf(registry, server.name), key, tool);
  }
  await callTimes(11, member, 'read');
  await callTimes(2, member, 'no_such');
  await callTimes(2, outsider, 'read');
  await registry.admin.trust(server.name, '1.0.0', 'revoked');
  await callTimes(2, member, 'read');
  await registry.admin.trust(server.name, '1.0.0', 'approved');
  await suspend(registry, server);
  await callTimes(2, member, 'read');
  expect((await registry.admin.read(`${X}/usage?server=${server.name}`)).total).toMatchObject({
    calls: 19,
    refused: 8,
  });
  expect((await loggedCalls(registry, server)).flatMap(({ reason }) => reason ?? []).sort()).toEqual(
    ['no_such_offer', 'not_allowed', 'not_approved', 'on_hold'].flatMap((reason) => [reason, reason]),
  );
});

test("a row has the client's name and address, and the request's id", async () => {
  const server = await host.add(registry);
  const url = endpointOf(registry, server.name);
  const greeting = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'editor', version: '1' } };
  const { headers } = await rpc(url, registry.adminKey, 'initialize', greeting);
  const sent = { 'mcp-session-id': headers.get('mcp-session-id'), 'x-request-id': 'request-7' };
  await callTool(url, registry.adminKey, 'read', {}, sent);
  expect(await loggedCalls(registry, server)).toMatchObject([
    { client: { name: 'editor', address: '127.0.0.1' }, requestId: 'request-7' },
  ]);
});

test.skipIf(!hasServices).each(['read', 'write'])('a lost answer to an insert counts no %s twice', async (tool) => {
  const { registry, proxy } = await registryBehindProxy();
  const server = await host.add(registry);
  const url = endpointOf(registry, server.name);
  const loss = proxy.loseAnswer(/insert into "?gateway_calls/i);
  for (let round = 0; round < 20; round++) await callTool(url, registry.adminKey, tool);
  await expect.poll(() => loss.hasStruck).toBe(true);
  const report = () => registry.admin.get(`${X}/usage?server=${server.name}`);
  await expect.poll(async () => (await report()).status).toBe(200);
  expect((await report()).body.total.calls).toBe(20);
  const ran = (await loggedCalls(registry, server)).filter(({ outcome }) => outcome === 'ok');
  expect(ran).toHaveLength(server.callsOf(tool).length);
  const others = (await loggedCalls(registry, server)).filter(({ outcome }) => outcome !== 'ok');
  for (const row of others) expect(row).toMatchObject({ outcome: 'refused', reason: 'unavailable' });
});

test.skipIf(!hasServices)('a refusal whose client has left is logged as a refusal', async () => {
  const { registry, proxy } = await registryBehindProxy();
  const absent = { name: 'com.example/made-up' };
  const url = endpointOf(registry);
  const session = await openSession(url, registry.adminKey);
  const delay = proxy.delayAnswer(/com\.example\/made-up/);
  const calling = post(
    url,
    registry.adminKey,
    callOf('capability_execute', { serverId: absent.name, tool: 'secret' }),
    session,
  );
  await expect.poll(() => delay.hasStruck).toBe(true);
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
  await post(url, registry.adminKey, cancel, session);
  delay.release();
  await calling;
  const rows = await loggedCalls(registry, absent);
  expect(rows.map(({ outcome, reason, tool }) => [outcome, reason, tool])).toEqual([
    ['refused', 'no_such_server', undefined],
  ]);
});

test("a resource's row has its URI without the query", async () => {
  const server = await host.add(registry);
  await rpc(endpointOf(registry, server.name), registry.adminKey, 'resources/read', { uri: 'file:///hr/ann?token=1' });
  expect(await loggedCalls(registry, server)).toMatchObject([{ uri: 'file:///hr/ann', outcome: 'ok' }]);
});
