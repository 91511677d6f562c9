// Lookout at the size of the public registry. docs/performance.md has the method.
import { writeFileSync } from 'node:fs';
import { program } from 'commander';
import { modelFolder } from '../test/support/model.js';
import {
  createDatabase,
  findProgram,
  runSql,
  startMeilisearch,
  startPostgres,
  until,
} from '../test/support/services.js';
import { hasSharedData } from '../test/support/shared-data.js';
import { importAll, type Stocked, stocked, versionsOf } from './catalogue.js';
import { machine, timed } from './figures.js';
import { HANGING, startFleet } from './fleet.js';
import { measureGrowth } from './growth.js';
import { measureInterference } from './interference.js';
import { measureImport, measureSoak } from './memory.js';
import { startPeer } from './peer.js';
import { type Replica, startReplica } from './replica.js';
import { measureThroughput } from './throughput.js';

const SERVERS = 30_000;

const options = program
  .option('--peer-program <path>', 'the official registry from `go install`, which is started and filled')
  .option('--peer <url>', 'another registry of yours, which holds the same catalogue')
  .option('--postgres <url>', "a server on which to make the databases, such as the peer's; they are left there")
  .option('--write-catalogue <file>', 'only write the catalogue as JSON Lines, to load a peer with')
  .option('--only <parts...>', 'any of throughput, growth, soak and interference')
  .option('--soak <minutes>', 'how long', Number, 10)
  .parse()
  .opts();

if (!hasSharedData) {
  console.log('Skipped: ../shared, which holds the snapshot, is absent.');
  process.exit();
}
if (options.writeCatalogue) {
  writeFileSync(
    options.writeCatalogue,
    [...versionsOf(SERVERS)].map((server) => `${JSON.stringify(server)}\n`).join(''),
  );
  process.exit();
}
if (!findProgram('wrk')) program.error('This needs wrk on the PATH.');

const postgres = options.postgres ? { url: options.postgres, close() {} } : await startPostgres({ durable: true });
const meilisearch = await startMeilisearch();
const running: Replica[] = [];
const newStack = async (): Promise<Record<string, string>> => ({
  DATABASE_URL: await createDatabase(postgres.url),
  MEILI_URL: meilisearch.url,
  MEILI_KEY: meilisearch.key,
});
const wants = (part: string): boolean => options.only?.includes(part) ?? true;

async function start(env: Record<string, string>, role?: string): Promise<Replica> {
  const replica = await startReplica(env, {}, [], role);
  running.push(replica);
  return replica;
}

async function measureStart(env: Record<string, string>): Promise<void> {
  const ready = await timed(async () => {
    const replica = await start(env);
    await replica.admin.getReadiness();
    await replica.admin.listServers({ limit: 100 });
    return replica;
  });
  const searched = await timed(() => ready.value.admin.search({ query: 'tickets' }));
  const [first, second] = [ready.ms, ready.ms + searched.ms].map((ms) => (ms / 1000).toFixed(1));
  console.log(`A further replica is ready and has served a page after ${first} s (3), and a search after ${second} s.`);
  await ready.value.stop();
}

async function besideThePeer(whole: Stocked): Promise<void> {
  const peer = options.peerProgram ? await startPeer(options.peerProgram, postgres.url, whole) : undefined;
  const given = options.peer && {
    url: options.peer,
    version: (await (await fetch(`${options.peer}/v0.1/version`)).json()).version,
  };
  await measureThroughput(whole, postgres.url, peer ?? given).finally(() => peer?.stop());
  console.log(`\nAfter those reads the replica holds ${(await whole.megabytes()).toFixed(0)} MB.`);
}

async function besideATenth(whole: Stocked): Promise<void> {
  const env = await newStack();
  const smaller = await start(env);
  await importAll(smaller.admin, versionsOf(SERVERS / 10));
  const tenth = await stocked(smaller);
  await runSql(env.DATABASE_URL, 'vacuum analyze');
  await measureGrowth(whole, tenth);
  await smaller.stop();
}

/** It stops `whole`, which would take a share of the work that is meant for the other replica. */
async function besideWork(whole: Stocked, env: Record<string, string>): Promise<void> {
  const fleet = await startFleet();
  try {
    await measureInterference(whole, { name: 'same', admin: whole.admin, fleet });
    await whole.stop();
    const [reader, { admin, indexed }] = await Promise.all(['api', 'api', 'jobs'].map((role) => start(env, role)));
    await until(async () => (await admin.getStatus()).validator.due <= HANGING, 120_000);
    await indexed();
    await measureInterference({ ...whole, ...reader }, { name: 'other', admin, fleet });
  } finally {
    fleet.stop();
  }
}

try {
  console.log(machine());
  // The catalogue's own remotes are all elsewhere, so this admits only the servers of the sweep, and once each.
  const large = { ...(await newStack()), LOOKOUT_PROBE_ALLOW: '127.0.0.1', LOOKOUT_PROBE_INTERVAL_SECONDS: '86400' };
  const replica = await start(large);
  await measureImport(replica, SERVERS);
  const whole = await stocked(replica);
  // Autovacuum would do this in the middle of a measurement.
  await runSql(large.DATABASE_URL, 'vacuum analyze');

  if (wants('throughput')) await besideThePeer(whole);
  await measureStart(large);
  if (wants('growth')) await besideATenth(whole);
  if (wants('soak')) {
    const withModel = await start({ ...large, LOOKOUT_EMBEDDINGS: await modelFolder() });
    await withModel.indexed();
    await measureSoak(whole, withModel, options.soak);
    await withModel.stop();
  }
  if (wants('interference')) await besideWork(whole, large);
} finally {
  await Promise.all(running.map((replica) => replica.stop()));
  await Promise.all([postgres.close(), meilisearch.close()]);
}
