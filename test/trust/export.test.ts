// An export carries whatever withholds something, so an import never serves more than its origin did.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { at, remote, server, X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { balance, booking, folderForTest, pinnedServer } from '../support/gateway.js';
import { STILL } from '../support/history.js';
import { using } from '../support/packages.js';
import { registryForTest } from '../support/registry.js';
import { hasRelease, releaseForTest } from '../support/release.js';

const NAME = 'com.example/leave';
const wipe = { name: 'wipe', description: 'Deletes all leave' };
const probe = ({ admin }) => admin.ok('post', `${x(NAME)}/validate`);
const toolsAt = async ({ admin }) => (await admin.read(`${x(NAME)}/tools`)).tools.map(({ name }) => name);
const envOf = ({ url, adminKey }) => ({ LOOKOUT_URL: url, LOOKOUT_KEY: adminKey });

/** Moves everything into a new registry, as an operator would. */
async function moved(from) {
  const file = join(folderForTest(), 'export.jsonl');
  const to = await registryForTest(STILL);
  expect(await runCli(['export', file], { env: envOf(from) })).toMatchObject({ code: 0 });
  expect(await runCli(['import', file], { env: envOf(to) })).toMatchObject({ code: 0 });
  return { ...to, file };
}

async function drifted(registry) {
  const live = await pinnedServer(registry, NAME);
  await registry.admin.trust(NAME, '1.0.0', 'approved', { productionApproved: true });
  await registry.admin.publish(NAME, { ...remote(live.url), version: '1.1.0' });
  live.setTools([balance, booking, wipe]);
  await probe(registry);
  return live;
}

test('a drifted tool stays withheld after an import, and the others stay approved', async () => {
  const origin = await registryForTest(STILL);
  await drifted(origin);
  const copy = await moved(origin);
  const standing = async () => [(await copy.admin.read(x(NAME))).trust, await toolsAt(copy)];
  const asAtOrigin = [{ status: 'approved', drift: 'major', productionApproved: false }, ['book_leave', 'get_balance']];
  expect(await standing()).toEqual(asAtOrigin);
  await probe(copy);
  expect(await standing()).toEqual(asAtOrigin);

  await copy.admin.approve(NAME, '1.1.0');
  const again = await runCli(['import', copy.file], { env: envOf(copy) });
  expect(again.stdout).toContain('now waits for a reviewer, as it does where it was exported: tools.wipe');
  expect(await standing()).toEqual(asAtOrigin);
});

test.each([[undefined], [{ tools: [wipe] }]])(
  'what the origin withholds is withheld where it was pinned already, given the declarations %j',
  async (declared) => {
    const origin = await registryForTest(STILL);
    const live = await pinnedServer(origin, NAME, { declared, tools: declared ? [balance, wipe] : [balance] });
    live.setTools([balance, { ...wipe, inputSchema: { type: 'object', required: ['all'] } }]);
    await probe(origin);
    const copy = await registryForTest(STILL);
    await copy.admin.publish(NAME, { ...remote(live.url), declared });
    await probe(copy);
    const { servers: entries } = await origin.admin.read(`${X}/export`);
    const load = async () => (await copy.admin.ok('post', `${X}/import`, { entries })).results[0].outcome;
    expect([await load(), await load()]).toEqual(['updated', 'unchanged']);
    expect(await probe(copy)).toMatchObject({ remotes: [{ drift: 'major' }] });
    expect((await copy.admin.read(`${x(NAME)}/tools`)).tools).toEqual(declared ? [balance, wipe] : [balance]);
  },
);

test("the order of a name's entries does not matter, in one request or in several", async () => {
  const origin = await registryForTest(STILL);
  await drifted(origin);
  const entries = (await origin.admin.walk(`${X}/export`)).reverse();
  for (const requests of [[entries], entries.map((entry) => [entry])]) {
    const copy = await registryForTest(STILL);
    const issues = [];
    for (const entries of requests) {
      const { results } = await copy.admin.ok('post', `${X}/import`, { entries });
      issues.push(...results.flatMap((result) => result.issues.map(({ reference }) => reference)));
      await probe(copy);
    }
    expect([issues, await toolsAt(copy)]).toEqual([
      requests.length > 1 ? ['no-pin'] : [],
      ['book_leave', 'get_balance'],
    ]);
  }
});

test.skipIf(!hasRelease)(
  'an export of 0.2.0 keeps back what it shows to be blocked, and says that it has no blocks',
  async () => {
    const origin = await releaseForTest('0.2.0', STILL);
    for (const version of ['1.0.0', '1.1.0', '1.2.0'])
      await origin.admin.publish(NAME, { version, ...using('npm', 'leave', version) });
    await origin.admin.publish('com.example/only', using('npm', 'leave', '1.2.0'));
    await origin.admin.ok('post', `${X}/package-blocks`, {
      registryType: 'npm',
      identifier: 'leave',
      versions: '1.2.0',
    });
    const input = (await origin.admin.read(`${X}/export`)).servers.map((entry) => JSON.stringify(entry)).join('\n');
    const copy = await registryForTest(STILL);
    const { code, stderr } = await runCli(['import'], { input, env: envOf(copy) });
    expect([code, stderr]).toEqual([0, expect.stringContaining('carries no package blocks')]);
    expect(await (await copy.key('reader')).listed()).toEqual([`${NAME}@1.0.0`, `${NAME}@1.1.0`]);
  },
);

