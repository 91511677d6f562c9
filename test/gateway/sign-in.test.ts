import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { remote, x } from '../support/api.js';
import { NOTE_TOOLS, startOAuthPair } from '../support/authorization-server.js';
import { spawnCli } from '../support/cli.js';
import { folderForTest, gatewayCommand } from '../support/gateway.js';
import { openClient } from '../support/mcp-clients.js';
import { registryForSuite } from '../support/registry.js';

const registry = registryForSuite({ env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1' }, without: ['validator'] });

let count = 0;
async function setUp() {
  const [name, notes, folder] = [`com.example.n${++count}/notes`, await startOAuthPair(), folderForTest()];
  await registry.admin.publish(name, { ...remote(notes.url), declared: { tools: NOTE_TOOLS } });
  await registry.admin.ok('post', `${x(name)}/validate`);
  const profile = { servers: { [name]: { enabled: true, credential: { origin: notes.origin, oauth: true } } } };
  const command = gatewayCommand({ url: registry.url, key: (await registry.key('reader')).key, profile, folder });
  return { name, notes, folder, command, visit: async (page) => fetch(await notes.signIn(page, 'first')) };
}

test('a person signs in from the client, and the next gateways share the grant without spending it twice', async () => {
  const { notes, folder, command, visit } = await setUp();
  const first = await openClient('older', command);
  expect(await first.names()).toContain('notes__connect');
  const pageFor = (tool) => first.call(tool).catch(({ data }) => data.elicitations[0].url);
  await visit(await pageFor('notes__connect'));
  await expect.poll(() => first.heard('tools/list_changed')).not.toEqual([]);
  expect((await first.call('notes__whoami', { echo: true })).text).toBe('first [credential]');
  const grants = join(folder, 'lookout/grants');
  expect(readdirSync(grants).map((file) => statSync(join(grants, file)).mode & 0o777)).toEqual([0o600]);

  await visit(await pageFor('notes__write_note'));
  await expect.poll(() => first.call('notes__write_note').then(({ text }) => text)).toBe('first');
  expect(notes.state.scopes).toEqual(['notes:read offline_access', 'notes:read notes:write offline_access']);

  const second = await openClient('modern', command);
  await expect.poll(second.names).toContain('notes__whoami');
  notes.expireTokens();
  const answers = await Promise.all([first, second, first, second].map(({ call }) => call('notes__whoami')));
  expect(answers.map(({ text }) => text)).toEqual(['first', 'first', 'first', 'first']);
  expect(notes.state).toMatchObject({ refreshes: 1, refusals: 0 });

  notes.expireTokens();
  await notes.revoke('first');
  expect((await second.call('notes__whoami')).text).toContain('needs a sign-in');
  expect(readdirSync(grants)).toEqual([]);
});

test('a person signs in from a terminal', async () => {
  const { name, command, visit } = await setUp();
  const cli = spawnCli([...command.args.slice(1), '--sign-in', name, '--no-browser'], { env: command.env });
  const shown = text(cli.stdout);
  for await (const line of createInterface({ input: cli.stderr })) if (line.startsWith('http')) await visit(line);
  expect(await shown).toBe(`Signed in to ${name}.\n`);
  expect((await (await openClient('modern', command)).call('notes__whoami')).text).toBe('first');
});
