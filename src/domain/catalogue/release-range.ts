// Reads a range of releases as people and advisories write it. What could mean two things is refused.
import { type Comparison, isFamily, type Notation, notationOf, withZeros } from './release-order.js';

export interface ReleaseRange {
  /** Alternatives joined by `or`, each of which is comparisons that must all hold. */
  text: string;
  /** Takes one of the notation's forms of a release. */
  holds(form: string): boolean;
}

/** Its message says what is wrong with the range. */
export class UnreadableRange extends Error {}

/** A `whole` needs no other term, as `1.4.0` or an interval does. A `family`, such as `^1.4`, may be narrowed. */
interface Term extends Comparison {
  kind: 'whole' | 'family' | 'lower' | 'upper' | 'except';
}

const VERSION = String.raw`[\w*][\w.*+-]*(?:!\d[\w.*+-]*)?`;
const SEPARATOR = String.raw`\s*(?:,\s*(?:and\s+)?|&&\s*)|\s+(?:and\s+)?|$`;
const TERM = new RegExp(
  [
    String.raw`(?:(?<interval>[[(][^[\]()]*[\])])`,
    String.raw`|(?<from>${VERSION})(?:\s+(?:-|to\s|through\s)\s*|-\s+|\s*[–—]\s*)(?<to>${VERSION})`,
    String.raw`|(?<operator>[<>]=?|={1,3}|!=|~[=>]?|\^)?\s*(?<version>${VERSION}))`,
    `(?:${SEPARATOR})`,
  ].join(''),
  'giy',
);

const allOf = (parts: Comparison[]): Comparison => ({
  text: parts.map(({ text }) => text).join(' '),
  holds: (release) => parts.every(({ holds }) => holds(release)),
});

/** Releases at and just above each version in the text. Whatever its comparisons tell apart, one of these shows. */
export function samplesOf(registryType: string, text: string): string[] {
  const numbers = (text.match(/(?:\d+!)?\d+(?:\.\d+)*/g) ?? []).map(withZeros);
  const named = [...numbers, ...(text.match(/\d[\w.!+-]*/g) ?? [])];
  const next = named.map((version) => version.replace(/\d+$/, (last) => String(Number(last) + 1)));
  const between = named.map((version) => `${version}.0.1`);
  const { formsOf } = notationOf(registryType);
  return [...new Set(['0.0.0', '999999999.0.0', ...named, ...next, ...between].flatMap(formsOf))];
}

function comparison(notation: Notation, operator: string, version: string): Comparison {
  const read = notation.compare(operator, version);
  if (!read) throw new UnreadableRange(`"${operator}${version}" is not a version or a comparison of this registry`);
  return read;
}

const span = (notation: Notation, from: string, to: string): Term => ({
  kind: 'whole',
  ...allOf([comparison(notation, '>=', from), comparison(notation, '<=', to)]),
});

/** As NuGet and Maven write it: `[1.0,2.0)`, `(,1.4]` or `[1.4.0]`. */
function interval(registryType: string, text: string): Term {
  const notation = notationOf(registryType);
  const brackets = `${text.at(0)}${text.at(-1)}`;
  const ends = text.slice(1, -1).split(',');
  const [from = '', to = ''] = ends.map((end) => withZeros(end.trim()));
  if (ends.length === 1 && brackets === '[]') return { kind: 'whole', ...comparison(notation, '=', from) };
  if (ends.length !== 2 || !(from || to)) throw new UnreadableRange(`"${text}" is not an interval such as "[1.0,2.0)"`);
  if (brackets === '()' && from && to && registryType !== 'nuget')
    throw new UnreadableRange(`"${text}" may be a list or an interval. Write "${from}, ${to}" or ">${from} <${to}"`);
  const lower = from ? [comparison(notation, text.startsWith('[') ? '>=' : '>', from)] : [];
  const upper = to ? [comparison(notation, text.endsWith(']') ? '<=' : '<', to)] : [];
  return { kind: 'whole', ...allOf([...lower, ...upper]) };
}

