// The hosted gateway's throughput beside a bare proxy and ToolHive's vmcp, and its memory under a soak.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createDatabase, startPostgres } from '../test/support/services.js';
import { heading, machine, median, ratio, row } from './figures.js';
import { type Contender, startBareProxy, startInstantServer, startVmcp } from './gateway-peers.js';
import { drive, profileFlags, publishRemote, publishUnrelated, startGateway } from './hosted.js';
import { readerOf } from './replica.js';

const { values: flags } = parseArgs({
  options: {
    /** The path of the program. */
    vmcp: { type: 'string' },
    /** A file for the replica's CPU profile. */
    profile: { type: 'string' },
    /** `read`, `write` or `large`, to measure only that. */
    only: { type: 'string' },
    rounds: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '4' },
    /** Minutes. */
    soak: { type: 'string' },
  },
});
const SERVER = 'com.example/instant';
/** `targets` are Lookout's least ratios to the proxy and to vmcp. */
const WORKLOADS = [
  { tool: 'read', title: 'Read-only calls', targets: [0.4, 4] },
  { tool: 'write', title: 'Calls that may write', targets: [0.25] },
  { tool: 'large', title: 'Read-only calls with a result of 100 KB', targets: [] },
].filter(({ tool }) => tool === (flags.only ?? tool));
if (WORKLOADS.length === 0) throw new Error('--only: must be read, write or large');

/** The contenders take turns, and the first round only warms them up. */
async function ratesOf(contenders: Contender[], tool: string): Promise<number[]> {
  const rates = contenders.map((): number[] => []);
  for (let round = 0; round <= Number(flags.rounds); round++)
    for (const [index, contender] of contenders.entries()) {
      rates[index].push((await drive(contender, tool, Number(flags.seconds))).perSecond);
      // A slow contender is still working on its last requests.
      await sleep(1000);
    }
  return rates.map((all) => median(all.slice(1)));
}

async function compare(lookout: Contender): Promise<void> {
  const peers = [await startBareProxy(target)];
  if (flags.vmcp) peers.push(await startVmcp(flags.vmcp, target));
  for (const { tool, title, targets } of WORKLOADS) {
    const [own, ...others] = await ratesOf([lookout, ...peers], tool);
    heading(`${title}, on ${machine()}`, 'Through', 'Calls a second', "Lookout's ratio (target)");
    row(lookout.title, Math.round(own), '');
    for (const [index, rate] of others.entries()) {
      const atLeast = targets[index];
      row(peers[index].title, Math.round(rate), atLeast ? ratio(own / rate, { atLeast }) : (own / rate).toFixed(2));
    }
  }
}

async function soak(lookout: Contender, minutes: number): Promise<void> {
  const fifths: number[][] = [[], [], [], [], []];
  for (const sizes of fifths)
    for (const endsAt = Date.now() + minutes * 12_000; Date.now() < endsAt; ) {
      await drive(lookout, WORKLOADS[0].tool, 2);
      await publishUnrelated(replica);
      sizes.push(await replica.megabytes());
    }
  const { total } = await replica.admin.getUsage();
  console.log(
    `\nMedian MB of each fifth of the soak: ${fifths.map((sizes) => Math.round(median(sizes))).join(', ')}. ${total.calls} calls were logged.`,
  );
}

const target = `${await startInstantServer()}/mcp`;
const postgres = await startPostgres({ durable: true });
const replica = await startGateway(
  { DATABASE_URL: await createDatabase(postgres.url) },
  flags.profile ? profileFlags(flags.profile) : [],
);
try {
  await publishRemote(replica, SERVER, target);
  const { key } = await readerOf(replica);
  const lookout = { title: 'Lookout', url: `${replica.url}/gateway/servers/${SERVER}/mcp`, key };
  await (flags.soak ? soak(lookout, Number(flags.soak)) : compare(lookout));
} finally {
  await replica.stop();
  await postgres.close();
}
process.exit(0);
