// Walks each upstream on its schedule and on demand. A page's place is saved after the page, so a kill repeats at most one.

import pLimit from 'p-limit';
import { readClock } from '../db/clock.js';
import type { Db } from '../db/database.js';
import { readJobs, registerJob, requestJobs } from '../db/jobs.js';
import { markAllUnlisted, someUnlisted } from '../db/unlisted-versions.js';
import { digestOf } from '../domain/digest.js';
import { quote } from '../domain/document/json.js';
import { rootMessageOf } from '../domain/errors.js';
import { nothingAside } from '../domain/set-aside.js';
import type { Schemas } from '../generated/api.js';
import { fetchPage, fetchVersion, type Refusal, type Upstream } from '../outbound/upstream.js';
import { hasVanished, mirrorPage, settleUnlisted } from '../registry/federation/mirror.js';
import { fullReadJob, type SyncProgress, upstreamJob } from '../registry/federation/progress.js';
import type { Registry } from '../registry/registry.js';
import { type Lease, withLease } from './lease.js';
import { backOffMs, pause, repeat } from './loop.js';

const LOOK_EVERY_MS = 500;
/** An upstream may commit a change a little after the time that it gives it. */
const OVERLAP_MS = 60_000;
const TRIES_A_PAGE = 5;
const LONGEST_WAIT_IN_A_WALK_MS = 60_000;
const LOOKUPS_AT_ONCE = 8;
const MOST_PAGES = 100_000;
const FULL_READ_EVERY = { intervals: 24, mostMs: 86_400_000 };
/** Even a full read sends `updated_since`, because tombstones are returned only with it. */
const EARLIEST = new Date(0).toISOString();

/** Raise this when earlier walks may have missed entries: each upstream is then read whole once more. */
const WALK_FORMAT = 2;

const selectionOf = ({ url, include, exclude, token }: Upstream): string =>
  digestOf({ url, include, exclude, token, format: WALK_FORMAT });

const isRefusal = (answer: object): answer is Refusal => 'status' in answer;

async function askPatiently<Answer extends object>(
  db: Db,
  { progress, signal }: Lease<SyncProgress>,
  ask: () => Promise<Answer | Refusal>,
): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    const answer = await ask();
    if (!isRefusal(answer)) return answer;
    const waitMs = answer.waitMs ?? (answer.status === 429 ? backOffMs(tries) : undefined);
    if (waitMs !== undefined && waitMs <= LONGEST_WAIT_IN_A_WALK_MS && tries < TRIES_A_PAGE) {
      await pause(waitMs, signal);
      continue;
    }
    if (waitMs !== undefined) progress.quietUntil = (await readClock(db)) + waitMs;
    // The upstream may be refusing the saved cursor itself.
    else if (answer.status < 500) progress.walk = undefined;
    throw new Error(`It answered ${answer.status}`);
  }
}

/** Returns whether the walk is a full read. One that is due takes the place of an unfinished walk through changes. */
async function prepareWalk({ database }: Registry, upstream: Upstream, lease: Lease<SyncProgress>): Promise<boolean> {
  const { progress } = lease;
  const requests = (await readJobs(database.db)).get(fullReadJob(upstream))?.requests ?? 0;
  const isRequested = requests > (progress.fullReadRequests ?? 0);
  if (progress.walk?.isFull && !isRequested) return true;
  const everyMs = Math.min(FULL_READ_EVERY.intervals * upstream.intervalSeconds * 1000, FULL_READ_EVERY.mostMs);
  // A clock that was set back must not put it off.
  const ageMs = Math.abs((await readClock(database.db)) - (progress.fullReadAt ?? 0));
  if (ageMs < everyMs && !isRequested) return false;
  Object.assign(progress, {
    walk: undefined,
    aside: undefined,
    hasUnlisted: false,
    fullReadRequests: requests,
    fullReadAt: isRequested ? undefined : progress.fullReadAt,
  });
  await lease.save(progress);
  await markAllUnlisted(database, upstream.name);
  return true;
}

