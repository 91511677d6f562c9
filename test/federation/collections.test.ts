import { expect, test } from 'vitest';
import { galleryAt } from '../clients/vscode-gallery.js';
import { at, official, X, x } from '../support/api.js';
import { onBothStacks, registryForTest } from '../support/registry.js';
import { synced } from '../support/upstream.js';

const BASE = '/collections/team';
const PUBLIC = { env: { LOOKOUT_ANONYMOUS: 'true' }, config: { defaultAccess: { '*': { visibility: 'public' } } } };
const define = ({ admin }, include, exclude) =>
  admin.ok('put', `${X}/collections/team`, { title: 'Team', include, exclude });
const namesIn = (entries) => entries.map(({ server }) => server.name);

onBothStacks('a collection', (stack) => {
  test('only narrows what its caller may see, in pages, lookups and search', async () => {
    const registry = await registryForTest({ stack });
    const { admin } = registry;
    for (const name of ['hr/leave', 'hr/pay', 'hr/secret', 'hr/old', 'it/leave'])
      await admin.publish(`com.${name}`, { description: 'Leave' });
    await admin.ok('put', `${x('com.hr/secret')}/access`, { visibility: 'restricted', groups: ['board'] });
    await define(registry, ['com.hr/*'], ['*/old']);
    const reader = await registry.key('reader');
    expect(namesIn(await reader.walk(`${BASE}/v0.1/servers?limit=1`))).toEqual(['com.hr/leave', 'com.hr/pay']);
    const statusOf = async (name) => (await reader.get(BASE + at(name, 'latest'))).status;
    expect(await Promise.all(['com.hr/pay', 'com.hr/secret', 'com.it/leave'].map(statusOf))).toEqual([200, 404, 404]);
    await registry.indexed();
    expect(await reader.found({ query: 'leave', collection: 'team' })).toEqual(['com.hr/leave', 'com.hr/pay']);
    expect(await reader.read(`${X}/collections/team`)).toEqual({
      id: 'team',
      title: 'Team',
      url: registry.url + BASE,
      galleryUrl: `${registry.url}/gallery${BASE}`,
    });
    expect((await admin.read(`${X}/audit`)).events.find(({ type }) => type === 'collection').after.include).toEqual([
      'com.hr/*',
    ]);
  });
});

test('a name that enters or leaves is an update from the newest time that was seen', async () => {
  const registry = await registryForTest();
  const { admin } = registry;
  for (const name of ['a', 'b', 'never']) await admin.publish(`com.example/${name}`);
  await define(registry, ['com.example/a']);
  const since = (time) => admin.walk(`${BASE}/v0.1/servers?updated_since=${time}`);
  const seenAt = official((await since('2000-01-01T00:00:00Z'))[0]).updatedAt;
  expect(await since(seenAt)).toEqual([]);
  await define(registry, ['com.example/b']);
  const changes = await since(seenAt);
  expect(changes.map((entry) => [entry.server.name, official(entry).status])).toEqual([
    ['com.example/a', 'deleted'],
    ['com.example/b', 'active'],
  ]);
  expect(await since(official(changes[1]).updatedAt)).toEqual([]);
});

test('a second Lookout mirrors it exactly while names enter and leave', async () => {
  const source = await registryForTest(PUBLIC);
  for (const name of ['a', 'b', 'c']) await source.admin.publish(`com.example/${name}`);
  await define(source, ['com.example/a', 'com.example/b']);
  const mirror = await registryForTest({
    config: { upstreams: [{ name: 'team', url: source.url + BASE, approve: true }] },
  });
  const changes = [
    () => {},
    () => define(source, ['com.example/*'], ['com.example/a']),
    () => source.admin.publish('com.example/d'),
    () => source.admin.trust('com.example/b', '1.0.0', 'revoked'),
    () => source.admin.ok('delete', `${X}/collections/team`).then(() => define(source, ['*/a', '*/d'])),
  ];
  const mirrored = [];
  for (const change of changes) {
    await change();
    await synced(mirror);
    mirrored.push((await mirror.admin.listed()).map((listed) => listed.at(12)).join(''));
  }
  expect(mirrored).toEqual(['ab', 'bc', 'bcd', 'cd', 'ad']);
});

test("VS Code's gallery lists it, and a client that names no API version is answered", async () => {
  const registry = await registryForTest(PUBLIC);
  const names = Array.from({ length: 60 }, (_, index) => `com.example/s${100 + index}`);
  for (const name of [...names, 'org.other/s']) await registry.admin.publish(name);
  await define(registry, ['com.example/*']);
  const gallery = await galleryAt(registry.url + BASE);
  expect((await gallery.pages()).flat().map(({ name }) => name)).toEqual(names);
  expect(await gallery.lookUp(names[0], 'org.other/s')).toMatchObject([{ name: names[0] }]);
  const paths = [
    '/servers?limit=1',
    `${BASE}/servers`,
    `${BASE}/v0/servers`,
    `${BASE}/servers/${names[0]}/versions/latest`,
    `${BASE}/v0.1/ping`,
  ];
  for (const path of paths) expect((await fetch(registry.url + path)).status, path).toBe(200);
});
