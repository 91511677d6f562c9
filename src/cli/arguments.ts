import { InvalidArgumentError } from 'commander';
import { isObject } from '../domain/document/json.js';

/** Gathers a list from commas and from a repeated flag. */
export function list(text: string, earlier: string[] = []): string[] {
  const items = text.split(',').map((item) => item.trim());
  return [...earlier, ...items.filter(Boolean)];
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function spanMs(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  return amount ? Number(amount) * (UNIT_MS[unit] ?? 0) : undefined;
}

/** In milliseconds. A bare number is seconds. */
export function timeout(text: string): number {
  const span = spanMs(/^\d+$/.test(text) ? `${text}s` : text);
  if (!span || span > 2 ** 31 - 1) throw new InvalidArgumentError('Give a span such as 90s, 10m or 2h, up to 24d.');
  return span;
}

export function seconds(text: string): number {
  const span = spanMs(/^\d+$/.test(text) ? `${text}s` : text);
  if (span === undefined) throw new InvalidArgumentError('Give a span such as 90s, 12h or 7d.');
  return span / 1000;
}

function time(text: string, direction: 1 | -1): string {
  const span = spanMs(text);
  if (span !== undefined) return new Date(Date.now() + direction * span).toISOString();
  const day = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/.exec(text)?.[1];
  // Date reads 30 February as a day in March.
  if (!day || Number.isNaN(Date.parse(text)) || !new Date(day).toISOString().startsWith(day)) {
    throw new InvalidArgumentError(
      'Give a date (2030-01-31), a time with its zone (2030-01-31T09:00Z) or a span (7d).',
    );
  }
  return new Date(text).toISOString();
}

export const pastTime = (text: string): string => time(text, -1);
export const futureTime = (text: string): string => time(text, 1);

export function jsonObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {}
  throw new InvalidArgumentError(`Give a JSON object, such as '{"repo": "docs"}'.`);
}
