// What call rules cost a call at the hosted gateway. Each set of rules has a replica, and they take turns.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createDatabase, startPostgres } from '../test/support/services.js';
import { heading, machine, median, quantile, ratio, row } from './figures.js';
import { startInstantServer } from './gateway-peers.js';
import { drive, initialise, profileFlags, publishRemote, request, startGateway } from './hosted.js';
import { type Replica, readerOf } from './replica.js';

const { values: flags } = parseArgs({
  options: {
    /** A file for the CPU profile of the replica with ten rules, which that slows down. */
    profile: { type: 'string' },
    /** Of one second for each set. */
    rounds: { type: 'string', default: '15' },
  },
});
const SERVER = 'com.example/instant';
const WARM_UP_SECONDS = 20;
/** The unit of the times in /proc. */
const TICK_MICROSECONDS = 10_000;

/** No condition holds for these. */
const ALLOWED = {
  repo: 'docs',
  branch: 'feature/search',
  path: 'guides/getting-started.md',
  url: 'https://wiki.example.com/pages/42',
  query: 'select title, owner from pages where space = 7 order by updated_at desc',
  recipients: ['ann@example.com', 'bo@example.com', 'cy@example.com'],
  limit: 50,
  amount: 120.5,
  options: { visibility: 'private' },
};
const REFUSED = { ...ALLOWED, repo: 'payroll' };

const SETS = [
  { title: 'None', conditions: [] },
  {
    title: 'Ten on arguments',
    atLeast: 0.9,
    conditions: [
      "!(args.repo in ['docs', 'site', 'handbook', 'examples'])",
      "args.branch in ['main', 'release']",
      'args.limit > 1000',
      "args.amount >= 500.0 && !('finance' in caller.groups)",
      "args.path.startsWith('/') || args.path.contains('..')",
      "!args.url.startsWith('https://wiki.example.com/')",
      'has(args.force) && args.force',
      "has(args.options.visibility) && args.options.visibility == 'public'",
      "args.query.matches('(?i)\\\\b(drop|truncate|delete)\\\\b')",
      "args.recipients.exists(to, !to.endsWith('@example.com'))",
    ],
  },
  { title: 'One that reads `seen`', conditions: ["'restricted' in seen.classifications || args.repo == 'payroll'"] },
];

const target = `${await startInstantServer()}/mcp`;
const postgres = await startPostgres({ durable: true });
const replicas: Replica[] = [];

/** Of all of a process's threads, in user and in system mode. */
function processorMicroseconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_MICROSECONDS;
}

async function start({ title, conditions, atLeast }: (typeof SETS)[number]) {
  const replica = await startGateway(
    { DATABASE_URL: await createDatabase(postgres.url) },
    flags.profile && atLeast ? profileFlags(flags.profile) : [],
  );
  replicas.push(replica);
  await publishRemote(replica, SERVER, target);
  for (const [index, when] of conditions.entries())
    await replica.admin.putRule(`rule-${index}`, { servers: ['com.example/*'], when, effect: 'deny' });
  const { key } = await readerOf(replica);
  const url = `${replica.url}/gateway/servers/${SERVER}/mcp`;
  const { result } = await request(url, await initialise({ url, key }), 'tools/call', {
    name: 'read',
    arguments: REFUSED,
  });
  if (!!result.isError !== conditions.length > 0) throw new Error(`${title}: these are not the rules in force`);
  return { title, atLeast, url, key, pid: replica.pid, rates: [] as number[], calls: 0 };
}

try {
  const contenders = await Promise.all(SETS.map(start));
  await Promise.all(contenders.map((contender) => drive(contender, 'read', WARM_UP_SECONDS, ALLOWED)));
  // Over all rounds, since a replica writes the log of its calls after their round.
  const spentBefore = contenders.map(({ pid }) => processorMicroseconds(pid));
  for (let round = 0; round < Number(flags.rounds); round++)
    for (const contender of contenders) {
      const { calls, perSecond } = await drive(contender, 'read', 1, ALLOWED);
      contender.rates.push(perSecond);
      contender.calls += calls;
    }
  const costs = contenders.map(({ pid, calls }, index) => (processorMicroseconds(pid) - spentBefore[index]) / calls);

  const columns = ['Rules', 'Calls a second', 'Ratio (target)', 'Middle half', 'Processor µs a call', 'Ratio'];
  heading(`Read-only calls, on ${machine()}`, ...columns);
  for (const [index, { title, atLeast, rates }] of contenders.entries()) {
    // Within a round, since the machine's speed moves between them.
    const ratios = rates.map((rate, round) => rate / contenders[0].rates[round]);
    row(
      title,
      Math.round(median(rates)),
      atLeast ? ratio(median(ratios), { atLeast }) : median(ratios).toFixed(2),
      [0.25, 0.75].map((share) => quantile(ratios, share).toFixed(2)).join(' to '),
      Math.round(costs[index]),
      (costs[index] / costs[0]).toFixed(2),
    );
  }
} finally {
  await Promise.all(replicas.map((replica) => replica.stop()));
  await postgres.close();
}
process.exit(0);
