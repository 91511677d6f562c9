import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { remote, x } from '../support/api.js';
import { registryForSuite, registryForTest } from '../support/registry.js';

const registry = registryForSuite({ config: { mcp: { origins: ['https://agent.corp.example'] } } });
const identity = { name: 'test', version: '1.0.0' };

beforeAll(async () => {
  const declared = {
    summary: 'Annual leave',
    dataHandling: { residency: ['EU'] },
    tools: [{ name: 'book_leave', description: 'Books days off' }],
  };
  for (const name of ['com.example/leave', 'com.example/secret'])
    await registry.admin.publish(name, { ...remote('https://hr.corp.example/mcp'), declared });
  await registry.admin.ok('put', `${x('com.example/secret')}/access`, { visibility: 'restricted', groups: ['few'] });
  await registry.indexed();
});

describe.each([
  ['2026', () => new Client(identity, { versionNegotiation: { mode: 'auto' } }), StreamableHTTPClientTransport],
  ['2025', () => new OlderClient(identity), OlderTransport],
])('a client of %s', (era, newClient, Transport) => {
  async function connectAs(role) {
    const [client, { key }] = [newClient(), await registry.key(role)];
    const transport = new Transport(new URL(`${registry.url}/mcp`), {
      requestInit: { headers: { Authorization: `Bearer ${key}` } },
    });
    await client.connect(transport);
    onTestFinished(() => client.close());
    expect(transport.protocolVersion).toMatch(era);
    // Once it has listed the tools, a client checks each result against the output schema.
    const { tools } = await client.listTools();
    return { tools, call: (name, input) => client.callTool({ name, arguments: input }) };
  }

  test('searches and describes with the disclosure of REST', async () => {
    const { tools, call } = await connectAs('reader');
    expect(tools).toMatchObject(
      ['capability_search', 'capability_describe'].map((name) => ({
        name,
        annotations: { readOnlyHint: true },
        outputSchema: { type: 'object' },
      })),
    );
    expect((await call('capability_search', { query: 'annual leave' })).structuredContent.matches).toMatchObject([
      { serverId: 'com.example/leave' },
    ]);
    expect(
      (await call('capability_search', { query: 'leave', constraints: { dataResidency: 'US' } })).structuredContent
        .matches,
    ).toEqual([]);

    const { structuredContent } = await call('capability_describe', { serverId: 'com.example/leave' });
    expect(structuredContent).toMatchObject({
      synopsis: { description: 'Annual leave' },
      discovery: { remotes: [{ url: 'https://hr.corp.example/mcp' }] },
    });
    expect(JSON.stringify(structuredContent)).not.toContain('book_leave');
    const hidden = await call('capability_describe', { serverId: 'com.example/secret' });
    expect([hidden.isError, hidden]).toEqual([
      true,
      await call('capability_describe', { serverId: 'com.example/absent' }),
    ]);
  });

  test('gets a line a tool as an inspector, and an error that it can act on for a wrong field', async () => {
    const { call } = await connectAs('inspector');
    expect((await call('capability_describe', { serverId: 'com.example/leave' })).structuredContent.tools).toEqual([
      'book_leave (may write): Books days off',
    ]);
    expect(await call('capability_search', { querry: 'leave' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('"query"') }],
    });
  });
});

test('without a token /mcp names its metadata, and a foreign Origin is refused', async () => {
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  const { status, headers } = await registry.anonymous.send('post', '/mcp', ping);
  expect([status, headers['www-authenticate']]).toEqual([
    401,
    `Bearer resource_metadata="${registry.url}/.well-known/oauth-protected-resource/mcp"`,
  ]);
  const from = async (Origin) =>
    (await registry.admin.send('post', '/mcp', ping, { Origin, Accept: 'application/json, text/event-stream' })).status;
  expect([await from('https://other.example'), await from('https://agent.corp.example')]).toEqual([403, 200]);
});

const ACCEPT = { Accept: 'application/json, text/event-stream' };
const toolCall = (name, input, id = 1) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: input },
});

test('a batch cannot pass many searches off as one request', async () => {
  const searches = [1, 2].map((id) => toolCall('capability_search', { query: 'leave' }, id));
  const refused = await registry.admin.send('post', '/mcp', searches, ACCEPT);
  expect([refused.status, refused.body.error.message]).toEqual([400, expect.stringContaining('one tool call')]);
  const mixed = [searches[0], { jsonrpc: '2.0', id: 2, method: 'ping' }];
  expect((await registry.admin.send('post', '/mcp', mixed, ACCEPT)).text).toContain('com.example/leave');
});

test('withheld details and backend URLs stay withheld, from readers and from the anonymous', async () => {
  const own = await registryForTest({
    env: { LOOKOUT_ANONYMOUS: 'true' },
    config: { gatewayUrl: 'https://gateway.corp.example/{name}' },
  });
  const accesses = {
    open: { visibility: 'public' },
    closed: { visibility: 'organisation', groups: ['few'], detailsRestricted: true },
  };
  for (const [name, access] of Object.entries(accesses)) {
    const declared = { summary: `Takeovers, ${name}` };
    await own.admin.publish(`com.example/${name}`, { ...remote('https://backend.corp.example/mcp'), declared });
    await own.admin.ok('put', `${x(`com.example/${name}`)}/access`, access);
  }
  await own.indexed();
  const reader = await own.key('reader');
  const ask = async (who, name, input) =>
    JSON.parse(/^data: (.*)$/m.exec((await who.send('post', '/mcp', toolCall(name, input), ACCEPT)).text)[1]).result;
  const stub = (name) => ({
    serverId: `com.example/${name}`,
    displayName: name,
    description: 'A server for the tests',
    detailsRestricted: true,
  });

  expect((await ask(own.anonymous, 'capability_search', {})).structuredContent.matches).toEqual([
    { ...stub('open'), fit: 'strong' },
  ]);
  expect((await ask(own.anonymous, 'capability_search', { query: 'takeovers' })).structuredContent.matches).toEqual([]);
  expect((await ask(own.anonymous, 'capability_describe', { serverId: 'com.example/open' })).isError).toBe(true);
  expect((await ask(reader, 'capability_describe', { serverId: 'com.example/closed' })).structuredContent).toEqual({
    synopsis: stub('closed'),
  });
  const described = JSON.stringify(await ask(reader, 'capability_describe', { serverId: 'com.example/open' }));
  expect([described.includes('gateway.corp'), described.includes('backend.corp')]).toEqual([true, false]);
});
