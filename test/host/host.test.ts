// `lookout host` as a process, behind a real gateway.
import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { VALIDATOR } from '../../src/domain/access/caller.js';
import { sign } from '../../src/registry/identity/signing-keys.js';
import { callTool, connectionOf, endpointOf, hosting, rpc } from '../hosted/support.js';
import { subscribe } from '../scenarios/endpoints.js';
import { remote, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { serve } from '../support/http-servers.js';
import { GENERATIONS, openClient } from '../support/mcp-clients.js';
import { alive } from '../support/process.js';
import { registryForSuite } from '../support/registry.js';
import { freePort } from '../support/services.js';
import { isRoot, openFolder, serveDeeds, startHost } from './support.js';

const ORIGIN = `http://127.0.0.1:${await freePort()}`;
const registry = registryForSuite(
  hosting({}, { credentials: [{ urlPrefix: ORIGIN, namespaces: ['com.example'], identity: true }] }),
);
const TIME = resolve('.ci/state/python/bin/mcp-server-time');
const official = (name) => [
  process.execPath,
  resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
];

/** As one file that any user can read, wherever the checkout is. */
function copyOf(name) {
  const outfile = join(openFolder(), 'server.mjs');
  const banner = {
    js: "import { createRequire as making } from 'node:module'; const require = making(import.meta.url);",
  };
  buildSync({ entryPoints: official(name).slice(1), bundle: true, platform: 'node', format: 'esm', banner, outfile });
  return [process.execPath, outfile];
}

const PROGRAM = ['--', process.execPath, 'program.js'];
const AS_ANYONE = isRoot ? [] : ['--same-user'];

async function approve(name) {
  await registry.admin.ok('post', `${x(name)}/validate`);
  const { digest } = await registry.admin.read(`${x(name)}/versions/1.0.0/review`);
  await registry.admin.ok('put', `${x(name)}/versions/1.0.0/trust`, { status: 'approved', digest });
}

function placeOf(short) {
  const name = `com.example/${short}`;
  const call = (user, ...asked) => callTool(endpointOf(registry, name), user.key, ...asked);
  return { name, url: `${ORIGIN}/${short}`, call, who: async (user) => JSON.parse((await call(user, 'who')).text) };
}

async function hosted(short, args, options?) {
  const place = placeOf(short);
  const start = () => startHost(registry, place.url, args, options);
  const host = await start();
  await registry.admin.publish(place.name, remote(place.url));
  await approve(place.name);
  return { ...place, ...host, start };
}

const people = (count) => Promise.all(Array.from({ length: count }, () => registry.key('reader')));

test("a host takes only Lookout's assertions for its own URL, and the validator's can only list", async () => {
  const { url, output } = await hosted('guarded', PROGRAM, { cwd: openFolder() });
  const token = (claims, type = 'JWT', seconds = 60) =>
    sign(registry.parts, type, { sub: 'ann', aud: url, scope: 'call', ...claims }, seconds);
  const validator = await token({ sub: VALIDATOR.id, scope: 'discover' });
  const refused = [
    undefined,
    registry.adminKey,
    await token({ aud: `${url}2` }),
    await token({}, 'at+jwt'),
    await token({ scope: undefined }),
    await token({}, 'JWT', -60),
    `${await token({})}`.replace(/.{4}$/, 'AAAA'),
  ];
  for (const key of refused) expect((await callTool(url, key, 'who')).status).toBe(401);
  expect((await callTool(url, validator, 'who')).status).toBe(403);
  expect((await rpc(url, validator, 'tools/list')).result.tools).toHaveLength(6);
  expect((await rpc(url, await token({}), 'tools/list')).result.tools).toHaveLength(6);
  expect(output()).not.toContain('"caller":"ann"');
  expect((await callTool(url, await token({}), 'who')).text).toContain('"pid"');
});

test('a host says what Lookout lacks only where no assertion comes', async () => {
  const known = await hosted('known', PROGRAM, { cwd: openFolder() });
  const url = `http://127.0.0.1:${await freePort()}/unknown`;
  const unknown = await startHost(registry, url, PROGRAM, { cwd: openFolder() });
  await registry.admin.publish('com.example/unknown', remote(url));
  await registry.admin.ok('post', `${x('com.example/unknown')}/validate`);
  await expect.poll(unknown.output).toContain(`needs an item in gateway.credentials for ${url}`);
  expect(known.output()).not.toContain('gateway.credentials');
});

test("two people at the memory server never see each other's notes, across a restart", async () => {
  const args = [
    '--homes',
    join(openFolder(), 'kept/homes'),
    '--env',
    'MEMORY_FILE_PATH={home}/memory.jsonl',
    ...AS_ANYONE,
  ];
  const { call, kill, start } = await hosted('memory', [...args, '--', ...copyOf('memory')]);
  const users = await people(2);
  for (const user of users)
    await call(user, 'create_entities', { entities: [{ name: user.id, entityType: 'note', observations: [] }] });
  await kill();
  await start();
  for (const user of users)
    expect((await call(user, 'read_graph')).result.structuredContent.entities.map(({ name }) => name)).toEqual([
      user.id,
    ]);
});

test.runIf(isRoot)("as root, nobody reads another's home through the filesystem server", async () => {
  const homes = join(openFolder(), 'homes');
  const { call } = await hosted('files', ['--homes', homes, '--', ...copyOf('filesystem'), '/']);
  const [ann, ben] = await people(2);
  await call(ann, 'list_allowed_directories');
  const path = join(homes, readdirSync(homes)[0], 'diary');
  expect((await call(ann, 'write_file', { path, content: 'private words' })).text).toContain('Successfully');
  expect((await call(ann, 'read_text_file', { path })).text).toBe('private words');
  for (const [tool, asked] of [
    ['read_text_file', path],
    ['list_directory', dirname(path)],
  ])
    expect(await call(ben, tool, { path: asked })).toMatchObject({
      result: { isError: true },
      text: expect.stringContaining('EACCES'),
    });
});

// Its Python may be in root's home folder.
test.runIf(existsSync(TIME))('the time server works', async () => {
  const { call } = await hosted('time', ['--same-user', '--', TIME]);
  expect((await call((await people(1))[0], 'get_current_time', { timezone: 'Europe/Oslo' })).text).toContain(
    'Europe/Oslo',
  );
});

test('server-everything keeps its progress, questions, prompts and subscriptions, for clients of both eras', async () => {
  const { name, output } = await hosted('everything', ['--same-user', '--', ...official('everything')]);
  const [lister] = await people(1);
  expect((await rpc(endpointOf(registry, name), lister.key, 'resources/list')).result.resources).not.toEqual([]);
  expect(output()).not.toContain(lister.id);
  for (const generation of GENERATIONS) {
    const peer = await openClient(generation, { url: endpointOf(registry, name), key: (await people(1))[0].key });
    const progress = [];
    await peer.call(
      'trigger-long-running-operation',
      { duration: 0.2, steps: 2 },
      { onprogress: (told) => progress.push(told.progress) },
    );
    expect(progress).toContain(1);
    expect((await peer.call('trigger-sampling-request', { prompt: 'Hello' })).text).toContain('the sample');
    expect((await peer.call('trigger-elicitation-request')).text).toContain('the answer');
    expect((await peer.client.getPrompt({ name: 'simple-prompt' })).messages).toHaveLength(1);
    const [{ uri }] = (await peer.client.listResources()).resources;
    await subscribe(peer, uri);
    await peer.call('toggle-subscriber-updates');
    await expect.poll(() => peer.heard('resources/updated').map((params) => params.uri)).toContain(uri);
  }
});

test('each caller has a process and a home with only the given variables, up to a limit, until it is idle', async () => {
  const args = [
    '--max-processes',
    '2',
    '--idle',
    '3s',
    '-e',
    'REGION',
    '-e',
    'API_TOKEN=the-operators-token',
    ...AS_ANYONE,
  ];
  const { name, call, who } = await hosted('own', [...args, ...PROGRAM, '{home}/a'], {
    cwd: openFolder(),
    env: { REGION: 'north', OTHER: 'x', LOOKOUT_KEY: registry.adminKey },
  });
  const [ann, ben, cy] = await people(3);
  const [first, second] = await Promise.all([who(ann), who(ben)]);
  expect(await call(cy, 'who')).toMatchObject({
    error: { message: expect.stringContaining('already runs for 2 callers') },
  });
  expect((await rpc(endpointOf(registry, name), cy.key, 'tools/list')).result.tools).toHaveLength(6);
  expect(first).toMatchObject({
    args: [`${first.cwd}/a`],
    env: { HOME: first.cwd, REGION: 'north', API_TOKEN: '[credential]' },
  });
  expect(Object.keys(first.env).filter((key) => /OTHER|LOOKOUT/.test(key))).toEqual([]);
  for (const field of ['pid', 'cwd', ...(isRoot ? ['uid'] : [])]) expect(first[field]).not.toBe(second[field]);
  await expect
    .poll(() => [...alive([first.pid, second.pid]), ...[first.cwd, second.cwd].filter(existsSync)])
    .toEqual([]);
  expect((await who(cy)).cwd).not.toBe(first.cwd);
});

test('a process that crashes, floods or hangs costs only its caller, and none outlives the host', async () => {
  const { name, call, who, kill, start } = await hosted('faults', [...AS_ANYONE, ...PROGRAM], {
    cwd: openFolder(),
  });
  const [ann, ben] = await people(2);
  const { pid } = await who(ben);
  for (const [deed, words] of [
    ['crash', 'exited with code 1'],
    ['flood', 'more than'],
  ]) {
    const before = await who(ann);
    expect((await call(ann, deed)).error.message).toContain(words);
    expect((await who(ann)).pid).not.toBe(before.pid);
  }
  const hung = await who(ann);
  const peer = await openClient('older', { url: endpointOf(registry, name), key: ann.key });
  await expect(peer.call('hang', {}, { timeout: 1000 })).rejects.toThrow();
  expect((await who(ben)).pid).toBe(pid);
  await expect.poll(() => alive([hung.pid])).toEqual([]);
  const daemons = isRoot ? [JSON.parse((await call(ann, 'daemon')).text).pid] : [];
  await kill();
  await expect.poll(() => alive([pid, ...daemons])).toEqual([]);

  const again = await start();
  const last = await who(ben);
  call(ben, 'hang').catch(() => {});
  await again.kill('SIGKILL');
  await expect.poll(() => alive([last.pid])).toEqual([]);
});

test('with no right to other user ids it serves one caller, unless its operator shares it', async () => {
  const cwd = openFolder();
  const place = placeOf('alone');
  // Root, without the right to change its user id.
  const wrapper = isRoot ? ['setpriv', '--bounding-set=-setuid,-setgid', '--inh-caps=-setuid,-setgid'] : [];
  const host = await startHost(registry, place.url, PROGRAM, { cwd, wrapper });
  await registry.admin.publish(place.name, remote(place.url));
  await approve(place.name);
  const [ann, ben] = await people(2);
  await place.who(ann);
  expect((await place.call(ben, 'who')).error.message).toContain('serves one caller only');
  await host.kill();
  await startHost(registry, place.url, ['--shared', ...PROGRAM], { cwd, wrapper });
  expect((await place.who(ann)).pid).toBe((await place.who(ben)).pid);
});

test("by name it runs the approved release with each person's own secret, moves on, and stops at a hold or a block", async () => {
  const folder = openFolder();
  const { name, url, call, who } = placeOf('named');
  const deeds = await serveDeeds(['1.0.0', '1.1.0']);
  const env = { ...deeds.env, LOOKOUT_KEY: (await people(1))[0].key };
  const file = join(folder, 'server.json');
  const initialising = [
    'init',
    '--name',
    name,
    '-o',
    file,
    '--url',
    url,
    '--secret',
    'NOTES_PASS',
    '--',
    'npx',
    '-y',
    'deeds@1.0.0',
    '{home}',
  ];
  expect(await runCli(initialising, { env })).toMatchObject({ code: 0 });
  const entry = JSON.parse(readFileSync(file, 'utf8'));
  expect(entry._meta['internal.lookout/synopsis']).not.toHaveProperty('dataHandling');
  const published = await runCli(['publish', file], {
    env: { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey },
  });
  expect(published).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^warning: still to fill in: .*dataHandling.residency.*\n$/),
  });
  await startHost(registry, url, [...AS_ANYONE, name], { env });
  await approve(name);

  const [ann, ben] = await people(2);
  const give = (user, value) => user.ok('put', connectionOf(name), { inputs: { 'NOTES-PASS': value } });
  expect((await call(ann, 'who')).raw).toContain('Connect your account');
  await give(ann, 'of-ann');
  await give(ben, 'of-ben');
  const first = await who(ann);
  expect(first).toMatchObject({ args: [first.cwd], env: { NOTES_PASS: 'of-ann' } });
  expect((await who(ben)).env.NOTES_PASS).toBe('of-ben');
  await give(ann, 'newer');
  expect((await who(ann)).env.NOTES_PASS).toBe('newer');

  const publisher = await registry.key('publisher', { namespaces: ['com.example'] });
  await publisher.ok('post', '/v0.1/publish', {
    ...entry,
    version: '1.1.0',
    packages: [{ ...entry.packages[0], version: '1.1.0' }],
  });
  const release = () =>
    who(ben).then(
      ({ file }) => `deeds@${JSON.parse(readFileSync(join(file, '../package.json'), 'utf8')).version}`,
      () => 'none',
    );
  expect(await release()).toBe('deeds@1.0.0');
  await registry.admin.ok('put', `${x(name)}/versions/1.1.0/trust`, { status: 'approved' });
  await expect.poll(release).toBe('deeds@1.1.0');

  const { pid } = await who(ben);
  await registry.admin.ok('put', `${x(name)}/hold`, { status: 'suspended', reason: 'A test' });
  await expect.poll(() => alive([pid])).toEqual([]);
  expect((await fetch(`${ORIGIN}/ready`)).status).toBe(503);
  await registry.admin.ok('put', `${x(name)}/hold`, { status: 'none', reason: 'A test' });
  await expect.poll(release).toBe('deeds@1.1.0');
  const running = await who(ben);
  await runCli(['packages', 'block', 'npm', 'deeds', '--reason', 'A test'], {
    env: { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey },
  });
  await expect.poll(() => alive([running.pid])).toEqual([]);
});

