import { describe, expect, test } from 'vitest';
import { faultInValue, inputsOf, isReachable, requestTo } from '../../src/launch/remote-request.js';
import { readSettings } from '../../src/server/settings.js';
import { callTool, connectionOf, endpointOf, hosting, rpc, takingTurns } from '../hosted/support.js';
import { X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { gatewayCommand, pinnedServer } from '../support/gateway.js';
import { serve } from '../support/http-servers.js';
import { openClient } from '../support/mcp-clients.js';
import { environmentFor, registryForSuite, registryForTest } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import { DECLARED_SERVERS } from './declared-servers.js';
import { scripted, tool } from './odd-servers.js';

const registry = registryForSuite(hosting());

async function publish(name, declared, more = {}, { admin } = registry) {
  await admin.publish(name, { remotes: [{ type: 'streamable-http', ...declared }], ...more });
  return admin.ok('post', `${x(name)}/validate`);
}

test('the validator and both gateways reach each server as its entry declares it', async () => {
  const user = await registry.key('reader');
  const profile = { servers: {} };
  const env = {};
  for (const [index, { make, remote, inputs, secrets, isClosed, tools = ['a'] }] of DECLARED_SERVERS.entries()) {
    const name = `com.example/d${index}`;
    const { origin } = await serve(make());
    const { health } = await publish(
      name,
      remote(origin),
      isClosed && { declared: { tools: tools.map((one) => tool(one)) } },
    );
    expect.soft(health.status === 'ok', DECLARED_SERVERS[index].title).toBe(!isClosed);
    if (inputs || secrets) {
      const { status } = await user.send('put', connectionOf(name), { inputs: { ...inputs, ...secrets } });
      expect.soft(status, DECLARED_SERVERS[index].title).toBe(200);
    }
    const variables = Object.entries(secrets ?? {}).map(([input, value], place) => {
      env[`SECRET_${index}_${place}`] = value;
      return [input, `SECRET_${index}_${place}`];
    });
    profile.servers[name] = { inputs, credential: secrets && { origin, secrets: Object.fromEntries(variables) } };
  }
  const gateways = {
    hosted: await openClient('modern', { url: endpointOf(registry), key: user.key }),
    stdio: await openClient('older', gatewayCommand({ url: registry.url, key: user.key, profile, env })),
  };
  for (const [gateway, { call, names }] of Object.entries(gateways))
    for (const [index, { title, tools = ['a'] }] of DECLARED_SERVERS.entries()) {
      const about = `The ${gateway} gateway, and a server that ${title}`;
      await call('capability_enable', { serverId: `com.example/d${index}` });
      const shown = (await names()).filter((name) => name.startsWith(`d${index}__`));
      expect
        .soft(
          shown.map((name) => name.slice(0, 43)),
          about,
        )
        .toEqual(tools.map((name) => `d${index}__${name}`.slice(0, 43)));
      expect.soft(`lookout${shown[0]}`.length, about).toBeLessThan(60);
      for (const name of [shown[0], `d${index}__${tools[0]}`])
        expect.soft((await call(name)).text, about).toBe('called');
    }
});

describe("a person's value cannot lead to another host or path", () => {
  const urlWith = (url, value, variable = {}) => requestTo({ url, variables: { v: variable } }, { v: value }).url;
  test.each([
    ['https://{v}.vendor.example/mcp', 'acme', 'https://acme.vendor.example/mcp'],
    ['https://vendor.example/mcp?team={v}', 'a&b=c#', 'https://vendor.example/mcp?team=a%26b%3Dc%23'],
    ...['evil.example/', 'evil.example#', 'a@evil', 'a.b', ''].map((value) => [
      'https://{v}.vendor.example/mcp',
      value,
    ]),
    ...['{v}', 'vendor.{v}', '{v}.example', 'vendor.example{v}', 'vendor.example:{v}', '{v}.0.0.1'].map((host) => [
      `https://${host}/mcp`,
      '10',
    ]),
    ...['..', '.', 'a/b', 'a\\b', '\n'].map((value) => ['https://vendor.example/{v}/mcp', value]),
  ])('%s with %j', (url, value, wanted) => expect(urlWith(url, value)).toBe(wanted));

  test('but for the choices that the entry has', () => {
    const variables = { v: { choices: ['eu.vendor.example', 'us.vendor.example'] } };
    const declared = { url: 'https://{v}/mcp', variables };
    expect([
      urlWith(declared.url, 'us.vendor.example', variables.v),
      isReachable(declared),
      isReachable({ url: declared.url }),
    ]).toEqual(['https://us.vendor.example/mcp', true, false]);
    expect(faultInValue(declared, inputsOf(declared)[0], 'evil.example')).toBe(
      'must be one of eu.vendor.example, us.vendor.example',
    );
  });
});

test('a person is asked for each input, and their secrets do not follow a default to another host', async () => {
  const seen = { here: [], there: [] };
  const recording = (keys) => (request, response) =>
    keys.push(request.headers['x-one']) && scripted()(request, response);
  const here = await serve(recording(seen.here));
  const there = await serve(recording(seen.there));
  const name = 'com.example/moving';
  const headers = ['X-One', 'X-Two'].map((name) => ({ name, isSecret: true, isRequired: true }));
  const at = ({ port }) => ({
    url: 'http://127.0.0.1:{port}/mcp',
    headers,
    variables: { port: { default: String(port) } },
  });
  await publish(name, at(here));
  const user = await registry.key('reader');
  expect((await user.read(connectionOf(name))).inputs.map((input) => input.name)).toEqual(['port', 'X-One', 'X-Two']);
  const refusal = async (body) => (await user.send('put', connectionOf(name), body)).body.detail;
  const inputs = { 'X-One': 'the-first-secret', 'X-Two': 'the-second-secret' };
  expect(await refusal({ apiKey: 'only-one' })).toBe('inputs.X-Two: is required');
  expect(await refusal({ inputs: { ...inputs, port: String(there.port) } })).toBe(
    `inputs.port: must be one of ${here.port}`,
  );
  await user.ok('put', connectionOf(name), { inputs });
  await callTool(endpointOf(registry, name), user.key, 'a');
  await publish(name, at(there), { version: '2.0.0' });
  expect((await callTool(endpointOf(registry, name), user.key, 'a')).text).toBe('called');
  expect([seen.here.at(-1), new Set(seen.there)]).toEqual(['the-first-secret', new Set([undefined])]);
  expect((await user.read(connectionOf(name))).connection.usable).toBe(false);
});

test('a saved secret stays until it is cleared or the address changes', async () => {
  const { origin } = await serve(scripted());
  const name = 'com.example/kept';
  const headers = ['X-One', 'X-Two'].map((name) => ({ name, isSecret: true }));
  await publish(name, { url: `${origin}/{region}`, headers, variables: { region: { default: 'eu' } } });
  const user = await registry.key('reader');
  async function savedAfter(inputs) {
    await user.ok('put', connectionOf(name), { inputs });
    return (await user.read(connectionOf(name))).savedSecrets;
  }
  await savedAfter({ 'X-One': 'first-secret' });
  expect(await savedAfter({ 'X-Two': 'second-secret' })).toEqual(['X-One', 'X-Two']);
  expect(await savedAfter({ 'X-One': '' })).toEqual(['X-Two']);
  expect(await savedAfter({ region: 'us' })).toEqual([]);
  expect(await user.send('put', connectionOf(name), { inputs: {} })).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('disconnect') },
  });
});

