// Copies every table out as JSON Lines, and back in. Rows are moved as the database has them, whatever their schema.
import { randomUUID } from 'node:crypto';
import { getTableName, type SQL, sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { z } from 'zod';
import { messageOf } from '../domain/errors.js';
import { type Database, type Db, MIGRATIONS, rowsOf } from './database.js';
import { closeTables } from './grants.js';
import { endAllLeases } from './jobs.js';
import { applyMigrations } from './migrations.js';
import * as schema from './schema.js';
import { hasTable, idsOf, listOf, TABLES } from './tables.js';
import { upgradeRows } from './upgrade-rows.js';

const FORMAT = 'lookout-backup';
const ROWS_A_FETCH = 100;
const BYTES_AN_INSERT = 2 ** 20;
/** These hold what people have just typed, and a confirmation that came back could be used a second time. */
const SHORT_LIVED: string[] = [schema.replicaMessages, schema.confirmations].map(getTableName);

/** `migrations` is how many had been applied, which names the schema of the rows that follow. */
const header = z.object({ format: z.literal(FORMAT), migrations: z.int().positive(), createdAt: z.string() });
const tableAndRow = z.tuple([z.string(), z.looseObject({})]);
const trailer = z.object({ rows: z.int() });

/** Some line readers take these two for line ends. */
const onOneLine = (json: string): string => json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');

/** `tx` must be a snapshot. */
export async function* backupLines(tx: Db): AsyncGenerator<string> {
  const migrations = readMigrationFiles(MIGRATIONS).length;
  yield `${JSON.stringify({ format: FORMAT, migrations, createdAt: new Date().toISOString() })}\n`;
  let total = 0;
  for (const table of TABLES.filter((name) => !SHORT_LIVED.includes(name))) {
    await tx.execute(
      sql`declare backup cursor for select row_to_json(t)::text as json from ${sql.identifier(table)} t`,
    );
    for (let more = true; more; ) {
      const rows = await rowsOf<{ json: string }>(tx, sql.raw(`fetch ${ROWS_A_FETCH} from backup`));
      yield rows.map(({ json }) => `["${table}",${onOneLine(json)}]\n`).join('');
      total += rows.length;
      more = rows.length === ROWS_A_FETCH;
    }
    await tx.execute(sql`close backup`);
  }
  yield `${JSON.stringify({ rows: total })}\n`;
}

/** Also works before the migrations, which must not touch a database that is then refused. */
export async function requireUnused(tx: Db): Promise<void> {
  const holdsRow = async (query: SQL): Promise<boolean> => (await rowsOf(tx, query)).length > 0;
  if ((await hasTable(tx, 'registry')) && (await holdsRow(sql`select from registry where seq > 0`)))
    throw new Error('The database is not empty. Restore into a new one');
  // A pooler's session keeps the name of its last client. A live replica asks several times a second.
  const others = sql`select from pg_stat_activity
    where datname = current_database() and application_name = 'lookout' and pid <> pg_backend_pid()
      and (state = 'idle' and state_change < now() - interval '5 seconds') is not true`;
  if (await holdsRow(others)) throw new Error('A replica is using the database. Stop it first');
}

async function advanceSequences(tx: Db): Promise<void> {
  // An old backup lacks some tables, whose names could then lead to a neighbour's, further along the search path.
  const counters = await rowsOf<{ relation: string; name: string; sequence: string }>(
    tx,
    sql`select attrelid::regclass::text as relation, attname as name,
        pg_get_serial_sequence(attrelid::regclass::text, attname) as sequence
      from pg_attribute where attrelid in ${idsOf(TABLES)} and attnum > 0 and not attisdropped
        and attrelid in (select oid from pg_class where relnamespace = (select oid from pg_namespace where nspname = current_schema()))`,
  );
  for (const { relation, name, sequence } of counters)
    if (sequence)
      await tx.execute(sql`select setval(${sequence}, max(${sql.identifier(name)})) from ${sql.raw(relation)}`);
}

function parseLine(text: string, number: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`Line ${number} is damaged: ${messageOf(error)}`);
  }
}

function insertion(table: string, rows: string[]): SQL {
  const [target, json] = [sql.identifier(table), `[${rows.join()}]`];
  return sql`insert into ${target} select * from json_populate_recordset(null::${target}, ${json}::text::json)`;
}

async function loadRows(tx: Db, lines: AsyncIterable<string>): Promise<void> {
  let batch = { table: '', rows: [] as string[], bytes: 0 };
  let [loaded, stated] = [0, undefined as number | undefined];
  for await (const text of lines) {
    const line = parseLine(text, loaded + 2);
    const [table, row] = tableAndRow.safeParse(line).data ?? [''];
    if (table !== batch.table || batch.bytes > BYTES_AN_INSERT) {
      if (batch.rows.length > 0) await tx.execute(insertion(batch.table, batch.rows));
      batch = { table, rows: [], bytes: 0 };
    }
    stated = trailer.safeParse(line).data?.rows;
    if (stated !== undefined) continue;
    if (!row) throw new Error(`Line ${loaded + 2} is damaged: it is not a row`);
    batch.rows.push(JSON.stringify(row));
    batch.bytes += text.length;
    loaded += 1;
  }
  if (stated !== loaded) throw new Error(`It is incomplete: it ends after ${loaded} rows`);
}

/**
 * All or nothing. The tables are made as they were when the backup was taken, filled, and then migrated, so an old
 * backup gets exactly the upgrade that its database would have got. Returns when it was taken.
 */
export function restoreLines(
  database: Database,
  lines: AsyncIterableIterator<string>,
  migrations = readMigrationFiles(MIGRATIONS),
): Promise<string> {
  return database.transaction(async (tx) => {
    await requireUnused(tx);
    const { value: first = '' } = await lines.next();
    const backup = first.includes(FORMAT) ? header.safeParse(parseLine(first, 1)).data : undefined;
    if (!backup) throw new Error('It is not a file from `lookout backup`');
    if (backup.migrations > migrations.length) throw new Error('It is from a newer Lookout. Upgrade this one first');
    // Opening the database made today's tables, whichever the backup has.
    await tx.execute(sql`drop table ${listOf(TABLES)}`);
    await applyMigrations(tx, migrations.slice(0, backup.migrations));
    await loadRows(tx, lines);
    await advanceSequences(tx);
    await applyMigrations(tx, migrations.slice(backup.migrations));
    await upgradeRows(tx, migrations.slice(backup.migrations));
    await closeTables(tx);
    // A new identity expires the change feed's cursors, and keeps a copy out of its original's search index.
    await tx.update(schema.registry).set({ id: randomUUID() });
    await endAllLeases(tx);
    await tx.execute(sql`analyze ${listOf(TABLES)}`);
    return backup.createdAt;
  });
}
