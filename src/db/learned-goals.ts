import { and, eq, gt, max, sql } from 'drizzle-orm';
import type { LearnedGoal } from '../domain/learning.js';
import { NOW } from './clock.js';
import type { Database, Db } from './database.js';
import { feedbackCounts, learnedGoals } from './schema.js';
import { fitsPattern } from './visibility.js';

export type GoalsKey = { tenant: string; name: string };

const identifies = ({ tenant, name }: GoalsKey): ReturnType<typeof and> =>
  and(eq(learnedGoals.tenant, tenant), eq(learnedGoals.name, name));

export const lastLearnedSeq = async (db: Db): Promise<number> =>
  Number((await db.select({ seq: max(learnedGoals.seq) }).from(learnedGoals))[0]?.seq ?? 0);

export const goalsAt = async (db: Db, key: GoalsKey): Promise<LearnedGoal[]> =>
  (await db.select({ goals: learnedGoals.goals }).from(learnedGoals).where(identifies(key)))[0]?.goals ?? [];

export const goalsChangedAfter = (db: Db, seq: number, limit: number): Promise<(typeof learnedGoals.$inferSelect)[]> =>
  db.select().from(learnedGoals).where(gt(learnedGoals.seq, seq)).orderBy(learnedGoals.seq).limit(limit);

/** `change` returns the same list to write nothing. Returns by how many goals the list has grown. */
export function changeGoals(
  database: Database,
  key: GoalsKey,
  change: (goals: LearnedGoal[]) => LearnedGoal[],
): Promise<number> {
  return database.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('learned goals', 1))`);
    const before = await goalsAt(tx, key);
    const goals = change(before);
    if (goals === before) return 0;
    const set = {
      goals,
      seq: sql`(select coalesce(max(seq), 0) + 1 from learned_goals)`,
      userIds: [...new Set(goals.map(({ by }) => by.id))],
    };
    await tx
      .insert(learnedGoals)
      .values({ ...key, ...set })
      .onConflictDoUpdate({ target: [learnedGoals.tenant, learnedGoals.name], set });
    return goals.length - before.length;
  });
}

export const keysWithGoals = (db: Db, pattern: string | undefined, userId: string | undefined): Promise<GoalsKey[]> =>
  db
    .select({ tenant: learnedGoals.tenant, name: learnedGoals.name })
    .from(learnedGoals)
    .where(
      and(
        fitsPattern(learnedGoals.name, pattern),
        userId === undefined ? sql`user_ids <> '{}'` : sql`${userId} = any(user_ids)`,
      ),
    );

/** Returns how much the caller has sent today, this one included. */
export async function countFeedback(db: Db, userId: string): Promise<number> {
  const day = sql`${NOW} / 86400000`;
  const [row] = await db
    .insert(feedbackCounts)
    .values({ userId, day, count: 1 })
    .onConflictDoUpdate({
      target: feedbackCounts.userId,
      set: { day, count: sql`case when feedback_counts.day = excluded.day then feedback_counts.count + 1 else 1 end` },
    })
    .returning({ count: feedbackCounts.count });
  return row?.count ?? 1;
}