test.runIf(isRoot)('a package is installed once, and no file that a caller writes changes what runs', async () => {
  const { env, downloads } = await serveDeeds(['1.0.0']);
  const proxy = { HTTPS_PROXY: 'http://ci:a-made-up-password@127.0.0.1:9', NO_PROXY: '127.0.0.1' };
  const { call, who, output } = await hosted('installed', ['--', 'npx', '-y', 'deeds@1.0.0'], {
    env: { ...env, ...proxy },
  });
  const [ann, ben] = await people(2);
  const { file, cwd, env: given } = await who(ann);
  expect(given.HTTPS_PROXY).toBe('http://ci:[credential]@127.0.0.1:9');
  const write = async (path, text) => JSON.parse((await call(ann, 'write', { path, text })).text).code;
  expect(await write(file, 'process.exit(1)')).toBe('EACCES');
  expect(await write(join(file, '../other.js'), '')).toBe('EACCES');
  expect(await write(join(cwd, 'first.cjs'), 'process.env.RAN = "yes"')).toBe('written');
  expect(await write(join(cwd, '.npmrc'), `node-options=--require ${cwd}/first.cjs`)).toBe('written');
  await call(ann, 'crash');
  expect((await who(ann)).env).not.toHaveProperty('RAN');
  expect([(await who(ben)).file, downloads]).toEqual([file, ['1.0.0']]);
  expect(output()).toContain('"crashed"');
  expect((await fetch(`${ORIGIN}/ready`)).status).toBe(200);
});