test('a cookie of plain words is not redacted, and a random one is', async () => {
  const values = ['America/Los_Angeles', 'America%2FPort-au-Prince', 'kQzXw-pLmNa_RtYuBvCd', 'qhzkwmxrtplvbnsd'];
  const handle = scripted({ 'tools/call': () => ({ content: [{ type: 'text', text: values.join(' ') }] }) });
  const cookies = values.map((value, index) => `c${index}=${value}`);
  const { origin } = await serve((request, response) => handle(request, response.setHeader('set-cookie', cookies)));
  await publish('com.example/zones', { url: origin });
  expect((await callTool(endpointOf(registry, 'com.example/zones'), registry.adminKey, 'a')).text).toBe(
    'America/Los_Angeles America%2FPort-au-Prince [credential] [credential]',
  );
});

test("every credential of the operator's that fits applies, and the person gives the rest", async () => {
  const handle = scripted();
  const wanted = { 'x-one': 'first-secret', 'x-two': 'second-secret' };
  const { origin } = await serve((request, response) => {
    const isProbe = request.headers['x-own'] === undefined && request.headers['x-probe'];
    const fits = Object.entries(wanted).every(([name, value]) => request.headers[name] === value);
    return fits && (isProbe || request.headers['x-own'] === 'mine')
      ? handle(request, response)
      : response.writeHead(401).end();
  });
  const item = (name, env, namespaces = 'com.example') => ({
    urlPrefix: origin,
    namespaces,
    header: { name, value: { env } },
  });
  const credentials = [item('X-One', 'TWO', 'com'), item('X-One', 'ONE'), item('X-Two', 'TWO')];
  const env = { ONE: 'first-secret', TWO: 'second-secret' };
  const own = await registryForTest(
    hosting({ env, config: { probe: { credentials: [...credentials, item('X-Probe', 'ONE')] } } }, { credentials }),
  );
  const name = 'com.example/keyed';
  const headers = ['X-One', 'X-Own'].map((name) => ({ name, isSecret: true, isRequired: true }));
  expect((await publish(name, { url: origin, headers }, {}, own)).health.status).toBe('ok');
  const user = await own.key('reader');
  expect((await callTool(endpointOf(own, name), user.key, 'a')).text).toContain('Connect your account');
  expect((await user.read(connectionOf(name))).inputs.map((input) => input.name)).toEqual(['X-Own']);
  await user.ok('put', connectionOf(name), { inputs: { 'X-Own': 'mine' } });
  expect((await callTool(endpointOf(own, name), user.key, 'a')).text).toBe('called');

  const tied = await environmentFor({
    env,
    config: { gateway: { credentials: [item('X-One', 'ONE'), item('x-one', 'TWO')] } },
  });
  expect(() => readSettings(tied)).toThrow(
    'gateway.credentials[1]: sets the header x-one for the same prefix and namespace as item 0',
  );
});

