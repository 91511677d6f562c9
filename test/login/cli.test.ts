import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from '../cli/workspace.js';
import { X } from '../support/api.js';
import { spawnCli } from '../support/cli.js';
import { folderForTest, openGateway } from '../support/gateway.js';
import { until } from '../support/services.js';
import { signingIn, slowServer } from './support.js';

/** One person's machine, with no variable of Lookout's set. */
function machine() {
  const env = { XDG_STATE_HOME: folderForTest() };
  const folder = join(env.XDG_STATE_HOME, 'lookout/logins');
  return {
    ...workspace(env),
    env,
    file: () => join(folder, readdirSync(folder)[0]),
    /** `visit` gets what the command has printed, once that fits the pattern. */
    async login(args, pattern, visit) {
      const child = spawnCli(['login', ...args], { env });
      onTestFinished(() => child.kill());
      const closed = once(child, 'close');
      let printed = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk));
      await visit(...(await until(() => pattern.exec(printed))));
      return { code: (await closed)[0], printed };
    },
  };
}

test('login by browser serves the commands and the stdio gateway, until logout', async () => {
  const site = await signingIn();
  const { name } = await slowServer(site, 'com.example/notes');
  const own = machine();
  const { printed } = await own.login(
    [`${site.url}/`, '--no-browser'],
    /http\S+authorize\S+/,
    site.browserOf('alice').complete,
  );
  expect(printed).toContain(`Signed in to ${site.url} as alice (reader).`);
  expect(statSync(own.file()).mode & 0o777).toBe(0o600);

  // Several commands find the token due at once, and its refresh token is spent once.
  const saved = JSON.parse(readFileSync(own.file(), 'utf8'));
  writeFileSync(own.file(), JSON.stringify({ ...saved, grant: { ...saved.grant, renewAt: 1 } }));
  const [key, clients] = await Promise.all([
    own.output(`keys create script --personal --servers ${name}`),
    own.output('clients list'),
  ]);
  expect(clients).toMatch(/lookout on .*read,write/);
  const { keys } = JSON.parse(await own.output('keys list --json'));
  expect([keys, await site.as(key.trim()).read(`${X}/whoami`)]).toMatchObject([
    [{ servers: [name] }],
    { name: 'alice' },
  ]);
  expect(await own.output(`keys delete ${keys[0].id}`)).toContain('Deleted');

  const gateway = await openGateway({ url: site.url, key: '', profile: { servers: { [name]: {} } }, env: own.env });
  await site.admin.ok('post', `${X}/signing-keys`, { revoke: true });
  await gateway.enable(name);
  expect((await gateway.call('notes__echo')).text).toBe('echo has run');

  const { accessToken } = JSON.parse(readFileSync(own.file(), 'utf8')).grant;
  expect(await own.output('logout')).toBe(`Signed out of ${site.url}.\n`);
  expect((await site.as(accessToken).get(`${X}/whoami`)).status).toBe(401);
  expect((await site.admin.read(`${X}/people/${encodeURIComponent(site.provider.idOf('alice'))}`)).clients).toEqual([]);
  expect((await own.run('whoami', { env: { LOOKOUT_URL: site.url } })).stderr).toContain('run `lookout login`');
});

test('login by device code, and an admin who blocks by email', async () => {
  const site = await signingIn({ replicas: 2 });
  const own = machine();
  const browser = site.browserOf('carol');
  const { code, printed } = await own.login(
    [site.url, '--device'],
    /open (\S+) and type the code (\S+)\n/,
    async (_, page, userCode) => {
      const wrong = await browser.submit(await browser.open(page), '/device', { user_code: 'BBBB-BBBB' });
      expect(wrong.html).toContain('No device is waiting');
      const confirming = await browser.submit(wrong, '/device', { user_code: userCode.toLowerCase() });
      const consent = await browser.submit(confirming, '/device');
      expect((await browser.submit(consent, '/allow')).html).toContain('The device is signed in');
    },
  );
  expect([code, printed]).toEqual([0, expect.stringContaining('as carol (reader, admin)')]);

  const alice = await site.signIn('alice');
  await own.output('keys create laptop --roles reader --person Alice@corp.example');
  expect(await own.output('people show alice')).toMatch(/Clients\n.*An editor.*Keys\n.*for alice/s);
  expect((await own.run('people block ali --reason Left')).stderr).toMatch(
    /Nobody has the name or email ali.*\n.*alice@corp.example/,
  );
  expect(await own.output('people block alice@corp.example --reason Left')).toContain(
    'Ended 1 client, 1 key and 0 accounts.',
  );
  expect((await site.as(alice.access_token).get(`${X}/whoami`)).status).toBe(401);
});

test('login goes only to a registry under its own public URL', async () => {
  const site = await signingIn({ env: { LOOKOUT_PUBLIC_URL: 'https://registry.corp.example' } });
  expect(await machine().run(['login', site.url])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('public URL is https://registry.corp.example'),
  });
});
