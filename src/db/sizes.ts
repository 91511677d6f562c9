// How much is stored. `octet_length` reads a long value's size from its header, and so loads none.
import { type SQL, sql } from 'drizzle-orm';
import { textArray } from './bulk.js';
import { type Db, rowsOf } from './database.js';

/** A page ends with the item that takes it past this, so that its memory does not depend on what was published. */
export const PAGE_BYTES = 2 ** 20;

export const bytesOf = (...columns: string[]): SQL =>
  sql.raw(`(${columns.map((column) => `coalesce(octet_length(${column}), 0)`).join(' + ')})`);

export const TEXT_BYTES = bytesOf('document', 'profile', 'declared');

/** For each stored name, about the most that a write, a review or a discovery loads of it. */
export async function weightsOf(db: Db, names: string[]): Promise<Map<string, number>> {
  const rows = await rowsOf<{ name: string; bytes: string }>(
    db,
    sql`select name, ${bytesOf('offer_rules')}
        + (select coalesce(sum(${bytesOf('traits', 'provenance', 'revision')}) + max(${TEXT_BYTES}), 0)
            from versions where name = servers.name)
        + (select coalesce(sum(${bytesOf('observation', 'pin', 'announced', 'findings', 'user_forms', 'personal_forms')}), 0)
            from remotes where name = servers.name) as bytes
      from servers where name = any(${textArray(names)})`,
  );
  return new Map(rows.map(({ name, bytes }) => [name, Number(bytes)]));
}

export interface Stored {
  bytes: number;
  waiting: number;
  waitingBytes: number;
}

/** What a row takes beside its texts. */
const ROW_BYTES = 1024;

/** Waits for the publisher's other writes, so that they cannot pass a limit together. */
export async function storedBy(tx: Db, publisher: string): Promise<Stored> {
  await tx.execute(sql`select pg_advisory_xact_lock(1, hashtext(${publisher}))`);
  const size = sql`${TEXT_BYTES} + ${bytesOf('revision')} + ${ROW_BYTES}::int`;
  const waits = sql`awaits in ('version', 'revision')`;
  const [row] = await rowsOf<Record<keyof Stored, string>>(
    tx,
    sql`select count(*) filter (where ${waits}) as waiting,
        coalesce(sum(${size}) filter (where ${waits}), 0) as "waitingBytes",
        coalesce(sum(${size}), 0) + (select coalesce(sum(${bytesOf('change')} + ${ROW_BYTES}::int), 0)
          from events where actor_id = ${publisher}) as bytes
      from versions where submitted_by = ${publisher}`,
  );
  return { bytes: Number(row?.bytes), waiting: Number(row?.waiting), waitingBytes: Number(row?.waitingBytes) };
}

/** The first of the rows that fit a page, and always one. */
export function fitting<Row extends { bytes: number }>(rows: Row[]): Row[] {
  let total = 0;
  const last = rows.findIndex(({ bytes }) => {
    total += bytes;
    return total >= PAGE_BYTES;
  });
  return last < 0 ? rows : rows.slice(0, last + 1);
}
