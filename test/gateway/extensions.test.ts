import { registerAppResource, registerAppTool } from '@modelcontextprotocol/ext-apps/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { approvedOnly, createClient, toolDigest, usableOffers } from '../../src/client/index.js';
import { modernHeaders } from '../../src/connector/headers.js';
import { META, MODERN_VERSION } from '../../src/connector/messages.js';
import { APP_MIME_TYPE, APPS } from '../../src/offers/extensions.js';
import { endpointOf, hosting } from '../hosted/support.js';
import { remote, x } from '../support/api.js';
import { gatewayCommand } from '../support/gateway.js';
import { serve } from '../support/http-servers.js';
import { openClient } from '../support/mcp-clients.js';
import { registryForSuite } from '../support/registry.js';
import { taskServer } from '../support/task-server.js';
import { EXTENSIONS, openWireClient } from '../support/wire-clients.js';
import { scripted, tool } from './odd-servers.js';

const registry = registryForSuite(hosting());

async function published(short, handle) {
  const name = `com.example/${short}`;
  const { origin } = await serve(handle);
  const { key } = await registry.key('reader');
  const probe = () => registry.admin.ok('post', `${x(name)}/validate`);
  await registry.admin.publish(name, remote(origin));
  await probe();
  return { name, origin, probe, hosted: { url: endpointOf(registry, name), key } };
}

function clock() {
  const server = new McpServer({ name: 'clock', version: '1' });
  const resourceUri = 'ui://clock/view.html';
  const _meta = { ui: { csp: { connectDomains: ['https://time.corp.example'] }, prefersBorder: true } };
  const noon = () => ({ content: [{ type: 'text', text: 'noon' }], _meta: { ticks: 12 } });
  registerAppTool(server, 'show', { description: 'Shows a clock', _meta: { ui: { resourceUri } } }, noon);
  registerAppTool(
    server,
    'tick',
    { description: 'Zeitgeber', _meta: { ui: { resourceUri, visibility: ['app'] } } },
    noon,
  );
  registerAppResource(server, 'Clock', resourceUri, { _meta }, () => ({
    contents: [{ uri: resourceUri, mimeType: APP_MIME_TYPE, text: '<html></html>', _meta }],
  }));
  return server;
}

test('a server made with the MCP Apps package is the same through both gateways as directly', async () => {
  const { name, origin, hosted } = await published('clock', toNodeHandler(createMcpHandler(clock)));
  async function seenAt(target, generation) {
    const { client, call } = await openClient(generation, target, { extensions: EXTENSIONS });
    const { tools } = await client.listTools();
    return {
      tools: tools.map(({ name, execution: _, ...rest }) => ({ ...rest, name: name.replace('clock__', '') })).slice(-2),
      resources: (await client.listResources()).resources,
      contents: (await client.readResource({ uri: tools.at(-1)._meta.ui.resourceUri })).contents,
      ticks: (await call('tick'))._meta.ticks,
    };
  }
  const stdio = (rule) =>
    gatewayCommand({
      url: registry.url,
      key: hosted.key,
      profile: { servers: { [name]: { enabled: true, ...rule } } },
    });
  for (const generation of ['older', 'modern']) {
    const [direct, ...through] = await Promise.all(
      [{ url: origin }, hosted, stdio({})].map((target) => seenAt(target, generation)),
    );
    expect(direct).toMatchObject({ tools: [{ name: 'show' }, { name: 'tick' }], resources: [{ name: 'Clock' }] });
    expect(through).toEqual([direct, direct]);
  }

  const { send } = await openWireClient(stdio({ tools: ['show'] }));
  expect((await send('resources/read', { uri: 'ui://clock/view.html' })).result.contents).toHaveLength(1);
  expect((await send('resources/read', { uri: 'ui://clock/other.html' })).error.message).toBe('Resource not found');

  const lookout = createClient({ url: registry.url, token: hosted.key });
  const [source] = (await lookout.discover(name)).remotes;
  const live = (await (await openClient('modern', { url: origin })).client.listTools()).tools;
  expect(source.toolDigests).toEqual(expect.arrayContaining(await Promise.all(live.map(toolDigest))));
  expect(await approvedOnly(live, source.toolDigests)).toMatchObject([{ name: 'show' }]);
  expect(await usableOffers(lookout, { serverId: name, source, live })).toMatchObject([{ name: 'show' }]);
});

