// Adds finished calls to the sums from which reports are made. A call is marked and added in one transaction, so it is
// counted once whatever fails.
import { type SQL, sql } from 'drizzle-orm';
import { inMs } from './clock.js';
import { type Db, rowsOf } from './database.js';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const GRAINS = ['tool', 'caller', 'both'] as const;
const SPANS = [HOUR_MS, DAY_MS];

export type Grain = (typeof GRAINS)[number];

export const sumsOf = (grain: Grain, span: number): SQL =>
  sql.raw(`gateway_${span === DAY_MS ? 'days' : 'hours'}_by_${grain}`);

/** One row of the log, in the columns of a sum. */
export const AS_SUM = sql`name, coalesce(tool, '') collate "C" as tool, method = 'tools/call' as is_tool_call, 1 as calls,
  (outcome in ('failed', 'tool_error'))::int as failed, (outcome = 'refused')::int as refused, ms, at as last_at`;

/** Sets of callers are combined at one width, which must hold the highest number. */
export const bitsOf = (width: number): SQL => sql.raw(`bit(${Math.max(1, width)})`);

async function takeLock(tx: Db): Promise<boolean> {
  return (await rowsOf(tx, sql`select where pg_try_advisory_xact_lock(hashtext('lookout:usage'), 0)`)).length > 0;
}

/** Returns how many calls it added. One replica does it at a time, and the others pass. */
export async function rollUpCalls(tx: Db, most: number): Promise<number> {
  if (!(await takeLock(tx))) return 0;
  const batch = await rowsOf<{ id: string }>(
    tx,
    sql`select id from gateway_calls where not counted and outcome <> 'unknown' order by id limit ${most}`,
  );
  if (batch.length === 0) return 0;
  const isInBatch = sql`id = any(${sql.param(batch.map(({ id }) => id))}::bigint[])`;
  await tx.execute(sql`
    with seen as (select distinct on (actor_id) actor_id, actor_name from gateway_calls where ${isInBatch} order by actor_id, id desc),
    renamed as (update gateway_usage_callers known set actor_name = seen.actor_name from seen
      where known.actor_id = seen.actor_id and known.actor_name <> seen.actor_name)
    insert into gateway_usage_callers
    select (select coalesce(max(number), -1) from gateway_usage_callers) + row_number() over (), actor_id, actor_name
    from seen where not exists (select from gateway_usage_callers known where known.actor_id = seen.actor_id)`);
  const [{ width = 0 } = {}] = await rowsOf<{ width: number }>(
    tx,
    sql`select max(number) + 1 as width from gateway_usage_callers`,
  );
  const bits = bitsOf(width);
  const sums = sql`sum(calls) as calls, sum(failed) as failed, sum(refused) as refused, sum(ms) as ms, max(last_at) as last_at`;
  const rowsBy = {
    both: sql`select start, name, tool, is_tool_call, caller, calls, failed, refused, ms, last_at, null::varbit from fine`,
    caller: sql`select start, '', '', false, caller, ${sums}, null::varbit from fine`,
    tool: sql`select start, name, tool, is_tool_call, -1, ${sums}, bit_or(B'1'::${bits} >> caller) from fine`,
  };
  const grouping = {
    both: sql``,
    caller: sql`group by start, caller`,
    tool: sql`group by start, name, tool, is_tool_call`,
  };
  const additions = SPANS.flatMap((span) =>
    GRAINS.map(
      (grain) => sql`${sql.raw(`${grain}_${span}`)} as (
        insert into ${sumsOf(grain, span)} as known (start, name, tool, is_tool_call, caller, calls, failed, refused, ms, last_at, callers)
        ${rowsBy[grain]} where span = ${span} ${grouping[grain]} order by 1, 2, 3
        on conflict (start, name, tool, is_tool_call, caller) do update set calls = known.calls + excluded.calls,
          failed = known.failed + excluded.failed, refused = known.refused + excluded.refused, ms = known.ms + excluded.ms,
          last_at = greatest(known.last_at, excluded.last_at), callers = known.callers::${bits} | excluded.callers::${bits})`,
    ),
  );
  await tx.execute(sql`
    with marked as (update gateway_calls set counted = true where ${isInBatch} returning actor_id, ${AS_SUM}),
    fine as (
      select span, last_at - last_at % span as start, name, tool, is_tool_call, number as caller, ${sums}
      from marked join gateway_usage_callers using (actor_id), (values (${HOUR_MS}::int), (${DAY_MS}::int)) as spans(span)
      group by 1, 2, 3, 4, 5, 6),
    ${sql.join(additions, sql`, `)}
    select`);
  return batch.length;
}

/** Deletes one batch, and returns whether there may be more. */
export async function deleteUsageOlderThan(db: Db, ms: number): Promise<boolean> {
  let deleted = 0;
  for (const span of SPANS)
    for (const table of GRAINS.map((grain) => sumsOf(grain, span))) {
      const old = sql`select ctid from ${table} where start < ${inMs(-ms - span)} limit 5000`;
      deleted += (await rowsOf(db, sql`delete from ${table} where ctid = any(array(${old})) returning 1`)).length;
    }
  return deleted > 0;
}

/** A caller's name is kept no longer than their calls. */
export async function deleteCallersWithoutUsage(tx: Db): Promise<void> {
  if (await takeLock(tx))
    await tx.execute(sql`
      delete from gateway_usage_callers
      where not exists (select from ${sumsOf('both', DAY_MS)} where caller = number)`);
}
