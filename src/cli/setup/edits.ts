import { isObject } from '../../domain/document/json.js';

/** Sets the member at a path, or without a value removes it. */
export interface Edit {
  path: string[];
  value?: unknown;
}

export const valueAt = (root: unknown, path: string[]): unknown =>
  path.reduce((node, key) => (isObject(node) && Object.hasOwn(node, key) ? node[key] : undefined), root);

/** An edit for each value that is not an object. */
export const leavesOf = (value: unknown, path: string[] = []): Edit[] =>
  isObject(value)
    ? Object.entries(value).flatMap(([key, member]) => (member === undefined ? [] : leavesOf(member, [...path, key])))
    : [{ path, value }];

/** The value that holds `value` at this path. */
export const nested = (path: string[], value: unknown): unknown =>
  path.reduceRight((inner, key) => ({ [key]: inner }), value);

/** What the data should be after an edit. */
export function edited(root: unknown, { path: [key, ...rest], value }: Edit): unknown {
  if (key === undefined) return value;
  const { [key]: old, ...others } = isObject(root) ? root : {};
  const member = edited(old, { path: rest, value });
  return member === undefined ? others : { ...others, [key]: member };
}

export const lineEndOf = (text: string): string => /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';

export const spliced = (text: string, start: number, end: number, piece = ''): string =>
  text.slice(0, start) + piece + text.slice(end);

export const lineStartAt = (text: string, offset: number): number =>
  Math.max(text.lastIndexOf('\n', offset - 1), text.lastIndexOf('\r', offset - 1)) + 1;

/** Takes the line too if nothing else is on it. */
export function without(text: string, start: number, end: number): string {
  const lineStart = lineStartAt(text, start);
  const rest = /^[ \t]*(?:\r\n|\n|\r|$)/.exec(text.slice(end))?.[0];
  const isAlone = rest !== undefined && text.slice(lineStart, start).trim() === '';
  return isAlone ? spliced(text, lineStart, end + rest.length) : spliced(text, start, end);
}
