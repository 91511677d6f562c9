import { expect, test } from 'vitest';
import { server, X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { registryForSuite, registryForTest } from '../support/registry.js';

const registry = registryForSuite();
const declared = { tools: [{ name: 'read' }, { name: 'wipe' }] };
const line = (name, state, version = '1.0.0') => ({
  server: server(name, { version, declared }),
  _meta: { 'internal.lookout/export': { trust: 'approved', access: { visibility: 'organisation' }, ...state } },
});
const load = async (entry, { admin } = registry) =>
  (await admin.ok('post', `${X}/import`, { entries: [entry] })).results[0];
const stateOf = async (name, { admin } = registry) =>
  (await admin.walk(`${X}/export`)).findLast(({ server }) => server.name === name)._meta['internal.lookout/export'];
const NARROW = {
  trust: 'revoked',
  reason: 'Malware',
  access: { visibility: 'restricted', groups: ['few'] },
  hold: { status: 'suspended', reason: 'Inquiry' },
  offers: [
    { kind: 'tools', name: 'read', status: 'approved', groups: ['ops'] },
    { kind: 'tools', name: 'wipe', status: 'blocked', reason: 'Dangerous' },
  ],
};

test('an import applies what narrows, once, and names each decision that would widen', async () => {
  const name = 'com.example/narrowed';
  await load(line(name));
  expect(await load(line(name, NARROW))).toMatchObject({ outcome: 'updated', trust: 'revoked', issues: [] });
  expect(await load(line(name, NARROW))).toMatchObject({ outcome: 'unchanged', issues: [] });
  const { outcome, issues } = await load(line(name, { offers: [{ kind: 'tools', name: 'wipe', status: 'approved' }] }));
  expect([outcome, issues.map(({ path }) => path)]).toEqual(['unchanged', ['trust', 'access', 'hold', 'offers[0]']]);
  expect(await stateOf(name)).toMatchObject(NARROW);
});

test('a new version of a stored name brings its hold', async () => {
  await load(line('com.example/grown'));
  await load(line('com.example/grown', { hold: NARROW.hold }, '2.0.0'));
  expect((await registry.admin.get(x('com.example/grown'))).status).toBe(404);
});

test('a hold for another reason is added to the one that stands', async () => {
  for (const reason of ['Maintenance', 'Malware', 'Malware'])
    await load(line('com.example/twice', { hold: { status: 'suspended', reason } }));
  expect((await stateOf('com.example/twice')).hold.reason).toBe('Maintenance; Malware');
});

test('production approval is withdrawn by an import, and never granted to a stored version', async () => {
  const name = 'com.example/production';
  await load(line(name, { productionApproved: true }));
  expect((await load(line(name, { productionApproved: false }))).outcome).toBe('updated');
  expect((await load(line(name, { productionApproved: true }))).issues).toMatchObject([{ path: 'productionApproved' }]);
  expect((await stateOf(name)).productionApproved).toBe(false);
});

test('an export carries blocks and limits to another registry', async () => {
  const [name, other] = ['com.example/moved', await registryForTest()];
  await load(line(name, NARROW));
  await load(
    (await registry.admin.walk(`${X}/export`)).find(({ server }) => server.name === name),
    other,
  );
  expect(await stateOf(name, other)).toEqual(await stateOf(name));
});

test('the command prints what it did not apply, and fails where the registry stays wider than the export', async () => {
  const name = 'com.example/other-groups';
  const run = (state) =>
    runCli(['import'], {
      input: JSON.stringify(line(name, state)),
      env: { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey },
    });
  await run({ access: NARROW.access });
  expect(await run({})).toMatchObject({ code: 0, stdout: expect.stringContaining('access: was not applied') });
  expect(await run({ access: { visibility: 'restricted', groups: ['others'] } })).toMatchObject({ code: 1 });
});
