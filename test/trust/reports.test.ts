import { beforeAll, expect, test } from 'vitest';
import { remote, x } from '../support/api.js';
import { using } from '../support/packages.js';
import { registryForSuite } from '../support/registry.js';

const registry = registryForSuite();
const [READ, WIPE] = [{ name: 'read', annotations: { readOnlyHint: true } }, { name: 'wipe' }];
const callers = {};
beforeAll(async () => {
  callers.owner = await registry.key('publisher', { namespaces: ['com.example'], autoApprove: true });
  callers.reviewer = await registry.key('reviewer');
});

const report = (who, name, tools, rest = {}) =>
  callers[who].send('post', `${x(name)}/observations`, { observation: { tools }, ...rest });
const approvedTools = async (name) => (await registry.admin.read(`${x(name)}/tools`)).tools.map((tool) => tool.name);

test.each([
  ['package', using('npm', 'rota', '1.0.0'), {}],
  ['remote', remote('https://rota.invalid/mcp'), { source: 'https://rota.invalid/mcp' }],
])('a report on a %s approves nothing, even from a key whose texts need no review', async (kind, sources, rest) => {
  const name = `com.example/${kind}`;
  await callers.owner.publish(name, sources);
  expect((await report('owner', name, [READ, WIPE], rest)).body).toMatchObject({
    waitsForReview: true,
    source: { drift: 'major' },
  });
  expect(await approvedTools(name)).toEqual([]);
  await callers.reviewer.trust(name, '1.0.0', 'approved');
  expect(await approvedTools(name)).toEqual(['read', 'wipe']);
  expect((await report('owner', name, [WIPE, READ], rest)).body).toMatchObject({
    changed: false,
    waitsForReview: false,
  });
});

test("an owner's report does not wipe out what a reviewer saw", async () => {
  const name = 'com.example/caught';
  await callers.owner.publish(name, using('npm', 'caught', '1.0.0'));
  await report('owner', name, [READ]);
  await callers.reviewer.trust(name, '1.0.0', 'approved');
  await report('reviewer', name, [READ, WIPE]);
  expect((await report('owner', name, [READ])).status).toBe(409);
});

test('a report is for the newest version, is compared with the release before, and must be of its package', async () => {
  const name = 'com.example/released';
  await callers.owner.publish(name, using('pypi', 'rota_mcp', '1.0.0'));
  await report('owner', name, [READ]);
  await callers.reviewer.trust(name, '1.0.0', 'approved');
  await (await registry.key('publisher', { namespaces: ['com.example'] })).publish(name, {
    version: '2.0.0',
    ...using('pypi', 'rota_mcp', '2.0.0'),
  });
  const started = (version) => ({ package: { registryType: 'pypi', identifier: 'Rota-MCP', version } });
  expect((await report('owner', name, [READ], started('1.0.0'))).body.detail).toContain(
    'version 2.0.0 does not use pkg:pypi/rota-mcp@1.0.0',
  );
  expect((await report('owner', name, [READ, WIPE], started('2.0.0'))).body).toMatchObject({
    version: '2.0.0',
    source: { differences: [{ summary: 'A new tool that may write: wipe' }] },
  });
});

test('drift in a version below the latest comes before a reviewer too', async () => {
  const name = 'com.example/earlier';
  for (const version of ['1.0.0', '1.0.1'])
    await callers.owner.publish(name, { version, ...using('npm', 'earlier', version) });
  expect((await report('owner', name, [WIPE], { version: '1.0.0' })).body).toMatchObject({ waitsForReview: true });
  await callers.reviewer.trust(name, '1.0.0', 'approved');
  expect((await callers.owner.read(`${x(name, '1.0.0')}/review`)).kind).toBe('settled');
});
