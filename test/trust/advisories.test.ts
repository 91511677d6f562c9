import { expect, test } from 'vitest';
import { OsvClient } from '../../src/outbound/osv.js';
import { X, x } from '../support/api.js';
import { startOsv } from '../support/osv.js';
import { using } from '../support/packages.js';
import { registryForTest } from '../support/registry.js';

const check = (osv, packages) =>
  new OsvClient(osv, new AbortController().signal).check(
    new Map(packages.map(([registryType, identifier, version]) => [identifier, { registryType, identifier, version }])),
  );

test('queries go in batches of 1,000, and only those with more pages are asked again', async () => {
  const osv = await startOsv({ 'p1100@1.0.0': ['A-1', 'A-2', 'A-3', 'A-withdrawn', 'A-5'], 'p7@1.0.0': ['B-1'] });
  const answers = await check(
    osv,
    Array.from({ length: 1200 }, (_, index) => ['npm', `p${index}`, '1.0.0']),
  );
  expect(osv.batches.map(({ length }) => length)).toEqual([1000, 200, 1, 1]);
  expect(['p1100', 'p7', 'p8'].map((name) => answers.get(name).advisories.map(({ id }) => id))).toEqual([
    ['A-1', 'A-2', 'A-3', 'A-5'],
    ['B-1'],
    [],
  ]);
});

test('an ecosystem that it lacks, or a package without a release, is not checked and spoils no other', async () => {
  const osv = await startOsv({ 'a-b@1.0': ['PYSEC-1'] });
  const answers = await check(osv, [
    ['nuget', 'Lib', '1.0.0'],
    ['oci', 'image:1.0.0'],
    ['npm', 'loose'],
    ['pypi', 'A_b', '1.0'],
  ]);
  expect(['Lib', 'image:1.0.0', 'loose'].map((name) => answers.get(name).failure)).toEqual(
    Array(3).fill(expect.any(String)),
  );
  expect(answers.get('A_b').advisories).toEqual([{ id: 'PYSEC-1', summary: 'About PYSEC-1', malicious: false }]);
});

test('crates and Maven artifacts are asked about under the names that OSV has for them', async () => {
  const osv = await startOsv({ 'pad@1.0.0': ['RUSTSEC-1'], 'org.corp:pad@2.0': ['GHSA-1'] });
  const answers = await check(osv, [
    ['cargo', 'pad', '1.0.0'],
    ['maven', 'org.corp/pad', '2.0'],
  ]);
  expect(osv.batches.flat().map((query) => query.package.ecosystem)).toEqual(['crates.io', 'Maven']);
  expect([...answers.values()].map(({ advisories }) => advisories[0].id)).toEqual(['RUSTSEC-1', 'GHSA-1']);
});

test.each([
  ['MAL-1', 'npm', 'pad', '1.0.1', true],
  ['MAL-1', 'npm', 'pad', 'v1.0.1', true],
  ['MAL-1', 'npm', 'pad', '1.0.0', false],
  ['MAL-1', 'npm', 'pad', '1.0.10', false],
  ['MAL-1', 'npm', 'pad', '1.0.1-rc.1', false],
  ['MAL-1', 'npm', 'pad', '3.0.0', true],
  ['MAL-1', 'npm', 'all-bad', '1.0.0', true],
  ['MAL-1', 'npm', 'unmentioned', '1.0.0', true],
  ['MAL-1', 'pypi', 'py-pad', '2.0.0', true],
  ['MAL-1', 'pypi', 'py-pad', '2.1-RC1', true],
  ['MAL-1', 'pypi', 'py-pad', '2.1', false],
  ['MAL-1', 'cargo', 'pad', '1.0.1', false],
  ['GHSA-1', 'npm', 'pad', '1.0.0', true],
])('%s, with an open range beside its lists, counts for %s %s %s: %s', async (id, kind, name, version, counts) => {
  const osv = await startOsv({ [`${name}@${version}`]: [id] });
  osv.affected[id] = [
    ['npm', 'pad', ['1.0.1']],
    ['npm', 'pad', ['3.0.0']],
    ['npm', 'all-bad', undefined],
    ['PyPI', 'Py_Pad', ['2.0', '2.1rc1']],
    ['crates.io', 'pad', ['0.1.0']],
  ].map(([ecosystem, name, versions]) => ({
    package: { ecosystem, name },
    versions,
    ranges: [{ type: 'ECOSYSTEM', events: [{ introduced: '0' }] }],
  }));
  const { advisories } = (await check(osv, [[kind, name, version]])).get(name);
  expect(advisories.map((advisory) => advisory.id)).toEqual(counts ? [id] : []);
});

