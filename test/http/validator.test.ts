import { expect, onTestFinished, test } from 'vitest';
import { lockNames } from '../../src/db/records.js';
import { at, official, remote, synopsis, X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { startMcpServer } from '../support/mcp-servers.js';
import { onBothStacks, registryForSuite, registryForTest } from '../support/registry.js';
import { hasServices, until } from '../support/services.js';

const tools = [{ name: 'get_balance', description: 'Hours of leave left', annotations: { readOnlyHint: true } }];
const allowed = { LOOKOUT_PROBE_ALLOW: '127.0.0.1' };

async function liveServer(options = {}) {
  const live = await startMcpServer({ tools, ...options });
  onTestFinished(live.close);
  return live;
}

onBothStacks('the validator', (stack) => {
  const registry = registryForSuite({ stack, env: { ...allowed, LOOKOUT_PROBE_INTERVAL_SECONDS: '1' } });
  const synopsisOf = (name) => registry.admin.read(x(name));
  const healthBecomes = (name, status) => expect.poll(async () => (await synopsisOf(name)).health.status).toBe(status);

  test('moves only the timestamps while nothing changes, and both counters when the tools do', async () => {
    const [name, live] = ['com.example/live', await liveServer()];
    await registry.admin.publish(name, remote(live.url));
    await healthBecomes(name, 'ok');
    const state = async () => ({
      entry: await registry.admin.read(at(name, 'latest')),
      events: await registry.admin.read(`${X}/audit?name=${name}`),
    });
    const timeless = (value) => JSON.stringify(value).replace(/"(checkedAt|lastValidatedAt)":"[^"]+"/g, '');
    const before = await state();
    const { metadata } = synopsis(before.entry);

    await expect
      .poll(async () => synopsis((await state()).entry).metadata.lastValidatedAt > metadata.lastValidatedAt)
      .toBe(true);
    expect(timeless(await state())).toBe(timeless(before));

    live.setTools([...tools, { name: 'book_leave' }]);
    await expect
      .poll(async () => (await synopsisOf(name)).metadata.capabilityVersion)
      .not.toBe(metadata.capabilityVersion);
    const after = (await state()).entry;
    expect(Number(synopsis(after).metadata.capabilityVersion.slice(4))).toBeGreaterThan(
      Number(metadata.capabilityVersion.slice(4)),
    );
    expect(Number(synopsis(after).metadata.synopsisVersion)).toBeGreaterThan(Number(metadata.synopsisVersion));
    expect(official(after).updatedAt > official(before.entry).updatedAt).toBe(true);
    expect(new Set(live.requests.flatMap(({ method }) => method ?? []))).toEqual(
      new Set(['server/discover', 'tools/list']),
    );
  });

  test('takes a 401 as running, and shows the best health of several remotes', async () => {
    const [locked, gone] = [await liveServer({ bearerToken: 'secret' }), await startMcpServer({ tools })];
    await gone.close();
    await registry.admin.publish('com.example/locked', {
      remotes: [gone, locked].map(({ url }) => ({ type: 'streamable-http', url })),
    });
    await healthBecomes('com.example/locked', 'auth_required');
    const { remotes } = await registry.admin.read(`${x('com.example/locked')}/discover`);
    expect(remotes[1].authorisation).toMatchObject({ issuers: ['https://login.corp.example'], scopes: ['tools:read'] });
  });

  test('says why it does not probe a package, a template or a host that is not allowed', async () => {
    const template = {
      remotes: [{ type: 'sse', url: 'https://{tenant}.corp.example/sse', variables: { tenant: {} } }],
    };
    const reasonFor = async (name, fields) => synopsis(await registry.admin.publish(name, fields)).health;
    expect(await reasonFor('com.example/package', {})).toEqual({
      status: 'not_probed',
      reason: expect.stringContaining('never run'),
    });
    await registry.admin.publish('com.example/template', template);
    await healthBecomes('com.example/template', 'not_probed');
    expect((await synopsisOf('com.example/template')).health.reason).toMatch(/variable with no default/);
    expect((await reasonFor('com.example/elsewhere', remote('https://mcp.corp.example/'))).reason).toMatch(
      /LOOKOUT_PROBE_ALLOW/,
    );
    expect((await registry.admin.read(`${x('com.example/elsewhere')}/discover`)).source).toBe('config');
  });
});

test('health turns unreachable at the third failure in a row, and trust stays as it was', async () => {
  const [{ admin }, live] = [
    await registryForTest({ env: allowed, without: ['validator'] }),
    await startMcpServer({ tools }),
  ];
  const name = 'com.example/outage';
  await admin.publish(name, remote(live.url));
  await admin.ok('post', `${x(name)}/validate`);
  const before = synopsis(await admin.trust(name, '1.0.0', 'approved', { productionApproved: true }));
  await live.close();
  const statuses = [];
  for (let probe = 0; probe < 3; probe++) statuses.push((await admin.ok('post', `${x(name)}/validate`)).health.status);
  expect(statuses).toEqual(['ok', 'ok', 'unreachable']);
  const { capabilityVersion, lastValidatedAt } = before.metadata;
  expect(await admin.read(x(name))).toMatchObject({
    trust: { productionApproved: true, drift: 'none' },
    metadata: { capabilityVersion, lastValidatedAt },
  });
  expect((await admin.read(`${x(name)}/health`)).history.map(({ status }) => status)).toEqual(['ok', 'unreachable']);
});

test('a remote is probed once a restart brings an allow list that admits it', async () => {
  const [first, live] = [await registryForTest(), await liveServer()];
  await first.admin.publish('com.example/later', remote(live.url));
  await first.stop();
  expect(live.requests).toEqual([]);
  const { admin } = await registryForTest({ env: { ...first.env, ...allowed } });
  await expect.poll(async () => (await admin.read(x('com.example/later'))).health.status).toBe('ok');
});

test('many readers at once cause one probe, and later ones none', async () => {
  const [registry, live] = [
    await registryForTest({ env: allowed, without: ['validator'] }),
    await liveServer({ delayMs: 100 }),
  ];
  const [name, reader] = ['com.example/popular', await registry.key('reader', { tenant: 'eu' })];
  await registry.admin.publish(name, {
    ...remote(live.url),
    declared: { volatility: 'stable', capabilities: [{ id: 'pay', risk: 'high' }] },
  });
  const answers = await Promise.all(Array.from({ length: 20 }, () => reader.read(`${x(name)}/discover`)));
  expect(answers[0].source).toBe('server');
  expect(await reader.read(`${x(name)}/discover`)).toMatchObject({
    source: 'cache',
    remotes: [{ url: live.url, health: { status: 'ok' }, toolDigests: [expect.stringMatching(/^sha256:/)] }],
    capabilityMemory: { maxAgeSeconds: 900, binding: { tenant: 'eu', workload: 'reader' } },
  });
  expect(live.requests.filter(({ method }) => method === 'server/discover')).toHaveLength(1);
  expect(JSON.stringify(live.requests)).not.toContain(reader.key);
  expect((await registry.admin.get('/metrics')).text).toMatch(/lookout_discoveries_total\{result="cache_hit"\} [1-9]/);
});

test('a reader waits for the probe that the validator has begun', async () => {
  const [{ admin }, live] = [await registryForTest({ env: allowed }), await liveServer({ delayMs: 1000 })];
  await admin.publish('com.example/new', remote(live.url));
  await until(() => live.requests.length > 0);
  expect((await admin.read(`${x('com.example/new')}/discover`)).remotes).toMatchObject([
    { health: { status: 'ok' }, toolDigests: [expect.any(String)] },
  ]);
  expect(live.requests.filter(({ method }) => method === 'server/discover')).toHaveLength(1);
});

test.skipIf(!hasServices)('probes that wait to be stored leave connections for requests', async () => {
  const registry = await registryForTest({ env: allowed, without: ['validator'] });
  const [{ admin, parts }, live] = [registry, await liveServer()];
  const names = Array.from({ length: 24 }, (_, index) => `com.example/s${index}`);
  for (const name of names) await admin.publish(name, remote(live.url));
  let probes = [];
  await parts.database.transaction(async (tx) => {
    await lockNames(tx, names);
    probes = names.map((name) => admin.ok('post', `${x(name)}/validate`));
    // Locking again keeps this transaction from being ended as idle.
    await until(async () => {
      await lockNames(tx, names);
      return (await admin.get('/metrics')).text.includes('lookout_probe_seconds_count{health="ok"} 24');
    });
    expect(await admin.listed()).toHaveLength(24);
  });
  expect((await Promise.all(probes)).map(({ remotes }) => remotes[0].pinned)).toEqual(names.map(() => true));
});

test('many owners at once cause one probe', async () => {
  const { admin } = await registryForTest({ env: allowed, without: ['validator'] });
  const live = await liveServer({ delayMs: 1000 });
  await admin.publish('com.example/busy', remote(live.url));
  await Promise.all(Array.from({ length: 10 }, () => admin.ok('post', `${x('com.example/busy')}/validate`)));
  expect(live.requests.filter(({ method }) => method === 'server/discover')).toHaveLength(1);
});

test('`lookout probe` passes for a live server that waits for review, and fails as soon as it is down', async () => {
  const [registry, live] = [await registryForTest({ env: allowed }), await startMcpServer({ tools })];
  const owner = await registry.key('publisher', { namespaces: ['com.example'] });
  await owner.publish('com.example/waiting', remote(live.url));
  const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: owner.key };
  const probe = () => runCli(['probe', 'com.example/waiting'], { env });
  expect(await probe()).toMatchObject({ code: 0, stdout: expect.not.stringContaining('unknown') });
  await registry.admin.trust('com.example/waiting', '1.0.0', 'approved');
  await live.close();
  expect(await probe()).toMatchObject({ code: 1, stderr: expect.stringContaining('unreachable') });
});

test("a discovery credential opens a server's tools only to the namespaces that it is set for", async () => {
  const live = await liveServer({ bearerToken: 'discovery-only' });
  const header = { name: 'Authorization', prefix: 'Bearer ', value: { env: 'HR_TOKEN' } };
  const config = { probe: { credentials: [{ urlPrefix: live.url, namespaces: ['com.example.hr'], header }] } };
  const { admin } = await registryForTest({
    config,
    env: { ...allowed, HR_TOKEN: 'discovery-only' },
    without: ['validator'],
  });
  const toolsOf = async (name) => {
    await admin.publish(name, remote(live.url));
    await admin.ok('post', `${x(name)}/validate`);
    return (await admin.read(`${x(name)}/tools`)).tools.map((tool) => tool.name);
  };
  expect(await toolsOf('com.example.hr/leave')).toEqual(['get_balance']);
  expect(await toolsOf('com.example.sales/copycat')).toEqual([]);
  expect((await admin.read(`${x('com.example.sales/copycat', '1.0.0')}/review`)).sharedRemotes).toEqual([
    { url: live.url, names: ['com.example.hr/leave'] },
  ]);
});