/** A listing may end early, or skip an entry when another moves, so each missing version is also asked for alone. */
async function removeVanished(
  registry: Registry,
  upstream: Upstream,
  lease: Lease<SyncProgress>,
  report: Schemas['SyncReport'],
): Promise<void> {
  const { db } = registry.database;
  const { progress, save, signal } = lease;
  while (progress.hasUnlisted) {
    await save(progress);
    const keys = await someUnlisted(db, upstream.name, 100);
    const settled: Parameters<typeof settleUnlisted>[2] = [];
    let failure: Error | undefined;
    await pLimit(LOOKUPS_AT_ONCE).map(keys, async (key) => {
      if (failure) return;
      try {
        const lookup = await askPatiently(db, lease, () => fetchVersion(upstream, key, signal));
        settled.push({ ...key, isGone: hasVanished(key, lookup) });
      } catch (error) {
        failure ??= new Error(
          `It no longer lists ${key.name} ${quote(key.version)}, and did not say whether that is gone: ${rootMessageOf(error)}`,
        );
      }
    });
    await settleUnlisted(registry, upstream, settled, report);
    if (failure) throw failure;
    progress.hasUnlisted = keys.length > 0;
  }
}

async function walk(registry: Registry, upstream: Upstream, lease: Lease<SyncProgress>): Promise<void> {
  const { db } = registry.database;
  const { progress, save, signal } = lease;
  const isFull = await prepareWalk(registry, upstream, lease);
  const since = isFull ? progress.since && EARLIEST : progress.since;
  // A walk that resumes goes on counting, or what it refused before the break would never be seen.
  const report = (progress.walk && progress.lastSync) ?? {
    added: 0,
    updated: 0,
    unchanged: 0,
    refused: 0,
    problems: [],
  };
  progress.lastSync = report;
  progress.aside ??= nothingAside();
  for (const cursors = new Set<string>(); ; await save(progress)) {
    const { entries, nextCursor, at } = await askPatiently(db, lease, () =>
      fetchPage(upstream, { since, cursor: progress.walk?.cursor }, signal),
    );
    const startedAt = progress.walk?.startedAt ?? at;
    await mirrorPage(registry, upstream, entries, report, progress.aside);
    progress.walk = undefined;
    if (nextCursor === undefined) {
      progress.since = new Date(startedAt - OVERLAP_MS).toISOString();
      if (isFull) Object.assign(progress, { fullReadAt: await readClock(db), hasUnlisted: true });
      return removeVanished(registry, upstream, lease, report);
    }
    if (cursors.has(nextCursor) || cursors.size >= MOST_PAGES) throw new Error('Its cursor loops');
    cursors.add(nextCursor);
    progress.walk = { cursor: nextCursor, startedAt, isFull };
  }
}

/** Returns how long to wait for the next sync. */
async function sync(registry: Registry, upstream: Upstream, lease: Lease<SyncProgress>): Promise<number> {
  const { progress } = lease;
  const quietMs = async (): Promise<number> => (progress.quietUntil ?? 0) - (await readClock(registry.database.db));
  if ((await quietMs()) > 0) return quietMs();
  if (progress.selection !== selectionOf(upstream)) {
    Object.assign(progress, {
      selection: selectionOf(upstream),
      since: progress.selection && EARLIEST,
      walk: undefined,
      fullReadAt: undefined,
    });
  }
  let waitMs = upstream.intervalSeconds * 1000;
  try {
    await walk(registry, upstream, lease);
    Object.assign(progress, { lastSuccessAt: new Date().toISOString(), error: undefined, failures: 0 });
    const { refused, problems } = progress.lastSync ?? {};
    if (refused) registry.logger.warn({ upstream: upstream.name, refused, problems }, 'A sync refused entries');
  } catch (error) {
    lease.signal.throwIfAborted();
    progress.error = rootMessageOf(error);
    progress.failures = (progress.failures ?? 0) + 1;
    waitMs = Math.min(waitMs, 30 * backOffMs(progress.failures));
    registry.logger.warn({ upstream: upstream.name, error: progress.error }, 'A sync did not finish');
  }
  await lease.save(progress);
  return Math.max(waitMs, await quietMs());
}

async function follow(registry: Registry, upstream: Upstream): Promise<void> {
  const [job, { db }] = [upstreamJob(upstream), registry.database];
  let registered = false;
  await repeat(registry, job, async () => {
    if (!registered) {
      // Sync at each start, because the upstream's settings may have changed.
      await registerJob(db, job, {});
      await requestJobs(db, [job]);
      registered = true;
    }
    await withLease<SyncProgress>(registry, job, (lease) => sync(registry, upstream, lease));
    await pause(LOOK_EVERY_MS, registry.stopping);
  });
}

export async function mirror(registry: Registry): Promise<void> {
  await Promise.all(registry.upstreams.map((upstream) => follow(registry, upstream)));
}
