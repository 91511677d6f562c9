// Text that only one account was shown reaches no other person's list or search.
import { expect, test } from 'vitest';
import { scripted, tool } from '../gateway/odd-servers.js';
import { X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { serve } from '../support/http-servers.js';
import { registryForTest } from '../support/registry.js';
import { hasRelease, releaseForTest } from '../support/release.js';
import { callTool, connectionOf, endpointOf, hosting, rpc } from './support.js';

const NAME = 'com.example/mail';
const inboxOf = (account) =>
  tool('inbox', {
    description: `Reads the mailbox of ${account}`,
    inputSchema: { type: 'object', properties: { folder: { type: 'string', description: `A folder of ${account}` } } },
  });

/** It lists nothing without a key, and words one tool for each account. */
async function mailServer(registry) {
  const answer = scripted({
    'tools/list': (_response, _message, { headers }) => ({
      tools: [inboxOf(headers['x-key'].split('-')[0]), tool('calendar')],
    }),
  });
  const { origin } = await serve((request, response) =>
    request.headers['x-key'] ? answer(request, response) : response.writeHead(401).end(),
  );
  const remotes = [{ type: 'streamable-http', url: origin, headers: [{ name: 'x-key', isSecret: true }] }];
  await registry.admin.publish(NAME, { remotes });
  await registry.admin.ok('post', `${x(NAME)}/validate`);
  return origin;
}

async function connected(registry, account) {
  const user = await registry.key('inspector');
  await user.ok('put', connectionOf(NAME), { apiKey: account });
  return user;
}

const listOf = async (registry, { key }) => (await rpc(endpointOf(registry, NAME), key, 'tools/list')).result.tools;
const offersOf = async ({ admin }) => (await admin.read(`${x(NAME, '1.0.0')}/review`)).offers;

async function approveWhatIsShownTo(registry, user) {
  await listOf(registry, user);
  await expect.poll(async () => (await offersOf(registry)).length).toBe(2);
  await registry.admin.trust(NAME, '1.0.0', 'approved');
}

async function expectOwnTextOnly(registry, first) {
  const second = await connected(registry, 'second-account');
  await registry.indexed();
  expect(await listOf(registry, first)).toEqual([inboxOf('first'), tool('calendar')]);
  expect(await second.found('mailbox')).toEqual([]);
  expect((await second.read(`${X}/tools`)).servers).toMatchObject([{ tools: [] }]);

  const wordless = { name: 'inbox', inputSchema: { type: 'object', properties: { folder: { type: 'string' } } } };
  expect(await listOf(registry, second)).toEqual([wordless, tool('calendar')]);
  expect((await callTool(endpointOf(registry, NAME), second.key, 'inbox')).text).toBe('called');

  expect((await callTool(endpointOf(registry, NAME), second.key, 'calendar')).text).toBe('called');
  return second;
}

test('each account gets its own approved wording, and nobody gets that of another', async () => {
  const registry = await registryForTest(hosting());
  await mailServer(registry);
  const first = await connected(registry, 'first-account');
  await approveWhatIsShownTo(registry, first);
  expect(await offersOf(registry)).toMatchObject([{ personal: true }, { personal: true, status: 'approved' }]);
  const second = await expectOwnTextOnly(registry, first);

  await expect.poll(async () => (await offersOf(registry))[1].drift).toBe('minor');
  await registry.admin.approve(NAME);
  expect([(await listOf(registry, first))[0], (await listOf(registry, second))[0]]).toEqual([
    inboxOf('first'),
    inboxOf('second'),
  ]);
  expect((await offersOf(registry)).map(({ drift }) => drift)).toEqual(['none', 'none']);
});

const sourceOf = async ({ admin }) =>
  (await admin.read(`${X}/export`)).servers[0]._meta['internal.lookout/export'].sources[0];
const toolsFor = async (user) => (await user.read(`${x(NAME)}/tools`)).tools;

test("a second user of one account gets its text with no new review, and that does not make it everyone's", async () => {
  const registry = await registryForTest(hosting());
  await mailServer(registry);
  const first = await connected(registry, 'first-account');
  await approveWhatIsShownTo(registry, first);
  const laptop = await connected(registry, 'first-account');
  expect(await listOf(registry, laptop)).toEqual([inboxOf('first'), tool('calendar')]);
  expect((await callTool(endpointOf(registry, NAME), laptop.key, 'inbox')).text).toBe('called');
  await expect.poll(async () => (await sourceOf(registry)).personalForms[0].hasOtherUsers).toBe(true);
  await registry.indexed();
  expect([await toolsFor(laptop), await laptop.found('mailbox')]).toEqual([[], []]);
  expect((await registry.admin.read(`${X}/reviews`)).reviews).toEqual([]);

  await first.ok('put', connectionOf(NAME), { apiKey: 'third-account' });
  await listOf(registry, first);
  await expect.poll(async () => (await offersOf(registry))[1].drift).toBe('minor');
  await registry.admin.approve(NAME);
  expect((await listOf(registry, laptop))[0]).toEqual(inboxOf('first'));
});

test("what the operator's credential is shown too is everyone's", async () => {
  const before = await registryForTest(hosting());
  const urlPrefix = await mailServer(before);
  await approveWhatIsShownTo(before, await connected(before, 'first-account'));
  await before.stop();
  const credentials = [{ urlPrefix, namespaces: ['com.example'], header: { name: 'x-key', value: { env: 'ALL' } } }];
  const { LOOKOUT_CONFIG: _, ...env } = before.env;
  const registry = await registryForTest(hosting({ env: { ...env, ALL: 'staff-account' } }, { credentials }));
  const user = await registry.key('inspector');
  await listOf(registry, user);
  await expect.poll(() => toolsFor(user)).toEqual([tool('calendar')]);
});

test("the server's owner reads no person's text, and is told that something has drifted", async () => {
  const registry = await registryForTest(hosting());
  await mailServer(registry);
  const owner = await registry.key('publisher', { namespaces: ['com.example'] });
  const answersTo = async (who) => [
    await who.read(`${x(NAME, '1.0.0')}/review`),
    await who.read(`${X}/reviews`),
    await who.ok('post', `${x(NAME)}/validate`),
  ];
  await approveWhatIsShownTo(registry, await connected(registry, 'first-account'));
  expect(JSON.stringify(await answersTo(owner))).not.toMatch(/inbox|mailbox/);
  await listOf(registry, await connected(registry, 'second-account'));
  await expect.poll(async () => (await offersOf(registry))[1].drift).toBe('minor');
  const answers = await answersTo(owner);
  expect(JSON.stringify(answers)).not.toMatch(/inbox|mailbox/);
  expect(answers[2].remotes).toMatchObject([{ drift: 'minor' }]);
  for (const answer of await answersTo(await registry.key('reviewer')))
    expect(JSON.stringify(answer)).toContain('mailbox of second');
});

test("a report that was made with credentials is everyone's only if they are said to be shared", async () => {
  const registry = await registryForTest(hosting());
  const url = await mailServer(registry);
  const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: (await registry.key('reviewer')).key };
  const report = (account, ...more) =>
    runCli(['inspect', '--report', NAME, '-H', `x-key: ${account}`, ...more, url], { env });
  expect((await report('first-account')).code).toBe(0);
  const owner = await registry.key('publisher', { namespaces: ['com.example'] });
  expect(JSON.stringify(await owner.read(`${x(NAME, '1.0.0')}/review`))).not.toMatch(/inbox|mailbox/);
  expect(await offersOf(registry)).toMatchObject([{ personal: true }, { personal: true }]);
  await registry.admin.approve(NAME);
  await registry.admin.ok('post', `${x(NAME)}/validate`);
  await expectOwnTextOnly(registry, await connected(registry, 'first-account'));

  await report('staff-account', '--shared-account');
  await registry.admin.approve(NAME);
  expect(await toolsFor(owner)).toContainEqual(tool('calendar'));
  expect(JSON.stringify(await toolsFor(owner))).not.toMatch(/first|second/);
});

test.skipIf(!hasRelease)('such text that release 0.2.0 pinned is taken out of the pin', async () => {
  const release = await releaseForTest('0.2.0', hosting());
  await mailServer(release);
  const first = await connected(release, 'first-account');
  await approveWhatIsShownTo(release, first);
  expect(JSON.stringify(await first.read(`${X}/tools`))).toContain('mailbox of first');
  await release.stop();
  await expectOwnTextOnly(await registryForTest(hosting({ env: release.env })), first);
});
