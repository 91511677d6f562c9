// The validator's schedule.

import { and, count, desc, eq, gt, isNotNull, isNull, lt, lte, ne, or, type SQL, sql } from 'drizzle-orm';
import { sha256 } from '../domain/digest.js';
import type { Schemas } from '../generated/api.js';
import { isAnyOf } from './bulk.js';
import { inMs } from './clock.js';
import type { Db } from './database.js';
import { servers, sources, versions } from './schema.js';

export type ProbeTarget = { name: string; type: Schemas['Remote']['type']; url: string };

/** `startedAt` is by the database's clock. */
export type StartedProbe = ProbeTarget & { startedAt: number };

const isActiveRemote = sql`${sources.active} and ${sources.type} <> 'package'`;

const identifies = ({ name, url }: ProbeTarget): SQL | undefined =>
  and(eq(sources.name, name), eq(sources.urlDigest, sha256(url)));

function claim(db: Db, condition: SQL | undefined, limit: number, leaseMs: number): Promise<StartedProbe[]> {
  const free = db.$with('free').as(
    db
      .select({ name: sources.name, urlDigest: sources.urlDigest })
      .from(sources)
      .where(and(isNotNull(sources.dueAt), lt(sources.leasedUntil, inMs(0)), condition))
      .orderBy(sources.dueAt)
      .limit(limit)
      .for('update', { skipLocked: true }),
  );
  return db
    .with(free)
    .update(sources)
    .set({ leasedUntil: inMs(leaseMs) })
    .where(sql`(${sources.name}, ${sources.urlDigest}) in (select * from ${free})`)
    .returning({
      name: sources.name,
      type: sql<ProbeTarget['type']>`${sources.type}`,
      url: sources.url,
      startedAt: inMs(0).mapWith(Number),
    });
}

export const claimDueProbes = (db: Db, limit: number, leaseMs: number): Promise<StartedProbe[]> =>
  claim(db, lte(sources.dueAt, inMs(0)), limit, leaseMs);

/** A probe that is due later than the longest wait was scheduled by a clock that ran ahead. This makes it due at once. */
export async function undoFutureProbes(db: Db, longestWaitMs: number, leaseMs: number): Promise<void> {
  await db
    .update(sources)
    .set({ dueAt: inMs(0), leasedUntil: 0, outcome: null })
    .where(
      and(
        isNotNull(sources.dueAt),
        or(
          gt(sources.dueAt, inMs(longestWaitMs)),
          gt(sources.checkedAt, inMs(0)),
          gt(sources.leasedUntil, inMs(2 * leaseMs)),
        ),
      ),
    );
}

/** The served remotes of a name that have not been probed for this long, unless they have asked to be left alone. */
export async function staleRemotes(db: Db, name: string, ageMs: number): Promise<string[]> {
  const isServed = sql`exists (
    select from versions, json_array_elements(versions.traits::json -> 'remotes') as remote
    where versions.name = ${name} and versions.is_latest and remote ->> 'url' = ${sources.url})`;
  const isOld = or(isNull(sources.checkedAt), and(lt(sources.checkedAt, inMs(-ageMs)), lte(sources.dueAt, inMs(0))));
  const rows = await db
    .select({ url: sources.url })
    .from(sources)
    .where(and(eq(sources.name, name), isNotNull(sources.dueAt), isOld, isServed));
  return rows.map(({ url }) => url);
}

const isStale = (name: string, urls: string[], checkedBefore: number): SQL | undefined =>
  and(
    eq(sources.name, name),
    isAnyOf(sources.url, urls),
    isNotNull(sources.dueAt),
    or(isNull(sources.checkedAt), lt(sources.checkedAt, checkedBefore)),
  );

export const hasStaleProbes = async (db: Db, name: string, urls: string[], checkedBefore: number): Promise<boolean> =>
  (await db.$count(sources, isStale(name, urls, checkedBefore))) > 0;

/** Claims those of a name's remotes that nobody is probing and that were last probed before `checkedBefore`. */
export const claimStaleProbes = (
  db: Db,
  name: string,
  urls: string[],
  checkedBefore: number,
  leaseMs: number,
): Promise<StartedProbe[]> => claim(db, isStale(name, urls, checkedBefore), urls.length, leaseMs);

export async function releaseProbes(db: Db, targets: ProbeTarget[]): Promise<void> {
  if (targets.length === 0) return;
  await db
    .update(sources)
    .set({ leasedUntil: 0 })
    .where(or(...targets.map(identifies)));
}

/** Moves only the timestamps, if the last probe had this same outcome. Returns whether it had. */
export async function confirmProbe(
  db: Db,
  target: ProbeTarget,
  { outcome, startedAt, waitMs }: { outcome: string; startedAt: number; waitMs: number },
): Promise<boolean> {
  const times = { checkedAt: startedAt, validatedAt: startedAt };
  const confirmed = await db
    .update(sources)
    .set({ ...times, dueAt: inMs(waitMs) })
    .where(
      and(
        identifies(target),
        eq(sources.outcome, outcome),
        isNotNull(sources.dueAt),
        lte(sources.checkedAt, startedAt),
      ),
    )
    .returning({ name: sources.name });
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

export const activeRemotes = (db: Db): Promise<Pick<typeof sources.$inferSelect, 'name' | 'url' | 'dueAt'>[]> =>
  db.select({ name: sources.name, url: sources.url, dueAt: sources.dueAt }).from(sources).where(isActiveRemote);

export const driftedNames = async (db: Db): Promise<string[]> =>
  (await db.select({ name: servers.name }).from(servers).where(ne(servers.drift, 'none'))).map(({ name }) => name);

export async function countProbes(db: Db): Promise<Schemas['RegistryStatus']['validator']> {
  const rows = await db
    .select({
      health: sources.health,
      total: count(),
      due: count(sql`case when ${sources.dueAt} <= ${inMs(0)} then 1 end`),
    })
    .from(sources)
    .where(isActiveRemote)
    .groupBy(sources.health);
  return {
    remotes: rows.reduce((sum, { total }) => sum + total, 0),
    due: rows.reduce((sum, { due }) => sum + due, 0),
    health: Object.fromEntries(rows.map(({ health, total }) => [health, total])),
  };
}

/** The remote as the served version declares it, or else as the newest text that waits for review does. */
export async function declaredRemoteOf(db: Db, { name, url }: ProbeTarget): Promise<Schemas['Remote'] | undefined> {
  const written = JSON.stringify(url);
  const rows = await db
    .select({ document: versions.document, revision: versions.revision })
    .from(versions)
    .where(
      and(
        eq(versions.name, name),
        sql`(is_latest or awaits is not null) and (strpos(document, ${written}) > 0 or strpos(revision, ${written}) > 0)`,
      ),
    )
    .orderBy(desc(versions.isLatest), desc(versions.updatedAt))
    .limit(5);
  const servers: Schemas['ServerJson'][] = rows.flatMap(({ document, revision }) =>
    [JSON.parse(document), revision?.submission.server ?? []].flat(),
  );
  return servers.flatMap(({ remotes = [] }) => remotes).find((remote) => remote.url === url);
}
