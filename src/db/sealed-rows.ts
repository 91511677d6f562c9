// The tables whose `sealed` column opens for the table's name and the row's id.
import { and, eq, gt, lt, notLike } from 'drizzle-orm';
import type { Sealer } from '../domain/access/sealer.js';
import { NOW } from './clock.js';
import type { Db } from './database.js';
import { logins, oauthRecords, signingKeys } from './schema.js';

const SEALED = { logins, oauthRecords, signingKeys };
const ROWS_A_ROUND = 500;

export const subjectOf = (table: keyof typeof SEALED, id: string): string[] => [table, id];

/** Moves them to the present key. Returns how many no key opens. */
export async function resealRows(db: Db, sealer: Sealer): Promise<number> {
  let unreadable = 0;
  for (const name of Object.keys(SEALED) as (keyof typeof SEALED)[]) {
    const table = SEALED[name];
    const isFree = name === 'logins' ? lt(logins.leasedUntil, NOW) : undefined;
    for (let after: string | undefined = ''; after !== undefined; ) {
      const rows: { id: string; sealed: string }[] = await db
        .select({ id: table.id, sealed: table.sealed })
        .from(table)
        .where(and(notLike(table.sealed, `${sealer.keyId}.%`), gt(table.id, after)))
        .orderBy(table.id)
        .limit(ROWS_A_ROUND);
      for (const { id, sealed } of rows) {
        const value = sealer.open(subjectOf(name, id), sealed);
        const unchanged = and(eq(table.id, id), eq(table.sealed, sealed), isFree);
        if (value === undefined) unreadable += 1;
        else
          await db
            .update(table)
            .set({ sealed: sealer.seal(subjectOf(name, id), value) })
            .where(unchanged);
      }
      after = rows.at(-1)?.id;
    }
  }
  return unreadable;
}
