import { expect, test } from 'vitest';
import { insertBlock, markEnforced } from '../../src/db/package-blocks.js';
import { reread } from '../../src/domain/trust/earlier-blocks.js';
import { covers, newBlock } from '../../src/domain/trust/package-blocks.js';
import { at, synopsis, X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { using } from '../support/packages.js';
import { onBothStacks, registryForTest } from '../support/registry.js';
import { hasRelease, releaseForTest } from '../support/release.js';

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

const RELEASES = ['1.0.0', '1.4.0', '1.4.1', '1.4.3', '2.0.0'];
const TYPES = ['npm', 'pypi', 'nuget', 'oci', 'mcpb', 'cargo'];
const placed = (registryType, versions) => newBlock({ registryType, identifier: 'pad', versions }, { name: 'a' }, 0);
const coveredBy = (block, releases = RELEASES) =>
  releases.filter((release) => covers(block, using(block.registryType, 'pad', release))).join(' ');

test.each([
  ...[
    '1.4.0, 1.4.1',
    '1.4.0,1.4.1',
    '1.4.0 or 1.4.1',
    '1.4.0 || 1.4.1',
    '1.4.0 1.4.1',
    'v1.4.0 and v1.4.1',
    '==1.4.0,==1.4.1',
    '[1.4.0],[1.4.1]',
    '>= 1.4.0, < 1.4.3',
    '>=1.4.0 <1.4.3',
    '<1.4.3,>=1.4.0',
    '>=1.4.0 and <1.4.3',
    '≥1.4.0 && <1.4.3',
    '[1.4.0, 1.4.3)',
    '(1.0,1.4.1]',
    '1.4.*, <1.4.3',
    '>=1.4, <2, !=1.4.3',
  ].map((versions) => [versions, '1.4.0 1.4.1']),
  ...[
    '1.4.0-1.4.3',
    '1.4.0 - 1.4.3',
    'v1.4.0-v1.4.3',
    '1.4.0–1.4.3',
    '1.4.0 to 1.4.3',
    '1.4.x',
    '1.4.0, 1.4.1, or 1.4.3',
    '1.4-1.5',
  ].map((versions) => [versions, '1.4.0 1.4.1 1.4.3']),
  ['(,1.0],[2.0,)', '1.0.0 2.0.0'],
  ['>=1.0.0, <1.1.0, >=1.4.1, <1.4.2', '1.0.0 1.4.1'],
  ['1.0.0, >=1.4.3', '1.0.0 1.4.3 2.0.0'],
  ['1.0.0, 1.4.1-1.4.3', '1.0.0 1.4.1 1.4.3'],
  ['*', RELEASES.join(' ')],
])('"%s" covers %s in every registry, and so does its reading', (versions, covered) => {
  for (const type of TYPES) {
    const block = placed(type, versions);
    expect([type, coveredBy(block), coveredBy(placed(type, block.readAs))]).toEqual([type, covered, covered]);
  }
});

test.each([
  ['npm', '1.4.0-rc.1', ['1.4.0-rc.1', '1.4.0-rc.2', '1.4.0'], '1.4.0-rc.1'],
  ...['npm', 'cargo', 'nuget', 'oci', 'mcpb'].flatMap((type) => [
    [type, '1.4.0', ['1.4.0-rc.1', '1.4.0'], '1.4.0'],
    [type, '>=1.4.0 <1.4.3', ['1.4.0-rc.1', '1.4.0', '1.4.3-rc.1'], '1.4.0 1.4.3-rc.1'],
    [type, '1.4.x', ['1.4.0-rc.1', '1.5.0-rc.1'], '1.4.0-rc.1'],
  ]),
  ['oci', '1.4.0', ['1.4.0-alpine', '1.4.0-prebuilt', '1.4.0-rc.1-alpine'], '1.4.0-alpine 1.4.0-prebuilt'],
  ['oci', '1.4.0-rc.1', ['1.4.0-alpine', '1.4.0-rc.1-alpine'], '1.4.0-rc.1-alpine'],
  ['pypi', '=1.4-2', ['1.4', '1.4.post2', '1.5'], '1.4.post2'],
  ['npm', '=1.4.0-1.4.3', ['1.4.0-1.4.3', '1.4.1'], '1.4.0-1.4.3'],
  ['npm', '>1.4.0-rc.2 <1.4.0-rc.11', ['1.4.0-rc.1', '1.4.0-rc.10'], '1.4.0-rc.10'],
  ['npm', '^1.4.1', RELEASES, '1.4.1 1.4.3'],
  ['npm', '^1.4.0, ^1.4.3', RELEASES, '1.4.0 1.4.1 1.4.3'],
  ['pypi', '1.*, 1.4.*', RELEASES, '1.0.0 1.4.0 1.4.1 1.4.3'],
  ['cargo', '^1.0, <1.4.1', RELEASES, '1.0.0 1.4.0'],
  ['nuget', '(1.4.0.1,1.4.1)', ['1.4', '1.4.0.1', '1.4.0.2', '1.4.1.0'], '1.4.0.2'],
  ['nuget', '1.4.0-RC1', ['1.4.0-rc1', '1.4.0'], '1.4.0-rc1'],
  ['pypi', '1.4+cpu', ['1.4+cpu', '1.4'], '1.4+cpu'],
  ['pypi', '~=1.4.1', RELEASES, '1.4.1 1.4.3'],
  ['pypi', '1.4rc1, 1!2.0, 1.4.post1', ['1.4.0rc1', '1.4', '1.4.post1', '2.0', '1!2.0'], '1.4.0rc1 1.4.post1 1!2.0'],
])('%s "%s" among %j covers %s', (type, versions, releases, covered) => {
  expect(coveredBy(placed(type, versions), releases)).toBe(covered);
});

test.each([
  '1.4.0-3',
  '1.4-2',
  '1.4.3-1.4.0',
  '1.4.3 - 1.4.0',
  '>=1.4.3, <1.4.0',
  '<1.0.0, >=2.0.0',
  '<1.4.3, <2.0.1',
  '1.4.0, >=1.0.0',
  '1.*, 1.4.*, <1.4.3',
  '1.4.0, 1, 2',
  '1.4.0 and later',
  '1.4.0+',
  '1.4.0-latest',
  '1.4.0..1.4.3',
  '1.4.0/1.4.1',
  '1.4.0 ||',
  '1.4.0,',
  ' ',
  'latest',
  '[1.4.0',
  '[1.0,1.1,1.2]',
  '=>1.4.0',
  '1.x.3',
  'before 1.4.3',
])('"%s" is refused in every registry', (versions) => {
  for (const type of TYPES)
    expect(() => placed(type, versions), type).toThrow(expect.objectContaining({ code: 'invalid' }));
});

test.each(['npm', 'cargo'])('a fourth number names no release of %s', (type) => {
  for (const versions of ['1.4.0.1', '>=1.4.0.1', '[1.4.0.1]'])
    expect(() => placed(type, versions)).toThrow(expect.objectContaining({ code: 'invalid' }));
});

async function withReleases(options?) {
  const registry = await registryForTest(options);
  for (const version of RELEASES)
    await registry.admin.publish('com.example/a', { version, ...using('npm', 'pad', version) });
  return registry;
}
const cliOf =
  ({ url, adminKey }) =>
  async (...args) =>
    (await runCli(args, { env: { LOOKOUT_URL: url, LOOKOUT_KEY: adminKey } })).stdout;

test('the answer says how the range was read, and which known releases it covers', async () => {
  const output = await cliOf(await withReleases())('packages', 'block', 'npm', 'pad', '1.4.0-1.4.2');
  expect(output).toContain('Read as: >=1.4.0 <=1.4.2\nKnown releases that it covers: 1.4.0, 1.4.1\n');
  expect(output).toContain('leaves: 1.0.0, 1.4.3, 2.0.0');
});

test.each([
  ['npm', '1.4.0, 1.4.1', true],
  ['npm', '>= 1.4.0, < 1.4.3', true],
  ['npm', '1.4.0-1.4.3', true],
  ['npm', '1.4.0 or 1.4.1', true],
  ['npm', '1.4.0 and later', true],
  ['pypi', '==1.4.0,==1.4.1', true],
  ['pypi', '>=1.4,<2', false],
  ['npm', '>=1.4.0 <1.4.3 || ^2.1 || 3.x', false],
  ['npm', '1.4.0-rc.1', false],
  ['npm', '1.4.0 - 1.4.3', false],
])('a stored %s block of "%s" was misread: %s', (registryType, versions, wasMisread) => {
  expect(reread({ registryType, identifier: 'pad', versions }).misread !== undefined).toBe(wasMisread);
});

test('misread blocks are enforced from the start, and pointed out until they are confirmed or lifted', async () => {
  const first = await withReleases({ without: ['policy'] });
  await first.admin.publish('com.example/b', using('npm', 'lib', '0.1.0'));
  const { db } = first.parts.database;
  const { readAs: _, ...listed } = placed('npm', '1.4.0, 1.4.1');
  for (const block of [listed, { ...listed, id: 'unclear', identifier: 'lib', versions: '1.4.0 and later' }]) {
    await insertBlock(db, block);
    await markEnforced(db, block);
  }
  await first.stop();
  const registry = await registryForTest({ env: first.env });
  const { admin } = registry;
  expect(await admin.listed()).toEqual(['1.0.0', '1.4.3', '2.0.0'].map((version) => `com.example/a@${version}`));
  for (const command of [['doctor'], ['status'], ['packages', 'list']])
    expect(await cliOf(registry)(...command)).toMatch(/now\s+covers\s+=1.4.0\s+or\s+=1.4.1.*every\s+release/s);
  await admin.ok('post', BLOCKS, { registryType: 'npm', identifier: 'pad', versions: '1.4.0, 1.4.1' });
  await admin.ok('delete', `${BLOCKS}/unclear`);
  expect((await admin.read(`${X}/status`)).misreadBlocks).toEqual([]);
  expect(await admin.listed()).toHaveLength(4);
});

test.skipIf(!hasRelease)(
  'a prerelease that 0.2.0 blocked with its release is served again, with a notice',
  async () => {
    const release = await releaseForTest('0.2.0');
    await release.admin.publish('com.example/a', using('npm', 'pad', '1.4.0-rc.1'));
    for (const identifier of ['pad', 'unused'])
      await release.admin.ok('post', BLOCKS, { registryType: 'npm', identifier, versions: '1.4.0' });
    await release.stop();
    const { admin } = await registryForTest({ env: release.env });
    await expect.poll(admin.listed).toEqual(['com.example/a@1.0.0']);
    expect((await admin.read(`${X}/status`)).misreadBlocks).toMatchObject([{ identifier: 'pad' }]);
  },
);
