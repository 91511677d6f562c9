// Writes a text again without what was found in it.
import type { Kind, Span } from './forms.js';

export interface Found extends Span {
  kind: Kind;
}

type Style = (text: string, kind: Kind) => string;

export const placeholder = (kind: Kind): string => `[redacted: ${kind.replace('_', ' ')}]`;

const mask = (text: string, letter: string, digit: string): string =>
  text
    .replace(/\\./g, '..')
    .replace(/[a-z]|[^ -~\n]/gu, letter)
    .replace(/[A-Z]/g, letter.toUpperCase())
    .replace(/\d/g, digit);

/** Keeps what a pattern tends to ask for: an address's domain, or the prefix of an issuer or a country. */
function maskInside(text: string, kind: Kind): string {
  if (kind === 'instruction' || text.includes('\\')) return mask(text, 'x', '1');
  const at = kind === 'personal_data' ? text.indexOf('@') : -1;
  if (at >= 0) return mask(text.slice(0, at), 'x', '0') + text.slice(at);
  const kept = kind === 'secret' ? 4 : 2;
  return text.slice(0, kept) + mask(text.slice(kept), 'x', '0');
}

/** The first says what went. The others keep its shape, for a schema that refuses the first. */
export const STYLES: Style[] = [
  (_text, kind) => placeholder(kind),
  (text) => mask(text, 'x', '0'),
  (text) => mask(text, 'a', '1'),
  maskInside,
];

/** Gives the parts of sorted spans that lie in a range, counted from its start. Ask for the ranges in order. */
export function cutter(spans: Found[]): (start: number, end: number) => Found[] {
  let first = 0;
  return (start, end) => {
    while ((spans[first]?.end ?? Infinity) <= start) first++;
    const parts: Found[] = [];
    for (let next = first; start < end; next++) {
      const span = spans[next];
      if (!span || span.start >= end) break;
      parts.push({ kind: span.kind, start: Math.max(span.start, start) - start, end: Math.min(span.end, end) - start });
    }
    return parts;
  };
}

/** Sorted, and with those that overlap made one. */
export function merged(spans: Found[]): Found[] {
  const result: Found[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}

function isJson(text: string): boolean {
  if (!/^\s*[[{"]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The numbers of valid JSON, and the insides of its strings. Parsing it would lose its layout and its long numbers. */
function* literalsOf(json: string): Generator<Span & { isNumber: boolean }> {
  const opening = /"|-?\d[\d.eE+-]*/g;
  for (let match = opening.exec(json); match; match = opening.exec(json)) {
    const isNumber = match[0] !== '"';
    let end = opening.lastIndex;
    while (!isNumber && json[end] !== '"') end += json[end] === '\\' ? 2 : 1;
    yield { start: isNumber ? match.index : match.index + 1, end, isNumber };
    opening.lastIndex = end + 1;
  }
}

interface Cut extends Found {
  needsQuotes?: boolean;
}

function write(text: string, cuts: Cut[], style: Style): string {
  let result = '';
  let position = 0;
  for (const { start, end, kind, needsQuotes } of cuts) {
    const replacement = style(text.slice(start, end), kind);
    result += text.slice(position, start) + (needsQuotes ? JSON.stringify(replacement) : replacement);
    position = end;
  }
  return result + text.slice(position);
}

type Test = (text: string) => boolean;

/** Nobody knows where an instruction ends, so the whole string goes. */
const whole = (text: string): Found => ({ kind: 'instruction', start: 0, end: text.length });

function cutsInJson(json: string, spans: Found[], isInstruction: Test): Cut[] {
  const cuts: Cut[] = [];
  const within = cutter(spans);
  for (const { start, end, isNumber } of literalsOf(json)) {
    const literal = json.slice(start, end);
    const parts = !isNumber && isInstruction(literal) ? [whole(literal)] : within(start, end);
    if (isNumber && parts[0]) cuts.push({ kind: parts[0].kind, start, end, needsQuotes: true });
    else for (const part of parts) cuts.push({ kind: part.kind, start: start + part.start, end: start + part.end });
  }
  return cuts;
}

/** The text in each style. JSON stays JSON. Give `isInstruction` only if the text holds one. */
export function replaced(text: string, spans: Found[], styles: Style[], isInstruction?: Test): string[] {
  const inEachStyle = (cuts: Cut[]): string[] => styles.map((style) => write(text, cuts, style));
  if (!isJson(text)) return inEachStyle(isInstruction ? [whole(text)] : spans);
  const cuts = cutsInJson(text, spans, isInstruction ?? (() => false));
  const texts = inEachStyle(cuts);
  // An instruction may be spread over several strings.
  const remains = isInstruction && (!cuts.some(({ kind }) => kind === 'instruction') || isInstruction(texts[0] ?? ''));
  return remains ? inEachStyle([{ ...whole(text), needsQuotes: true }]) : texts;
}
