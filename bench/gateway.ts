// The hosted gateway's throughput beside a bare proxy and its rivals, and its memory with idle clients and under a soak.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { createDatabase, startPostgres } from '../test/support/services.js';
import { heading, machine, median, ratio, row } from './figures.js';
import { type Contender, startContextForge, startFastMcp, startOnLoopback } from './gateway-peers.js';
import { readerOf, startReplica } from './replica.js';

const { values: flags } = parseArgs({
  options: {
    fastmcp: { type: 'string' },
    contextforge: { type: 'string' },
    idle: { type: 'boolean' },
    soak: { type: 'string' },
  },
});
const [ROUNDS, ROUND_SECONDS, IDLE_CLIENTS] = [3, 4, 1000];
const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const startOwn = (kind: string, ...rest: string[]): Promise<string> =>
  startOnLoopback((port) => [process.execPath, '--import', 'tsx', here('gateway-servers.ts'), kind, port, ...rest]);

type Headers = Record<string, string>;

const post = (url: string, headers: Headers, message: object): Promise<Response> =>
  fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) });

/** Returns the headers of a legacy session. */
async function initialise({ url, key }: Contender): Promise<Headers> {
  const headers: Headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  if (key) headers.authorization = `Bearer ${key}`;
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  const answer = await post(url, headers, { id: 0, method: 'initialize', params });
  if (!answer.ok) throw new Error(`${url} answered ${answer.status}: ${await answer.text()}`);
  await answer.text();
  const session = answer.headers.get('mcp-session-id');
  Object.assign(headers, { 'mcp-protocol-version': '2025-06-18' }, session && { 'mcp-session-id': session });
  await (await post(url, headers, { method: 'notifications/initialized' })).text();
  return headers;
}

async function drive(contender: Contender, seconds: number): Promise<number> {
  const headers = Object.entries(await initialise(contender)).flatMap((pair) => ['-H', pair.join(': ')]);
  const words = [
    '-t1',
    '-c32',
    `-d${seconds}s`,
    '--timeout=30s',
    '-s',
    here('calls.lua'),
    ...headers,
    contender.url,
    '--',
    contender.tool,
  ];
  const { perSecond, failed } = JSON.parse(
    (await promisify(execFile)('wrk', words)).stdout.trimEnd().split('\n').at(-1) as string,
  );
  if (failed > 0) throw new Error(`${failed} calls through ${contender.title} failed, so there is no ratio`);
  return perSecond;
}

const [postgres, instant] = await Promise.all([startPostgres(), startOwn('instant')]);
const replica = await startReplica(
  {
    DATABASE_URL: await createDatabase(postgres.url),
    LOOKOUT_GATEWAY_SECRET: randomUUID(),
    LOOKOUT_PROBE_ALLOW: '127.0.0.1',
  },
  { gateway: { allow: [{ servers: ['*'] }] } },
);
async function lookoutBefore(path: string): Promise<Contender> {
  const name = `com.example${path}`;
  await replica.admin.publish({
    name,
    description: 'Instant',
    version: '1.0.0',
    remotes: [{ type: 'streamable-http', url: instant + path }],
  });
  await replica.admin.probeServer(name);
  return {
    title: 'Lookout',
    url: `${replica.url}/gateway/servers/${name}/mcp`,
    tool: 'echo',
    key: (await readerOf(replica)).key,
  };
}

async function compare(lookout: Contender): Promise<void> {
  const proxy = {
    title: 'A bare Node proxy',
    url: `${await startOwn('proxy', new URL(instant).port)}/mcp`,
    tool: 'echo',
  };
  const contenders = [lookout, proxy];
  if (flags.fastmcp) contenders.push(await startFastMcp(flags.fastmcp, `${instant}/mcp`));
  if (flags.contextforge) contenders.push(await startContextForge(flags.contextforge, `${instant}/mcp`));
  const rates = contenders.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++)
    for (const [index, contender] of contenders.entries()) {
      rates[index].push(await drive(contender, ROUND_SECONDS));
      // A slow contender is still working on its last requests.
      await sleep(1000);
    }
  const [own, ...others] = rates.map((all) => median(all.slice(1)));
  heading(`On ${machine()}`, 'Through', 'Calls a second', "Lookout's ratio (target)");
  row('Lookout', Math.round(own), '');
  for (const [index, rate] of others.entries())
    row(contenders[index + 1].title, Math.round(rate), ratio(own / rate, { atLeast: index === 0 ? 0.33 : 3 }));
}

/** Each has a session and a stream with the gateway, which has the same with the server for each. */
async function addIdleClients(lookout: Contender): Promise<unknown[]> {
  const [before, streams] = [await replica.megabytes(), [] as unknown[]];
  for (let count = 0; count < IDLE_CLIENTS; count++) {
    const headers = await initialise(lookout);
    await (await post(lookout.url, headers, { id: 1, method: 'tools/list' })).text();
    const stream = await fetch(lookout.url, { headers });
    if (!stream.ok) throw new Error(`A stream was refused with ${stream.status}`);
    streams.push(stream);
  }
  const after = await replica.megabytes();
  console.log(`\n${IDLE_CLIENTS} idle clients took the replica from ${Math.round(before)} to ${Math.round(after)} MB.`);
  return streams;
}

async function soak(lookout: Contender, minutes: number): Promise<void> {
  const fifths: number[][] = [[], [], [], [], []];
  for (const sizes of fifths)
    for (const endsAt = Date.now() + minutes * 12_000; Date.now() < endsAt; ) {
      await drive(lookout, 2);
      await replica.admin.publish({
        name: `com.example/other-${randomUUID()}`,
        description: 'Another',
        version: '1.0.0',
      });
      sizes.push(await replica.megabytes());
    }
  const { total } = await replica.admin.getUsage();
  console.log(
    `\nMedian MB of each fifth of the soak: ${fifths.map((sizes) => Math.round(median(sizes))).join(', ')}. ${total.calls} calls were logged.`,
  );
}

try {
  const lookout = await lookoutBefore('/mcp');
  if (!flags.idle && !flags.soak) await compare(lookout);
  const streams = flags.idle ? await addIdleClients(await lookoutBefore('/sessions')) : [];
  if (flags.soak) await soak(lookout, Number(flags.soak));
  streams.length = 0;
} finally {
  await replica.stop();
  await postgres.close();
}
process.exit(0);
