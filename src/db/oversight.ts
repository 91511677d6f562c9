// Reads for owners, reviewers and admins, which reach past what is served.

import {
  and,
  count,
  desc,
  eq,
  exists,
  getTableColumns,
  gt,
  inArray,
  isNotNull,
  lte,
  ne,
  or,
  type SQL,
  sql,
} from 'drizzle-orm';
import type { Reach } from '../domain/access/access.js';
import type { Entry } from '../domain/access/disclosure.js';
import type { CausedHold, ServerState, SourceRecord, VersionRecord } from '../domain/catalogue/record.js';
import { sha256 } from '../domain/digest.js';
import { isAnyOf } from './bulk.js';
import { NOW } from './clock.js';
import type { Db } from './database.js';
import { afterKey, byKey, ofItsName, type VersionKey } from './entries.js';
import { selectEntries } from './entry-rows.js';
import { servers, sources, versions } from './schema.js';
import { fitsFilter, overseenBy } from './visibility.js';

interface Scope {
  reach: Reach;
  pattern?: string;
  limit: number;
}

/** Also true of a version that waits with a revision. */
const hasDrifted = and(eq(versions.isLatest, true), ne(servers.drift, 'none'));

type Queue = Omit<Scope, 'limit'> & { kind?: NonNullable<VersionRecord['awaits']> };

const isIn = ({ reach, pattern, kind }: Queue): SQL | undefined =>
  and(
    isNotNull(versions.awaits),
    kind && or(eq(versions.awaits, kind), kind === 'drift' ? hasDrifted : undefined),
    overseenBy(versions.name, reach),
    fitsFilter(versions.name, pattern),
  );

export const awaitingReview = (
  db: Db,
  queue: Queue & { limit: number; after?: VersionKey },
): Promise<{ name: string; version: string }[]> =>
  db
    .select({ name: versions.name, version: versions.version })
    .from(versions)
    .innerJoin(servers, ofItsName)
    .where(and(isIn(queue), afterKey(queue.after)))
    .orderBy(versions.name, versions.version)
    .limit(queue.limit);

export const countAwaitingReview = async (db: Db, queue: Queue): Promise<number> =>
  (await db.select({ total: count() }).from(versions).innerJoin(servers, ofItsName).where(isIn(queue)))[0]?.total ?? 0;

const isActiveRemote = and(eq(sources.active, true), ne(sources.type, 'package'));
const hasHealth = (...states: SourceRecord['health'][]): SQL | undefined =>
  and(isActiveRemote, inArray(sources.health, states));
const hasRemote = (condition?: SQL): SQL =>
  sql`exists (select from ${sources} where ${sources.name} = ${servers.name} and ${condition})`;
const isFailing = hasHealth('unreachable', 'not_mcp');
const isUnchecked = hasHealth('not_probed', 'unknown');
const isInUse = sql`${servers.hold}::json->>'status' is distinct from 'revoked' and exists (
  select from ${versions} where ${ofItsName} and ${versions.status} <> 'deleted' and ${versions.trust} in ('approved', 'pending'))`;
const isCutOff = sql`${servers.name} in (select name from ${versions} where block is not null and status <> 'deleted')
  and not exists (select from ${versions} where ${ofItsName} and served and status <> 'deleted')`;
const isInTrouble = or(isNotNull(servers.hold), ne(servers.drift, 'none'), hasRemote(isFailing), isCutOff);
const hasAdvisory = sql`json_array_length(${servers.advisories}::json->'ids') > 0`;
const needsAttention = (checksAdvisories?: boolean): SQL | undefined =>
  and(isInUse, or(isInTrouble, checksAdvisories ? hasAdvisory : undefined));

export const remotesOf = (
  db: Db,
  names: string[],
  state: 'failing' | 'unchecked',
): Promise<{ name: string; url: string; reason: string | null }[]> =>
  db
    .select({ name: sources.name, url: sources.url, reason: sources.reason })
    .from(sources)
    .where(and(isAnyOf(sources.name, names), state === 'failing' ? isFailing : isUnchecked));

