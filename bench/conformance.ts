// Runs the official conformance suite against a server, directly and through the hosted gateway, and compares.
// Usage: tsx bench/conformance.ts SERVER_URL -- COMMAND…, where the command is the suite's, without --url and -o.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listenOnLoopback } from '../src/demo/loopback.js';
import { readerOf, startReplica } from './replica.js';

const [url, , command, ...args] = process.argv.slice(2);
const name = 'com.example/conformance';

/** The failed checks of each scenario. */
async function run(target: string): Promise<Map<string, string[]>> {
  const folder = mkdtempSync(join(tmpdir(), 'lookout-conformance-'));
  await once(spawn(command, [...args, '--url', target, '-o', folder], { stdio: 'ignore' }), 'exit');
  return new Map(
    readdirSync(folder).map((scenario) => [
      scenario.replace(/-\d{4}-\d\d-\d\dT.*/, ''),
      JSON.parse(readFileSync(join(folder, scenario, 'checks.json'), 'utf8'))
        .filter(({ status }) => status === 'FAILURE')
        .map(({ id, errorMessage }) => `${id}: ${errorMessage}`),
    ]),
  );
}

// The suite sends no credential, so a proxy adds one.
let forward = { to: '', key: '' };
const proxy = await listenOnLoopback((incoming, response) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${forward.key}` };
  const outgoing = request(forward.to, { method: incoming.method, headers }, (answer) => {
    response.writeHead(answer.statusCode as number, answer.headers).flushHeaders();
    answer.pipe(response);
  });
  response.on('close', () => outgoing.destroy());
  incoming.pipe(outgoing.on('error', () => response.destroy()));
});
const replica = await startReplica(
  { LOOKOUT_GATEWAY_SECRET: randomUUID(), LOOKOUT_PROBE_ALLOW: '127.0.0.1' },
  { gateway: { allow: [{ servers: [name] }] }, mcp: { origins: [proxy.origin] } },
);
forward = { to: `${replica.url}/gateway/servers/${name}/mcp`, key: (await readerOf(replica)).key };
await replica.admin.publish({
  name,
  description: 'The example server',
  version: '1.0.0',
  remotes: [{ type: 'streamable-http', url }],
});
async function approveAsSeen(): Promise<void> {
  await replica.admin.setTrust(name, '1.0.0', {
    status: 'approved',
    digest: (await replica.admin.getReview(name, '1.0.0')).digest,
  });
}
await replica.admin.probeServer(name);
await approveAsSeen();
// The server lists other tools in a legacy session than to the validator. The gateway reports those, and they are approved.
for (const method of ['tools/list', 'prompts/list', 'resources/templates/list'])
  await fetch(`${proxy.origin}/mcp`, { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 1, method }) });
await approveAsSeen();

const [direct, through] = [await run(url), await run(`${proxy.origin}/mcp`)];
const passing = [...direct].flatMap(([scenario, failures]) => (failures.length === 0 ? scenario : []));
const lost = passing.filter((scenario) => through.get(scenario)?.length !== 0);
console.log(
  `${passing.length} of ${direct.size} scenarios pass directly, and ${passing.length - lost.length} of those through the gateway.`,
);
console.log(
  `These fail directly: ${[...direct.keys()].filter((scenario) => !passing.includes(scenario)).join(', ') || 'none'}`,
);
for (const scenario of lost) console.log([scenario, ...(through.get(scenario) ?? [])].join('\n  '));
await Promise.all([replica.stop(), proxy.close()]);
process.exitCode = Number(lost.length > 0);
