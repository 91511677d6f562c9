import { fileURLToPath } from 'node:url';
import { DrizzleQueryError, type SQL } from 'drizzle-orm';
import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';
import { rootMessageOf } from '../domain/errors.js';

/** What a query runs on: the database itself, or one transaction. */
export type Db = PgDatabase<PgQueryResultHKT>;

export interface Database {
  kind: 'postgresql' | 'embedded';
  db: Db;
  /** Inside `work`, use only `tx`: the embedded database has one connection, and `db` would wait for it forever. */
  transaction<T>(work: (tx: Db) => Promise<T>, mode?: 'snapshot'): Promise<T>;
  close(): Promise<void>;
}

export interface Opening {
  /** Deletes an embedded database first. */
  fresh?: boolean;
  /** Lifts the limits on how long a statement may take. */
  patient?: boolean;
  beforeMigrating?(db: Db): Promise<void>;
}

/** Drizzle's own message holds the statement and not the reason. */
export const withItsReason = (error: unknown): unknown =>
  error instanceof DrizzleQueryError ? new Error(`Cannot use the database: ${rootMessageOf(error)}`) : error;

/** The rows of a plain statement, which both drivers give in the same way. */
export const rowsOf = async <Row>(db: Db, statement: SQL): Promise<Row[]> =>
  ((await db.execute(statement)) as { rows: Row[] }).rows;

export const DRIZZLE_OPTIONS = { casing: 'snake_case' } as const;

export const MIGRATIONS = { migrationsFolder: fileURLToPath(new URL('../../migrations', import.meta.url)) };
