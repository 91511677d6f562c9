import { isDeepStrictEqual } from 'node:util';
import type { Schemas } from '../../generated/api.js';
import { isObject } from '../document/json.js';

/** A list whose items all have a distinct `id`, `name` or `url` is compared item by item under that key. */
function keyed(list: unknown[]): Map<string, unknown> | undefined {
  for (const field of ['id', 'name', 'url']) {
    const items = new Map(list.map((item) => [isObject(item) ? item[field] : undefined, item]));
    if (items.size === list.length && [...items.keys()].every((key) => typeof key === 'string')) {
      return items as Map<string, unknown>;
    }
  }
  return undefined;
}

interface Members {
  keys(): Iterable<string>;
  has(key: string): boolean;
  get(key: string): unknown;
}

function membersOf(value: unknown): Members | undefined {
  if (!isObject(value)) return Array.isArray(value) ? keyed(value) : undefined;
  const has = (key: string): boolean => Object.hasOwn(value, key);
  return { keys: () => Object.keys(value), has, get: (key) => (has(key) ? value[key] : undefined) };
}

function* keysOf(old: Members, next: Members): Generator<string> {
  yield* old.keys();
  for (const key of next.keys()) if (!old.has(key)) yield key;
}

const MOST_CHANGES = 200;
const LONGEST_PATH = 300;

/** A path is repeated for each change under it, so a long one is cut. */
export const pathTo = (parent: string, key: string): string => {
  if (parent.length > LONGEST_PATH) return parent;
  const shown = key.length > LONGEST_PATH ? `${key.slice(0, LONGEST_PATH).toWellFormed()}…` : key;
  return parent ? `${parent}.${shown}` : shown;
};

/** The smallest places in which two JSON values differ. Where there are very many, their parent stands for them. */
export function changesBetween(before: unknown, after: unknown, path = ''): Schemas['Change'][] {
  const [old, next] = [membersOf(before), membersOf(after)];
  const whole = [{ path, before, after }];
  if (!old || !next || Array.isArray(before) !== Array.isArray(after))
    return isDeepStrictEqual(before, after) ? [] : whole;
  const changes: Schemas['Change'][] = [];
  for (const key of keysOf(old, next)) {
    if (old.get(key) === next.get(key)) continue;
    if (changes.push(...changesBetween(old.get(key), next.get(key), pathTo(path, key))) > MOST_CHANGES) return whole;
  }
  // Order alone can matter, as it does among a command's arguments.
  const isReordered = Array.isArray(before) && !isDeepStrictEqual([...old.keys()], [...next.keys()]);
  return changes.length === 0 && isReordered ? whole : changes;
}
