// Leases on background work, so that one replica does it at a time and another takes over if that one dies.
import { and, eq, gt, inArray, lte, or, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { jobs, sources } from './schema.js';

export type JobRow = typeof jobs.$inferSelect;

export const LEASE_MS = 10_000;

export async function registerJob(db: Db, name: string, progress: object): Promise<void> {
  await db.insert(jobs).values({ name, progress }).onConflictDoNothing();
}

export const readJobs = async (db: Db): Promise<Map<string, JobRow>> =>
  new Map((await db.select().from(jobs)).map((job) => [job.name, job]));

export async function claimJob(db: Db, name: string, holder: string): Promise<JobRow | undefined> {
  // Only a clock that has since been set back leaves a time this far ahead, and the due time is then wrong too.
  const isFromFuture = gt(jobs.leasedUntil, inMs(2 * LEASE_MS));
  const free = db
    .select({ name: jobs.name })
    .from(jobs)
    .where(
      and(
        eq(jobs.name, name),
        or(isFromFuture, and(lte(jobs.leasedUntil, NOW), or(lte(jobs.dueAt, NOW), gt(jobs.requests, jobs.answered)))),
      ),
    )
    .for('update', { skipLocked: true });
  const [job] = await db
    .update(jobs)
    .set({ leasedUntil: inMs(LEASE_MS), leasedBy: holder })
    .where(inArray(jobs.name, free))
    .returning();
  return job;
}

/** Returns false if the lease has gone to another holder. */
export async function updateJob(
  db: Db,
  name: string,
  holder: string,
  change: PgUpdateSetSource<typeof jobs>,
): Promise<boolean> {
  const updated = await db
    .update(jobs)
    .set(change)
    .where(and(eq(jobs.name, name), eq(jobs.leasedBy, holder)))
    .returning({ name: jobs.name });
  return updated.length > 0;
}

export async function requestJobs(db: Db, names: string[]): Promise<void> {
  await db
    .update(jobs)
    .set({ requests: sql`${jobs.requests} + 1` })
    .where(inArray(jobs.name, names));
}

/** For a database on which nothing else runs: the leases that are left belong to a process that is gone. */
export async function endAllLeases(db: Db): Promise<void> {
  for (const table of [jobs, sources]) await db.update(table).set({ leasedUntil: 0 });
}