/** The remotes whose last probe got no list of tools, each with what that probe found. */
export const unseenRemotesOf = (
  db: Db,
  names: string[],
): Promise<{ name: string; url: string; status: SourceRecord['health'] }[]> =>
  db
    .select({
      name: sources.name,
      url: sources.url,
      status: sql<
        SourceRecord['health']
      >`case when failures > 0 and health in ('ok', 'auth_required') then 'unreachable' else health end`,
    })
    .from(sources)
    .where(and(isAnyOf(sources.name, names), isActiveRemote, or(ne(sources.health, 'ok'), gt(sources.failures, 0))))
    .orderBy(sources.url);

type NewestVersion = Pick<VersionRecord, 'version' | 'trust' | 'status' | 'trustReason'> & {
  name: string;
  edit: 'pending' | 'rejected' | null;
  versionCount: number;
  waiting: number;
};

export const newestVersionsOf = (db: Db, names: string[]): Promise<NewestVersion[]> =>
  db
    .selectDistinctOn([versions.name], {
      name: versions.name,
      version: versions.version,
      trust: versions.trust,
      status: versions.status,
      trustReason: versions.trustReason,
      // The revision itself can be large, so it is not read.
      edit: sql<
        NewestVersion['edit']
      >`case when awaits = 'revision' then 'pending' when revision is not null then 'rejected' end`,
      waiting: sql`count(awaits) over (partition by name)`.mapWith(Number),
      versionCount: sql`count(*) over (partition by name)`.mapWith(Number),
    })
    .from(versions)
    .where(isAnyOf(versions.name, names))
    .orderBy(versions.name, desc(versions.publishedAt));

/** For each name that has one, the blocked version that was published last. */
export const blockedVersionsOf = (
  db: Db,
  names: string[],
): Promise<(Pick<VersionRecord, 'version' | 'block'> & { name: string })[]> =>
  db
    .selectDistinctOn([versions.name], { name: versions.name, version: versions.version, block: versions.block })
    .from(versions)
    .where(and(isAnyOf(versions.name, names), isNotNull(versions.block), ne(versions.status, 'deleted')))
    .orderBy(versions.name, desc(versions.publishedAt));

const {
  attached: _attached,
  offerRules: _rules,
  acceptedFindings: _accepted,
  healthHistory: _history,
  advisoryChecks: _checks,
  heldSources: _held,
  ...nameColumns
} = getTableColumns(servers);

export type NameRow = Pick<ServerState, keyof typeof nameColumns>;

interface NameFilter extends Scope {
  after?: string;
  attention?: boolean;
  /** With the checks turned off, what they last found stays stored and is not shown. */
  checksAdvisories?: boolean;
  failing?: boolean;
  unchecked?: boolean;
  set?: string;
}

export const overseenNames = (
  db: Db,
  { reach, pattern, limit, after = '', attention, checksAdvisories, failing, unchecked, set }: NameFilter,
): Promise<NameRow[]> =>
  db
    .select(nameColumns)
    .from(servers)
    .where(
      and(
        overseenBy(servers.name, reach),
        fitsFilter(servers.name, pattern),
        gt(servers.name, after),
        attention ? needsAttention(checksAdvisories) : undefined,
        failing ? hasRemote(isFailing) : undefined,
        unchecked ? hasRemote(isUnchecked) : undefined,
        set === undefined
          ? undefined
          : exists(
              db
                .select({ name: versions.name })
                .from(versions)
                .where(and(ofItsName, eq(versions.appliedSet, set), ne(versions.status, 'deleted'))),
            ),
      ),
    )
    .orderBy(servers.name)
    .limit(limit);

