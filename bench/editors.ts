// What connected editors cost a replica with a 512 MB heap: memory, the time that a block takes, and queries.
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createDatabase, runSql, startPostgres, until } from '../test/support/services.js';
import { heading, machine, row, timed } from './figures.js';
import { startInstantServer } from './gateway-peers.js';
import { type Headers, initialise, publishRemote, publishUnrelated, request, startGateway } from './hosted.js';
import { readerOf } from './replica.js';

const { values: flags } = parseArgs({
  options: { editors: { type: 'string', default: '1000' }, servers: { type: 'string', default: '200' } },
});
const EDITORS = Number(flags.editors);
const SERVERS = Number(flags.servers);
const USUAL_TOOLS = 10;
const MOST_TOOLS = 1000;
const CONNECTING_AT_ONCE = 4;
const COUNTED_MS = 5000;
const HEAP_FILE = join(tmpdir(), `lookout-heap-${randomUUID()}`);

const nameOf = (server: number): string => `com.example/s${server}`;
const toolCountOf = (server: number): number => (server === 0 ? MOST_TOOLS : USUAL_TOOLS);

async function heapMegabytes(): Promise<number> {
  process.kill(replica.pid, 'SIGUSR2');
  const bytes = await until(() => Number(readFileSync(HEAP_FILE, 'utf8')));
  rmSync(HEAP_FILE);
  return Math.round(bytes / 1e6);
}

async function countTools(headers: Headers): Promise<number> {
  let count = 0;
  let cursor: string | undefined;
  do {
    const { result, error } = await request(url, headers, 'tools/list', { cursor });
    if (error) throw new Error(`tools/list failed: ${error.message}`);
    count += result.tools.length;
    cursor = result.nextCursor;
  } while (cursor);
  return count;
}

let openStreams = 0;

async function connectEditor(): Promise<Headers> {
  const headers = await initialise({ url, key: (await readerOf(replica)).key });
  const expected = MOST_TOOLS + (SERVERS - 1) * USUAL_TOOLS;
  // A list may leave out servers that are still connecting.
  await until(async () => {
    const count = await countTools(headers);
    if (count !== expected) throw new Error(`An editor was given ${count} of ${expected} tools`);
    return true;
  });
  const stream = await fetch(url, { headers });
  if (!stream.ok || !stream.body) throw new Error(`A stream was refused with ${stream.status}`);
  openStreams++;
  const ended = (): number => openStreams--;
  stream.body.pipeTo(new WritableStream()).then(ended, ended);
  return headers;
}

/** From asking for the block until the caller has its error. */
async function cutOffMs(headers: Headers, server: number): Promise<number> {
  const waits = async (): Promise<number> => Number(await (await fetch(`${instant}/waits`)).text());
  const before = await waits();
  const call = request(url, headers, 'tools/call', { name: `s${server}__wait` });
  await until(async () => (await waits()) > before);
  const [{ value, ms }] = await Promise.all([
    timed(() => call),
    replica.admin.setToolTrust(nameOf(server), 'wait', { status: 'blocked' }),
  ]);
  if (!value.error && !value.result.isError) throw new Error('The blocked call succeeded');
  return Math.round(ms);
}

/** The replica's statements during `work` and the seconds that follow, those of its background jobs included. */
async function queriesAround(work?: () => Promise<unknown>): Promise<number> {
  await runSql(postgres.url, 'select pg_stat_statements_reset()');
  await Promise.all([work?.(), sleep(COUNTED_MS)]);
  const { rows } = await runSql(
    postgres.url,
    `select coalesce(sum(calls), 0) as calls from pg_stat_statements
     where dbid <> (select oid from pg_database where datname = current_database())`,
  );
  return Number(rows[0].calls);
}

const instant = await startInstantServer();
const postgres = await startPostgres({
  files: { 'postgresql.auto.conf': "shared_preload_libraries = 'pg_stat_statements'\n" },
});
await runSql(postgres.url, 'create extension pg_stat_statements');
const replica = await startGateway({ DATABASE_URL: await createDatabase(postgres.url), HEAP_FILE }, [
  '--max-old-space-size=512',
  '--expose-gc',
  `--import=${new URL('heap-meter.js', import.meta.url)}`,
]);
const url = `${replica.url}/gateway/collections/all/mcp`;
try {
  for (let server = 0; server < SERVERS; server++)
    await publishRemote(replica, nameOf(server), `${instant}/sessions/${toolCountOf(server)}-tools/${server}`);
  await replica.admin.putCollection('all', { title: 'All', include: ['com.example/*'] });
  heading(`${EDITORS} editors on a collection of ${SERVERS} servers, on ${machine()}`, 'Measure', 'Value');
  row('Live heap with no editor, MB', await heapMegabytes());
  row(
    `Queries in ${COUNTED_MS / 1000} s with a publish and no editor`,
    await queriesAround(() => publishUnrelated(replica)),
  );

  const editors: Headers[] = [];
  const { ms } = await timed(async () => {
    while (editors.length < EDITORS) {
      const length = Math.min(CONNECTING_AT_ONCE, EDITORS - editors.length);
      editors.push(...(await Promise.all(Array.from({ length }, connectEditor))));
    }
  });
  row('Connecting them all, s', (ms / 1000).toFixed(1));
  row('Live heap, MB', await heapMegabytes());
  row('Resident memory, MB', Math.round(await replica.megabytes()));
  row(`Queries in ${COUNTED_MS / 1000} s with no publish`, await queriesAround());
  row(
    `Queries in ${COUNTED_MS / 1000} s with an unrelated publish`,
    await queriesAround(() => publishUnrelated(replica)),
  );
  row(`Cutting off a call by blocking one of ${USUAL_TOOLS} tools, ms`, await cutOffMs(editors[0], 1));
  row(`Cutting off a call by blocking one of ${MOST_TOOLS} tools, ms`, await cutOffMs(editors[0], 0));
  row('Streams still open', openStreams);
} finally {
  await replica.stop();
  await postgres.close();
}
process.exit(0);
