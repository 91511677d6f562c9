// The validator's schedule.
import { and, count, eq, isNotNull, isNull, lt, lte, ne, or, type SQL, sql } from 'drizzle-orm';
import type { RemoteRecord } from '../domain/catalogue/record.js';
import { sha256 } from '../domain/digest.js';
import type { Schemas } from '../generated/api.js';
import { isAnyOf } from './bulk.js';
import type { Db } from './database.js';
import { remotes, servers } from './schema.js';

export type ProbeTarget = { name: string } & Pick<RemoteRecord, 'type' | 'url'>;

const identifies = ({ name, url }: ProbeTarget): SQL | undefined =>
  and(eq(remotes.name, name), eq(remotes.urlDigest, sha256(url)));

function claim(db: Db, condition: SQL | undefined, limit: number, leaseMs: number): Promise<ProbeTarget[]> {
  const free = db.$with('free').as(
    db
      .select({ name: remotes.name, urlDigest: remotes.urlDigest })
      .from(remotes)
      .where(and(isNotNull(remotes.dueAt), lt(remotes.leasedUntil, Date.now()), condition))
      .orderBy(remotes.dueAt)
      .limit(limit)
      .for('update', { skipLocked: true }),
  );
  return db
    .with(free)
    .update(remotes)
    .set({ leasedUntil: Date.now() + leaseMs })
    .where(sql`(${remotes.name}, ${remotes.urlDigest}) in (select * from ${free})`)
    .returning({ name: remotes.name, type: remotes.type, url: remotes.url });
}

export const claimDueProbes = (db: Db, limit: number, leaseMs: number): Promise<ProbeTarget[]> =>
  claim(db, lte(remotes.dueAt, Date.now()), limit, leaseMs);

const isStale = (name: string, urls: string[], checkedBefore: number): SQL | undefined =>
  and(
    eq(remotes.name, name),
    isAnyOf(remotes.url, urls),
    isNotNull(remotes.dueAt),
    or(isNull(remotes.checkedAt), lt(remotes.checkedAt, checkedBefore)),
  );

export const hasStaleProbes = async (db: Db, name: string, urls: string[], checkedBefore: number): Promise<boolean> =>
  (await db.$count(remotes, isStale(name, urls, checkedBefore))) > 0;

/** Claims those of a name's remotes that nobody is probing and that were last probed before `checkedBefore`. */
export const claimStaleProbes = (
  db: Db,
  name: string,
  urls: string[],
  checkedBefore: number,
  leaseMs: number,
): Promise<ProbeTarget[]> => claim(db, isStale(name, urls, checkedBefore), urls.length, leaseMs);

export async function releaseProbes(db: Db, targets: ProbeTarget[]): Promise<void> {
  if (targets.length === 0) return;
  await db
    .update(remotes)
    .set({ leasedUntil: 0 })
    .where(or(...targets.map(identifies)));
}

/** Moves only the timestamps, if the last probe had this same outcome. Returns whether it had. */
export async function confirmProbe(
  db: Db,
  target: ProbeTarget,
  { outcome, startedAt, dueAt }: { outcome: string; startedAt: number; dueAt: number },
): Promise<boolean> {
  const times = { checkedAt: startedAt, validatedAt: startedAt };
  const confirmed = await db
    .update(remotes)
    .set({ ...times, dueAt })
    .where(
      and(
        identifies(target),
        eq(remotes.outcome, outcome),
        isNotNull(remotes.dueAt),
        lte(remotes.checkedAt, startedAt),
      ),
    )
    .returning({ name: remotes.name });
  if (confirmed.length === 0) return false;
  const latestUsesIt = sql`exists (
    select from versions, json_array_elements(versions.traits::json -> 'remotes') as remote
    where versions.name = ${target.name} and versions.is_latest and remote ->> 'url' = ${target.url})`;
  await db
    .update(servers)
    .set(times)
    .where(and(eq(servers.name, target.name), latestUsesIt));
  return true;
}

export const activeRemotes = (db: Db): Promise<Pick<typeof remotes.$inferSelect, 'name' | 'url' | 'dueAt'>[]> =>
  db.select({ name: remotes.name, url: remotes.url, dueAt: remotes.dueAt }).from(remotes).where(sql`${remotes.active}`);

export const driftedNames = async (db: Db): Promise<string[]> =>
  (await db.select({ name: servers.name }).from(servers).where(ne(servers.drift, 'none'))).map(({ name }) => name);

export async function countProbes(db: Db): Promise<Schemas['RegistryStatus']['validator']> {
  const rows = await db
    .select({
      health: remotes.health,
      total: count(),
      due: count(sql`case when ${remotes.dueAt} <= ${Date.now()} then 1 end`),
    })
    .from(remotes)
    .where(sql`${remotes.active}`)
    .groupBy(remotes.health);
  return {
    remotes: rows.reduce((sum, { total }) => sum + total, 0),
    due: rows.reduce((sum, { due }) => sum + due, 0),
    health: Object.fromEntries(rows.map(({ health, total }) => [health, total])),
  };
}
