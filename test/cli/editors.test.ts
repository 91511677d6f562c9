import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { serverIn } from '../launch/products.js';
import { remote, server, X, x } from '../support/api.js';
import { using } from '../support/packages.js';
import { registryWithWorkspace } from './workspace.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const UVX = join(ROOT, '.ci/state/python/bin/uvx');
const UV_CACHE = join(ROOT, '.ci/state/uv');

test("a snippet's command starts server-everything, and scan finds it approved", async () => {
  const { admin, output, write } = await registryWithWorkspace();
  const { name, version } = JSON.parse(
    readFileSync(join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/package.json'), 'utf8'),
  );
  await admin.publish('com.example/everything', using('npm', name, version));
  const snippet = await output('connect com.example/everything --for codex');
  expect(
    await output(['inspect', '-e', 'npm_config_offline=true', '--', ...serverIn('codex', snippet).line], { cwd: ROOT }),
  ).toContain('echo(message)');
  write('config.toml', snippet);
  expect(await output('scan config.toml')).toContain('approved');
});

test.skipIf(!existsSync(UV_CACHE))("a snippet's command starts a PyPI server by uvx", async () => {
  const { admin, output, cwd } = await registryWithWorkspace();
  await admin.publish('com.example/clock', using('pypi', 'mcp-server-time', '2026.10.19'));
  const { line } = serverIn('vscode', await output('connect com.example/clock --for vscode'));
  const env = { PATH: [dirname(UVX), process.env.PATH].join(delimiter), HOME: cwd };
  const offline = ['-e', 'UV_OFFLINE=1', '-e', `UV_CACHE_DIR=${UV_CACHE}`];
  expect(await output(['inspect', ...offline, '--', ...line], { env })).toContain('convert_time(');
});

test('there is no snippet for what is not served or cannot be launched, and validation says so', async () => {
  const { admin, key, run, write, output } = await registryWithWorkspace();
  await (await key('publisher', { namespaces: ['com.example'] })).publish(
    'com.example/waiting',
    remote('https://a.invalid/mcp'),
  );
  expect((await run('connect com.example/waiting 1.0.0 --for cursor')).stderr).toContain('is not served');
  await admin.publish('com.example/loose', using('npm', 'loose'));
  expect(await run('connect com.example/loose --for cursor')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('no exact release'),
  });
  write('server.json', server('com.example/loose', using('npm', 'loose')));
  expect(await output('validate')).toContain(
    'warning: packages[0]: gets no snippet for editors. It names no exact release',
  );
});

test("an allow list says when it leaves a server out because the details are not the caller's to see", async () => {
  const { admin, key } = await registryWithWorkspace();
  await admin.publish('com.example/pay', remote('https://pay.invalid/mcp'));
  const access = { visibility: 'organisation', groups: ['payroll'], detailsRestricted: true };
  await admin.ok('put', `${x('com.example/pay')}/access`, access);
  const { leftOut } = await (await key('reader')).read(`${X}/allowlists/copilot/report`);
  expect(leftOut).toMatchObject([{ name: 'com.example/pay', reason: 'Its details are restricted to its groups' }]);
});

test('an allow list follows holds and revocations at once, and is never empty by accident', async () => {
  const { admin, output, run, stop } = await registryWithWorkspace();
  for (const name of ['a', 'b', 'c']) await admin.publish(`com.example/${name}`, remote(`https://${name}.invalid/mcp`));
  await admin.publish('com.example/star', remote('https://star.invalid/*'));
  const urls = async () =>
    (await admin.read(`${X}/allowlists/copilot`)).allowedMcpServers.map(({ serverUrl }) => serverUrl);
  for (const _ of [1, 2, 3]) expect(await urls()).toHaveLength(3);
  await admin.trust('com.example/a', '1.0.0', 'revoked');
  await admin.ok('put', `${x('com.example/b')}/hold`, { status: 'suspended' });
  expect(await urls()).toEqual(['https://c.invalid/mcp']);
  expect((await run('allowlist --for kiro')).stderr).toBe(
    'Left out: com.example/star 1.0.0 https://star.invalid/*. A * would be a wildcard.\n',
  );

  await output('collections set none --include org.other/*');
  expect(JSON.parse(await output('allowlist --for claude-code --collection none'))).toEqual({
    allowManagedMcpServersOnly: true,
    allowedMcpServers: [],
  });
  expect(await run('allowlist --for kiro --collection typo')).toMatchObject({ code: 1, stdout: '' });
  await stop();
  expect(await run('allowlist --for kiro')).toMatchObject({ code: 1, stdout: '' });
});
