// Lookout at the size of the public registry. docs/performance.md has the method.
import { writeFileSync } from 'node:fs';
import { program } from 'commander';
import { modelFolder } from '../test/support/model.js';
import { createDatabase, findProgram, runSql, startMeilisearch, startPostgres } from '../test/support/services.js';
import { hasSharedData } from '../test/support/shared-data.js';
import { importAll, stocked, versionsOf } from './catalogue.js';
import { machine, timed } from './figures.js';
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
  .option('--soak <minutes>', '0 for none', Number, 10)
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
async function start(env: Record<string, string>): Promise<Replica> {
  const replica = await startReplica(env);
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

try {
  console.log(machine());
  const [large, small] = [await newStack(), await newStack()];
  // The catalogue's own remotes are all elsewhere, so this admits only the servers of the sweep.
  const [replica, smaller] = [await start({ ...large, LOOKOUT_PROBE_ALLOW: '127.0.0.1' }), await start(small)];
  await measureImport(replica, SERVERS);
  await importAll(smaller.admin, versionsOf(SERVERS / 10));
  const [whole, tenth] = [await stocked(replica), await stocked(smaller)];
  // Autovacuum would do this in the middle of a measurement.
  for (const { DATABASE_URL } of [large, small]) await runSql(DATABASE_URL, 'vacuum analyze');

  const peer = options.peerProgram ? await startPeer(options.peerProgram, postgres.url, whole) : undefined;
  const given = options.peer && {
    url: options.peer,
    version: (await (await fetch(`${options.peer}/v0.1/version`)).json()).version,
  };
  await measureThroughput(whole, postgres.url, peer ?? given).finally(() => peer?.stop());
  console.log(`\nAfter those reads the replica holds ${(await replica.megabytes()).toFixed(0)} MB.`);
  await measureStart(large);
  await measureGrowth(whole, tenth);
  await smaller.stop();
  if (options.soak > 0) {
    const withModel = await start({ ...large, LOOKOUT_EMBEDDINGS: await modelFolder() });
    await withModel.indexed();
    await measureSoak(whole, withModel, options.soak);
    await withModel.stop();
  }
  await measureInterference(whole);
} finally {
  await Promise.all(running.map((replica) => replica.stop()));
  await Promise.all([postgres.close(), meilisearch.close()]);
}
