// A replica's clock may be wrong, so whatever is scheduled, leased or pruned goes by the database's.
import { type SQL, sql } from 'drizzle-orm';
import { type Db, rowsOf } from './database.js';

/** In milliseconds since 1970. */
export const NOW = sql<number>`(extract(epoch from clock_timestamp()) * 1000)::bigint`;

export const readClock = async (db: Db): Promise<number> =>
  Number((await rowsOf<{ now: string }>(db, sql`select ${NOW} as now`))[0]?.now);

/** The time this far from now. As a subquery it is read once, and an index can be searched for it. */
export const inMs = (ms: number): SQL<number> => sql`(select ${NOW} + ${Math.round(ms)}::bigint)`;