/** The names that must enter or leave the renewal queue, where a last review by `time` makes a name due. */
export async function namesToRenew(db: Db, time: number | undefined, limit: number): Promise<string[]> {
  const isDue = time === undefined ? sql`false` : sql`coalesce(reviewed_at, 0) <= ${time}`;
  const rows = await db
    .select({ name: servers.name })
    .from(versions)
    .innerJoin(servers, ofItsName)
    .where(sql`is_latest and ((awaits is null and ${isDue}) or (awaits = 'renewal' and not ${isDue}))`)
    .limit(limit);
  return rows.map(({ name }) => name);
}

export async function namesDueForAdvisories(db: Db, limit: number): Promise<string[]> {
  const rows = await db
    .select({ name: servers.name })
    .from(servers)
    .where(lte(servers.advisoriesDueAt, NOW))
    .orderBy(servers.advisoriesDueAt)
    .limit(limit);
  return rows.map(({ name }) => name);
}

export const namesUsing = (db: Db, urls: string[]): Promise<{ name: string; url: string }[]> =>
  db
    .select({ name: sources.name, url: sources.url })
    .from(sources)
    .where(and(isAnyOf(sources.urlDigest, urls.map(sha256)), sql`${sources.active}`))
    .orderBy(sources.name)
    .limit(200);

export const withheldEntries = (db: Db, reach: Reach, after: VersionKey | undefined, limit: number): Promise<Entry[]> =>
  selectEntries(db, {
    where: and(sql`not served and status <> 'deleted'`, overseenBy(versions.name, reach), afterKey(after)),
    order: byKey,
    limit,
  });

export type ExportRow = Entry &
  Pick<VersionRecord, 'approvedForProduction'> &
  Pick<ServerState, 'holds' | 'reviewedAt'> &
  Record<'declared' | 'revision' | 'decision', string | null> &
  Record<'offerRules' | 'provenance', string>;

export const everyVersion = (db: Db, after: VersionKey | undefined, limit: number): Promise<ExportRow[]> =>
  selectEntries(db, {
    also: sql`holds::json, approved_for_production as "approvedForProduction", reviewed_at::float8 as "reviewedAt"`,
    texts: {
      declared: 'declared',
      revision: 'revision',
      offerRules: 'offer_rules',
      provenance: 'provenance',
      decision: 'decision',
    },
    where: afterKey(after),
    order: byKey,
    limit,
  });

export async function countCatalogue(db: Db): Promise<{ servers: number; versions: number; awaitingReview: number }> {
  const [totals] = await db.select({ versions: count(), awaitingReview: count(versions.awaits) }).from(versions);
  return { servers: await db.$count(servers), versions: 0, awaitingReview: 0, ...totals };
}

export interface TroubleCounts {
  drifted: Record<Exclude<ServerState['drift'], 'none'>, number>;
  holds: Record<CausedHold['cause'], number>;
}

/** Drift counts only in names that are in use, since nobody reviews that of a revoked one. */
export async function countTrouble(db: Db): Promise<TroubleCounts> {
  const withDrift = (grade: ServerState['drift']): SQL<number> =>
    count(sql`case when ${servers.drift} = ${grade} then 1 end`);
  const [drifted = { minor: 0, major: 0 }] = await db
    .select({ minor: withDrift('minor'), major: withDrift('major') })
    .from(servers)
    .where(and(ne(servers.drift, 'none'), isInUse));
  const held = await db.select({ holds: servers.holds }).from(servers).where(isNotNull(servers.hold));
  const holds = { person: 0, advisory: 0, finding: 0, drift: 0 };
  for (const { cause } of held.flatMap((server) => server.holds)) holds[cause] += 1;
  return { drifted, holds };
}

export const namesMirroredFrom = async (db: Db, upstream: string, among: string[]): Promise<string[]> =>
  (
    await db
      .select({ name: servers.name })
      .from(servers)
      .where(and(isAnyOf(servers.name, among), eq(servers.upstream, upstream)))
  ).map(({ name }) => name);
