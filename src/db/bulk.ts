import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { Db } from './database.js';

// Rows travel as one JSON parameter: a statement with a parameter for each value is slow to build, and has a limit.

const columnName = (table: PgTable, field: string): string => toSnakeCase(getTableColumns(table)[field]?.name ?? field);

const identifierIn =
  (table: PgTable) =>
  (field: string): SQL =>
    sql`${sql.identifier(columnName(table, field))}`;

const list = (parts: SQL[]): SQL => sql.join(parts, sql`, `);

function recordset(table: PgTable, rows: object[], fields: string[]): SQL {
  const columns = getTableColumns(table);
  const encode = (column: PgColumn | undefined, value: unknown): unknown =>
    value !== null && column?.dataType === 'custom' ? column.mapToDriverValue(value) : value;
  const names = fields.map((field) => columnName(table, field));
  const records = rows.map((row) =>
    Object.fromEntries(
      fields.map((field, index) => [names[index], encode(columns[field], Reflect.get(row, field) ?? null)]),
    ),
  );
  return sql`json_populate_recordset(null::${table}, ${JSON.stringify(records)}::text::json)`;
}

/** Inserts rows that all have the same fields. With `key`, a row that exists is overwritten. */
export async function insertAll<T extends PgTable>(
  db: Db,
  table: T,
  rows: T['$inferInsert'][],
  key?: string[],
): Promise<void> {
  if (!rows[0]) return;
  const [fields, identifier] = [Object.keys(rows[0]), identifierIn(table)];
  const columns = list(fields.map(identifier));
  const overwrite = list(fields.map((field) => sql`${identifier(field)} = excluded.${identifier(field)}`));
  const onConflict = key ? sql`on conflict (${list(key.map(identifier))}) do update set ${overwrite}` : sql``;
  await db.execute(
    sql`insert into ${table} (${columns}) select ${columns} from ${recordset(table, rows, fields)} ${onConflict}`,
  );
}

/** Updates the fields that the rows have, and leaves the other columns as they are. */
export async function updateAll<T extends PgTable>(
  db: Db,
  table: T,
  rows: Partial<T['$inferInsert']>[],
  key: string[],
): Promise<void> {
  if (!rows[0]) return;
  const [fields, identifier] = [Object.keys(rows[0]), identifierIn(table)];
  const assignments = list(fields.map((field) => sql`${identifier(field)} = given.${identifier(field)}`));
  const matches = key.map((field) => sql`${table}.${identifier(field)} = given.${identifier(field)}`);
  await db.execute(
    sql`update ${table} set ${assignments} from ${recordset(table, rows, fields)} as given where ${sql.join(matches, sql` and `)}`,
  );
}

/** A list as one array parameter. */
export const textArray = (values: string[]): SQL => sql`${sql.param(values)}::text[]`;

export const isAnyOf = (column: PgColumn, values: string[]): SQL => sql`${column} = any(${textArray(values)})`;