test('advisories are shown and refreshed, an outage reads as not checked, and malware places one hold', async () => {
  const osv = await startOsv();
  const { admin, key } = await registryForTest({ config: { advisories: { url: osv.url, intervalSeconds: 1 } } });
  const [name, reader] = ['com.example/pad', await key('reader')];
  const shown = async () => (await reader.get(x(name))).body.advisories;
  await admin.publish(name, using('npm', 'pad', '1.0.0'));
  await expect.poll(shown).toEqual({ status: 'none_known', ids: [] });
  osv.down = true;
  await expect.poll(shown).toEqual({ status: 'not_checked', ids: [] });
  await expect
    .poll(() => admin.read(`${X}/status`))
    .toMatchObject({ failingJobs: [{ error: expect.stringContaining('503') }] });
  Object.assign(osv, { down: false, known: { 'pad@1.0.0': ['GHSA-1'] } });
  await expect.poll(shown).toEqual({ status: 'found', ids: ['GHSA-1'] });

  osv.known['pad@1.0.0'].push('MAL-2026-1');
  await expect.poll(reader.listed).toEqual([]);
  expect(await admin.read(`${x(name, '1.0.0')}/review`)).toMatchObject({
    holds: [{ cause: 'advisory' }],
    advisories: [{ advisories: [{ id: 'MAL-2026-1', malicious: true }, { summary: 'About GHSA-1' }] }],
  });
  await admin.ok('put', `${x(name)}/hold`, { status: 'none' });
  osv.known['pad@1.0.0'].push('GHSA-2');
  await expect.poll(shown).toEqual({ status: 'found', ids: ['MAL-2026-1', 'GHSA-1', 'GHSA-2'] });
});

test('a failing service is still shown after a restart', async () => {
  const osv = Object.assign(await startOsv(), { down: true });
  const first = await registryForTest({ config: { advisories: { url: osv.url } } });
  await first.admin.publish('com.example/pad', using('npm', 'pad', '1.0.0'));
  const failing = async ({ admin }) => (await admin.read(`${X}/status`)).failingJobs;
  await expect.poll(() => failing(first)).toHaveLength(1);
  await first.stop();
  const second = await registryForTest({ env: first.env, without: ['advisories'] });
  expect(await failing(second)).toMatchObject([{ job: 'advisories:service' }]);
});

test('a name with an advisory needs attention, until the checks are turned off', async () => {
  const osv = await startOsv({ 'pad@1.0.0': ['GHSA-1'] });
  const checking = await registryForTest({ config: { advisories: { url: osv.url } } });
  for (const name of ['pad', 'sound']) await checking.admin.publish(`com.example/${name}`, using('npm', name, '1.0.0'));
  const names = async ({ admin }, query = '') =>
    (await admin.read(`${X}/servers${query}`)).names.map(({ name, advisories }) => [name, advisories?.ids]);
  await expect
    .poll(async () => (await checking.admin.read(x('com.example/sound'))).advisories.status)
    .toBe('none_known');
  await expect.poll(() => names(checking, '?attention=true')).toEqual([['com.example/pad', ['GHSA-1']]]);

  await checking.stop();
  const off = await registryForTest({ env: checking.env, config: {} });
  expect(await names(off, '?attention=true')).toEqual([]);
  expect(await names(off)).toEqual([
    ['com.example/pad', undefined],
    ['com.example/sound', undefined],
  ]);
});

test('a rule waits for the advisories, and passes only a release that has none', async () => {
  const osv = await startOsv({ 'pad@1.2.0': ['GHSA-1'] });
  const { admin, key } = await registryForTest({
    config: { advisories: { url: osv.url }, review: { rules: [{ name: 'all', servers: '*' }] } },
  });
  const [name, owner] = ['com.example/pad', await key('publisher', { namespaces: ['com.example'] })];
  for (const [who, version] of [
    [admin, '1.0.0'],
    [owner, '1.1.0'],
    [owner, '1.2.0'],
  ])
    await who.publish(name, { version, ...using('npm', 'pad', version) });
  await expect
    .poll(() => admin.read(`${X}/reviews`))
    .toMatchObject({ reviews: [{ version: '1.2.0', unmetRules: ['all: a package has a known advisory'] }] });
  expect(await admin.listed()).toEqual([`${name}@1.0.0`, `${name}@1.1.0`]);
});
