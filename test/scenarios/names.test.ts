// A name, a URI or a task id that a caller was given leads to the same server for as long as it leads anywhere.
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { endpointOf, hosting } from '../hosted/support.js';
import { folderForTest } from '../support/gateway.js';
import { openClient } from '../support/mcp-clients.js';
import { registryForSuite } from '../support/registry.js';
import { collectionOf, connect, openStdio, refusalOf } from './endpoints.js';
import { hostForSuite } from './server.js';

const host = hostForSuite();
const registry = registryForSuite(hosting());

const twoServers = async (short, other = short) => [
  await host.add(registry, { short }),
  await host.add(registry, { short: other }),
];

/** By the name of each `read` tool, the server that answers it. */
async function ownersAt({ names, call }) {
  const owners = [];
  for (const name of await names()) if (name.endsWith('__read')) owners.push([name, (await call(name)).text]);
  return owners;
}

async function expectNotInherited(peer, first, second) {
  expect(await ownersAt(peer)).toEqual([[expect.stringMatching(/^alpha_[\da-f]{8}__read$/), second.name]]);
  expect(await refusalOf(peer.call('alpha__write'))).toBe('isError');
  expect([first.callsOf('write'), second.callsOf('write')]).toEqual([[], []]);
}

describe.each(['stdio', '/gateway/mcp'])('at %s', (endpoint) => {
  /** Opens clients of one caller. */
  async function newCaller() {
    const { key } = await registry.key('reader');
    const folder = folderForTest();
    return () =>
      endpoint === 'stdio'
        ? openStdio(registry, key, 'older', { 'com.example*': {} }, folder)
        : openClient('older', { url: endpointOf(registry), key });
  }
  const enable = (peer, { name }) => peer.call('capability_enable', { serverId: name });
  const disable = (peer, { name }) => peer.call('capability_disable', { serverId: name });

  test('two servers of one short name that are enabled at once get a prefix each', async () => {
    const servers = await twoServers('db');
    const peer = await (await newCaller())();
    await Promise.all(servers.map((server) => enable(peer, server)));
    const owners = await ownersAt(peer);
    expect(owners.map(([, owner]) => owner).sort()).toEqual(servers.map(({ name }) => name).sort());
    expect(owners.map(([name]) => name.replace(/_[\da-f]{8}_/, '_HASH_')).sort()).toEqual([
      'db_HASH__read',
      'db__read',
    ]);
  });

  test.each(['the same', 'a later'])("a disabled server's prefix goes to no other, for %s client", async (which) => {
    const [first, second] = await twoServers('alpha');
    const open = await newCaller();
    let peer = await open();
    await enable(peer, first);
    expect(await ownersAt(peer)).toEqual([['alpha__read', first.name]]);
    await disable(peer, first);
    if (which === 'a later') peer = await peer.client.close().then(open);
    await enable(peer, second);
    await expectNotInherited(peer, first, second);
    await enable(peer, first);
    expect(await ownersAt(peer)).toContainEqual(['alpha__read', first.name]);
  });
});

test("in a collection, a server's prefix stays when a namesake joins, and goes to no other when it leaves", async () => {
  const [first, second] = await twoServers('alpha');
  const url = await collectionOf(registry, [first], 'changing');
  const peer = await openClient('older', { url, key: (await registry.key('reader')).key });
  expect(await ownersAt(peer)).toEqual([['alpha__read', first.name]]);
  await collectionOf(registry, [second], 'changing');
  await expectNotInherited(peer, first, second);
  await collectionOf(registry, [first, second], 'changing');
  expect(await ownersAt(peer)).toContainEqual(['alpha__read', first.name]);
});

describe.each(['stdio', 'a collection', '/gateway/mcp'])('with two servers at %s', (endpoint) => {
  const LINKS = {
    tool: async ({ call }, name, input) => (await call(name, input)).content[0],
    prompt: async ({ client }, name, input) => (await client.getPrompt({ name, arguments: input })).messages[0].content,
  };

  test.each(Object.keys(LINKS))('a link from a %s is read from the server that gave it', async (kind) => {
    const servers = await twoServers('a', 'b');
    const peer = await connect(registry, endpoint, servers);
    // One start fits a template of both servers, and the other fits none.
    for (const start of ['file:///hr/', 'made://'])
      for (const order of ['ab', 'ba']) {
        const uri = start + order;
        const links = {};
        for (const short of order) links[short] = await LINKS[kind](peer, `${short}__link`, { uri });
        const ownerOf = async (link) => (await peer.client.readResource({ uri: link.uri })).contents[0].text;
        expect([uri, await ownerOf(links.a), await ownerOf(links.b)]).toEqual([uri, servers[0].name, servers[1].name]);
      }
  });

  test.each(['file:///handbook/leave', 'file:///other'])('an update of %s leads to its own server', async (own) => {
    const servers = await twoServers('a', 'b');
    const peer = await connect(registry, endpoint, servers);
    await LINKS.tool(peer, 'a__link', { uri: 'file:///handbook' });
    const { uri } = await LINKS.tool(peer, 'b__link', { uri: 'file:///handbook' });
    await peer.client.subscribeResource({ uri });
    const heard = () => {
      servers[1].announce('resources/updated', { uri: own });
      return peer.heard('resources/updated')[0]?.uri;
    };
    await expect.poll(heard).toBe(`lookout://b/${own}`);
  });

  test('tasks with the same id are told apart', async () => {
    const servers = await twoServers('a', 'b');
    const { client } = await connect(registry, endpoint, servers);
    const ask = (method, params) => client.request({ method, params }, z.any());
    const begin = async (name) => (await ask('tools/call', { name, arguments: {}, task: {} })).task.taskId;
    const ids = [await begin('a__begin'), await begin('b__begin')];
    const wanted = servers.map(({ name }, index) => ({ taskId: ids[index], statusMessage: name }));
    expect(await Promise.all(ids.map((taskId) => ask('tasks/get', { taskId })))).toMatchObject(wanted);
    expect((await ask('tasks/list', {})).tasks.map(({ taskId }) => taskId).sort()).toEqual(ids.toSorted());
  });
});

test("a server that takes a namesake's place in a profile gets its prefix only if the profile says so", async () => {
  const [first, second] = await twoServers('swap');
  const folder = folderForTest();
  async function expectRead({ name }, rule, shown) {
    const peer = await openStdio(registry, registry.adminKey, 'older', { [name]: { enabled: true, ...rule } }, folder);
    await expect.poll(() => ownersAt(peer)).toEqual([[shown, name]]);
  }
  await expectRead(first, {}, 'swap__read');
  await expectRead(second, {}, expect.stringMatching(/^swap_[\da-f]{8}__read$/));
  await expectRead(second, { prefix: 'swap' }, 'swap__read');
});
