// Reads a whole list, page by page, within limits that hold for all its pages together.

import type { Connection } from './connection.js';
import { notMcp, RPC_CODES, RpcFailure, ServerFailure, timedOut } from './failure.js';
import { type Fields, hasFields, MOST_LIST_LEVELS } from './messages.js';

export const LISTS = {
  tools: { method: 'tools/list', feature: 'tools', most: 1000 },
  prompts: { method: 'prompts/list', feature: 'prompts', most: 1000 },
  resourceTemplates: { method: 'resources/templates/list', feature: 'resources', most: 1000 },
  resources: { method: 'resources/list', feature: 'resources', most: 10_000 },
} as const;

export type ListKind = keyof typeof LISTS;

export interface Listing {
  /** For all pages together. */
  timeoutMs: number;
  signal?: AbortSignal;
}

const MOST_MEBIBYTES = 4;
const MAX_VALUES = 20_000;
const MAX_EMPTY_PAGES = 10;

const invalid = (message: string): ServerFailure => new ServerFailure('invalid', message);

export function requireModestShape(root: unknown): void {
  const values: [unknown, number][] = [[root, 1]];
  for (const [value, depth] of values) {
    if (typeof value !== 'object' || value === null) continue;
    if (depth > MOST_LIST_LEVELS) throw invalid(`The answer is nested more than ${MOST_LIST_LEVELS} levels deep`);
    for (const child of Object.values(value))
      if (values.push([child, depth + 1]) > MAX_VALUES) throw invalid(`A definition has more than ${MAX_VALUES} parts`);
  }
}

/** Some languages write a missing field as null. */
const withoutNulls = (item: unknown): unknown =>
  hasFields(item) ? Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null)) : item;

/** A server that announces nothing at all is asked for tools, since clients of the older SDK ask it too. */
export function offersList(connection: Connection, kind: ListKind): boolean {
  const announces = ({ feature }: { feature: string }): boolean => connection.announces(feature);
  return announces(LISTS[kind]) || (kind === 'tools' && !Object.values(LISTS).some(announces));
}

/** Many servers announce resources and have no method for templates. */
function meansNone(connection: Connection, kind: ListKind, failure: unknown): boolean {
  if (!(failure instanceof ServerFailure)) return false;
  if (kind === 'tools')
    return (
      !connection.announces('tools') &&
      (failure instanceof RpcFailure || failure.kind === 'down' || (failure.kind === 'invalid' && !!failure.answer))
    );
  return failure instanceof RpcFailure && failure.fault.code === RPC_CODES.methodNotFound;
}

/** The items as the server sent them, each once. `items` is filled as they come, and keeps them if the list fails. */
export async function readList(
  connection: Connection,
  kind: ListKind,
  { timeoutMs, signal }: Listing,
  items: unknown[] = [],
): Promise<unknown[]> {
  if (!offersList(connection, kind)) return items;
  const { method, most } = LISTS[kind];
  const texts = new Set<string>();
  const cursors = new Set<string>();
  const endsAt = performance.now() + timeoutMs;
  let length = 0;
  let emptyPages = 0;
  for (let cursor: string | undefined; ; ) {
    let page: Fields;
    try {
      const asking = { timeoutMs: Math.max(1, endsAt - performance.now()), signal };
      page = await connection.request(method, cursor === undefined ? {} : { cursor }, asking);
    } catch (failure) {
      // A server that wrote an empty cursor for "none" may refuse to be sent it.
      if (cursor === '' && failure instanceof RpcFailure) return items;
      if (cursor === undefined && meansNone(connection, kind, failure)) return items;
      throw failure instanceof ServerFailure && failure.kind === 'timeout' && !signal?.aborted
        ? timedOut(timeoutMs)
        : failure;
    }
    const sent = page[kind] === null ? [] : page[kind];
    const next = page.nextCursor;
    const known = items.length;
    if (!Array.isArray(sent)) throw notMcp();
    for (const item of sent) {
      requireModestShape(item);
      const text = JSON.stringify(item);
      length += text.length;
      if (length > MOST_MEBIBYTES * 2 ** 20)
        throw new ServerFailure('too_large', `The server sent more than ${MOST_MEBIBYTES} MiB`);
      if (texts.has(text)) continue;
      texts.add(text);
      if (items.push(withoutNulls(item)) > most) throw invalid(`The server lists more than ${most} ${kind}`);
    }
    // Only the modern protocol treats an empty string as a real cursor. In the legacy one it ends the list.
    if (typeof next !== 'string' || (next === '' && !connection.isModern)) return items;
    const isStale = items.length === known;
    if (isStale && cursors.has(next)) return items;
    if (isStale && ++emptyPages > MAX_EMPTY_PAGES) throw invalid(`The list of ${kind} never ends`);
    length += next.length;
    cursors.add(next);
    cursor = next;
  }
}
