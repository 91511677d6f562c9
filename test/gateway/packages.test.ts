import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { x } from '../support/api.js';
import { folderForTest, openGateway, pinnedPackage, pinnedServer } from '../support/gateway.js';
import { alive } from '../support/process.js';
import { registryForSuite } from '../support/registry.js';

const registry = registryForSuite({ env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1' }, without: ['validator'] });
const ROTA = [process.execPath, resolve('test/cli/stdio-server.js')];

let count = 0;
async function gatewayFor(rule, { listed, env } = {}) {
  const [name, folder] = [`com.example.n${++count}/rota`, folderForTest()];
  await pinnedPackage(registry, name, ROTA, { listed });
  // In place of npx, a script that notes its arguments and starts the same server.
  mkdirSync(join(folder, 'bin'));
  writeFileSync(join(folder, 'bin/npx'), `#!/bin/sh\necho "$@" > words\nexec '${ROTA.join("' '")}'\n`, { mode: 0o755 });
  const PATH = [join(folder, 'bin'), process.env.PATH].join(delimiter);
  const { key } = await registry.key('reader');
  const profile = { servers: { [name]: { ...rule, env: { TRACE: 'trace.json', ...rule.env } } } };
  const gateway = await openGateway({ url: registry.url, key, profile, folder, env: { PATH, COPY: key, ...env } });
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  return {
    ...gateway,
    name,
    read,
    trace: () => JSON.parse(read('trace.json')),
    isStarted: () => existsSync(join(folder, 'trace.json')),
  };
}

test("the entry's launch line starts the approved release, with only the variables that the profile names", async () => {
  const listed = {
    packageArguments: [{ type: 'positional', valueHint: 'team', isRequired: true }],
    environmentVariables: [
      { name: 'ROTA_TOKEN', isRequired: true, isSecret: true },
      { name: 'AWS_SECRET', isSecret: true },
    ],
  };
  const rule = { package: true, inputs: { team: 'night shift' }, env: { ROTA_TOKEN: null } };
  const gateway = await gatewayFor(rule, { listed, env: { ROTA_TOKEN: 'wanted', AWS_SECRET: 'not named' } });
  await gateway.listed();
  expect(gateway.isStarted()).toBe(false);
  await gateway.enable(gateway.name);
  expect(await gateway.listed()).toEqual(['rota__read_rota']);
  expect(gateway.read('words')).toBe('-y the-package@1.2.3 night shift\n');
  expect(gateway.trace().env.ROTA_TOKEN).toBe('wanted');
  expect(Object.keys(gateway.trace().env).filter((name) => /AWS|LOOKOUT|COPY/.test(name))).toEqual([]);
});

test.each([
  [{ command: 'npx -y the-package@2.0.0' }, 'approved release, 1.2.3'],
  [{ command: 'npx -y the-package' }, 'approved release, 1.2.3'],
  [{ command: 'npx -y another@{version}' }, 'It has: the-package'],
  [{ package: 'another' }, 'It has: the-package'],
  [{ command: 'npx the-package@{version} | tee log' }, 'needs a shell'],
  [{ package: true, env: { COPY: null } }, "registry's key"],
])('with %j nothing is started', async (rule, reason) => {
  const gateway = await gatewayFor(rule);
  expect((await gateway.enable(gateway.name)).text).toContain(reason);
  expect(gateway.isStarted()).toBe(false);
});

test("a package's tools are held to the decisions, and a revocation ends its process", async () => {
  const TOOLS = JSON.stringify([{ name: 'read_rota', description: 'Reads the rota, reworded' }, { name: 'wipe_rota' }]);
  const gateway = await gatewayFor({ enabled: true, command: 'npx -y the-package@{version}', env: { TOOLS } });
  await expect.poll(gateway.listed).toEqual(['rota__read_rota']);
  expect((await gateway.client.listTools()).tools.at(-1).description).toBe('Reads the rota');
  await registry.admin.ok('put', `${x(gateway.name)}/tools/read_rota/trust`, { status: 'blocked' });
  await expect.poll(gateway.announced).toEqual([]);
  await registry.admin.trust(gateway.name, '1.0.0', 'revoked');
  await expect.poll(() => alive(gateway.trace().pids)).toEqual([]);
});

test('a package ends when the approved version no longer has it', async () => {
  const gateway = await gatewayFor({ enabled: true, command: ROTA });
  await expect.poll(gateway.listed).toHaveLength(1);
  await registry.admin.publish(gateway.name, { version: '2.0.0' });
  await expect.poll(() => alive(gateway.trace().pids)).toEqual([]);
});

test.each(['SIGTERM', 'SIGKILL'])(
  'a package and a hung token command end with a gateway that gets %s',
  async (signal) => {
    const gateway = await gatewayFor({ enabled: true, command: ROTA });
    await expect.poll(gateway.listed).toHaveLength(1);
    const [server, folder] = [await pinnedServer(registry, `com.example.n${++count}/staff`), folderForTest()];
    const credential = { origin: server.origin, command: 'sleep 300 & echo $! > pid; wait' };
    const profile = { servers: { [server.name]: { enabled: true, credential } } };
    const other = await openGateway({ url: registry.url, key: (await registry.key('reader')).key, profile, folder });
    const sleeper = () => Number(readFileSync(join(folder, 'pid'), 'utf8'));
    await expect.poll(sleeper).toBeGreaterThan(0);
    const pids = [...gateway.trace().pids, sleeper()];
    expect(alive(pids)).toHaveLength(3);
    for (const { pid } of [gateway, other]) process.kill(pid, signal);
    await expect.poll(() => alive(pids)).toEqual([]);
  },
);
