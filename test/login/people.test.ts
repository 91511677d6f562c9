import { expect, onTestFinished, test } from 'vitest';
import { startVendor } from '../gateway/odd-issuers.js';
import { callTool, connectionOf, finish, openStream } from '../hosted/support.js';
import { remote, server, X } from '../support/api.js';
import { HABITS } from './provider.js';
import { signingIn, slowServer } from './support.js';

const pathOf = ({ provider }, name) => `${X}/people/${encodeURIComponent(provider.idOf(name))}`;
const statusOf = async ({ as }, token) => (await as(token).get(`${X}/whoami`)).status;

test("a block ends all that is a person's, on every replica, and nothing of anyone else's", async () => {
  const site = await signingIn({ replicas: 2 });
  const far = site.all.at(-1);
  const notes = await slowServer(site, 'com.example/notes');
  const url = far.url + notes.path;
  const signedIn = await site.signIn('alice');
  const alice = site.as(signedIn.access_token);
  const editor = await site.signIn('alice', notes.path);
  const own = await alice.ok('post', `${X}/personal-keys`, { name: 'script' });
  const given = await site.key('reader', { person: site.provider.idOf('alice') });
  const providers = await site.provider.token('alice', site.url);
  const exchanged = (await site.anonymous.ok('post', '/v0.1/auth/oidc', { oidc_token: providers })).registry_token;
  for (const user of [alice, given]) await user.ok('put', connectionOf(notes.name), { apiKey: 'for-the-server' });
  const credentials = [editor.access_token, own.key, given.key, providers, exchanged];
  const bob = await site.signIn('bob', notes.path);
  const streams = await Promise.all([...credentials, bob.access_token].map((token) => openStream(url, token)));
  const calls = [...credentials, bob.access_token].map((token) => callTool(url, token, 'wait'));
  await expect.poll(() => notes.waiting.length).toBe(6);

  expect((await site.admin.read(`${X}/people?search=ALICE%40corp`)).people).toMatchObject([
    { name: 'alice', email: 'alice@corp.example' },
  ]);
  const details = await site.admin.read(pathOf(site, 'alice'));
  expect([details.clients.length, details.keys.map(({ id }) => id), details.connections.length]).toEqual([
    2,
    [own.id, given.id],
    2,
  ]);
  const { ended } = await site.admin.ok('put', `${pathOf(site, 'alice')}/block`, { reason: 'Left' });
  expect(ended).toEqual({ clients: 2, keys: 2, connections: 2 });

  for (const call of calls.slice(0, -1)) expect((await call).text).toContain('approval ended');
  await expect.poll(() => streams.map(({ ended }) => ended)).toEqual([true, true, true, true, true, false]);
  const refusals = async () =>
    Promise.all(credentials.map(async (token) => (await callTool(url, token, 'echo')).status));
  expect(await refusals()).toEqual(Array(5).fill(401));
  expect((await editor.client.refresh(editor.refresh_token)).error).toBe('invalid_grant');
  expect(await site.browserOf('alice').allow(editor.client.pageFor())).toMatchObject({
    status: 403,
    html: expect.stringContaining('blocked'),
  });
  expect(
    (await site.admin.send('post', `${X}/keys`, { name: 'more', roles: ['reader'], person: details.id })).status,
  ).toBe(409);
  notes.release();
  expect([(await calls.at(-1)).text, notes.calls()]).toEqual(['wait has run', 6]);

  await site.admin.ok('delete', `${pathOf(site, 'alice')}/block`);
  const again = await site.signIn('alice');
  expect(await site.as(again.access_token).read(`${X}/people/me`)).toMatchObject({ keys: [], connections: [] });
  expect(await refusals()).toEqual(Array(5).fill(401));
  expect(await statusOf(site, await site.provider.token('alice', site.url, { iat: Date.now() / 1000 + 1 }))).toBe(200);
  const { events } = await site.admin.read(`${X}/audit?actor=admin`);
  expect(events.filter(({ type }) => type === 'person_block').map(({ after }) => after.reason)).toEqual([
    undefined,
    'Left',
  ]);
});

