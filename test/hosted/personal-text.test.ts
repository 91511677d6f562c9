// Text that only one account was shown reaches no other person's list or search.
import { expect, test } from 'vitest';
import { scripted, tool } from '../gateway/odd-servers.js';
import { X, x } from '../support/api.js';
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

  // The second account was shown the calendar word for word, so that is nobody's own.
  await expect.poll(async () => (await second.read(`${x(NAME)}/tools`)).tools).toEqual([tool('calendar')]);
  await registry.indexed();
  expect([await second.found('calendar'), await second.found('mailbox')]).toEqual([[NAME], []]);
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

test.skipIf(!hasRelease)('such text that release 0.2.0 pinned is taken out of the pin', async () => {
  const release = await releaseForTest('0.2.0', hosting());
  await mailServer(release);
  const first = await connected(release, 'first-account');
  await approveWhatIsShownTo(release, first);
  expect(JSON.stringify(await first.read(`${X}/tools`))).toContain('mailbox of first');
  await release.stop();
  await expectOwnTextOnly(await registryForTest(hosting({ env: release.env })), first);
});
