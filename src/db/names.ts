// What a replica needs to know every stored name.
import { sql } from 'drizzle-orm';
import { type Db, PLAN_ONCE, rowsOf } from './database.js';

export interface NamedEvent {
  /** Its number and its time. After a restore, the number alone may be another event's. */
  mark: string;
  name: string | null;
}

const MARK = sql.raw(`concat(seq, ' ', at) as mark`);

/** In order, with the mark of the newest event, read at the same moment. */
export async function readAllNames(db: Db): Promise<{ names: string[]; mark: string | undefined }> {
  const [row] = await rowsOf<{ lines: string | null; mark: string | null }>(
    db,
    sql`select (select string_agg(name, E'\\n' order by name) from servers) as lines,
      (select ${MARK} from events order by seq desc limit 1) as mark`,
  );
  return { names: row?.lines?.split('\n') ?? [], mark: row?.mark ?? undefined };
}

/** The first is the marked event itself, if the log still has it. */
export const eventsFrom = (db: Db, mark: string, limit: number): Promise<NamedEvent[]> =>
  rowsOf<NamedEvent>(
    db,
    sql`${sql.raw(PLAN_ONCE)} select ${MARK}, name from events
      where seq >= ${Number.parseInt(mark, 10)} order by seq limit ${sql.raw(limit.toFixed())}`,
  );
