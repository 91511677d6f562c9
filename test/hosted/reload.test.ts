// The config file read again, and the roles of replicas.
import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { everythingOverHttp } from '../gateway/tour.js';
import { remote, X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { startCollector } from '../support/collector.js';
import { pinnedRemote } from '../support/gateway.js';
import { serve } from '../support/http-servers.js';
import { openClient } from '../support/mcp-clients.js';
import { startMcpServer } from '../support/mcp-servers.js';
import { PUBLIC_URL, startOidcServer } from '../support/oidc.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { registryForTest } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import { callTool, endpointOf, hosting, openStream } from './support.js';

const NAME = 'com.example/notes';
const tools = ['echo', 'wait'].map((name) => ({ name, description: name, annotations: { readOnlyHint: true } }));
const allowing = (...groups) => ({ allow: [{ servers: ['com.example/*'], groups }] });
const write = ({ env }, config) => writeFileSync(env.LOOKOUT_CONFIG, stringify(config));
const configOf = async ({ admin }) => (await admin.read(`${X}/status`)).config;
const reloadsOf = async ({ admin }) => (await admin.read(`${X}/audit?actorId=config`)).events;
const metricsOf = async ({ url, adminKey }) =>
  (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${adminKey}` } })).text();
const checksOf = async ({ admin }, wanted = 'Config file') =>
  (await admin.read(`${X}/diagnosis`)).checks.filter(({ subject }) => subject === wanted);

/** Its tool `wait` answers when the test says so. */
async function publishedAt({ admin }, era = 'legacy') {
  const waiting = [];
  const done = { content: [{ type: 'text', text: 'done' }] };
  const call = (name) => (name === 'wait' ? new Promise((resolve) => waiting.push(() => resolve(done))) : done);
  const server = await startMcpServer({ tools, era, call });
  onTestFinished(server.close);
  await admin.publish(NAME, { ...remote(server.url), declared: { tools } });
  await admin.ok('post', `${x(NAME)}/validate`);
  return { ...server, waiting, calls: () => server.requests.filter(({ method }) => method === 'tools/call') };
}

test('a group that is removed loses its calls and streams, and no other call is cut', async () => {
  const registry = await registryForTest(hosting({}, allowing('staff', 'guests')));
  const server = await publishedAt(registry);
  const [ann, ben] = await Promise.all(['staff', 'guests'].map((group) => registry.key('reader', { groups: [group] })));
  const url = endpointOf(registry, NAME);
  const [ofAnn, ofBen] = [ann, ben].map(({ key }) => callTool(url, key, 'wait'));
  const stream = await openStream(url, ben.key);
  await expect.poll(() => server.waiting.length).toBe(2);

  write(registry, { gateway: allowing('staff') });
  expect((await ofBen).text).not.toBe('done');
  await expect.poll(() => stream.ended).toBe(true);
  expect((await callTool(url, ben.key, 'echo')).status).toBe(403);
  expect(server.calls()).toHaveLength(2);
  for (const answer of server.waiting) answer();
  expect((await ofAnn).text).toBe('done');
  expect((await reloadsOf(registry)).map(({ after }) => after.changed)).toEqual([['gateway.allow']]);
});

test("a secret's file that is swapped as a mounted one is reaches the open connection, and limits follow", async () => {
  const registry = await registryForTest(hosting());
  const server = await publishedAt(registry);
  const folder = registry.env.LOOKOUT_DATA_DIR;
  function mount(value) {
    mkdirSync(join(folder, value));
    writeFileSync(join(folder, value, 'key'), value);
    symlinkSync(value, join(folder, 'next'));
    renameSync(join(folder, 'next'), join(folder, 'data'));
  }
  mount('first-secret');
  const header = { name: 'X-Key', value: { file: 'data/key' } };
  const gateway = {
    ...allowing('staff'),
    credentials: [{ urlPrefix: server.url, namespaces: ['com.example'], header }],
  };
  const { key } = await registry.key('reader', { groups: ['staff'] });
  const call = (name) => callTool(endpointOf(registry, NAME), key, name);
  const sent = () => call('echo').then(() => server.calls().at(-1).headers['x-key']);
  const underWay = call('wait');
  await expect.poll(() => server.waiting.length).toBe(1);

  write(registry, { gateway });
  await expect.poll(sent).toBe('first-secret');
  mount('second-secret');
  await expect.poll(sent).toBe('second-secret');
  write(registry, { gateway: { ...gateway, limits: { callerCallsAtOnce: 1 } } });
  registry.reload();
  expect((await call('echo')).raw).toContain('Over the limit of 1 calls');
  server.waiting[0]();
  expect((await underWay).text).toBe('done');
  expect(JSON.stringify(await reloadsOf(registry))).not.toContain('-secret');
});

test('a kind of question that is withdrawn no longer reaches the client of an open session', async () => {
  const registry = await registryForTest(hosting());
  await pinnedRemote(registry, NAME, await everythingOverHttp());
  const peer = await openClient('older', { url: endpointOf(registry, NAME), key: (await registry.key('reader')).key });
  const sample = () => peer.call('trigger-sampling-request', { prompt: 'Hello' }).then(({ text }) => text, String);
  expect(await sample()).toContain('the sample');
  write(registry, { gateway: { ...hosting().config.gateway, questions: [] } });
  registry.reload();
  expect(await sample()).toContain('does not take this request');
});

test('a bad or empty file changes nothing and shows, and a setting that needs a restart says so', async () => {
  const registry = await registryForTest(hosting());
  await publishedAt(registry);
  const { key } = await registry.key('reader');
  writeFileSync(join(registry.env.LOOKOUT_DATA_DIR, 'two-lines'), 'former\npresent');
  for (const [text, words] of [
    ['gateway: { allow: [], alow: [] }', 'alow'],
    ['# nothing\n', 'is empty'],
    ['scanner: { url: "http://127.0.0.1:9", token: { file: two-lines } }', 'scanner.token: must be one line'],
  ]) {
    writeFileSync(registry.env.LOOKOUT_CONFIG, text);
    registry.reload();
    expect((await configOf(registry)).error).toContain(words);
    expect(await checksOf(registry)).toMatchObject([{ result: 'failure', finding: expect.stringContaining(words) }]);
    expect(await metricsOf(registry)).toContain('lookout_config_valid 0');
    expect((await callTool(endpointOf(registry, NAME), key, 'echo')).text).toBe('done');
  }
  write(registry, { readLog: { keepQueries: false } });
  registry.reload();
  expect(await configOf(registry)).toEqual({ loadedAt: expect.any(String), needsRestart: ['readLog.keepQueries'] });
  expect(await metricsOf(registry)).toContain('lookout_config_valid 1');
  expect((await callTool(endpointOf(registry, NAME), key, 'echo')).status).toBe(403);
});

test('a file whose keys have only changed their order is the same as for a replica that starts on it', async () => {
  const access = { visibility: 'public' };
  const swapped = { defaultAccess: { 'com.b': access, 'com.a': access } };
  const running = await registryForTest({ config: { defaultAccess: { 'com.a': access, 'com.b': access } } });
  const started = await registryForTest({ config: swapped });
  write(running, swapped);
  await expect.poll(() => running.parts.configDigest).toBe(started.parts.configDigest);
});

test("an issuer's rules take effect while it is down, and so does a new webhook", async () => {
  const oidc = await startOidcServer();
  const issuers = (...roles) => [{ issuer: oidc.url, audiences: [PUBLIC_URL], rules: [{ roles }] }];
  const env = { HOOK: `whsec_${randomBytes(24).toString('base64')}` };
  const registry = await registryForTest({ env, config: { issuers: issuers('reviewer') } });
  const person = registry.as(await oidc.token());
  expect((await person.send('get', `${X}/audit`)).status).toBe(200);
  oidc.setDown(true);
  const received = [];
  const { origin } = await serve((request, response) => received.push(request.url) && response.end());
  write(registry, { issuers: issuers('reader'), webhooks: [{ name: 'new', url: origin, secret: { env: 'HOOK' } }] });
  registry.reload();
  expect((await person.send('get', `${X}/audit`)).status).toBe(403);
  await expect.poll(async () => (await registry.admin.read(`${X}/status`)).webhooks).toHaveLength(1);
  await registry.admin.publish(NAME);
  await expect.poll(() => received).not.toEqual([]);
});

test.runIf(hasServices)(
  '`api` leaves shared work to `jobs`, doctor tells replicas apart, and a newer schema ends readiness',
  async () => {
    const api = await registryForTest({ role: 'api', config: {} });
    await api.admin.publish(NAME);
    const indexed = async () => !(await api.admin.read(`${X}/status`)).search.rebuilding;
    const positions = () => api.parts.database.db.execute(sql`select from jobs where progress::text like '%seq%'`);
    await expect.poll(async () => (await api.admin.read(`${X}/search?q=notes`)).engine).toBe('database');
    expect((await positions()).rows).toEqual([]);
    expect(await checksOf(api, 'Replicas')).toMatchObject([{ result: 'failure' }]);
    const status = () => api.admin.read(`${X}/status`);
    expect((await status()).jobsReplicas).toBe(0);
    const env = { DATABASE_URL: api.env.DATABASE_URL };
    const jobs = await registryForTest({ role: 'jobs', env, config: { auditLog: { keepDays: 900 } } });
    await expect.poll(async () => (await positions()).rows.length > 0 && indexed()).toBe(true);
    const statusAt = async (path) => (await fetch(jobs.url + path)).status;
    expect(await Promise.all(['/ready', '/v0.1/health', '/v0.1/servers'].map(statusAt))).toEqual([200, 200, 503]);

    await expect
      .poll(() => checksOf(api))
      .toMatchObject([{ result: 'warning', finding: expect.stringContaining('differ') }]);
    write(jobs, { noSuchSetting: true });
    await expect.poll(status).toMatchObject({ jobsReplicas: 1, config: { refusedAt: [expect.any(String)] } });
    write(jobs, {});
    await expect
      .poll(() => checksOf(api))
      .toMatchObject([{ result: 'ok', finding: expect.stringContaining('2 replicas') }]);
    expect(await checksOf(api, 'Replicas')).toMatchObject([{ result: 'ok' }]);
    // Only `jobs` indexes, so only there does this fail.
    await api.parts.database.db.execute(sql`alter table search_documents rename to elsewhere`);
    await api.admin.publish('com.example/more');
    await expect
      .poll(() => checksOf(api, 'Queues'))
      .toContainEqual(
        expect.objectContaining({ finding: expect.stringMatching(/^index:database is failing at \S+:\d+: /) }),
      );
    await api.parts.database.db.execute(sql`insert into lookout_migrations values (${2 ** 50}, 'of a later release')`);
    await expect.poll(() => statusAt('/ready')).toBe(503);
  },
);

test.runIf(hasServices)(
  'under steady calls on two replicas, ten reloads and a rolling restart fail no call, and the collector gets each',
  async () => {
    const collector = await startCollector();
    const options = collector.options();
    const env = await environmentForTest({ ...options, migrated: true });
    const replicas = [await serveProcess(env), await serveProcess(env)];
    const server = await publishedAt(replicas[0], 'current');
    const { key } = await replicas[0].key('reader');
    const answers = [];
    let inService = [...replicas];
    const underWay = new Set();
    async function keepCalling() {
      for (let turn = 0; inService.length > 0; turn++) {
        const calling = callTool(endpointOf(inService[turn % inService.length], NAME), key, 'echo');
        underWay.add(calling);
        answers.push((await calling).text);
        underWay.delete(calling);
      }
    }
    const calling = Promise.all([keepCalling(), keepCalling()]);
    for (let round = 1; round <= 10; round++) {
      write(
        { env },
        { ...options.config, gateway: { allow: [{ servers: ['com.example*', `org.example/${round}`] }] } },
      );
      for (const { child } of replicas) child.kill('SIGHUP');
      await expect.poll(() => reloadsOf(replicas[0])).toHaveLength(2 * round);
    }
    for (const old of replicas) {
      const slow = callTool(endpointOf(old, NAME), key, 'wait');
      await expect.poll(() => server.waiting.length).toBe(1);
      // As a load balancer does, before the signal.
      inService = inService.filter((replica) => replica !== old);
      await Promise.all(underWay);
      const stopped = old.kill('SIGTERM');
      await expect.poll(async () => (await fetch(`${old.url}/ready`)).status).toBe(503);
      server.waiting.pop()();
      answers.push((await slow).text);
      expect(await stopped).toBe(0);
      inService.push(await serveProcess(env));
    }
    inService = [];
    await calling;
    expect(answers).toEqual(server.calls().map(() => 'done'));
    // A batch that a restart cuts off is sent again.
    const distinct = () => [...new Map(collector.rows.map((row) => [row.id, row])).values()];
    const rows = () => distinct().flatMap(({ kind, outcome }) => (kind === 'call' ? outcome : []));
    await expect.poll(rows).toEqual(answers.map(() => 'ok'));
  },
);

test('`config check` judges a file with or without its secrets, and the schema takes what it takes', async () => {
  const { LOOKOUT_CONFIG: file } = await environmentForTest({ stack: 'embedded', config: {} });
  const good = {
    gateway: { allow: [{ servers: 'com.example/*', groups: [2024] }] },
    webhooks: [{ name: 'chat', url: { env: 'CHAT_URL' }, secret: { file: 'absent' } }],
  };
  const bad = { gateway: { limits: { timeoutSeconds: 'soon' } } };
  const check = (...args) => runCli(['config', 'check', file, ...args]);
  writeFileSync(file, `\ufeff${stringify(good).replaceAll('\n', '\r\n')}`);
  expect(await check('--no-secrets')).toMatchObject({ code: 0 });
  expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining('webhooks[0].secret') });
  writeFileSync(file, stringify(bad));
  expect(await check('--no-secrets')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('gateway.limits.timeoutSeconds'),
  });
  rmSync(file);
  expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining('Cannot read') });
  const fits = new Ajv({ strict: false, logger: false }).compile(
    JSON.parse((await runCli(['config', 'schema'])).stdout),
  );
  expect([good, bad, { gatway: {} }].map((config) => fits(config))).toEqual([true, false, false]);
});
