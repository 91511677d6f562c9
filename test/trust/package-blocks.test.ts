import { expect, test } from 'vitest';
import { insertBlock } from '../../src/db/package-blocks.js';
import { covers } from '../../src/domain/trust/package-blocks.js';
import { at, synopsis, X } from '../support/api.js';
import { using } from '../support/packages.js';
import { onBothStacks, registryForTest } from '../support/registry.js';

const BLOCKS = `${X}/package-blocks`;

onBothStacks('a block on a package', (stack) => {
  test('takes the versions in its range out of service, later ones too, until it is lifted', async () => {
    const { admin, key, indexed } = await registryForTest({ stack });
    const reader = await key('reader');
    for (const version of ['1.0.0', '1.2.0'])
      await admin.publish('com.example/a', { version, ...using('npm', 'pad', version) });
    const { block, names } = await admin.ok('post', BLOCKS, {
      registryType: 'npm',
      identifier: 'pad',
      versions: '>=1.1.0',
      reason: 'Taken over',
    });
    await admin.publish('com.example/later', using('npm', 'pad', '1.3.0'));
    expect([names, await reader.listed('version=latest')]).toEqual([['com.example/a'], ['com.example/a@1.0.0']]);
    expect((await reader.get(at('com.example/a', '1.2.0'))).status).toBe(404);
    expect(
      (await reader.walk('/v0.1/servers?updated_since=2000-01-01T00:00:00Z')).map(({ server }) => server.description),
    ).toContain('Removed');
    expect(synopsis(await admin.read(at('com.example/later', '1.0.0'))).trust.block).toEqual(block);
    await admin.trust('com.example/later', '1.0.0', 'approved');
    await indexed();
    expect(await reader.found({})).toEqual(['com.example/a']);

    await admin.ok('delete', `${BLOCKS}/${block.id}`);
    expect(await reader.listed('version=latest')).toEqual(['com.example/a@1.2.0', 'com.example/later@1.0.0']);
  });
});

test('no version that is published at the same moment gets past it', async () => {
  const { admin } = await registryForTest();
  const publish = (index) => admin.publish(`com.example/s${index}`, using('npm', 'pad', '1.0.0'));
  // More than the sweep reads at a time.
  for (let index = 100; index < 160; index++) await publish(index);
  await Promise.all(
    Array.from({ length: 40 }, (_, index) =>
      index === 20 ? admin.ok('post', BLOCKS, { registryType: 'npm', identifier: 'pad' }) : publish(index),
    ),
  );
  expect(await admin.listed()).toEqual([]);
});

test('one that a stopped replica left half enforced is finished', async () => {
  const first = await registryForTest({ without: ['policy'] });
  await first.admin.publish('com.example/a', using('npm', 'pad', '1.0.0'));
  await insertBlock(first.parts.database.db, {
    id: 'left',
    registryType: 'npm',
    identifier: 'pad',
    by: 'admin',
    at: new Date().toISOString(),
  });
  await first.stop();
  const { admin } = await registryForTest({ env: first.env });
  await expect.poll(admin.listed).toEqual([]);
});

test('one that could match nothing is refused', async () => {
  const { admin } = await registryForTest();
  for (const fields of [{ identifier: 'pad@1.0.0' }, { identifier: 'pad', versions: 'old ones' }]) {
    expect((await admin.send('post', BLOCKS, { registryType: 'npm', ...fields })).status).toBe(422);
  }
});

test.each([
  ['pypi', 'Corp_Clock', '>=1.0,<2', 'corp-clock', '1.5rc1', true],
  ['pypi', 'clock', '1.0', 'clock', '1.0.0', true],
  ['pypi', 'clock', '<2', 'clock', '2025.1', false],
  ['npm', 'pad', '<2', 'pad', '1.0.0-beta.1', true],
  ['npm', 'pad', '<2', 'pad', undefined, true],
  ['npm', 'pad', '<2', 'alias', 'npm:pad@1.0.0', true],
  ['npm', 'pad', undefined, 'padding', '1.0.0', false],
  ['oci', 'redis', '7.0.1', 'docker.io/library/redis:7.0.1-alpine', undefined, true],
  ['oci', 'redis', '7', 'redis:8.0.0', undefined, false],
  ['oci', 'redis', '7', 'redis@sha256:abc', undefined, true],
])('%s %s %s against %s %s is %s', (registryType, identifier, versions, used, release, covered) => {
  expect(covers({ registryType, identifier, versions }, using(registryType, used, release))).toBe(covered);
});
