// What one comparison, such as `>=1.4` or `^2.0.1`, means for each kind of package.
import { satisfies as fitsPep440, valid as isPep440, validRange as isPep440Range } from '@renovatebot/pep440';
import semver from 'semver';

export interface Comparison {
  /** With nothing left implied. */
  text: string;
  holds(release: string): boolean;
}

export interface Notation {
  /** Undefined if it cannot be read. The operator may be empty. */
  compare(operator: string, version: string): Comparison | undefined;
  /** The forms in which a release is compared: none for a tag or a digest. */
  formsOf(release: string): string[];
}

/** Such as `^1.4.0` or `1.4.x`. */
export const isFamily = (operator: string, version: string): boolean =>
  /^[~^]/.test(operator) || (!/^[<>!]/.test(operator) && /(?:^|\.)[x*]$/i.test(version));

const pep440: Notation = {
  compare(operator, version) {
    const text = `${operator.replace(/^=?$/, '==')}${version.replace(/\.x$/i, '.*')}`;
    if (text === '==*') return { text: '*', holds: () => true };
    if (!isPep440Range(text) || !isPep440(version.replace(/\.[x*]$/i, ''))) return undefined;
    return { text, holds: (release) => fitsPep440(release, text, { prereleases: true }) };
  },
  formsOf: (release) => (isPep440(release) ? [release] : []),
};

/** Semantic versions, and NuGet's, which may have a fourth number. */
const FULL = /^v?(\d+(?:\.\d+){2,})(?:(?:-|(?=alpha|beta|rc))([\da-z-]+(?:\.[\da-z-]+)*))?(?:\+[\da-z.-]+)?$/i;
const FOURTH_NUMBER = /^v?(?:\d+\.){3}/;
const PARTIAL = /^v?(?:[x*]|\d+)(?:\.(?:[x*]|\d+)){0,2}$/i;

function comparePrereleases(a: string[], b: string[]): number {
  if (a.length === 0 || b.length === 0) return b.length - a.length;
  const orders = a.slice(0, b.length).map((part, index) => semver.compareIdentifiers(part, b[index] as string));
  return orders.find(Boolean) ?? a.length - b.length;
}

function partsOf(version: string): { numbers: number[]; prerelease: string[] } {
  const [, numbers = '', prerelease] = FULL.exec(version) ?? [];
  return { numbers: numbers.split('.').map(Number), prerelease: prerelease?.split('.') ?? [] };
}

const ORDERS: Record<string, (order: number) => boolean> = {
  '': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

function compareWithFull(operator: string, version: string): Comparison | undefined {
  const accepts = ORDERS[operator];
  if (!accepts) return undefined;
  const own = partsOf(version);
  return {
    text: `${operator || '='}${version.replace(/^v/i, '')}`,
    holds(release) {
      const { numbers, prerelease } = partsOf(release);
      for (let index = 0; index < Math.max(numbers.length, own.numbers.length); index++) {
        const order = (numbers[index] ?? 0) - (own.numbers[index] ?? 0);
        if (order !== 0) return accepts(order);
      }
      return accepts(comparePrereleases(prerelease, own.prerelease));
    },
  };
}

/** `1.4`, `1.x`, `^1.4.0` and `~1.4.0` stand for the bounds that npm gives them. */
function compareWithShorthand(operator: string, version: string): Comparison | undefined {
  const options = { includePrerelease: true, loose: true };
  if (/[x*]\.\d/i.test(version) || !semver.validRange(operator + version, options)) return undefined;
  const bounds = (new semver.Range(operator + version, options).set[0] ?? [])
    .filter(({ value }) => value !== '')
    .flatMap((bound) => compareWithFull(bound.operator, bound.semver.version) ?? []);
  return {
    text: isFamily(operator, version) ? operator + version : bounds.map(({ text }) => text).join(' ') || '*',
    holds: (release) => bounds.every(({ holds }) => holds(release)),
  };
}

const comparable = (release: string): string[] => (FULL.test(release) ? [release] : []);

const semantic: Notation = {
  compare(written, version) {
    const operator = written.replace(/^={1,3}$/, '');
    if (FULL.test(version) && !/^[~^]/.test(operator)) return compareWithFull(operator, version);
    const isReadable = (FULL.test(version) || PARTIAL.test(version)) && !/^(?:~=|!=)$/.test(operator);
    return isReadable && !FOURTH_NUMBER.test(version) ? compareWithShorthand(operator, version) : undefined;
  },
  formsOf: (release) => comparable(release.replace(/^[=\s]+/, '').trim()),
};

/** For a registry that takes only semantic versions, where a fourth number names no release. */
const threeNumbers: Notation = {
  ...semantic,
  compare: (operator, version) => (FOURTH_NUMBER.test(version) ? undefined : semantic.compare(operator, version)),
};

const BEFORE_VARIANT = /^v?\d+(?:\.\d+)+(?:-?(?:alpha|beta|rc|pre|preview)(?:[.-]?\d+)*(?![a-z]))?/i;

/** An image's tag may add a variant, as 1.2.3-alpine does, so it is also compared without that. */
const image: Notation = {
  ...semantic,
  formsOf: (tag) => (FULL.test(tag) ? [...new Set([tag, BEFORE_VARIANT.exec(tag)?.[0] ?? tag])] : []),
};

/** `1.4` as `1.4.0`. */
export const withZeros = (version: string): string =>
  /^v?\d+(?:\.\d+)?$/.test(version) ? `${version}.0.0`.split('.').slice(0, 3).join('.') : version;

/** NuGet ignores letter case, and takes `1.4` for `1.4.0`. */
const nuget: Notation = {
  compare: (operator, version) =>
    semantic.compare(operator, (operator === '>' ? withZeros(version) : version).toLowerCase()),
  formsOf: (release) => comparable(withZeros(release).toLowerCase()),
};

const NOTATIONS = new Map(Object.entries({ pypi: pep440, nuget, oci: image, npm: threeNumbers, cargo: threeNumbers }));

export const notationOf = (registryType: string): Notation => NOTATIONS.get(registryType) ?? semantic;