test("a block revokes a person's tokens at issuers, and holds before those have answered", async () => {
  const site = await signingIn();
  const token = await site.provider.token('alice', site.url);
  const [alice, meanwhile] = [site.as(token), []];
  const vendor = await startVendor({ revoke: async () => void meanwhile.push(await statusOf(site, token)) });
  onTestFinished(vendor.close);
  await site.admin.publish('com.example/vendor', remote(vendor.url));
  const { url } = await alice.ok('post', `${connectionOf('com.example/vendor')}/sign-in`, {});
  await finish(alice, new URL((await fetch(url, { redirect: 'manual' })).headers.get('location')).search);
  const { connections } = await site.admin.ok('put', `${pathOf(site, 'alice')}/block`, { reason: 'Left' });
  expect(connections).toMatchObject([{ serverId: 'com.example/vendor', revocation: 'revoked' }]);
  expect([meanwhile, vendor.liveTokens()]).toEqual([[401, 401], []]);
});

test('someone who has never been here can be blocked, but not by a mistyped issuer', async () => {
  const site = await signingIn();
  await site.admin.ok('put', `${pathOf(site, 'bob')}/block`, { reason: 'Left' });
  expect(await statusOf(site, await site.provider.token('bob', site.url))).toBe(401);
  expect((await site.admin.send('put', `${X}/people/bob/block`, { reason: 'Left' })).status).toBe(404);
  for (const name of ['alice', 'carol']) await statusOf(site, await site.provider.token(name, site.url));
  const names = async (query) =>
    (await site.admin.walk(`${X}/people?limit=1&${query}`, 'people')).map(({ name }) => name);
  expect([await names('blocked=true'), await names('blocked=false'), await names('search=%25')]).toEqual([
    ['id-of-bob'],
    ['alice', 'carol'],
    [],
  ]);
});

test('a personal key never has more than its person has now, and makes no other', async () => {
  const site = await signingIn();
  const { client, access_token, refresh_token } = await site.signIn('carol');
  const carol = site.as(access_token);
  const make = (by, request = {}) => by.send('post', `${X}/personal-keys`, { name: 'script', ...request });
  const whole = (await make(carol)).body;
  const reviewing = (await make(carol, { roles: ['reviewer'] })).body;
  const rights = ({ key }) => site.as(key).read(`${X}/whoami`);
  expect(await rights(whole)).toMatchObject({
    id: site.provider.idOf('carol'),
    roles: ['reader', 'admin'],
    workload: 'script',
  });
  expect((await rights(reviewing)).roles).toEqual(['reader', 'reviewer']);
  expect(Math.round((Date.parse(whole.expiresAt) - Date.now()) / 86_400_000)).toBe(30);

  const refusals = [
    make(site.as(whole.key)),
    site.as(whole.key).send('post', `${X}/keys`, { name: 'lasting', roles: ['admin'] }),
    make(site.as(await site.provider.token('carol', site.url))),
    make(site.as((await site.signIn('bob')).access_token), { roles: ['admin'] }),
    site.admin.send('post', `${X}/keys/${whole.id}/rotation`, {}),
    make(carol, { expiresAt: new Date(Date.now() + 400 * 86_400_000).toISOString() }),
    make(carol, { servers: ['com.example/*'], roles: ['admin'] }),
  ];
  expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([403, 403, 403, 403, 409, 422, 422]);

  site.provider.users.carol.groups = ['engineering'];
  await client.refresh(refresh_token);
  for (const key of [whole, reviewing])
    expect(await rights(key)).toMatchObject({ roles: ['reader'], groups: ['engineering'] });
  expect((await site.as(whole.key).send('post', '/v0.1/publish', server('com.example/new'))).status).toBe(403);
});

