// Calls to a sound server through the stdio gateway: alone, and beside a server that hangs, floods or never ends.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { listenOnLoopback } from '../src/demo/loopback.js';
import { endlessPages, flooding, scripted } from '../test/gateway/odd-servers.js';
import { MAIN } from '../test/support/cli.js';
import { heading, machine, median, row, timed } from './figures.js';
import { readerOf, startReplica } from './replica.js';

const SECONDS = 10;
const line = { jsonrpc: '2.0', method: 'notifications/message', params: { level: 'info', data: 'x'.repeat(1000) } };
const NEIGHBOURS: Record<string, RequestListener> = {
  'A sound server': scripted(),
  'One that hangs': scripted({ 'tools/call': () => {} }),
  'One that floods with list changes': scripted({ GET: flooding({ method: 'notifications/tools/list_changed' }) }),
  'One that floods with log lines': scripted({ GET: flooding(line) }),
  'One that pages 7 MB at a time': endlessPages(),
};

const [replica, folder] = [await startReplica({}), mkdtempSync(join(tmpdir(), 'lookout-bench-'))];
heading(`On ${machine()}`, 'Beside', 'Median ms', 'Ratio', 'Peak MB');
let usual: number | undefined;
for (const [index, [title, odd]] of Object.entries(NEIGHBOURS).entries()) {
  let isOdd = false;
  const sound = scripted();
  const servers = await Promise.all(
    [sound, (request, response) => (isOdd || request.method === 'GET' ? odd : sound)(request, response)].map((handle) =>
      listenOnLoopback(handle),
    ),
  );
  const names = ['good', 'odd'].map((name) => `com.example.n${index}/${name}`);
  for (const [place, { origin: url }] of servers.entries())
    await replica.admin.publish({
      name: names[place],
      description: title,
      version: '1.0.0',
      remotes: [{ type: 'streamable-http', url }],
    });
  const profile = join(folder, 'profile.yaml');
  writeFileSync(
    profile,
    JSON.stringify({ servers: Object.fromEntries(names.map((name) => [name, { enabled: true, unpinned: true }])) }),
  );
  const env = { LOOKOUT_URL: replica.url, LOOKOUT_KEY: (await readerOf(replica)).key };
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [MAIN, 'gateway', '--profile', profile],
    env,
    stderr: 'ignore',
  });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  await client.listTools();
  isOdd = true;
  const pestering = setInterval(() => client.callTool({ name: 'odd__a' }).catch(() => {}), 500);
  const [times, sizes]: number[][] = [[], []];
  for (const endsAt = Date.now() + SECONDS * 1000; Date.now() < endsAt; await sleep(100)) {
    const { value, ms } = await timed(() => client.callTool({ name: 'good__a' }));
    if (value.isError) throw new Error(JSON.stringify(value));
    times.push(ms);
    sizes.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(transport.pid)])) * 0.001024);
  }
  clearInterval(pestering);
  usual ??= median(times);
  row(title, median(times).toFixed(1), (median(times) / usual).toFixed(2), Math.round(Math.max(...sizes)));
  await Promise.all([client.close(), ...servers.map(({ close }) => close())]);
}
await replica.stop();
rmSync(folder, { recursive: true });
