// What a detector finds, and the search that those for secrets and personal data share.

export type Kind = 'secret' | 'personal_data' | 'instruction';

export interface Span {
  start: number;
  end: number;
}

export interface Form {
  /** Global and bounded. Where it has a group, the match ends with it, and the rest is only context. */
  pattern: RegExp;
  /** The start of the candidate that passes a check, such as a checksum. Empty if none does. */
  validPart?: (candidate: string) => string;
  /** Whether a valid one may begin inside one that is not. Only for short forms, or the time would not be linear. */
  overlaps?: boolean;
}

export const where =
  (isValid: (candidate: string) => boolean) =>
  (candidate: string): string =>
    isValid(candidate) ? candidate : '';

export function* spansOfForms(text: string, forms: Form[]): Generator<Span> {
  for (const { pattern, validPart, overlaps } of forms) {
    for (let from = 0; ; ) {
      pattern.lastIndex = from;
      const match = pattern.exec(text);
      if (!match) break;
      const candidate = match[1] ?? match[0];
      const start = match.index + match[0].length - candidate.length;
      const { length } = validPart?.(candidate) ?? candidate;
      from = length > 0 ? start + length : overlaps ? start + 1 : start + candidate.length;
      if (length > 0) yield { start, end: start + length };
    }
  }
}