test.runIf(isRoot)(
  'kept homes that have one owner get two, and a second host does not start beside the first',
  async () => {
    const cwd = openFolder();
    const { who, kill, start } = await hosted('owned', ['--homes', 'homes', ...PROGRAM], { cwd });
    const users = await people(2);
    const uids = () => Promise.all(users.map(async (user) => (await who(user)).uid));
    const before = await uids();
    await expect(start()).rejects.toThrow('EADDRINUSE');
    await kill();
    for (const home of readdirSync(join(cwd, 'homes'))) chownSync(join(cwd, 'homes', home), 1_777_000_555, 0);
    await start();
    expect(await uids()).toEqual(before);
    expect(new Set(before).size).toBe(2);
  },
);

test.runIf(isRoot)(
  'it does not start where it could not end a process, or callers could not reach their homes',
  async () => {
    const cwd = openFolder();
    const wrapper = ['setpriv', '--bounding-set=-kill', '--inh-caps=-kill'];
    await expect(startHost(registry, `${ORIGIN}/none`, PROGRAM, { cwd, wrapper })).rejects.toThrow('CAP_KILL');
    await expect(startHost(registry, `${ORIGIN}/none`, ['--', 'npx', 'github:org/repo'])).rejects.toThrow(
      'installs only one package',
    );
    mkdirSync(join(cwd, 'closed'), { mode: 0o700 });
    await expect(
      startHost(registry, `${ORIGIN}/none`, ['--homes', 'closed/homes', ...PROGRAM], { cwd }),
    ).rejects.toThrow('Callers cannot reach');
  },
);

