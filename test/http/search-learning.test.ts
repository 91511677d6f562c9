import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { createClient, createMemory } from '../../src/client/index.js';
import { TOOLS } from '../../src/mcp/tools.js';
import { callTool, endpointOf, hosting } from '../hosted/support.js';
import { X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { openGateway, pinnedServer } from '../support/gateway.js';
import { modelFolder } from '../support/model.js';
import { registryForTest } from '../support/registry.js';
import { hasServices, until } from '../support/services.js';

const SERVERS = {
  'com.example/postgres-admin': 'Runs SQL queries on a PostgreSQL database',
  'com.example/leave': 'Books annual leave and shows holiday balances',
  'com.example/chat': 'Posts messages to chat channels',
  'com.example/chat-archive': 'Searches old chat messages',
  'com.example/chat-bots': 'Sends chat messages from bots',
  'com.example/weather': 'Gives the weather forecast for a city',
};
const JARGON = 'reconcile the quarterly walrus ledger';

async function stocked({ env, ...options } = {}, byMeaning = true) {
  const model = byMeaning && { LOOKOUT_EMBEDDINGS: await modelFolder() };
  const registry = await registryForTest({ ...options, env: { ...model, ...env } });
  if (!env?.DATABASE_URL)
    for (const [name, description] of Object.entries(SERVERS)) await registry.admin.publish(name, { description });
  await until(async () => (await registry.admin.read(`${X}/status`)).search.semantic === byMeaning, 100_000);
  await registry.indexed();
  return registry;
}
const teach = (caller, query, serverId) => caller.send('post', `${X}/search/feedback`, { query, serverId });
const first = async (caller, query) => (await caller.found(query))[0];

describe.each([true, false])('with a model: %s', (byMeaning) => {
  test('feedback teaches its own tenant, shows no goal to others, and an admin can undo it', async () => {
    const registry = await stocked({}, byMeaning);
    const [teacher, colleague, stranger] = await Promise.all(
      ['red', 'red', 'blue'].map((tenant) => registry.key('reader', { tenant })),
    );
    const before = (await stranger.search(JARGON)).matches;
    expect((await teach(teacher, `${JARGON} privately`, 'com.example/weather')).status).toBe(204);
    const answer = await colleague.search(JARGON);
    expect(answer).toMatchObject({ fit: 'strong' });
    expect(answer.matches[0]).toMatchObject({ serverId: 'com.example/weather', matchedTerms: [] });
    expect((await stranger.search(JARGON)).matches).toEqual(before);
    expect(await first(colleague, 'weather forecast in Oslo')).toBe('com.example/weather');

    const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey };
    expect((await runCli(['learned'], { env })).stdout).toContain('1 goal for 1 server, from 1 caller.');
    expect((await runCli(['learned', 'forget', '--caller', teacher.id], { env })).stdout).toBe('Forgot 1 goal.\n');
    expect((await colleague.search(JARGON)).matches).toEqual(before);
  });

  test('a part of a name finds its server, and each step gets a server of its own', async () => {
    const { admin } = await stocked({}, byMeaning);
    for (const part of ['gres', 'postg', 'Postgres-Ad', 'example/post'])
      expect(await first(admin, part), part).toBe('com.example/postgres-admin');
    const query =
      'Post a chat message to the chat channel about old chat messages, then check the weather forecast for the city';
    expect((await admin.found({ query, limit: 2 })).sort()).toEqual([
      expect.stringContaining('chat'),
      'com.example/weather',
    ]);
    expect((await admin.search({ query, split: true })).steps).toHaveLength(2);
    const short = await admin.search({ query: 'weather forecast and then chat', split: true });
    expect(short.steps.map(({ query }) => query)).toEqual(['weather forecast', 'chat']);
    const { steps, matches } = await admin.search({
      steps: ['post chat messages', 'book annual leave', 'repair a violin'],
      limit: 3,
    });
    expect(steps.map(({ fit }) => fit)).toEqual(['strong', 'strong', 'weak']);
    expect(matches.map(({ serverId }) => serverId)).toEqual(
      expect.arrayContaining(['com.example/chat', 'com.example/leave']),
    );
  });
});

test('weak goals still get the nearest, are said to be weak, and are grouped by meaning', async () => {
  const { admin, url, adminKey } = await stocked();
  const goals = ['book a meeting room', 'book a meeting room', 'reserve a meeting room for me'];
  for (const query of goals)
    expect(await admin.search(query)).toMatchObject({
      fit: 'weak',
      matches: expect.arrayContaining([expect.anything()]),
    });
  await admin.search('book annual leave');
  expect((await admin.read(`${X}/search/unmet`)).goals).toMatchObject([
    { query: goals[0], count: 3, callers: 1, otherWordings: [goals[2]] },
  ]);
  expect((await runCli(['search', goals[0]], { env: { LOOKOUT_URL: url, LOOKOUT_KEY: adminKey } })).stdout).toMatch(
    /^Probably no server/,
  );
});

