import { cut } from '../text.js';

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Counts nested values too, and stops at the limit. */
export function hasAtMostValues(root: unknown, limit: number): boolean {
  const values = [root];
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    for (const child of Object.values(value)) if (values.push(child) > limit) return false;
  }
  return true;
}

/** Whether the value's JSON is about this many characters at most. It stops at the limit. */
export function isShorterThan(root: unknown, limit: number): boolean {
  const values = [root];
  let length = 0;
  for (const value of values) {
    length += typeof value === 'string' ? value.length + 4 : 4;
    if (length + values.length > limit) return false;
    if (typeof value !== 'object' || value === null) continue;
    if (Array.isArray(value) && value.length > limit) return false;
    for (const key in value) if (values.push(key, (value as JsonObject)[key]) > limit) return false;
  }
  return true;
}

const LONGEST_QUOTE = 100;

/** Someone's text for a message: bounded, and with nothing in it that a terminal or a database would act on. */
export function quote(text: string): string {
  const clipped = text.length > LONGEST_QUOTE ? `${cut(text, LONGEST_QUOTE)}…` : text;
  return JSON.stringify(clipped).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

/** Builds paths such as `packages[0].version` and `_meta["com.example/build"]`. */
export function childPath(parent: string, key: string | number): string {
  if (typeof key === 'number') return `${parent}[${key}]`;
  if (!/^[\w$-]{1,100}$/.test(key)) return `${parent}[${quote(key)}]`;
  return parent ? `${parent}.${key}` : key;
}
