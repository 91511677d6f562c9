import fc from 'fast-check';
import { expect, it } from 'vitest';
import { comparePublication, compareVersions } from '../../src/domain/catalogue/versions.js';
import { hasSharedData, readJsonLines } from '../support/shared-data.js';

const early = (version) => ({ version, publishedAt: '2025-01-01T00:00:00Z' });
const late = (version) => ({ version, publishedAt: '2025-01-01T00:00:00.000000001Z' });

it.each([
  ['1.10.0', '1.9.0'],
  ['v2.0.0', '1.0.0'],
  ['1.0.0', '1.0.0-rc.1'],
  ['1.1.0-rc.1', '1.0.0'],
  ['1.0.0-rc.10', '1.0.0-rc.9'],
  ['1.0.0-rc.1', '1.0.0-rc'],
  ['1.0.0-a', '1.0.0-99'],
  ['1.0.0-20251225171849121', '1.0.0-20251225171849120'],
  ['0.0.1', '2025.10.23.1321'],
  ['0.0.1', '9.1'],
])('%s stays latest when %s is published after it', (higher, lower) => {
  expect(compareVersions(early(higher), late(lower))).toBeGreaterThan(0);
  expect(compareVersions(late(lower), early(higher))).toBeLessThan(0);
});

it.each([
  ['1.0.0+a', '1.0.0+b'],
  ['1.0.0', 'v1.0.0'],
  ['1.1', '2.1'],
])('%s beats %s by being published a nanosecond later', (later, earlier) => {
  expect(compareVersions(late(later), early(earlier))).toBeGreaterThan(0);
});

it('orders times with different numbers of fraction digits', () => {
  const times = ['00Z', '00.000001Z', '00.1Z', '00.12Z', '00.2Z', '01Z'];
  const releases = times.map((time) => ({ version: '1', publishedAt: `2025-01-01T00:00:${time}` }));
  expect(releases.toReversed().sort(comparePublication)).toEqual(releases);
});

it('is a total order', () => {
  const version = fc.stringMatching(/^v?[01]\.[01](\.[01])?(-(a|1|900719925474099[23])(\.[ab])?)?(\+[ab])?$/);
  const release = fc.tuple(version, fc.boolean()).map(([text, isLate]) => (isLate ? late : early)(text));
  fc.assert(
    fc.property(fc.uniqueArray(release, { selector: (item) => item.version }), (releases) => {
      const sorted = releases.toSorted(compareVersions);
      return sorted.every((a, i) => sorted.every((b, j) => Math.sign(compareVersions(a, b)) === Math.sign(i - j)));
    }),
  );
});

it.skipIf(!hasSharedData)('picks the version that the public registry calls latest', () => {
  const rows = readJsonLines('data/registry-snapshot.jsonl').map(({ server, _meta }) => ({
    ...server,
    ..._meta['io.modelcontextprotocol.registry/official'],
  }));
  const highest = new Map(rows.toSorted(compareVersions).map((row) => [row.name, row]));
  expect(highest.size).toBe(1107);
  expect([...highest.values()].filter((row) => !row.isLatest).map((row) => row.name)).toEqual([]);
});
