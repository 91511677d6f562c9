// How a page was left, such as what was unfolded. It lasts through Back and a reload, until the tab closes or signs out.
import { useState } from 'preact/hooks';

const PREFIX = 'lookout.kept ';

export const recall = <Value>(name: string, fallback: Value): Value =>
  JSON.parse(sessionStorage.getItem(PREFIX + name) ?? 'null') ?? fallback;

/** What is false or 0 is the usual state, and takes no room. */
export function keep(name: string, value: unknown): void {
  if (value) sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  else sessionStorage.removeItem(PREFIX + name);
}

export function useKept(name: string): [isOn: boolean, set: (isOn: boolean) => void] {
  const [, setChanges] = useState(0);
  function set(isOn: boolean): void {
    keep(name, isOn);
    setChanges((count) => count + 1);
  }
  return [recall(name, false), set];
}