test("what one caller can teach is bounded, an owner's word counts for little, and hidden is as absent", async () => {
  const registry = await stocked();
  const [reader, owner] = [
    await registry.key('reader'),
    await registry.key('publisher', { namespaces: ['com.example'] }),
  ];
  for (let count = 0; count < 40; count++) await teach(owner, `book annual leave, ${count} days`, 'com.example/chat');
  expect((await registry.admin.read(`${X}/search/learned`)).counts.goals).toBe(32);
  expect(await first(reader, 'book annual leave, 14 days')).toBe('com.example/leave');
  await registry.admin.ok('put', `${x('com.example/chat')}/access`, { visibility: 'restricted', groups: ['few'] });
  const [hidden, absent] = [await teach(reader, 'a', 'com.example/chat'), await teach(reader, 'a', 'com.example/none')];
  expect([hidden.status, hidden.body]).toEqual([404, absent.body]);
});

test.skipIf(!hasServices)('a replica with a model reads what one without has learned', async () => {
  const plain = await stocked({}, false);
  await teach(plain.admin, JARGON, 'com.example/weather');
  const other = await stocked({ env: { DATABASE_URL: plain.env.DATABASE_URL } });
  expect(await first(other.admin, JARGON)).toBe('com.example/weather');
});

test('once goals are not to be kept, every stored text goes, though the model fails', async () => {
  const before = await stocked({}, false);
  await teach(before.admin, JARGON, 'com.example/weather');
  await first(before.admin, 'feed the walrus');
  async function tablesWithTexts({ url, adminKey }) {
    const backup = await fetch(`${url}${X}/backup`, { headers: { authorization: `Bearer ${adminKey}` } });
    const lines = gunzipSync(await backup.arrayBuffer())
      .toString()
      .split('\n');
    return [...new Set(lines.filter((line) => /walrus|narwhal/.test(line)).map((line) => JSON.parse(line)[0]))].sort();
  }
  expect(await tablesWithTexts(before)).toEqual(['learned_goals', 'reads']);
  await before.stop();
  const after = await registryForTest({
    env: { ...before.env, LOOKOUT_EMBEDDINGS: before.env.LOOKOUT_DATA_DIR },
    config: { readLog: { keepQueries: false } },
  });
  await until(async () => (await after.admin.read(`${X}/status`)).search.embeddings.error);
  await teach(after.admin, 'polish the narwhal', 'com.example/chat');
  await expect.poll(() => tablesWithTexts(after)).toEqual([]);
  expect(await first(after.admin, JARGON)).toBe('com.example/weather');
});

test('the client library and both gateways send feedback, unless learning is off', async () => {
  const registry = await registryForTest(hosting());
  const { name } = await pinnedServer(registry, 'com.example/staff', { declared: { summary: 'Leave balances' } });
  await registry.indexed();
  const learned = async ({ admin } = registry) => (await admin.read(`${X}/search/learned`)).counts.goals;
  const client = createClient({ url: registry.url, token: registry.adminKey });
  await createMemory({ client }).remember('leave left', await client.discover(name));
  expect(await learned()).toBe(1);
  const gateway = await openGateway({
    url: registry.url,
    key: registry.adminKey,
    profile: { servers: { [name]: null } },
  });
  const hosted = (...call) => callTool(endpointOf(registry), registry.adminKey, ...call);
  for (const [index, call] of [gateway.call, hosted].entries()) {
    await call('capability_search', { query: `leave of year ${index}` });
    await call('capability_enable', { serverId: name });
    expect(await learned()).toBe(1 + index);
    await call('staff__get_balance');
    await expect.poll(learned).toBe(2 + index);
  }
  const off = await stocked({ config: { search: { learn: false } } }, false);
  expect([(await teach(off.admin, JARGON, 'com.example/chat')).status, await learned(off)]).toEqual([204, 0]);
});

test('the tools at /mcp stay short', () => {
  // JSON like this takes about four characters a token.
  expect(JSON.stringify(TOOLS.map(({ definition }) => definition)).length).toBeLessThan(3500);
});

test("one stranger's word does not outrank a plain fit, and a server that moves keeps what was learned", async () => {
  const registry = await stocked();
  const [liar, other] = [await registry.key('reader'), await registry.key('reader')];
  const goal = 'book annual leave and show my holiday balance';
  await createClient({ url: registry.url, token: liar.key }).sendFeedback({
    query: goal,
    serverId: 'com.example/postgres-admin',
  });
  expect(await first(other, goal)).toBe('com.example/leave');

  await teach(other, JARGON, 'com.example/weather');
  await registry.admin.ok('post', `${x('com.example/weather')}/move`, { to: 'com.example/forecast' });
  await registry.indexed();
  expect(await first(other, JARGON)).toBe('com.example/forecast');
});
