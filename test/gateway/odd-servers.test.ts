import { expect, test } from 'vitest';
import { sendJson } from '../../src/demo/loopback.js';
import { endpointOf, hosting } from '../hosted/support.js';
import { remote, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { gatewayCommand, openGateway, pinnedServer } from '../support/gateway.js';
import { serve } from '../support/http-servers.js';
import { GENERATIONS, openClient } from '../support/mcp-clients.js';
import { probeUrl } from '../support/probing.js';
import { registryForSuite } from '../support/registry.js';
import { openWireClient } from '../support/wire-clients.js';
import { endlessPages, flooding, ODD_SERVERS, scripted, tool } from './odd-servers.js';

const registry = registryForSuite(hosting());

let count = 0;
async function published(handle) {
  const [name, { origin }] = [`com.example/odd${++count}`, await serve(handle)];
  await registry.admin.publish(name, remote(origin));
  await registry.admin.ok('post', `${x(name)}/validate`);
  return { name, url: origin, prefix: `odd${count}__` };
}

test('the validator, inspect and the gateway agree on each odd server', async () => {
  const { key } = await registry.key('reader');
  const command = gatewayCommand({ url: registry.url, key, profile: { servers: { '*': null } } });
  const clients = await Promise.all(GENERATIONS.map((generation) => openClient(generation, command)));
  const outcomeOf = (wanted, names, failure) => (names && Array.isArray(wanted) ? names : String(failure));
  for (const [title, make, wanted] of ODD_SERVERS.filter(([, , , check]) => !check)) {
    const [{ name, url, prefix }, expected] = [
      await published(make()),
      Array.isArray(wanted) ? wanted : expect.stringMatching(wanted),
    ];
    async function throughGateway({ call, names }) {
      const { isError, text } = await call('capability_enable', { serverId: name });
      const own = (await names())
        .filter((shown) => shown.startsWith(prefix))
        .map((shown) => shown.slice(prefix.length));
      if (own.length > 0) expect((await call(prefix + own[0])).text, title).toBe('called');
      return outcomeOf(wanted, !isError && own, text);
    }
    const [{ observation, reason }, inspected, ...gateways] = await Promise.all([
      probeUrl(url),
      runCli(['inspect', '--json', url]),
      ...clients.map(throughGateway),
    ]);
    const namesIn = (seen) => seen?.tools?.map((one) => one.name);
    const outcomes = [
      outcomeOf(wanted, namesIn(observation), reason),
      outcomeOf(wanted, inspected.code === 0 && namesIn(JSON.parse(inspected.stdout)), inspected.stderr),
      ...gateways,
    ];
    expect.soft(outcomes, `A server that ${title}`).toEqual([expected, expected, expected, expected]);
  }
}, 400_000);

test('each odd server with a check passes it at both gateways, for clients of both eras', async () => {
  const rows = [];
  for (const [title, make, wanted, check] of ODD_SERVERS.filter(([, , , check]) => check)) {
    const server = await published(make());
    expect
      .soft(
        (await probeUrl(server.url)).observation.tools.map(({ name }) => name),
        title,
      )
      .toEqual(wanted);
    rows.push({ ...server, title, check });
  }
  async function checkAll(gateway, kind) {
    const { key } = await registry.key('reader');
    const profile = { servers: { '*': { allow: ['elicitation'] } } };
    const target =
      gateway === 'hosted' ? { url: endpointOf(registry), key } : gatewayCommand({ url: registry.url, key, profile });
    const client = await openWireClient(target, kind);
    for (const { name } of rows)
      await client.send('tools/call', { name: 'capability_enable', arguments: { serverId: name } });
    const { tools } = (await client.send('tools/list')).result;
    for (const { title, name, prefix, check } of rows) {
      const own = tools.filter((one) => one.name.startsWith(prefix));
      const failure = await check({
        ...client,
        serverId: name,
        tools: Object.fromEntries(own.map((one) => [one.name.slice(prefix.length), one])),
        call: (called, more) => client.send('tools/call', { name: prefix + called, ...more }),
      }).catch((error) => error);
      expect
        .soft(failure instanceof Error && failure, `${gateway}, ${JSON.stringify(kind)}: a server that ${title}`)
        .toBe(false);
    }
  }
  const kinds = [true, false].flatMap((isModern) => [true, false].map((isFull) => ({ isModern, isFull })));
  await Promise.all(['stdio', 'hosted'].flatMap((gateway) => kinds.map((kind) => checkAll(gateway, kind))));
}, 120_000);

test.each([
  [
    'resource as a list of one',
    (origin) => ({ resource: [origin], authorization_servers: ['https://login.corp.example'] }),
  ],
  ['one issuer as a text', (origin) => ({ resource: origin, authorization_servers: 'https://login.corp.example' })],
  [
    'no resource, and null for its scopes',
    () => ({ authorization_servers: ['https://login.corp.example'], scopes_supported: null }),
  ],
])('metadata with %s keeps its issuer', async (_, metadataOf) => {
  const { name, prefix } = await published(({ url, headers }, response) =>
    url.includes('well-known')
      ? sendJson(response, 200, metadataOf(`http://${headers.host}`))
      : response.writeHead(401).end(),
  );
  const { key } = await registry.key('reader');
  const gateway = await openGateway({ url: registry.url, key, profile: { servers: { [name]: { enabled: true } } } });
  expect((await gateway.call(`${prefix}connect`)).text).toContain('from https://login.corp.example');
});

test('hung, flooding and endless servers keep no call from the others, and notices queue no work', async () => {
  const state = { isOdd: false, lists: 0, hung: 0, notices: 0 };
  const [sound, endless] = [scripted(), endlessPages()];
  const odd = [
    await published(scripted({ 'tools/list': () => (state.isOdd ? void state.hung++ : { tools: [tool('a')] }) })),
    await published((...request) => (state.isOdd ? endless : sound)(...request)),
    await published(
      scripted({
        'tools/list': () => ({ tools: [tool('a')], count: ++state.lists }),
        GET: flooding({ method: 'notifications/tools/list_changed' }, () => state.notices++),
      }),
    ),
  ];
  const good = await pinnedServer(registry, 'com.example/good');
  const servers = Object.fromEntries([...odd, good].map(({ name }) => [name, { enabled: true }]));
  const { key } = await registry.key('reader');
  const gateway = await openGateway({
    url: registry.url,
    key,
    mode: 'legacy',
    profile: { servers, limits: { timeoutSeconds: 3600 } },
  });
  await expect.poll(gateway.listed).toHaveLength(5);
  state.isOdd = true;
  for (let call = 0; call < 6; call++) gateway.call(`${odd[0].prefix}a`).catch(() => {});
  expect((await gateway.call(`${odd[1].prefix}a`)).text).toContain('more than 4 MiB');
  for (let call = 0; call < 20; call++) expect((await gateway.call('good__get_balance')).isError).toBeFalsy();
  expect((await gateway.call(`${odd[2].prefix}a`)).text).toBe('called');
  expect(await gateway.listed()).toHaveLength(5);
  expect(state.hung).toBe(1);
  expect(state.lists * 20).toBeLessThan(state.notices);
});

async function clientFor(servers) {
  const { key } = await registry.key('reader');
  return openClient('older', gatewayCommand({ url: registry.url, key, profile: { servers } }));
}

const withResources = (resources, more?) =>
  scripted({
    capabilities: { resources: {} },
    'resources/list': { resources },
    'resources/read': (_, { params }) => ({ contents: [{ uri: params.uri, text: 'read' }] }),
    ...more,
  });

test('an error that is nested too deeply fails its own call only', async () => {
  const deep = (response, { id }) =>
    response.end(`{"id":${id},"error":{"code":1,"message":"","data":${'['.repeat(10_000)}${']'.repeat(10_000)}}}`);
  const { name, prefix } = await published(scripted({ 'tools/call': deep }));
  const { call, names } = await clientFor({ [name]: { enabled: true } });
  expect((await call(`${prefix}a`)).text).toContain('nested more than');
  expect(await names()).toContain(`${prefix}a`);
});

test('resources are read despite a broken list of templates, a malformed neighbour and a lost session', async () => {
  let session = 'one';
  const inner = withResources(
    [
      { name: 'a', uri: 'file:///public/a' },
      { name: 'b', uri: { toString: 1 } },
    ],
    {
      'resources/templates/list': (response) => response.writeHead(500).end(),
    },
  );
  const { name } = await published((request, response) =>
    (request.headers['mcp-session-id'] ?? session) === session
      ? inner(request, response.setHeader('mcp-session-id', session))
      : response.writeHead(400).end(),
  );
  const { client } = await clientFor({ [name]: { enabled: true } });
  expect((await client.listResources()).resources).toHaveLength(1);
  session = 'two';
  expect((await client.readResource({ uri: 'file:///public/a' })).contents[0].text).toBe('read');
});

test("no spelling of a URI leads out of the profile's resources", async () => {
  const { name } = await published(withResources([]));
  const { client } = await clientFor({ [name]: { enabled: true, resources: 'file:///public/*' } });
  expect((await client.readResource({ uri: 'file:///public/a' })).contents).toHaveLength(1);
  for (const path of ['private', 'public/../private', 'public/%2e%2e/private', 'public/..%2fprivate'])
    await expect(client.readResource({ uri: `file:///${path}` })).rejects.toThrow('Resource not found');
});

test('lists that are too long together come in pages', async () => {
  const servers = {};
  for (const scheme of ['a', 'b', 'c']) {
    const resources = Array.from({ length: 3800 }, (_, index) => ({
      name: 'x'.repeat(950),
      uri: `${scheme}://${index}`,
    }));
    servers[(await published(withResources(resources))).name] = { enabled: true };
  }
  const { client } = await clientFor(servers);
  async function count(cursor?) {
    const { resources, nextCursor } = await client.listResources({ cursor });
    return resources.length + (nextCursor ? await count(nextCursor) : 0);
  }
  await expect.poll(count).toBe(11_400);
});