/** `1.4.0-1.4.3` is a span, and `1.4.0-rc.1` a prerelease. Returns nothing for the latter. */
function unspacedSpan(notation: Notation, operator: string, version: string): Term | undefined {
  if (operator.startsWith('=')) return undefined;
  const [, from = '', to = ''] = /^v?(\d+(?:\.\d+)*)-v?(\d+(?:\.(?:\d+|[x*]))*)$/i.exec(version) ?? [];
  const length = from.split('.').length;
  if (!operator && length > 1 && length === to.split('.').length) {
    const read = span(notation, from, to);
    if (read.holds(withZeros(from))) return read;
  }
  // As in 1.4.0-3, for 1.4.0 to 1.4.3, or in 1.4-2, for 1.4 to 2.
  const mayBeShortened = !operator && [0, -1].some((place) => Number(to) > Number(from.split('.').at(place)));
  if (!mayBeShortened && !/-(?:v?\d+\.[\dx*]|latest$)/i.test(version)) return undefined;
  throw new UnreadableRange(
    `"${version}" may be one release or a span. Write "=${version}", or both ends in full with " - " between them`,
  );
}

function kindOf(operator: string, version: string): Term['kind'] {
  if (operator === '!=') return 'except';
  if (operator.startsWith('>')) return 'lower';
  if (operator.startsWith('<')) return 'upper';
  return isFamily(operator, version) ? 'family' : 'whole';
}

function termsOf(registryType: string, text: string): Term[] {
  const notation = notationOf(registryType);
  const matches = [...text.matchAll(TERM)];
  const rest = text.slice(matches.reduce((length, [match]) => length + match.length, 0));
  if (rest) throw new UnreadableRange(`"${rest}" cannot be read`);
  if (!text || /[,&]$/.test(text)) throw new UnreadableRange('a version is missing beside "or" or a comma');
  return matches.map(({ groups = {} }) => {
    const { from, to, operator = '', version = '' } = groups;
    if (groups.interval) return interval(registryType, groups.interval);
    if (from && to) return span(notation, from, to);
    // As in "1.4.0, 1, 2" or "1,4,0".
    if (matches.length > 1 && !operator && /^\d+$/.test(version))
      throw new UnreadableRange(`"${version}" in a list may be a part of a version. Write each version in full`);
    return (
      unspacedSpan(notation, operator, version) ?? {
        kind: kindOf(operator, version),
        ...comparison(notation, operator, version),
      }
    );
  });
}

/** A comma or a space means "or" between versions, and "and" between the bounds of one span. */
function alternativesOf(terms: Term[], samples: string[]): Comparison[] {
  const canHold = (parts: Comparison[]): boolean => samples.some(allOf(parts).holds);
  const count = (among: Term[], kind: Term['kind']): number => among.filter((term) => term.kind === kind).length;
  const isList = count(terms, 'whole') + count(terms, 'family') === terms.length;
  if (count(terms, 'whole') === 0 && count(terms, 'family') < 2 && canHold(terms)) {
    if (count(terms, 'lower') < 2 && count(terms, 'upper') < 2) return [allOf(terms)];
    throw new UnreadableRange('it has two bounds on one side. Leave one out, or put "or" between the alternatives');
  }
  const groups: Term[][] = [];
  for (const term of terms) {
    const last = groups.at(-1);
    if (term.kind === 'upper' && last?.length === 1 && last[0]?.kind === 'lower') last.push(term);
    else groups.push([term]);
  }
  const alternatives = groups.map(allOf);
  const empty = alternatives.find((alternative) => !canHold([alternative]));
  if (empty) throw new UnreadableRange(`no release can be "${empty.text}"`);
  const overlap = samples.some((sample) => alternatives.filter(({ holds }) => holds(sample)).length > 1);
  const mayBeSwapped = terms.length === 2 && count(terms, 'lower') === 1 && count(terms, 'upper') === 1;
  if (isList || !(overlap || mayBeSwapped || count(terms, 'except') > 0)) return alternatives;
  throw new UnreadableRange('its parts may be meant together or as alternatives. Put "or" between alternatives');
}

/** Throws `UnreadableRange`. */
export function readRange(registryType: string, written: string): ReleaseRange {
  const samples = samplesOf(registryType, written);
  const alternatives = written
    .replaceAll('≥', '>=')
    .replaceAll('≤', '<=')
    .split(/\|\||,?\s+or\s+/i)
    .flatMap((part) => alternativesOf(termsOf(registryType, part.trim()), samples));
  return {
    text: [...new Set(alternatives.map(({ text }) => text))].join(' or '),
    holds: (form) => alternatives.some(({ holds }) => holds(form)),
  };
}
