import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { at, server, X, x } from '../support/api.js';
import { serve } from '../support/http-servers.js';
import { registryForTest } from '../support/registry.js';
import { workspace } from './workspace.js';

const NAME = 'com.example/leave';
const LEAVE = server(NAME, { declared: { tools: [{ name: 'read' }, { name: 'wipe' }] } });

async function setUp() {
  const registry = await registryForTest({ without: ['validator'] });
  const folder = workspace({ LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey });
  const lastEvent = async () => (await registry.admin.read(`${X}/audit`)).events[0]?.id;
  const tools = async () => (await registry.admin.read(`${x(NAME)}/tools`)).tools.map(({ name }) => name);
  return { ...registry, folder, lastEvent, tools };
}

test('a dry run plans, a run applies, and a second one writes no event', async () => {
  const { admin, folder, lastEvent, tools } = await setUp();
  folder.write('servers/leave.json', {
    server: LEAVE,
    access: { visibility: 'public' },
    contact: '#people',
    tools: { wipe: { status: 'blocked' } },
  });
  for (let index = 0; index < 150; index++) folder.write(`servers/more/${index}.json`, server(`com.example/s${index}`));
  const plan = await folder.run('apply --dry-run servers');
  expect([plan.code, await lastEvent()]).toEqual([2, undefined]);
  expect(plan.stdout).toMatch(
    /^\+ com.example\/leave 1.0.0: publish; change access .*; set the contact to #people; block the tool "wipe"\n/,
  );

  expect(await folder.output('apply servers')).toContain('151 changed, 0 unchanged.');
  expect([await tools(), (await admin.listed()).length]).toEqual([['read'], 151]);
  const before = await lastEvent();
  expect(await folder.output('apply --prune servers')).toBe('0 changed, 151 unchanged.\n');
  expect([(await folder.run('apply --dry-run --prune servers')).code, await lastEvent()]).toEqual([0, before]);
});

test("a publisher's apply approves nothing, and may not set what a reviewer sets", async () => {
  const { admin, key, folder, lastEvent } = await setUp();
  const env = { LOOKOUT_KEY: (await key('publisher', { namespaces: ['com.example'] })).key };
  folder.write('a.json', LEAVE);
  expect(await folder.output('apply a.json', { env })).toContain('It waits for review');
  expect(await admin.listed()).toEqual([]);
  await admin.trust(NAME, '1.0.0', 'approved');
  folder.write('a.json', { ...LEAVE, title: 'Leave' });
  expect(await folder.output('apply a.json', { env })).toContain('edit title');

  const before = await lastEvent();
  expect(await folder.output('apply a.json', { env })).toContain('The edit waits for review');
  folder.write('b.json', [
    { server: { ...LEAVE, version: '2.0.0' }, access: { visibility: 'public' } },
    server('org.other/a'),
  ]);
  const { code, stdout } = await folder.run('apply b.json', { env });
  expect([code, await lastEvent()]).toEqual([1, before]);
  expect(stdout).toMatch(/Only a reviewer may change access.*outside your namespaces.*2 refused/s);
});

test('pruning touches only what the set applied', async () => {
  const { admin, folder, tools } = await setUp();
  await admin.publish('com.example/by-hand');
  folder.write('other.json', server('com.example/other-set'));
  folder.write('servers/leave.json', { server: LEAVE, tools: { wipe: { status: 'blocked' } } });
  folder.write('servers/gone.json', server('com.example/gone'));
  await folder.output('apply --set other other.json');
  folder.write('servers/repeated.json', [server('com.example/by-hand'), server('com.example/other-set')]);
  await folder.output('apply servers');
  rmSync(join(folder.cwd, 'servers/repeated.json'));
  await admin.publish('com.example/gone', { version: '2.0.0' });
  await admin.ok('put', `${x(NAME)}/tools/read/trust`, { status: 'blocked' });
  rmSync(join(folder.cwd, 'servers/gone.json'));
  folder.write('servers/leave.json', LEAVE);

  expect(await folder.output('apply servers')).toBe('0 changed, 1 unchanged.\n');
  expect(await folder.output('apply --prune servers')).toContain('- com.example/gone: delete 1.0.0');
  expect(await admin.listed()).toEqual([
    'com.example/by-hand@1.0.0',
    'com.example/gone@2.0.0',
    `${NAME}@1.0.0`,
    'com.example/other-set@1.0.0',
  ]);
  expect(await tools()).toEqual(['wipe']);
  folder.write('servers/gone.json', server('com.example/gone'));
  expect(await folder.output('apply servers')).toContain('restore');
});

test('it undoes no block and no deletion that a person made', async () => {
  const { admin, folder } = await setUp();
  folder.write('a.json', [{ server: LEAVE, tools: { wipe: { status: 'approved' } } }, server('com.example/pulled')]);
  await folder.output('apply a.json');
  await admin.ok('put', `${x(NAME)}/tools/wipe/trust`, { status: 'approved', groups: ['finance'] });
  expect(await folder.output('apply a.json')).toBe('0 changed, 2 unchanged.\n');
  await admin.ok('put', `${x(NAME)}/tools/wipe/trust`, { status: 'blocked' });
  await admin.ok('delete', at('com.example/pulled', '1.0.0'));
  expect((await folder.run('apply a.json')).stdout).toMatch(/outside these files.*deleted by hand/s);
});

test('a fault in any file stops it before anything is sent', async () => {
  const { folder, lastEvent } = await setUp();
  folder.write('servers/a.json', LEAVE);
  folder.write('servers/b.json', '{\n  "name": oops }');
  folder.write('servers/c.json', LEAVE);
  const { code, stderr } = await folder.run('apply --prune servers');
  expect([code, await lastEvent()]).toEqual([1, undefined]);
  expect(stderr).toMatch(/servers\/b.json:2:11: Not valid JSON.*is in servers\/a.json:1:1 too/s);
});

test('when the connection breaks, it says what went in, what may have, and what did not', async () => {
  const { url, folder, admin } = await setUp();
  let batches = 0;
  const proxy = await serve(async (request, response) => {
    const { authorization } = request.headers;
    const answer = await fetch(url + request.url, {
      method: 'POST',
      headers: { authorization },
      body: await buffer(request),
    });
    if (++batches === 2) return response.destroy();
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(await answer.text());
  });
  folder.write(
    'a.json',
    Array.from({ length: 250 }, (_, index) => server(`com.example/s${index}`)),
  );
  const { code, stdout } = await folder.run('apply --set all a.json', { env: { LOOKOUT_URL: proxy.origin } });
  expect([code, stdout]).toEqual([1, expect.stringContaining('100 changed, 0 unchanged, 100 not known, 50 not sent.')]);
  expect(await folder.output('apply --set all a.json')).toContain('50 changed, 200 unchanged.');
  expect(await admin.listed()).toHaveLength(250);
});

test('collections are planned, applied and pruned', async () => {
  const { admin, folder } = await setUp();
  await folder.output('collections set by-hand --include *');
  folder.write('servers/people.json', { collection: 'people', title: 'People', include: ['com.example.hr/*'] });
  expect(await folder.run('apply --dry-run servers')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('+ collection people: create'),
  });
  await folder.output('apply servers');
  expect(await folder.output('apply --prune servers')).toBe('0 changed, 1 unchanged.\n');
  rmSync(join(folder.cwd, 'servers/people.json'));
  await folder.output('apply --prune servers');
  expect((await admin.read(`${X}/collections`)).collections).toMatchObject([{ id: 'by-hand' }]);
});
