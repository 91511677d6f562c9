import type { Schemas } from '../../generated/api.js';
import { sameJson } from '../digest.js';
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

function membersOf(value: unknown): Map<string, unknown> | undefined {
  if (isObject(value)) return new Map(Object.entries(value));
  return Array.isArray(value) ? keyed(value) : undefined;
}

/** The smallest places in which two JSON values differ. */
export function changesBetween(before: unknown, after: unknown, path = ''): Schemas['Change'][] {
  if (sameJson(before, after)) return [];
  const [old, next] = [membersOf(before), membersOf(after)];
  if (!old || !next) return [{ path, before, after }];
  const changes = [...new Set([...old.keys(), ...next.keys()])].flatMap((key) =>
    changesBetween(old.get(key), next.get(key), path ? `${path}.${key}` : key),
  );
  // Order alone can matter, as it does among a command's arguments.
  return changes.length > 0 ? changes : [{ path, before, after }];
}