test.skipIf(!hasRelease)(
  'after an export with no pins, a probe does not settle what a declared tool leaves out',
  async () => {
    const origin = await releaseForTest('0.2.0', STILL);
    const live = await pinnedServer(origin, NAME, { declared: { tools: [wipe] }, tools: [wipe] });
    live.setTools([{ ...wipe, inputSchema: { type: 'object', required: ['all'] } }]);
    const copy = await registryForTest(STILL);
    await copy.admin.ok('post', `${X}/import`, { entries: (await origin.admin.read(`${X}/export`)).servers });
    expect((await probe(copy)).remotes[0].differences).toContainEqual(
      expect.objectContaining({ summary: 'wipe now requires all' }),
    );
    await copy.admin.approve(NAME);
    expect(await probe(copy)).toMatchObject({ remotes: [{ drift: 'none' }] });
  },
);

test('a version that is imported without the entry that has its pins approves nothing', async () => {
  const origin = await registryForTest(STILL);
  await drifted(origin);
  const [, latest] = await origin.admin.walk(`${X}/export?limit=1`);
  const copy = await registryForTest(STILL);
  await copy.admin.ok('post', `${X}/import`, { entries: [latest] });
  expect(await probe(copy)).toMatchObject({ remotes: [{ drift: 'major' }] });
  expect(await toolsAt(copy)).toEqual([]);
});

test('what a server shows waits too if it had drift on the saved page that it is imported from', async () => {
  const origin = await registryForTest(STILL);
  await drifted(origin);
  const copy = await registryForTest(STILL);
  const { servers: entries } = await origin.admin.read('/v0.1/servers');
  const { results } = await copy.admin.ok('post', `${X}/import`, { entries });
  expect(results).toMatchObject([{ issues: [] }, { outcome: 'imported', issues: [{ reference: 'no-pin' }] }]);
  expect(await probe(copy)).toMatchObject({ remotes: [{ drift: 'major' }] });
  expect(await toolsAt(copy)).toEqual([]);
});

test.skipIf(!hasRelease).each(['0.1.0', '0.2.0'])('after an export of %s, what is seen next waits', async (release) => {
  const origin = await releaseForTest(release, STILL);
  await drifted(origin);
  const copy = await registryForTest(STILL);
  const { servers: entries } = await origin.admin.read(`${X}/export`);
  const { results } = await copy.admin.ok('post', `${X}/import`, { entries });
  expect(results[0]).toMatchObject({ outcome: 'imported', issues: [{ reference: 'no-pin' }] });
  await probe(copy);
  expect(await toolsAt(copy)).toEqual([]);
  expect((await copy.admin.read(`${X}/reviews`)).reviews).toMatchObject([{ kind: 'drift', version: '1.1.0' }]);
});

test('pins of several megabytes, and with a NUL, arrive whole', async () => {
  const origin = await registryForTest(STILL);
  const description = `Leave\u0000 ${'of the year '.repeat(250)}`;
  const tools = Array.from({ length: 500 }, (_, index) => ({ name: `tool_${index}`, description }));
  for (const name of [NAME, 'com.example/more']) {
    await pinnedServer(origin, name, { tools });
    await origin.admin.approve(name);
  }
  expect((await origin.admin.read(`${X}/export`)).servers).toHaveLength(1);
  const copy = await moved(origin);
  expect(await copy.admin.read(`${x(NAME)}/tools`)).toEqual(await origin.admin.read(`${x(NAME)}/tools`));
  expect(await toolsAt(copy)).toHaveLength(500);
});

test('package blocks arrive, also those that cover nothing yet', async () => {
  const origin = await registryForTest(STILL);
  await origin.admin.publish(NAME, using('npm', 'leave', '1.0.0'));
  for (const identifier of ['leave', 'unused'])
    await origin.admin.ok('post', `${X}/package-blocks`, { registryType: 'npm', identifier, reason: 'Tampered' });
  const copy = await moved(origin);
  await copy.admin.publish('com.example/later', using('npm', 'unused', '2.0.0'));
  expect(await copy.admin.listed()).toEqual([]);
  expect(await copy.admin.read(`${X}/package-blocks`)).toEqual(await origin.admin.read(`${X}/package-blocks`));

  const entries = [JSON.parse(readFileSync(copy.file, 'utf8').trim().split('\n').at(-1))];
  const third = await registryForTest(STILL);
  await third.admin.ok('post', `${X}/import`, { entries, dryRun: true });
  expect((await third.admin.read(`${X}/package-blocks`)).blocks).toEqual([]);
  await third.admin.ok('post', `${X}/import`, { entries });
  expect((await third.admin.get(at(NAME, 'latest'))).status).toBe(404);
});

test('an edit still waits after a rejection that was made before the export', async () => {
  const origin = await registryForTest(STILL);
  await origin.admin.publish(NAME);
  const team = await origin.key('publisher', { namespaces: ['com.example'] });
  await team.ok('put', at(NAME, '1.0.0'), server(NAME, { title: 'Rejected' }));
  await origin.admin.trust(NAME, '1.0.0', 'rejected');
  const copy = await moved(origin);
  await copy.admin.ok('put', at(NAME, '1.0.0'), server(NAME, { title: 'Rejected' }));
  expect((await copy.admin.read(at(NAME, '1.0.0'))).server.title).toBeUndefined();
});
