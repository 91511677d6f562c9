// How a page was left: what was unfolded, chosen or typed. It lasts through Back and a reload, until the tab closes or
// its person changes.
import { useMemo, useState } from 'preact/hooks';

const PREFIX = 'lookout.kept ';

export const recall = <Value>(name: string, fallback: Value): Value =>
  JSON.parse(sessionStorage.getItem(PREFIX + name) ?? 'null') ?? fallback;

/** What is false, 0 or an empty text is the usual state, and takes no room. */
export function keep(name: string, value: unknown): void {
  if (value) sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  else sessionStorage.removeItem(PREFIX + name);
}

/** A sign-in that has run out loses nothing, and the next person at the tab gets nothing of the last. */
export function keepFor(id: string): void {
  if (recall('for', id) !== id)
    for (const name of Object.keys(sessionStorage)) if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
  keep('for', id);
}

/** As `useState`, under a name among all pages. */
export function useKept<Value>(name: string, usual: Value): [value: Value, set: (value: Value) => void] {
  const [, setChanges] = useState(0);
  const text = sessionStorage.getItem(PREFIX + name);
  function set(value: Value): void {
    keep(name, value);
    setChanges((count) => count + 1);
  }
  return [useMemo(() => JSON.parse(text ?? 'null'), [text]) ?? usual, set];
}

let visit = 0;

export function setVisit(id: number): void {
  visit = id;
}

/** What is typed belongs to one entry of the history, so that a later visit does not save what was given up. */
export const ofVisit = (name: string): string => `${visit} ${name}`;

/** Never for a secret. */
export const useDraft = <Value>(name: string, usual: Value): ReturnType<typeof useKept<Value>> =>
  useKept(ofVisit(name), usual);