test("a tool's _meta passes only as approved, and the first sight of it takes no tool away", async () => {
  const ui = (fields) => ({ _meta: { ui: fields } });
  const plain = [tool('a'), tool('b')];
  let forApps = plain;
  const { name, probe, hosted } = await published(
    'maps',
    scripted({
      modern: true,
      'tools/list': (_, { params }) => ({
        tools: params._meta[META.capabilities].extensions?.[APPS] ? forApps : plain,
      }),
    }),
  );
  const { send } = await openWireClient(hosted);
  const listed = async () => (await send('tools/list')).result.tools;
  async function show(tools) {
    forApps = tools;
    return (await probe()).remotes[0].drift;
  }

  // The gateway may see it before the validator does.
  forApps = [tool('a', { ...ui({ resourceUri: 'ui://maps/1' }), inputSchema: { type: 'object', required: ['x'] } })];
  await listed();
  await expect.poll(listed).toEqual(plain);

  await show([tool('a', ui({ resourceUri: 'ui://maps/1' })), tool('b', ui({ visibility: ['app'], other: 1 }))]);
  await expect.poll(listed).toEqual([tool('a'), tool('b', ui({ visibility: ['app'] }))]);

  const first = [tool('a', ui({ resourceUri: 'ui://maps/1' })), tool('b'), tool('pan', ui({ visibility: ['app'] }))];
  expect(await show(first)).toBe('minor');
  expect(await listed()).toEqual(plain);
  const reshaped = first.with(1, tool('b', { inputSchema: { type: 'object', required: ['zoom'] } }));
  expect(await show(reshaped)).toBe('minor');
  await expect.poll(listed).toEqual(plain);
  await registry.admin.approve(name);
  await expect.poll(listed).toEqual(reshaped);

  const moved = reshaped.with(0, tool('a', ui({ resourceUri: 'ui://maps/2' })));
  expect(await show(moved)).toBe('minor');
  expect(await listed()).toEqual(reshaped);
  expect(await show(moved.with(2, tool('pan')))).toBe('major');
  expect(await listed()).toEqual(reshaped);
});

test("a task is its caller's alone, takes answers, tells a listener and ends with a block of its tool", async () => {
  const { name, hosted } = await published('jobs', taskServer());
  const { send } = await openWireClient(hosted);
  const { taskId } = (await send('tools/call', { name: 'confirm_delete' })).result;
  const other = await openWireClient({ ...hosted, key: (await registry.key('reader')).key });
  const plain = await openWireClient(hosted, { isFull: false });
  for (const method of ['tasks/get', 'tasks/update', 'tasks/cancel']) {
    expect((await other.send(method, { taskId, inputResponses: {} })).error.code).toBe(-32602);
    expect((await plain.send(method, { taskId, inputResponses: {} })).error.code).toBe(-32021);
  }

  const method = 'subscriptions/listen';
  const _meta = { [META.version]: MODERN_VERSION, [META.capabilities]: { elicitation: {}, extensions: EXTENSIONS } };
  const stream = await fetch(hosted.url, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${hosted.key}`,
      'content-type': 'application/json',
      'mcp-protocol-version': MODERN_VERSION,
      ...modernHeaders(method, {}),
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method,
      params: { notifications: { taskIds: [taskId, 'x'] }, _meta },
    }),
  });
  expect((await send('tasks/get', { taskId })).result.inputRequests).toHaveProperty('sure');
  await send('tasks/update', { taskId, inputResponses: { sure: { action: 'decline' } } });
  let heard = '';
  for await (const chunk of stream.body) {
    heard += Buffer.from(chunk);
    if (heard.includes('decline')) break;
  }
  expect([...heard.matchAll(/^data: (.+)/gm)].map(([, json]) => JSON.parse(json).params)).toMatchObject([
    { notifications: { taskIds: [taskId] } },
    { taskId, status: 'input_required' },
    { taskId, status: 'completed' },
  ]);

  const older = await openClient('older', hosted);
  expect((await older.call('multi_input')).text).toContain('the answer');
  expect(older.asked).toHaveLength(2);
  await expect(older.call('protocol_error_job')).rejects.toMatchObject({ code: -32603 });

  await registry.admin.ok('put', `${x(name)}/tools/confirm_delete/trust`, { status: 'blocked' });
  expect((await send('tasks/get', { taskId })).error.code).toBe(-32602);
});
