// How long thirty days' usage report takes over a large log.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createClient } from '../src/client/index.js';
import { createDatabase, runSql, startPostgres } from '../test/support/services.js';
import { heading, machine, median, row, timed } from './figures.js';
import { startInstantServer } from './gateway-peers.js';
import { publishRemote, startGateway } from './hosted.js';
import { ADMIN_KEY } from './replica.js';

const { values: flags } = parseArgs({
  options: { calls: { type: 'string', default: '10000000' }, servers: { type: 'string', default: '200' } },
});
const CALLS = Number(flags.calls);
const SERVERS = Number(flags.servers);
const CALLERS = 1000;
const ROWS_AT_ONCE = 500_000;
const ROUNDS = 5;
const SPAN_MS = 30 * 86_400_000;
/** The oldest calls must still be within the last thirty days when the reports are made. */
const MARGIN_MS = 3 * 3_600_000;

/**
 * A power of a random number favours the first callers, servers and tools. Seven calls of ten go to one of the
 * caller's own eight servers, and the rest to servers by their popularity.
 */
const FILL = `
  insert into gateway_calls (at, actor_id, actor_name, name, method, tool, outcome, ms)
  select $3::bigint + (n * $4::float8)::bigint, 'key:' || caller, 'caller-' || caller,
    'com.example/s' || case when habit < 0.7 then (caller * 37 + floor(8 * server ^ 2)::int * 11) % ${SERVERS}
      else floor(${SERVERS} * server ^ 4)::int end,
    'tools/call', coalesce((array['read', 'write', 'large', 'wait'])[tool + 1], 'other_' || tool),
    case when luck < 0.93 then 'ok' when luck < 0.97 then 'tool_error' when luck < 0.99 then 'refused' else 'failed' end,
    5 + floor(2000 * random() ^ 4)
  from (
    select n, floor(${CALLERS} * random() ^ 2)::int as caller, floor(10 * random() ^ 3)::int as tool,
      random() as server, random() as habit, random() as luck
    from generate_series($1::int, $2::int) as n
  ) as drawn`;

async function fill(): Promise<void> {
  const start = Date.now() - SPAN_MS + MARGIN_MS;
  const stepMs = (SPAN_MS - MARGIN_MS) / CALLS;
  for (let first = 0; first < CALLS; first += ROWS_AT_ONCE)
    await runSql(databaseUrl, FILL, [first, Math.min(first + ROWS_AT_ONCE, CALLS) - 1, start, stepMs]);
}

async function rolledUp(): Promise<void> {
  const query = 'select from gateway_calls where not counted limit 1';
  while ((await runSql(databaseUrl, query)).rows.length > 0) await sleep(2000);
}

const instant = await startInstantServer();
const postgres = await startPostgres();
const databaseUrl = await createDatabase(postgres.url);
const replica = await startGateway({ DATABASE_URL: databaseUrl });
try {
  for (let server = 0; server < SERVERS; server++)
    await publishRemote(replica, `com.example/s${server}`, `${instant}/10-tools/${server}`);
  const filling = await timed(fill);
  const rolling = await timed(rolledUp);
  // Autovacuum would have kept up with a log that grew over a month.
  await runSql(databaseUrl, 'vacuum analyze');
  console.log(`Filled in ${Math.round(filling.ms / 1000)} s, and rolled up ${Math.round(rolling.ms / 1000)} s later.`);

  const admin = createClient({ url: replica.url, token: ADMIN_KEY, timeoutMs: 600_000 });
  const reports = [
    { title: 'Everything', query: {}, where: 'true' },
    { title: 'The busiest server', query: { server: 'com.example/s0' }, where: "name = 'com.example/s0'" },
    { title: 'The busiest caller', query: { caller: 'caller-0' }, where: "actor_name = 'caller-0'" },
  ];
  heading(`Thirty days of ${CALLS} calls, on ${machine()}`, 'Report', 'Calls', 'First, ms', 'Median, ms (target 1000)');
  for (const { title, query, where } of reports) {
    const runs = [];
    for (let round = 0; round < ROUNDS; round++) runs.push(await timed(() => admin.getUsage(query)));
    const { calls } = runs[0].value.total;
    const { rows } = await runSql(databaseUrl, `select count(*)::int from gateway_calls where ${where}`);
    if (calls !== rows[0].count) throw new Error(`${title}: the report counts ${calls} of ${rows[0].count} calls`);
    row(title, calls, Math.round(runs[0].ms), Math.round(median(runs.map(({ ms }) => ms))));
  }
} finally {
  await replica.stop();
  await postgres.close();
}
process.exit(0);