test('a key that is limited to servers calls no other, by any endpoint', async () => {
  const site = await signingIn();
  const notes = await slowServer(site, 'com.example/notes');
  const pay = await slowServer(site, 'com.example/pay');
  await site.admin.ok('put', `${X}/collections/all`, { title: 'All', include: ['*'] });
  const carol = site.as((await site.signIn('carol')).access_token);
  const whole = await carol.ok('post', `${X}/personal-keys`, { name: 'all' });
  const { key } = await carol.ok('post', `${X}/personal-keys`, { name: 'notes', servers: [notes.name] });
  await callTool(`${site.url}/gateway/mcp`, whole.key, 'capability_enable', { serverId: pay.name });
  expect((await callTool(site.url + notes.path, key, 'echo')).text).toBe('echo has run');
  expect(await callTool(site.url + pay.path, key, 'echo')).toMatchObject({
    status: 403,
    detail: 'This key is limited to other servers',
  });
  for (const path of ['/gateway/mcp', '/gateway/collections/all/mcp'])
    expect((await callTool(site.url + path, key, 'pay__echo')).text ?? '').not.toContain('has run');
  expect(pay.calls()).toBe(0);
  expect((await site.as(key).send('delete', `${X}/personal-keys/${whole.id}`)).status).toBe(403);
});

test("people end their own keys and clients, and nobody else's", async () => {
  const site = await signingIn();
  const notes = await slowServer(site, 'com.example/notes');
  const alice = site.as((await site.signIn('alice')).access_token);
  const bob = site.as((await site.signIn('bob')).access_token);
  const editor = await site.signIn('alice', notes.path);
  const { id, key } = await alice.ok('post', `${X}/personal-keys`, { name: 'script' });
  const streams = [
    await openStream(site.url + notes.path, editor.access_token),
    await openStream(site.url + notes.path, key),
  ];
  const attempts = [
    bob.get(pathOf(site, 'alice')),
    bob.send('delete', `${pathOf(site, 'alice')}/clients/${editor.client.id}`),
    bob.send('delete', `${X}/people/me/clients/${editor.client.id}`),
    bob.send('delete', `${X}/personal-keys/${id}`),
  ];
  expect((await Promise.all(attempts)).map(({ status }) => status)).toEqual([403, 403, 404, 404]);

  await alice.ok('delete', `${X}/people/me/clients/${editor.client.id}`);
  await expect.poll(() => streams[0].ended).toBe(true);
  expect((await editor.client.refresh(editor.refresh_token)).error).toBe('invalid_grant');
  expect([streams[1].ended, await statusOf(site, key)]).toEqual([false, 200]);
  await alice.ok('delete', `${X}/personal-keys/${id}`);
  const { person } = await site.admin.read(`${X}/keys/${id}/trace`);
  expect(person.id).toBe((await alice.read(`${X}/whoami`)).id);
  expect(await site.admin.read(`${X}/keys/${encodeURIComponent(person.id)}/trace`)).toMatchObject({ person });
  await expect.poll(() => streams[1].ended).toBe(true);
  expect(await alice.read(`${X}/people/me`)).toMatchObject({ keys: [], clients: [{ permissions: ['read', 'write'] }] });
});

test.each([
  ['Okta', { sub: 'bob@corp.example', uid: 'id-of-bob' }, {}],
  ['Entra ID', { sub: 'for-another-application', oid: 'the-object-id' }, { oid: 'the-object-id' }],
])("a block holds for %s's access tokens, which have another subject", async (_, inAccessToken, inIdToken) => {
  const claimsOf = (...user) => ({ ...HABITS.standard.claimsOf(...user), ...inIdToken });
  const site = await signingIn({ habits: { ...HABITS.standard, claimsOf } });
  const { path } = await slowServer(site, 'com.example/notes');
  await site.signIn('bob');
  const token = await site.provider.token('bob', site.url, inAccessToken);
  const stream = await openStream(site.url + path, token);
  await site.admin.ok('put', `${pathOf(site, 'bob')}/block`, { reason: 'Left' });
  await expect.poll(() => stream.ended).toBe(true);
  const unseen = await site.provider.token('bob', site.url, { ...inAccessToken, sub: 'a-third-subject' });
  expect([await statusOf(site, token), await statusOf(site, unseen)]).toEqual([401, 401]);
  await site.admin.ok('delete', `${pathOf(site, 'bob')}/block`);
  expect((await site.admin.read(`${X}/people?blocked=true`)).people).toEqual([]);
});
