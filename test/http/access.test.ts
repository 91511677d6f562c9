import { describe, expect, test } from 'vitest';
import { at, official, remote, synopsis, X, x } from '../support/api.js';
import { registryForSuite, registryForTest } from '../support/registry.js';

const BACKEND = 'https://backend.corp.example/mcp';
const fields = {
  ...remote(BACKEND),
  title: 'Payroll',
  declared: { summary: 'Salaries', capabilityCategories: ['hr'], capabilities: [{ id: 'pay', risk: 'high' }] },
};
const short = (serverId) => ({
  serverId,
  displayName: 'Payroll',
  description: 'A server for the tests',
  capabilityCategories: ['hr'],
  risk: 'high',
  detailsRestricted: true,
});

describe('access', () => {
  const defaultAccess = {
    'org.open': { visibility: 'public' },
    'org.open.secret': { visibility: 'restricted', groups: ['hr'] },
    'org.tenant': { visibility: 'organisation', tenants: ['eu'] },
    'org.stub': { visibility: 'organisation', groups: ['hr'], detailsRestricted: true },
  };
  const registry = registryForSuite({ env: { LOOKOUT_ANONYMOUS: 'true' }, config: { defaultAccess } });

  test("a name starts with its namespace's access, and each caller lists what that admits", async () => {
    for (const namespace of [...Object.keys(defaultAccess), 'org.plain'])
      await registry.admin.publish(`${namespace}/a`, fields);
    const namespacesOf = async (who) =>
      (await who.listed('search=/a')).map((key) => key.slice(4, key.indexOf('/'))).sort();
    expect(await namespacesOf(registry.anonymous)).toEqual(['open']);
    expect(await namespacesOf(await registry.key('reader', { tenant: 'us' }))).toEqual(['open', 'plain', 'stub']);
    expect(await namespacesOf(await registry.key('reader', { tenant: 'eu', groups: ['hr'] }))).toEqual([
      'open',
      'open.secret',
      'plain',
      'stub',
      'tenant',
    ]);
    expect(await namespacesOf(await registry.key('publisher', { namespaces: ['org.tenant'] }))).toEqual([
      'open',
      'plain',
      'stub',
      'tenant',
    ]);
  });

  test('outside its groups, an entry with restricted details shows its names and is matched on them alone', async () => {
    const [name, outsider] = ['org.stub/b', await registry.key('inspector')];
    await registry.admin.publish(name, fields);
    await registry.indexed();
    const entry = await outsider.read(at(name, 'latest'));
    expect(entry.server).toEqual({ name, title: 'Payroll', description: 'A server for the tests', version: '1.0.0' });
    expect(synopsis(entry)).toEqual(short(name));
    for (const route of ['discover', 'tools']) expect((await outsider.get(`${x(name)}/${route}`)).status).toBe(403);
    expect(await outsider.found({ query: 'payroll', limit: 50 })).toContain(name);
    expect(await outsider.found({ query: 'salaries', limit: 50 })).not.toContain(name);
    expect(await outsider.found({ capability: { action: 'pay' }, limit: 50 })).not.toContain(name);
  });

  test('an anonymous caller gets a public document whole with the short synopsis, in an answer that no proxy may share', async () => {
    await registry.admin.publish('org.open/c', fields);
    const { body, headers } = await registry.anonymous.get(at('org.open/c', 'latest'));
    expect([body.server.remotes[0].url, synopsis(body)]).toEqual([
      BACKEND,
      { ...short('org.open/c'), needsSignIn: true },
    ]);
    expect(headers).toMatchObject({
      'cache-control': 'private, no-cache',
      vary: expect.stringContaining('Authorization'),
    });
  });

  test('narrowed access reaches those who saw the version as a tombstone, and nobody else at all', async () => {
    const [name, reader] = ['org.plain/d', await registry.key('reader')];
    const since = official(await registry.admin.publish(name, fields)).updatedAt;
    await registry.admin.ok('put', `${x(name)}/access`, { visibility: 'restricted', groups: ['hr'] });
    const [tombstone, ...rest] = await reader.walk(`/v0.1/servers?updated_since=${since}`);
    expect([tombstone.server, Object.values(tombstone._meta), rest]).toEqual([
      { name, version: '1.0.0', description: 'Removed' },
      [{ status: 'deleted', isLatest: false }],
      [],
    ]);
    expect(await registry.anonymous.listed(`updated_since=${since}`)).toEqual([]);
  });
});

