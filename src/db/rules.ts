import { eq, sql } from 'drizzle-orm';
import type { CallRule } from '../domain/rules/rule.js';
import { type Db, rowsOf } from './database.js';
import { callRules } from './schema.js';

export const allRules = async (db: Db): Promise<CallRule[]> =>
  (await db.select().from(callRules).orderBy(callRules.id)).map(({ details }) => details);

/** Also keeps every other change of the rules out until the commit. */
export async function lockRules(tx: Db): Promise<CallRule[]> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('lookout:rules'), 0)`);
  return allRules(tx);
}

export async function saveRule(tx: Db, details: CallRule): Promise<void> {
  await tx
    .insert(callRules)
    .values({ id: details.id, details })
    .onConflictDoUpdate({ target: callRules.id, set: { details } });
}

export async function removeRule(tx: Db, id: string): Promise<void> {
  await tx.delete(callRules).where(eq(callRules.id, id));
}

/** It changes when any rule does. Undefined where there are none. */
export async function versionOfRules(db: Db): Promise<string | undefined> {
  const [row] = await rowsOf<{ version: string | null }>(
    db,
    sql`select hashtextextended(string_agg(details, '' order by id), 0)::text as version from call_rules`,
  );
  return row?.version ?? undefined;
}
