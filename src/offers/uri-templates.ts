// Whether a URI is one that a resource template describes. Both are compared in a plain form, since a server may read
// many spellings as one.
import type { Schemas } from '../generated/api.js';

export type UriPattern = Schemas['UriPattern'];

/** A withheld template is told by digests of its parts, so that its text reaches nobody. */
type Digest = (text: string) => string;

const MOST_DECODINGS = 3;

export function plainUri(uri: string): string {
  let text = uri;
  for (let round = 0; round < MOST_DECODINGS; round++)
    text = text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
      new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (byte) => Number.parseInt(byte, 16))),
    );
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\t\n\r]/g, '')
    .replace(/[/\\](?:\.?[/\\])*/g, '/')
    .replace(/^file:\/?(?:localhost\/)?/, 'file:/');
}

export const withoutQuery = (uri: string): string => uri.replace(/[?#].*$/s, '');

/** With a NUL for each variable. */
export const plainTemplate = (template: string): string => plainUri(template.replace(/\{[^{}]*\}/g, '\0'));

/** The parts that a template spells out. A variable stands between each two. */
export const patternOf = (template: string, digest: Digest): UriPattern =>
  plainTemplate(template)
    .split('\0')
    .map((part) => ({ length: part.length, digest: digest(part) }));

/** How many characters of a plain URI the pattern spells out, or -1. A variable stands for any text. */
export function closeness(pattern: UriPattern, uri: string, digest: Digest): number {
  let position = 0;
  for (const [index, { length, digest: wanted }] of pattern.entries()) {
    const isLast = index === pattern.length - 1;
    const lastStart = index === 0 ? 0 : uri.length - length;
    let start = isLast ? uri.length - length : position;
    if (start < position) return -1;
    while (start <= lastStart && digest(uri.slice(start, start + length)) !== wanted) start++;
    if (start > lastStart) return -1;
    position = start + length;
  }
  return pattern.reduce((total, { length }) => total + length, 0);
}
