// The SQL side of access. It only narrows what is read: every row still goes through the disclosure function.
import { or, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import type { Reach } from '../domain/access/access.js';
import type { Selection } from '../domain/catalogue/collection.js';
import { textArray } from './bulk.js';

const escapeLike = (text: string): string => text.replace(/[\\%_]/g, '\\$&');

export const containsText = (column: PgColumn, text: string): SQL =>
  sql`lower(${column}) like ${`%${escapeLike(text.toLowerCase())}%`}`;

export const endsWith = (column: PgColumn | SQL, text: string): SQL => sql`${column} like ${`%${escapeLike(text)}`}`;

const likeOf = (pattern: string): string => escapeLike(pattern).replace(/\*+/g, '%');

export const looksForText = (pattern: string): boolean => /^\*.+\*$/s.test(pattern);

export const selectedBy = (name: PgColumn, { include, exclude }: Selection): SQL =>
  sql`(${name} like any(${textArray(include.map(likeOf))}) and not ${name} like any(${textArray(exclude.map(likeOf))}))`;

export const fitsPattern = (column: PgColumn | SQL, pattern: string | undefined): SQL | undefined =>
  pattern === undefined ? undefined : sql`${column} like ${likeOf(pattern)}`;

/** A person's filter. One of the form `*text*` looks for that text, so there letter case does not matter. */
export const fitsFilter = (column: PgColumn | SQL, pattern: string | undefined): SQL | undefined =>
  pattern !== undefined && looksForText(pattern)
    ? sql`${column} ilike ${likeOf(pattern)}`
    : fitsPattern(column, pattern);

export function overseenBy(name: PgColumn | SQL, { everything, namespaces }: Reach): SQL {
  if (everything || namespaces.length === 0) return everything ? sql`true` : sql`false`;
  const prefixes = namespaces.flatMap((namespace) => [`${escapeLike(namespace)}/%`, `${escapeLike(namespace)}.%`]);
  return sql`${name} like any(${textArray(prefixes)})`;
}

export const admits = (name: PgColumn, audiences: PgColumn, reach: Reach): SQL | undefined =>
  reach.everything ? undefined : or(overseenBy(name, reach), sql`${audiences} && ${textArray(reach.audiences)}`);
