import { fileURLToPath } from 'node:url';
import { DrizzleQueryError, type SQL } from 'drizzle-orm';
import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';
import type { Logger } from 'pino';
import { RegistryError, rootMessageOf } from '../domain/errors.js';

/** What a query runs on: the database itself, or one transaction. */
export type Db = PgDatabase<PgQueryResultHKT>;

export interface Database {
  kind: 'postgresql' | 'embedded';
  db: Db;
  /** How the connection falls short of a verified one, where `sslmode` allowed that and did not ask for it. */
  weakness?: string;
  /** Aborts with the reason if the embedded database ends itself. Only a new process can open it again. */
  crashed?: AbortSignal;
  /** Inside `work`, use only `tx`: the embedded database has one connection, and `db` would wait for it forever. */
  transaction<T>(work: (tx: Db) => Promise<T>, mode?: 'snapshot'): Promise<T>;
  close(): Promise<void>;
}

export interface Opening {
  /** Deletes an embedded database first. */
  fresh?: boolean;
  /** For a restore: lifts the limits on how long a statement may take, and does not count as a replica. */
  patient?: boolean;
  /** Gives up waiting for PostgreSQL. */
  signal?: AbortSignal;
  logger?: Pick<Logger, 'warn'>;
  beforeMigrating?(db: Db): Promise<void>;
}

/** Drizzle's own message holds the statement and not the reason, and an outage's holds neither. */
export const withItsReason = (error: unknown): unknown =>
  error instanceof DrizzleQueryError || error instanceof RegistryError
    ? new Error(`Cannot use the database: ${rootMessageOf(error)}`)
    : error;

/** The rows of a plain statement, which both drivers give in the same way. */
export const rowsOf = async <Row>(db: Db, statement: SQL): Promise<Row[]> =>
  ((await db.execute(statement)) as { rows: Row[] }).rows;

/** Put it before a statement that is sent very often and whose best plan does not depend on its parameters. */
export const PLAN_ONCE = '/* plan once */';

export const DRIZZLE_OPTIONS = { casing: 'snake_case' } as const;

export const MIGRATIONS = { migrationsFolder: fileURLToPath(new URL('../../migrations', import.meta.url)) };