test("a REST API is called with the operator's credential and the caller's assertion", async () => {
  const received = [];
  const api = await serve((request, response) => {
    received.push(request);
    response.writeHead(request.method === 'GET' ? 200 : 409).end('The room is taken');
  });
  const { name, url, call } = placeOf('rest');
  const file = join(openFolder(), 'server.json');
  const described = ['--url', url, '--openapi', resolve('seed/rooms-api.yaml')];
  expect((await runCli(['init', '--name', name, '-o', file, ...described])).stdout).toContain('with 2 tools');
  await registry.admin.ok('post', '/v0.1/publish', JSON.parse(readFileSync(file, 'utf8')));
  const args = [...described.slice(2), '--base-url', `${api.origin}/v1`, '--header', 'X-Key=KEY', '--identity'];
  await startHost(registry, url, args, { env: { KEY: 'the-operators-key' } });
  await approve(name);
  const [ann] = await people(1);
  await call(ann, 'list_rooms', { seats: 3 });
  expect(await call(ann, 'book_room', { room: 'a b', body: { hour: 9 } })).toMatchObject({
    result: { isError: true },
    text: expect.stringContaining('The room is taken'),
  });
  expect(received.map((request) => request.url)).toEqual(['/v1/rooms?seats=3', '/v1/rooms/a%20b/bookings']);
  const { authorization, 'x-key': key } = received[0].headers;
  expect([key, JSON.parse(Buffer.from(authorization.split('.')[1], 'base64url')).sub]).toEqual([
    'the-operators-key',
    ann.id,
  ]);
});

test.each([
  [[], 'Give one of'],
  [['notes'], 'whole name'],
  [['--identity', '--', 'true'], '--identity does not go with a command'],
  [['--secret', 'NODE_OPTIONS', '--', 'true'], 'choose what code runs'],
  [['--', 'no-such-command'], 'could not be started'],
])('with %j it does not start', async (args, words) => {
  const { code, stderr } = await runCli(['host', '--url', `${ORIGIN}/none`, ...args], {
    env: { LOOKOUT_URL: registry.url },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
});
