// How a queue finds the item that it cannot handle, and remembers it.
import type { Schemas } from '../generated/api.js';
import { expectedIn, rootMessageOf, rootOf } from './errors.js';
import { cut, storable } from './text.js';

const MOST_LISTED = 100;
const LONGEST_REASON = 300;

/** Plain data, so that it can be kept in a job's progress. */
export type SetAside = Omit<Schemas['SetAside'], 'queue'>;

export const nothingAside = (): SetAside => ({ count: 0, items: [] });

export function takeBack(aside: SetAside, items: string[]): void {
  if (aside.items.length === 0) return;
  const gone = new Set(items);
  const kept = aside.items.filter(({ item }) => !gone.has(item));
  aside.count -= aside.items.length - kept.length;
  aside.items = kept;
}

export function putAside(aside: SetAside, item: string, cause: unknown): void {
  takeBack(aside, [item]);
  const reason = storable(cut(rootMessageOf(cause), LONGEST_REASON));
  aside.count += 1;
  aside.items = [...aside.items, { item, reason, at: new Date().toISOString() }].slice(-MOST_LISTED);
}

/** The SQLSTATE classes of a bad value, a broken constraint, a limit and a trigger's refusal. */
const REFUSED_DATA = /^(?:22|23|54|P0)\w{3}$/;

/** Whether the same data would fail again. Anything else may be an outage, for which no item is given up. */
export function isFaultOfData(error: unknown): boolean {
  const expected = expectedIn(error);
  if (expected) return expected.code !== 'unavailable';
  const root = rootOf(error) as { code?: unknown } | undefined;
  return root instanceof TypeError || root instanceof RangeError || REFUSED_DATA.test(String(root?.code));
}

/** Does the work in order, in ever smaller parts where it fails for its items, until a bad one stands alone. */
export async function inHalves<Item>(
  items: Item[],
  work: (part: Item[]) => Promise<unknown>,
  refuse: (item: Item, error: unknown) => unknown,
  isFaultOfItems: (error: unknown) => boolean | Promise<boolean> = isFaultOfData,
): Promise<void> {
  if (items.length === 0) return;
  try {
    await work(items);
  } catch (error) {
    if (!(await isFaultOfItems(error))) throw error;
    if (items.length === 1) return void (await refuse(items[0] as Item, error));
    const middle = items.length >> 1;
    for (const half of [items.slice(0, middle), items.slice(middle)])
      await inHalves(half, work, refuse, isFaultOfItems);
  }
}
