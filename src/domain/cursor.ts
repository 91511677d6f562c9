import type { ZodType } from 'zod';
import type { Schemas } from '../generated/api.js';
import { checkJsonSafety } from './contract.js';
import { RegistryError } from './errors.js';

const DEFAULT_PAGE = 30;
const LARGEST_PAGE = 100;

export const pageSize = (limit: number | undefined): number => Math.min(limit ?? DEFAULT_PAGE, LARGEST_PAGE);

/** base64url, because VS Code puts a cursor into a URL without encoding it. */
export const encodeCursor = (position: unknown): string => Buffer.from(JSON.stringify(position)).toString('base64url');

export function decodeCursor<T>(cursor: string | undefined, shape: ZodType<T>): T | undefined {
  if (cursor === undefined) return undefined;
  try {
    const position = shape.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    if (checkJsonSafety(position).length === 0) return position;
  } catch {
    // Refused below, like any other text that is not one of our cursors.
  }
  throw new RegistryError('bad_request', 'cursor: use the nextCursor of an earlier page, unchanged');
}

/** Another page follows if `rows`, read with a limit one above `size`, has that extra row, or was `cut` for its bytes. */
export function pageOf<T>(
  rows: T[] & { cut?: boolean },
  size: number,
  positionOf: (last: T) => unknown,
): { items: T[]; metadata: Schemas['Page'] } {
  const items = rows.slice(0, size);
  const last = items.at(-1);
  const nextCursor = (rows.length > size || rows.cut) && last ? encodeCursor(positionOf(last)) : undefined;
  return { items, metadata: { count: items.length, nextCursor } };
}
