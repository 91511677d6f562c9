// Reports on the usage log. Whole days and hours come from the roll-ups, and the rest from the log itself, so a report
// is exact for any time and at any moment.
import { and, type SQL, sql } from 'drizzle-orm';
import { textArray } from './bulk.js';
import type { CallFilter } from './calls.js';
import { type Db, rowsOf } from './database.js';
import { byActor } from './events.js';
import { versions } from './schema.js';
import { AS_SUM, bitsOf, DAY_MS, type Grain, HOUR_MS, sumsOf } from './usage-roll-up.js';
import { fitsFilter, overseenBy } from './visibility.js';

export interface Tally {
  calls: number;
  failed: number;
  refused: number;
  callers: number;
  ms: number;
  lastAt: number;
}

export interface Tallies {
  /** `name`, `tool` and `day` are null where the tally is over all of them. */
  groups: (Tally & { name: string | null; tool: string | null; day: number | null })[];
  callers: (Tally & { id: string; name: string })[];
}

type Filter = CallFilter & { since: number };

const NEVER = 2 ** 52;
const SUMS = sql`sum(calls)::float8 as calls, sum(failed)::float8 as failed, sum(refused)::float8 as refused,
  sum(ms)::float8 as ms, max(last_at)::float8 as "lastAt"`;
const COLUMNS = sql`name, tool, is_tool_call, calls, failed, refused, ms, last_at`;

/** The whole periods of a length within a stretch. With none, it is empty and lies at the stretch's end. */
function wholeWithin([start, end]: [number, number], length: number): [number, number] {
  const whole: [number, number] = [Math.ceil(start / length) * length, Math.floor(end / length) * length];
  return whole[0] < whole[1] ? whole : [end, end];
}

const between = (column: string, start: number, end: number): SQL =>
  sql`${sql.raw(column)} >= ${start}::bigint and ${sql.raw(column)} < ${end}::bigint`;

/** The roll-ups of one grain, and the log's rows that they lack, which together cover the filter's time. */
function sourcesFor({ since, until = NEVER, ...filter }: Filter): {
  summed(grain: Grain, also?: SQL): SQL;
  logged: SQL;
} {
  const end = Math.max(since, until + 1);
  const hours = wholeWithin([since, end], HOUR_MS);
  const days = wholeWithin(hours, DAY_MS);
  const fits = and(
    overseenBy(sql`name`, filter.reach),
    fitsFilter(sql`name`, filter.name),
    filter.tool === undefined ? undefined : and(sql`tool <> ''`, fitsFilter(sql`tool`, filter.tool)),
  );
  const union = (parts: SQL[]): SQL => sql`(${sql.join(parts, sql` union all `)})`;
  const periods = [
    [HOUR_MS, hours[0], days[0]],
    [DAY_MS, days[0], days[1]],
    [HOUR_MS, days[1], hours[1]],
  ] as const;
  const rest = [
    between('at', since, hours[0]),
    between('at', hours[1], end),
    sql`not counted and ${between('at + 0', ...hours)}`,
  ];
  return {
    summed: (grain, also = sql`true`) =>
      union(
        periods.map(
          ([span, start, stop]) => sql`select caller, callers, ${COLUMNS} from ${sumsOf(grain, span)}
            where ${between('start', start, stop)} and ${fits} and ${also}`,
        ),
      ),
    logged: union(
      rest.map((when) => sql`select actor_id, actor_name, ${AS_SUM} from gateway_calls where ${when} and ${fits}`),
    ),
  };
}

/** `tx` must be a snapshot, or a call could be in a roll-up and among the rest. */
export async function tallyCalls(tx: Db, filter: Filter): Promise<Tallies> {
  // Compiling these queries would take longer than running them.
  await tx.execute(sql`set local jit = off`);
  const { summed, logged } = sourcesFor(filter);
  const chosen = byActor({ actorId: sql`actor_id`, actorName: sql`actor_name` }, filter.actor) ?? sql`true`;
  // A caller whose calls are all still to be rolled up has no number yet.
  const prelude = sql`with logged as materialized ${logged}, numbered as (
    select * from gateway_usage_callers union all
    select ((select coalesce(max(number), -1) from gateway_usage_callers) + row_number() over (order by actor_id))::int, actor_id, max(actor_name)
    from logged where actor_id not in (select actor_id from gateway_usage_callers) group by actor_id),
    rest as (select number as caller, ${COLUMNS} from logged join (select number, actor_id from numbered where ${chosen}) as known using (actor_id))`;
  const known = await rowsOf<{ number: number }>(tx, sql`${prelude} select number from numbered where ${chosen}`);
  const bits = bitsOf(known.reduce((most, { number }) => Math.max(most, number + 1), 0));
  const isChosen =
    filter.actor === undefined ? undefined : sql`caller = any(${sql.param(known.map(({ number }) => number))}::int[])`;
  const asSet = sql`B'1'::${bits} >> caller`;
  const byTool = isChosen
    ? sql`select ${asSet} as callers, ${COLUMNS} from ${summed('both', isChosen)} as sums`
    : sql`select callers::${bits}, ${COLUMNS} from ${summed('tool')} as sums`;
  const groups = await rowsOf<Tallies['groups'][number]>(
    tx,
    sql`${prelude} select name, called as tool, day::float8, ${SUMS}, bit_count(bit_or(callers))::float8 as callers
      from (select *, case when is_tool_call then tool else '' end as called, last_at - last_at % ${DAY_MS}::int as day
        from (${byTool} union all select ${asSet}, ${COLUMNS} from rest) as parts) as calls
      group by grouping sets ((), (name), (name, called), (day)) having count(*) > 0`,
  );
  const isOfAll = filter.reach.everything && filter.name === undefined && filter.tool === undefined;
  const names = textArray(groups.flatMap(({ name, tool }) => (tool === null && name) || []));
  const byCaller = isOfAll ? summed('caller', isChosen) : summed('both', isChosen ?? sql`name = any(${names})`);
  const callers = await rowsOf<Tallies['callers'][number]>(
    tx,
    sql`${prelude} select actor_id as id, actor_name as name, 1 as callers, sums.* from (
        select caller, ${SUMS} from (select caller, ${COLUMNS} from ${byCaller} as sums union all select * from rest) as parts
        group by caller) as sums
      join numbered on number = caller`,
  );
  return { groups, callers };
}

/** The served names with a remote, among those that the filter covers. */
export async function callableNames(db: Db, { reach, name }: CallFilter): Promise<string[]> {
  const rows = await db
    .select({ name: versions.name })
    .from(versions)
    .where(
      and(
        sql`is_latest and served and json_array_length(traits::json -> 'remotes') > 0`,
        overseenBy(versions.name, reach),
        fitsFilter(versions.name, name),
      ),
    )
    .orderBy(versions.name);
  return rows.map((row) => row.name);
}
