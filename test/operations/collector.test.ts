import { writeFileSync } from 'node:fs';
import pg from 'pg';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { configFrom } from '../../src/server/config.js';
import { callTool, endpointOf } from '../hosted/support.js';
import { signingIn } from '../login/support.js';
import { X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { startCollector, TOKEN } from '../support/collector.js';
import { pinnedServer } from '../support/gateway.js';
import { registryForTest } from '../support/registry.js';
import { hasServices, runSql, until } from '../support/services.js';

const statusOf = async ({ admin }) => (await admin.read(`${X}/status`)).collector;
const caughtUp = (registry) => until(async () => (await statusOf(registry)).pending === 0);
const insertion = (id, outcome = 'ok', at = Date.now()) =>
  `insert into gateway_calls (call_id, at, actor_id, actor_name, name, method, outcome, ms)
    values ('${id}', ${at}, 'a', 'a', 'com.example/a', 'tools/call', '${outcome}', 0)`;

test('the log and the collector get the same records, with no argument, result or credential', async () => {
  const collector = await startCollector('ndjson');
  collector.answer = (batch) => (batch.length > 2 ? 413 : 200);
  const lines = [];
  const logger = pino({ base: null, timestamp: false }, { write: (line) => lines.push(JSON.parse(line)) });
  const registry = await registryForTest(collector.options({ stack: 'embedded', logger }));
  const server = await pinnedServer(registry, 'com.example/hr');
  const { key, id } = await registry.key('reader', { groups: ['staff'] });
  const url = endpointOf(registry, server.name);
  expect((await callTool(url, key, 'get_balance', { note: 'private-words' })).text).toContain('private-words');
  await callTool(url, key, 'private-words');
  expect((await callTool(url, 'private-words', 'get_balance')).status).toBe(401);
  await until(() => collector.calls().length === 2 && collector.rows.some(({ kind }) => kind === 'refusal'));
  await caughtUp(registry);

  const logged = lines.filter(({ msg }) => msg === 'security').map(({ level: _, msg: __, ...record }) => record);
  const byId = (records) => Object.fromEntries(records.map((record) => [record.id, record]));
  expect(byId(collector.rows)).toEqual(byId(logged));
  expect(logged).toHaveLength(collector.rows.length);
  expect(logged.slice(-4)).toMatchObject([
    { kind: 'event', type: 'key_created', after: { id, roles: ['reader'], groups: ['staff'] } },
    { kind: 'call', type: 'tools/call', actor: { id }, serverId: server.name, tool: 'get_balance', outcome: 'ok' },
    { kind: 'call', outcome: 'refused', reason: 'no_such_offer' },
    { kind: 'refusal', type: 'gateway', reason: 'unauthenticated', client: { address: '127.0.0.1' } },
  ]);
  for (const secret of ['private-words', key, TOKEN]) expect(JSON.stringify(lines)).not.toContain(secret);
  expect(collector.requests[0]).toMatchObject({ 'x-token': `Token ${TOKEN}`, 'content-type': 'application/x-ndjson' });
});

test('a sign-in reaches the collector, and so does one that a block or the provider refuses', async () => {
  const collector = await startCollector();
  const { env, config } = collector.options();
  const site = await signingIn({ env, config: { collector: config.collector } });
  const { client } = await site.signIn('alice');
  const id = site.provider.idOf('alice');
  await site.admin.ok('put', `${X}/people/${encodeURIComponent(id)}/block`, { reason: 'Left' });
  await site.browserOf('alice').allow(client.pageFor());
  const browser = site.browserOf('bob');
  const atProvider = (await browser.request(`${site.url}/oauth/console`)).headers.get('location');
  const state = new URL(atProvider).searchParams.get('state');
  await browser.request(`${site.url}/oauth/callback?error=access_denied&state=${state}`);
  await expect
    .poll(() => collector.rows.filter(({ type }) => ['signed_in', 'sign_in'].includes(type)))
    .toMatchObject([
      { kind: 'event', actor: { id } },
      { kind: 'refusal', reason: 'blocked', actor: { id } },
      { kind: 'refusal', reason: 'provider', client: { address: '127.0.0.1' } },
    ]);
});

test.skipIf(!hasServices)('refusals wait for the collector through a restart, up to a bound that shows', async () => {
  const collector = await startCollector();
  collector.answer = () => 503;
  const first = await registryForTest(collector.options());
  const { DATABASE_URL } = first.env;
  await first.anonymous.get(`${X}/status`);
  await first.stop();
  await runSql(DATABASE_URL, "insert into pending_refusals (record) select '{}' from generate_series(2, 100000)");
  const second = await registryForTest(collector.options({ env: { DATABASE_URL } }));
  await second.anonymous.get(`${X}/keys`);
  await expect
    .poll(() => second.admin.read(`${X}/status`))
    .toMatchObject({ collector: { pending: 100_000 }, setAside: [{ queue: 'refusals', count: 1 }] });
  await runSql(DATABASE_URL, "delete from pending_refusals where record = '{}'");
  collector.answer = () => 200;
  await caughtUp(second);
  expect(collector.rows).toMatchObject([{ kind: 'refusal', type: 'getStatus' }]);
});

test('a header that cannot be sent is refused without its value', () => {
  const collector = { url: 'http://127.0.0.1', header: { name: 'X-Token', value: { env: 'TOKEN' } } };
  expect(() => configFrom({ collector }, { TOKEN: 'two\nlines' }, 'file')).toThrow(
    /^file is not valid. collector.header: must have one line of ASCII as its value$/,
  );
});

test.skipIf(!hasServices)(
  'a slow, then absent collector gets every call of two replicas, one of which restarts',
  async () => {
    const collector = await startCollector();
    const first = await registryForTest(collector.options());
    const another = () => registryForTest(collector.options({ env: { DATABASE_URL: first.env.DATABASE_URL } }));
    const replicas = [first, await another()];
    const server = await pinnedServer(first, 'com.example/hr');
    const sent = [];
    const send = () =>
      Promise.all(
        Array.from({ length: 40 }, async (_, index) => {
          const id = `request-${sent.length}`;
          sent.push(id);
          const url = endpointOf(replicas[index % 2], server.name);
          const tool = index % 4 < 2 ? 'get_balance' : 'book_leave';
          expect((await callTool(url, first.adminKey, tool, {}, { 'x-request-id': id })).text).toContain(tool);
        }),
      );
    await send();
    await until(() => collector.calls().length === 40);

    const cut = await new Promise<() => void>((resolve) => {
      collector.answer = () => new Promise<void>((release) => resolve(release));
      void first.key('reader');
    });
    await send();
    collector.answer = () => undefined;
    cut();
    await until(async () => (await statusOf(first)).retryAt);
    await replicas[1].stop();
    replicas[1] = await another();
    await send();
    await until(async () => (await statusOf(first)).pending === 81);
    const env = { LOOKOUT_URL: first.url, LOOKOUT_KEY: first.adminKey };
    const [status, doctor] = await Promise.all([runCli(['status'], { env }), runCli(['doctor'], { env })]);
    expect(status.stdout).toMatch(/Collector.*81 pending/);
    expect(doctor).toMatchObject({ code: 1, stdout: expect.stringMatching(/Collector.*81 records waiting/) });
    const metrics = await fetch(`${first.url}/metrics`, { headers: { authorization: `Bearer ${first.adminKey}` } });
    expect(await metrics.text()).toMatch(/^lookout_collector_pending 81$.*^lookout_collector_failing 1$/ms);

    collector.answer = () => 200;
    await runSql(first.env.DATABASE_URL, "update jobs set requests = requests + 1 where name = 'collector'");
    await send();
    await until(() => collector.calls().length >= sent.length);
    await caughtUp(first);
    expect(
      collector
        .calls()
        .map(({ requestId, outcome }) => `${requestId} ${outcome}`)
        .sort(),
    ).toEqual(sent.map((id) => `${id} ok`).sort());
    expect(await statusOf(first)).toEqual({ pending: 0, failures: 0, lastDeliveredAt: expect.any(String) });
  },
);

test.skipIf(!hasServices)('a row that commits late, ends late or was cut off is delivered, once', async () => {
  const collector = await startCollector();
  const registry = await registryForTest(collector.options());
  const { DATABASE_URL } = registry.env;
  const outcomes = () =>
    collector.rows.filter(({ kind }) => kind === 'call').map(({ id, outcome }) => `${id} ${outcome}`);
  const slow = new pg.Client({ connectionString: DATABASE_URL });
  await slow.connect();
  onTestFinished(() => slow.end());
  await slow.query(`begin; ${insertion('slow')}`);
  await runSql(
    DATABASE_URL,
    [insertion('running', 'unknown'), insertion('cut', 'unknown', Date.now() - 7_200_000), insertion('quick')].join(
      ';',
    ),
  );
  // The batch with this event was read after those rows had committed.
  await registry.key('reader');
  await until(() => collector.rows.some(({ type }) => type === 'key_created'));
  await slow.query('commit');
  await until(() => outcomes().length >= 3);
  await runSql(DATABASE_URL, "update gateway_calls set outcome = 'failed' where call_id = 'running'");
  await caughtUp(registry);
  expect(outcomes()).toEqual(['call_slow ok', 'call_cut unknown', 'call_quick ok', 'call_running failed']);
});

test.skipIf(!hasServices)('pruning takes only what the collector has had', async () => {
  const collector = await startCollector();
  const first = await registryForTest(collector.options());
  const { DATABASE_URL } = first.env;
  await runSql(DATABASE_URL, ['had', 'place'].map((id) => insertion(id, 'ok', 1)).join(';'));
  for (const role of ['reader', 'publisher']) await first.key(role);
  await caughtUp(first);
  collector.answer = () => 503;
  for (const role of ['reviewer', 'admin']) await first.key(role);
  await runSql(DATABASE_URL, `${insertion('waits', 'ok', 1)}; update events set at = 1`);
  await first.stop();

  const second = await registryForTest(collector.options({ env: { DATABASE_URL } }));
  const stored = async (query) => (await runSql(DATABASE_URL, query)).rows.flatMap(Object.values);
  await until(async () => (await stored('select seq from events')).length <= 3);
  expect(await stored('select call_id from gateway_calls order by id')).toEqual(['place', 'waits']);
  collector.answer = () => 200;
  await caughtUp(second);
  expect(collector.rows.map(({ id, after }) => after?.name ?? id).sort()).toEqual([
    'admin',
    'call_had',
    'call_place',
    'call_waits',
    'publisher',
    'reader',
    'reviewer',
  ]);
});

test('a reload begins the delivery, and another moves it to a new URL at the same place', async () => {
  const collectors = [await startCollector(), await startCollector()];
  const registry = await registryForTest({ config: { auditLog: {} }, env: { SIEM_TOKEN: TOKEN } });
  await registry.key('reader');
  for (const collector of collectors) {
    writeFileSync(registry.env.LOOKOUT_CONFIG, stringify({ collector: collector.options().config.collector }));
    await until(() => collector.rows.some(({ actor }) => actor.id === 'config'));
    await caughtUp(registry);
  }
  expect(collectors[0].rows[0].type).toBe('key_created');
  expect(collectors[1].rows).toMatchObject([{ actor: { id: 'config' }, after: { changed: ['collector'] } }]);
});