test('with a gateway template, readers never see the backend', async () => {
  const registry = await registryForTest({
    config: { gatewayUrl: 'https://gateway.corp.example/{namespace}/{server}' },
  });
  await registry.admin.publish('com.example/pay', fields);
  const urlsFor = async (who) =>
    [(await who.read('/v0.1/servers')).servers[0].server, await who.read(`${x('com.example/pay')}/discover`)].map(
      ({ remotes }) => remotes[0].url,
    );
  expect(await urlsFor(await registry.key('inspector'))).toEqual([BACKEND, BACKEND]);
  expect(await urlsFor(await registry.key('reader'))).toEqual(
    Array(2).fill('https://gateway.corp.example/com.example/pay'),
  );
  const remotesInHealthFor = async (role) =>
    (await (await registry.key(role)).read(`${x('com.example/pay')}/health`)).remotes;
  expect(await remotesInHealthFor('inspector')).toMatchObject([{ url: BACKEND }]);
  expect(await remotesInHealthFor('reader')).toBeUndefined();
});

test('behind a gateway, a header keeps its variables and the URL loses its own', async () => {
  const registry = await registryForTest({ config: { gatewayUrl: 'https://gateway.corp.example/{server}' } });
  const headers = [{ name: 'X-Team', value: '{team}' }];
  const variables = { team: { description: 'Your team' }, host: { default: 'backend' } };
  const remotes = [{ type: 'sse', url: 'https://{host}.corp.example/mcp', headers, variables }];
  await registry.admin.publish('com.example/pay', { remotes });
  expect((await (await registry.key('reader')).read(at('com.example/pay', 'latest'))).server.remotes).toEqual([
    { type: 'sse', url: 'https://gateway.corp.example/pay', headers, variables: { team: variables.team } },
  ]);
});

test("a name in other letter case gets its namespace's access too", async () => {
  const defaultAccess = { 'com.example.hr': { visibility: 'restricted', groups: ['hr'] } };
  const registry = await registryForTest({ config: { defaultAccess } });
  await registry.admin.publish('com.example.HR/pay');
  expect(await (await registry.key('reader')).listed()).toEqual([]);
});

test('the anonymous view can be limited by network and origin, and believes only a trusted proxy', async () => {
  const config = { anonymous: { networks: ['192.0.2.0/24'], origins: ['https://portal.corp.example'] } };
  const statusAt = async ({ anonymous }, headers) => (await anonymous.get('/v0.1/servers', headers)).status;
  const inside = { 'X-Forwarded-For': '192.0.2.7' };
  expect(await statusAt(await registryForTest({ config, env: { LOOKOUT_ANONYMOUS: 'true' } }), inside)).toBe(401);

  const proxied = await registryForTest({
    config,
    env: { LOOKOUT_ANONYMOUS: 'true', LOOKOUT_TRUSTED_PROXIES: '127.0.0.1' },
  });
  expect(await statusAt(proxied, { ...inside, Origin: 'https://portal.corp.example' })).toBe(200);
  expect(await statusAt(proxied, { ...inside, Origin: 'https://other.example' })).toBe(401);
  expect(await statusAt(proxied, { 'X-Forwarded-For': '192.0.2.7, 198.51.100.1' })).toBe(401);
});

test('a retry storm and a run of bad keys are limited, and an admin at the same address can still revoke', async () => {
  const registry = await registryForTest({ env: { LOOKOUT_RATE_LIMIT: '10' } });
  const storm = await registry.key('reader');
  for (const [who, usual] of [
    [storm, 200],
    [registry.as('lk_guess'), 401],
  ]) {
    const answers = await Promise.all(Array.from({ length: 30 }, () => who.get('/v0.1/servers')));
    const limited = answers.filter(({ status }) => status !== usual);
    expect(limited.map(({ status }) => status)).toEqual(Array(20).fill(429));
    expect(Number(limited[0].headers['retry-after'])).toBeGreaterThan(0);
  }
  expect((await registry.admin.send('delete', `${X}/keys/${storm.id}`)).status).toBe(200);
});

test('a key stops working when it expires', async () => {
  const registry = await registryForTest();
  const brief = await registry.key('reader', { expiresAt: new Date(Date.now() + 3000).toISOString() });
  await expect.poll(async () => (await brief.get(`${X}/whoami`)).status).toBe(401);
});
