// A decision does what it says, and leaves the decisions before it standing.
import { expect, test } from 'vitest';
import { scripted } from '../gateway/odd-servers.js';
import { at, remote, server, synopsis, X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { balance, booking, pinnedServer } from '../support/gateway.js';
import { STILL } from '../support/history.js';
import { serve } from '../support/http-servers.js';
import { using } from '../support/packages.js';
import { registryForSuite } from '../support/registry.js';

const rules = [{ name: 'sandbox', servers: ['com.example.sandbox/*'], allow: ['new-server'] }];
const registry = registryForSuite({ ...STILL, config: { review: { rules } } });
const lookout = (...args) => runCli(args, { env: { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey } });
const review = (name, version = '1.0.0') => registry.admin.read(`${x(name, version)}/review`);
const publisher = () => registry.key('publisher', { namespaces: ['com.example'] });

test('a rule compares a version below all others with the approved one', async () => {
  const name = 'com.example.sandbox/low';
  const owner = await publisher();
  const publish = async (version, url) => synopsis(await owner.publish(name, { version, ...remote(url) })).trust.status;
  expect(await publish('1.0.0', 'https://reviewed.invalid/mcp')).toBe('approved');
  expect(await publish('0.9.0', 'https://other.invalid/mcp')).toBe('pending');
  expect((await review(name, '0.9.0')).unmetRules).toEqual(['sandbox: its remotes or packages differ']);
  expect(await publish('0.8.0', 'https://reviewed.invalid/mcp')).toBe('approved');
  await owner.ok('delete', at(name, '1.0.0'));
  expect((await owner.read(at(name, 'latest'))).server).toMatchObject(remote('https://reviewed.invalid/mcp'));
});

test("an edit that moves to a blocked package waits, an admin's too, and cannot be approved", async () => {
  const name = 'com.example/moving';
  const { admin } = registry;
  await admin.publish(name, using('npm', 'moving', '1.0.0'));
  const { block } = await admin.ok('post', `${X}/package-blocks`, { registryType: 'npm', identifier: 'tampered' });
  const edited = await admin.ok('put', at(name, '1.0.0'), server(name, using('npm', 'tampered', '1.0.0')));
  expect(synopsis(edited).trust).toMatchObject({ status: 'pending', block: { id: block.id } });
  const { digest, ...shown } = await review(name);
  expect(shown).toMatchObject({
    block: { id: block.id },
    warnings: [expect.stringContaining('blocked package tampered')],
  });
  expect((await lookout('review', 'approve', 'com.example/mov*')).stdout).toContain('it uses a blocked package');
  expect((await admin.send('put', `${x(name, '1.0.0')}/trust`, { status: 'approved', digest })).status).toBe(409);
  expect((await admin.read(at(name, 'latest'))).server).toMatchObject(using('npm', 'moving', '1.0.0'));
});

test('the review of an edit that leaves a blocked package shows no block', async () => {
  const name = 'com.example/leaving';
  await registry.admin.publish(name, using('npm', 'left', '1.0.0'));
  await registry.admin.ok('post', `${X}/package-blocks`, { registryType: 'npm', identifier: 'left' });
  await (await publisher()).ok('put', at(name, '1.0.0'), server(name, using('npm', 'clean', '1.0.0')));
  const { block, warnings } = await review(name);
  expect([block, warnings]).toEqual([undefined, [expect.stringContaining('serves this version again')]]);
  await registry.admin.approve(name);
  expect((await registry.admin.get(at(name, 'latest'))).status).toBe(200);
});

test('a second hold, revocation or block keeps the first reason and the stricter status', async () => {
  const { name } = await pinnedServer(registry, 'com.example/twice');
  const [first, second] = [await registry.key('reviewer'), await registry.key('reviewer')];
  const hold = (by, request) => by.ok('put', `${x(name)}/hold`, request);
  await hold(first, { status: 'revoked', reason: 'No leak is ruled out' });
  expect(await hold(second, { status: 'suspended', reason: 'leak' })).toMatchObject({
    status: 'revoked',
    reason: 'No leak is ruled out; leak',
  });
  expect((await lookout('hold', name, '--replace', '--reason', 'Maintenance')).code).toBe(0);
  expect((await review(name)).holds).toEqual([{ cause: 'person', status: 'suspended', reason: 'Maintenance' }]);
  const owner = await publisher();
  expect((await owner.send('put', `${x(name)}/hold`, { status: 'suspended', replace: true })).status).toBe(403);

  for (const [by, reason] of [
    [first, 'Leaks'],
    [second, undefined],
    [second, 'Slow'],
  ]) {
    await by.ok('put', `${x(name)}/tools/book_leave/trust`, { status: 'blocked', reason });
    await by.trust(name, '1.0.0', 'revoked', { reason });
  }
  expect(await review(name)).toMatchObject({ reason: 'Leaks; Slow', offers: [{ reason: 'Leaks; Slow' }, {}] });
});

test('a rejection leaves a revoked version revoked, and neither erases the reason of the other', async () => {
  const name = 'com.example/turned-down';
  const owner = await publisher();
  await owner.publish(name);
  await registry.admin.trust(name, '1.0.0', 'rejected', { reason: 'Vague' });
  await registry.admin.trust(name, '1.0.0', 'revoked', { reason: 'Leaks' });
  await registry.admin.trust(name, '1.0.0', 'rejected', { reason: 'Slow' });
  expect(await review(name)).toMatchObject({ trust: 'revoked', reason: 'Vague; Leaks; Slow' });
  expect((await owner.send('put', at(name, '1.0.0'), server(name, { title: 'Again' }))).body.code).toBe('conflict');
});

test.each([
  ['an older', '1.0.0'],
  ['a rejected', '3.0.0'],
])('a tool is decided from the review of %s version', async (_, version) => {
  const live = await pinnedServer(registry, `com.example/from-${version[0]}`);
  const { name, url } = live;
  const { admin } = registry;
  await admin.publish(name, { ...remote(url), version: '2.0.0' });
  await (await publisher()).publish(name, { ...remote(url), version: '3.0.0' });
  await admin.trust(name, '3.0.0', 'rejected');
  const decide = async (tool, status, digest) =>
    (await admin.send('put', `${x(name)}/tools/${tool}/trust`, { status, digest })).status;
  const { digest: stale } = await review(name, version);
  expect(await decide('book_leave', 'blocked', stale)).toBe(200);

  live.setTools([balance, booking, { name: 'wipe' }]);
  await admin.ok('post', `${x(name)}/validate`);
  expect(await decide('wipe', 'approved', stale)).toBe(409);
  expect(await decide('wipe', 'approved', (await review(name, version)).digest)).toBe(200);
});

test('a probe that a 401 kept from the tools says that they were not seen', async () => {
  const live = await pinnedServer(registry, 'com.example/locked');
  expect((await lookout('probe', live.name)).stdout).toMatch(/Drift +none/);
  expect((await lookout('drift', live.name)).stdout).toBe('No drift.\n');
  live.setBearerToken('a-token-that-the-validator-lacks');
  live.setTools([{ name: 'wipe' }]);
  expect((await lookout('probe', live.name)).stdout).toMatch(/Drift +major, as far as is known: its tools were not/);
  await registry.admin.approve(live.name);
  expect((await lookout('probe', live.name)).stdout).toMatch(/Drift +not known: its tools were not seen/);
  expect((await review(live.name)).remotes).toMatchObject([{ toolsSeen: false }]);
  expect((await lookout('drift', live.name)).stdout).toContain(`${live.name}: its tools were not seen`);
});

test('each remote says for itself what was not seen, and a failure is not shown as the earlier health', async () => {
  const name = 'com.example/two-remotes';
  const statuses = {};
  const answer = scripted({ 'tools/list': () => ({ tools: [balance] }) });
  const { origin } = await serve((request, response) =>
    statuses[request.url] ? response.writeHead(statuses[request.url]).end() : answer(request, response),
  );
  const remotes = ['/a', '/b'].map((path) => ({ type: 'streamable-http', url: origin + path }));
  await registry.admin.publish(name, { remotes });
  expect((await lookout('probe', name)).stdout).not.toContain('seen earlier');
  statuses['/b'] = 401;
  expect((await lookout('probe', name)).stdout).toMatch(/Tools +get_balance.*Tools, seen earlier +get_balance/s);
  expect((await lookout('drift', name)).stdout).toBe(
    `No drift in what has been seen.\n\nNot known\n  ${name}: its tools were not seen, as it asks for a sign-in (${origin}/b)\n`,
  );
  statuses['/a'] = 401;
  await lookout('probe', name);
  Object.assign(statuses, { '/a': 500, '/b': 500 });
  expect((await lookout('probe', name)).stdout).toMatch(/^Health +unreachable.*\nListed as +auth_required/m);
  expect((await lookout('drift', name)).stdout).toContain(`its tools were not seen (${origin}/a)`);
});

test('a probe at which the list of prompts failed says that they were not seen', async () => {
  const name = 'com.example/promptless';
  const failing = (response) => response.writeHead(500).end();
  const { origin } = await serve(scripted({ capabilities: { tools: {}, prompts: {} }, 'prompts/list': failing }));
  await registry.admin.publish(name, remote(origin));
  expect((await lookout('probe', name)).stdout).toMatch(/Drift +not known: its prompts were not seen/);
});
