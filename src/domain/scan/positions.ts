// Places in a text: near a word, and before the text was rewritten.

/** Tells where an index into `text.replace(pattern, replace)` lies in `text`. */
export function originsOf(
  text: string,
  pattern: RegExp,
  replace: (match: string) => string,
): (index: number) => number {
  const starts: number[] = [];
  const shifts = [0];
  let shift = 0;
  for (const { 0: match, index } of text.matchAll(pattern)) {
    starts.push(index - shift);
    shift += match.length - replace(match).length;
    shifts.push(shift);
  }
  return (index) => {
    let low = 0;
    let high = starts.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? index) < index) low = middle + 1;
      else high = middle;
    }
    return index + (shifts[low] ?? 0);
  };
}

/** The parts of the text within `reach` of a match of `cues`. Parts that touch are one. */
export function* partsNear(text: string, cues: RegExp, reach: number): Generator<{ start: number; end: number }> {
  let part: { start: number; end: number } | undefined;
  for (const { 0: cue, index } of text.matchAll(cues)) {
    if (part && index - reach > part.end) {
      yield part;
      part = undefined;
    }
    part ??= { start: Math.max(0, index - reach), end: 0 };
    part.end = Math.min(text.length, index + cue.length + reach);
  }
  if (part) yield part;
}