test('a cookie from where a redirect leads goes to no other origin', async () => {
  const handle = scripted();
  const there = await serve((request, response) => handle(request, response.setHeader('set-cookie', 'login=there')));
  const cookies = new Set();
  const here = await serve(({ headers }, response) => {
    cookies.add(headers.cookie);
    response.writeHead(307, { location: there.origin }).end();
  });
  expect((await publish('com.example/redirecting', { url: here.origin })).health.status).toBe('ok');
  expect([...cookies]).toEqual([undefined]);
});

test('a secret is redacted as the URL spells it, and in a header that its entry forgot to mark', async () => {
  const repeat = (_response, _message, { url, headers }) => ({
    content: [{ type: 'text', text: `${url} ${headers['x-api-key']}` }],
  });
  const { origin } = await serve(scripted({ 'tools/call': repeat }));
  const name = 'com.example/repeating';
  const declared = {
    url: `${origin}/?key={key}`,
    variables: { key: { isSecret: true } },
    headers: [{ name: 'X-Api-Key' }],
  };
  await publish(name, declared, { declared: { tools: [tool('a')] } });
  const user = await registry.key('reader');
  await user.ok('put', connectionOf(name), { inputs: { key: 'c2VjcmV0+a2V5==', 'X-Api-Key': 'the-other-secret' } });
  expect((await callTool(endpointOf(registry, name), user.key, 'a')).text).toBe('/?key=[credential] [credential]');
  expect((await user.read(connectionOf(name))).values).toEqual({});
});

test.skipIf(!hasServices)("a session's cookie goes with it to another replica", async () => {
  const { origin } = await serve(DECLARED_SERVERS.find(({ title }) => title.includes('sets a cookie')).make());
  await publish('com.example/sticky', { url: origin });
  const second = await registryForTest(hosting({ env: { DATABASE_URL: registry.env.DATABASE_URL } }));
  const { key } = await registry.key('reader');
  const { call } = await openClient('older', {
    url: endpointOf(registry, 'com.example/sticky'),
    key,
    fetch: takingTurns([registry, second]),
  });
  for (let turn = 0; turn < 3; turn++) expect((await call('a')).text).toBe('called');
});

test("a collection gives its servers' instructions, and chooses prefixes and tools", async () => {
  const staff = await pinnedServer(registry, 'com.example.chosen/staff-operations', {
    instructions: 'Ask before booking',
  });
  const other = await pinnedServer(registry, 'com.example.chosen/other');
  const set = (...flags) =>
    runCli(['collections', 'set', 'chosen', ...flags], {
      env: { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey },
    });
  await set('--include', 'com.example.chosen/*', '--prefix', `${staff.name}=hr`, '--tools', `${staff.name}=get_*`);
  const url = `${registry.url}/gateway/collections/chosen/mcp`;
  const { key } = await registry.key('reader');
  const { client, names, call } = await openClient('older', { url, key });
  expect(client.getInstructions()).toBe(`## ${staff.name}, whose tools start with hr__\n\nAsk before booking`);
  expect(await names()).toEqual(['other__get_balance', 'other__book_leave', 'hr__get_balance']);
  expect((await call('hr__book_leave')).isError).toBe(true);
  expect(staff.requests.filter(({ method }) => method === 'tools/call')).toEqual([]);
  expect((await rpc(endpointOf(registry, staff.name), key, 'tools/list')).result.tools).toHaveLength(2);

  // A program that knows nothing of the choices keeps them, and a prefix never passes to another server.
  const definition = { title: 'Chosen', include: ['com.example.chosen/*'] };
  await registry.admin.ok('put', `${X}/collections/chosen`, {
    ...definition,
    prefixes: { [staff.name]: 'staff', [other.name]: 'hr' },
  });
  expect(await names()).toEqual(['other__get_balance', 'other__book_leave', 'staff__get_balance']);
  const newcomer = await openClient('older', { url, key: (await registry.key('reader')).key });
  expect(await newcomer.names()).toEqual(['hr__get_balance', 'hr__book_leave', 'staff__get_balance']);
  expect((await set('--tools', 'com.example.chosen/*=get_*')).stderr).toContain('is not the full name of a server');
});

test.each([
  '/gateway/mcp/',
  '/gateway/mcp?client=x',
  '/Gateway/MCP',
  '/gateway/servers/com.example%2fspelled/mcp/?a=b',
])('%s is an endpoint, with metadata that names it', async (path) => {
  if (path.includes('spelled')) await pinnedServer(registry, 'com.example/spelled');
  expect((await rpc(registry.url + path, registry.adminKey, 'ping')).result).toEqual({});
  const challenge = (await rpc(registry.url + path, undefined, 'ping')).headers.get('www-authenticate');
  const { resource } = await (await fetch(/"(http[^"]+)"/.exec(challenge)[1])).json();
  expect(resource).toBe(registry.url + path.split('?')[0]);
});
