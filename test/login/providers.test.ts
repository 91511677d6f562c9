import { readFileSync } from 'node:fs';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { callTool, openStream } from '../hosted/support.js';
import { X } from '../support/api.js';
import { until } from '../support/services.js';
import { HABITS, startProvider } from './provider.js';
import { signingIn, slowServer } from './support.js';

const FOR_ENGINEERS = { allow: [{ servers: ['*'], groups: ['engineering'] }] };
const statusOf = async (site, token) => (await site.as(token).get(`${X}/whoami`)).status;
const personalKey = async (site, token) =>
  (await site.as(token).ok('post', `${X}/personal-keys`, { name: 'script' })).key;

test.each(['Entra ID', 'Okta', 'Google'])(
  "the docs' recipe for %s signs in, and follows a move and a leaver",
  async (name) => {
    const section = readFileSync('docs/identity.md', 'utf8').split(`### ${name}\n`)[1];
    const recipe = /```yaml\n(.*?)```/s.exec(section)[1];
    const { issuer, clientId } = parse(recipe).login;
    const provider = await startProvider(HABITS[name], clientId);
    const site = await signingIn({
      provider,
      config: parse(recipe.replaceAll(issuer, provider.issuer)),
      gateway: FOR_ENGINEERS,
    });
    const { path, calls } = await slowServer(site, 'com.example/notes');
    const { client, ...first } = await site.signIn('alice', path);
    const second = await client.refresh(first.refresh_token);
    expect((await callTool(site.url + path, second.access_token, 'echo')).text).toBe('echo has run');
    const dave = site.browserOf('dave');
    const { html, headers } = await dave.allow(client.pageFor());
    expect(html).toContain('have no role here');
    expect((await dave.open(headers.get('refresh').split('url=')[1])).query.error).toBe('access_denied');

    provider.users.alice.groups = [];
    const third = await client.refresh(second.refresh_token);
    expect((await callTool(site.url + path, third.access_token, 'echo')).status).toBe(403);
    provider.users.alice.isDisabled = true;
    expect((await client.refresh(third.refresh_token)).error).toBe('invalid_grant');
    expect((await callTool(site.url + path, third.access_token, 'echo')).status).toBe(401);
    expect(calls()).toBe(1);
  },
);

test('a move at the provider ends the streams and calls that it no longer allows, and leaves the others', async () => {
  const allow = [{ servers: ['com.example/notes'] }, { servers: ['com.example/pay'], groups: ['finance'] }];
  const site = await signingIn({ replicas: 2, gateway: { allow } });
  const servers = [await slowServer(site, 'com.example/notes'), await slowServer(site, 'com.example/pay')];
  const running = [];
  for (const { path, waiting } of servers) {
    const tokens = await site.signIn('alice', path);
    const url = site.all.at(-1).url + path;
    running.push({
      ...tokens,
      stream: await openStream(url, tokens.access_token),
      call: callTool(url, tokens.access_token, 'wait'),
    });
    await expect.poll(() => waiting.length).toBe(1);
  }
  const [kept, lost] = running;
  site.provider.users.alice.groups = ['engineering'];
  await kept.client.refresh(kept.refresh_token);
  expect((await lost.call).text).toContain('approval ended');
  await expect.poll(() => lost.stream.ended).toBe(true);
  servers[0].release();
  expect([(await kept.call).text, kept.stream.ended]).toEqual(['wait has run', false]);
});

test("refreshes on two replicas spend the provider's rotating token one at a time", async () => {
  const site = await signingIn({ replicas: 2 });
  let sessions = [];
  while (sessions.length < 8) sessions.push(await site.signIn('alice'));
  for (let round = 0; round < 3; round++) {
    sessions = await Promise.all(
      sessions.map(async ({ client, refresh_token }) => ({ client, ...(await client.refresh(refresh_token)) })),
    );
    expect(sessions.map(({ status }) => status)).toEqual(Array(8).fill(200));
  }
});

test('a personal key asks the provider by itself, and comes back with a new sign-in', async () => {
  const site = await signingIn();
  const key = await personalKey(site, (await site.signIn('alice')).access_token);
  await site.age(60 * 24 * 10);
  expect(await statusOf(site, key)).toBe(200);
  site.provider.users.alice.isDisabled = true;
  await site.age(15);
  expect(await statusOf(site, key)).toBe(401);
  site.provider.users.alice.isDisabled = false;
  await site.signIn('alice');
  expect(await statusOf(site, key)).toBe(200);
});

test.each([
  ['gives no refresh token', { givesRefreshToken: () => false }],
  ['refreshes without an ID token', { refreshesIdToken: false }],
  ['refuses offline_access', { faultIn: (request) => request.get('scope').includes('offline') && 'invalid_scope' }],
])('where the provider %s, the sign-in ends within a day', async (_, habit) => {
  const site = await signingIn({ habits: { ...HABITS.standard, ...habit } });
  const { client, access_token, refresh_token } = await site.signIn('alice');
  const key = await personalKey(site, access_token);
  await site.age(23 * 60);
  const renewed = await client.refresh(refresh_token);
  expect([await statusOf(site, renewed.access_token), await statusOf(site, key)]).toEqual([200, 200]);
  await site.age(60);
  expect((await client.refresh(renewed.refresh_token)).error).toBe('invalid_grant');
  expect([await statusOf(site, renewed.access_token), await statusOf(site, key)]).toEqual([401, 401]);
});

test.each(['down', 'hang'])('a provider that is %s gives a plain message, and costs no sign-in', async (fault) => {
  const site = await signingIn();
  const { client, access_token, refresh_token } = await site.signIn('alice');
  const key = await personalKey(site, access_token);
  const bob = site.browserOf('bob');
  const toProvider = (await bob.request(`${site.url}/oauth/console`)).headers.get('location');
  await site.age(15);
  site.provider.state.fault = fault;
  const message = expect.stringContaining('provider could not be asked');
  expect(
    await Promise.all([client.refresh(refresh_token), bob.open(toProvider), site.as(key).get(`${X}/whoami`)]),
  ).toMatchObject([
    { status: 503, error: 'temporarily_unavailable', error_description: message },
    { status: 503, html: message },
    { status: 503, body: { detail: message } },
  ]);
  site.provider.state.fault = undefined;
  expect([(await client.refresh(refresh_token)).status, await statusOf(site, key)]).toEqual([200, 200]);
});

test('doctor names a wrong client secret', async () => {
  const { admin } = await signingIn({ env: { SSO_SECRET: 'wrong' } });
  const { checks } = await admin.read(`${X}/diagnosis`);
  expect(checks.find(({ subject }) => subject === 'Sign-in')).toMatchObject({
    result: 'failure',
    finding: expect.stringContaining('invalid_client'),
  });
});

test('a slow provider keeps its lease, and that of a replica which has died runs out', async () => {
  const site = await signingIn();
  const { client, refresh_token } = await site.signIn('alice');
  const { db } = site.parts.database;
  const leasedUntil = async () => Number((await db.execute(sql`select leased_until from logins`)).rows[0].leased_until);
  site.provider.state.fault = 'hang';
  const hanging = client.refresh(refresh_token);
  const first = await until(leasedUntil);
  await expect.poll(leasedUntil).toBeGreaterThan(first);
  expect([(await hanging).status, await leasedUntil()]).toEqual([503, 0]);
  site.provider.state.fault = undefined;
  await db.execute(sql`update logins set leased_until = ${Date.now() + 500}`);
  expect((await client.refresh(refresh_token)).status).toBe(200);
});
