import type { SemVer } from 'semver';
import parse from 'semver/functions/parse.js';

interface Release {
  version: string;
  /** RFC 3339 in UTC, with 0 to 9 fraction digits. */
  publishedAt: string;
}

const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Compared as text, because a Date drops everything below the millisecond. */
const sortableTime = (time: string): string => time.slice(0, 19) + time.slice(20, -1).padEnd(9, '0');

/** The test spares semver the exception that it throws and catches for each version that it cannot read. */
const asSemantic = (version: string): SemVer | null =>
  /^v?\d+\.\d+\.\d+(?:[-+]\S+)?$/.test(version) ? parse(version) : null;

/** semver rounds numbers of over 15 digits, such as timestamps, and its order is then no longer transitive. */
function comparePrereleases(a: string[], b: string[]): number {
  if (a.length === 0 || b.length === 0) return b.length - a.length;
  for (const [index, left] of a.entries()) {
    const right = b[index];
    if (right === undefined) break;
    if (left === right) continue;
    const [leftIsNumber, rightIsNumber] = [/^\d+$/.test(left), /^\d+$/.test(right)];
    if (leftIsNumber !== rightIsNumber) return leftIsNumber ? -1 : 1;
    return (leftIsNumber && left.length - right.length) || compareText(left, right);
  }
  return a.length - b.length;
}

/** Earlier first. The version's text breaks a tie, so every replica arrives at the same order. */
export function comparePublication(a: Release, b: Release): number {
  return compareText(sortableTime(a.publishedAt), sortableTime(b.publishedAt)) || compareText(a.version, b.version);
}

/** Lower first, so the greatest is the latest: any semantic version beats any other kind, else the later one wins. */
export function compareVersions(a: Release, b: Release): number {
  const [left, right] = [asSemantic(a.version), asSemantic(b.version)];
  const byVersion =
    left && right
      ? left.compareMain(right) || comparePrereleases(left.prerelease.map(String), right.prerelease.map(String))
      : Number(left !== null) - Number(right !== null);
  return byVersion || comparePublication(a, b);
}

export const highest = <T extends Release>(versions: T[]): T | undefined =>
  versions.reduce<T | undefined>((best, next) => (best && compareVersions(best, next) >= 0 ? best : next), undefined);
