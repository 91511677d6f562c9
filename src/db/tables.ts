import { getTableName, type SQL, sql } from 'drizzle-orm';
import { type Db, rowsOf } from './database.js';
import * as schema from './schema.js';

export const TABLES: string[] = Object.values(schema).map(getTableName);

export const MIGRATIONS_TABLE = 'lookout_migrations';

export const listOf = (tables: string[]): SQL =>
  sql.join(
    tables.map((table) => sql.identifier(table)),
    sql`, `,
  );

/** Those of the tables that exist, as a subquery of their ids. */
export const idsOf = (tables: string[]): SQL =>
  sql`(select oid from pg_class where relname in ${tables} and relkind = 'r' and pg_table_is_visible(oid))`;

/** A table further along the search path that this role cannot read is somebody else's. */
export const hasTable = async (db: Db, table: string): Promise<boolean> =>
  (await rowsOf(db, sql`select where has_table_privilege(to_regclass(${table})::oid, 'select')`)).length > 0;
