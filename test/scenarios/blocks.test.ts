// A block holds, whatever the server lists and however late the database answers.
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { NOTHING_APPROVED } from '../../src/gateway/upstream/approved-list.js';
import { reachOf } from '../../src/gateway/upstream/reach.js';
import { callTool, endpointOf, hosting, rpc } from '../hosted/support.js';
import { registryForSuite } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import { registryBehindProxy } from './database-proxy.js';
import { block, connect, ENDPOINTS, expectUpdate, subscribe } from './endpoints.js';
import { hostForSuite } from './server.js';

const NOT_FOUND = -32002;
const ANN = 'file:///hr/ann';

const host = hostForSuite();
const registry = registryForSuite(hosting());

test.skipIf(!hasServices)('a late answer of the database does not bring back an older approval', async () => {
  const { registry, proxy } = await registryBehindProxy();
  const server = await host.add(registry);
  const { key } = await registry.key('reader');
  const url = endpointOf(registry, server.name);
  await rpc(url, key, 'tools/list');
  // Any write makes the replica read again.
  await registry.admin.publish('com.example/unrelated');
  const delay = proxy.delayAnswer(/gateway_connections/);
  let isAnswered = false;
  const ping = rpc(url, key, 'ping').finally(() => (isAnswered = true));
  await expect.poll(() => delay.hasStruck || isAnswered).toBe(true);
  if (isAnswered) delay.release();
  await block(registry, server, 'tools/write');

  // The call waits for the server's list while the older approval arrives.
  const releaseList = server.hold('tools/list');
  const lists = server.got('tools/list').length;
  let isOver = false;
  const calling = callTool(url, key, 'write').finally(() => (isOver = true));
  await expect.poll(() => isOver || server.got('tools/list').length > lists).toBe(true);
  delay.release();
  await ping;
  releaseList();
  const { error } = await calling;
  expect(server.callsOf('write')).toEqual([]);
  expect(error.code).toBe(-32602);
});

describe.each(ENDPOINTS)('a blocked template at %s', (endpoint) => {
  async function open() {
    const server = await host.add(registry);
    const peer = await connect(registry, endpoint, [server]);
    const templates = async () => (await peer.client.listResourceTemplates()).resourceTemplates;
    expect(await templates()).toHaveLength(1);
    return {
      server,
      peer,
      templates,
      read: (uri) =>
        peer.client.readResource({ uri }).then(
          () => 'read',
          ({ code }) => code,
        ),
      async blockTemplate() {
        await block(registry, server, 'resource-templates/people');
        await expect.poll(templates).toEqual([]);
      },
    };
  }

  test('cannot be read once the server stops listing it', async () => {
    const { server, read, templates, blockTemplate } = await open();
    await blockTemplate();
    server.lists.resourceTemplates = [];
    const lists = server.got('resources/templates/list').length;
    await expect.poll(() => templates().then(() => server.got('resources/templates/list').length > lists)).toBe(true);
    expect([await read(ANN), await read('file:///handbook')]).toEqual([NOT_FOUND, 'read']);
    expect(server.got('resources/read')).toHaveLength(1);
  });

  test('cannot be read under another spelling', async () => {
    const { server, read, blockTemplate } = await open();
    await blockTemplate();
    const hosts = ['localhost', '127.0.0.1', 'elsewhere'].map((name) => `file://${name}/hr/ann`);
    for (const uri of [ANN, 'file:////hr/ann', 'file:///./hr//ann', 'FILE:///%68r/ann', ...hosts])
      expect([uri, await read(uri)]).toEqual([uri, NOT_FOUND]);
    expect(server.got('resources/read')).toEqual([]);
  });

  test('ends a read under way', async () => {
    const { server, read, blockTemplate } = await open();
    server.hold('resources/read');
    let outcome = 'under way';
    void read(ANN).then((ended) => (outcome = ended));
    await expect.poll(() => server.got('resources/read')).toHaveLength(1);
    await blockTemplate();
    await expect.poll(() => outcome, { timeout: 10_000 }).toBeTypeOf('number');
  });

  test('ends a subscription', async () => {
    const { server, peer, blockTemplate } = await open();
    await subscribe(peer, ANN);
    await subscribe(peer, 'file:///handbook');
    await expectUpdate(server, peer, ANN);
    await blockTemplate();
    // Notices keep their order, so the one about the handbook shows that the other would have come.
    server.announce('resources/updated', { uri: ANN, title: 'After the block' });
    await expectUpdate(server, peer, 'file:///handbook');
    expect(peer.heard('resources/updated').filter(({ title }) => title)).toEqual([]);
  });
});

test.each([
  ['db://me@hr/ann/pay', false],
  ['db://hr:1/ann/pay', false],
  ['db://hr./ann/pay', false],
  ['db://hr/a%3Fb/pay?x', false],
  ['db://me@hr/ann/rota', true],
  ['db://docs/ann/pay', true],
])('with db://hr/{name}/pay withheld, the reach of %s is %s', (uri, isReached) => {
  const withheld = [{ name: 'pay', uriTemplate: 'db://hr/{name}/pay' }];
  expect(reachOf({ source: {} }, { ...NOTHING_APPROVED, withheld })(uri)).toBe(isReached);
});

test.each([
  ['file:///hr/public/{name}', 'file:///hr/public/rota', true],
  ['file:///hr/public/{name}', 'file:///hr/ann', false],
  ['file:///{+path}', '/hr/ann', false],
  ['file:///{path}.spreadsheet', 'file:///hr/ann.spreadsheet', false],
  ['file:///{path}.spreadsheet', 'file:///docs/rota.spreadsheet', true],
])('with file:///hr/{name} withheld and %s approved, the reach of %s is %s', (uriTemplate, uri, isReached) => {
  const offers = new Map([[uriTemplate, { name: 'approved', uriTemplate }]]);
  const withheld = [{ name: 'people', uriTemplate: 'file:///hr/{name}' }];
  expect(reachOf({ source: {} }, { ...NOTHING_APPROVED, offers, withheld })(uri)).toBe(isReached);
});

test.each(ENDPOINTS)("at %s, a blocked tool's tasks leave the list, and can still be cancelled", async (endpoint) => {
  const server = await host.add(registry);
  const { client, prefix } = await connect(registry, endpoint, [server]);
  const ask = (method, params) => client.request({ method, params }, z.any());
  const tasks = async () => (await ask('tasks/list', {})).tasks;
  const { taskId } = (await ask('tools/call', { name: `${prefix}begin`, arguments: {}, task: {} })).task;
  expect(await tasks()).toHaveLength(1);
  await block(registry, server, 'tools/begin');
  await expect.poll(tasks).toEqual([]);
  await expect(ask('tasks/get', { taskId })).rejects.toMatchObject({ code: -32602 });
  expect(server.got('tasks/get')).toEqual([]);
  expect(await ask('tasks/cancel', { taskId })).toMatchObject({ taskId, status: 'cancelled' });
});
