// Starts the other processes of the gateway's benchmarks: an MCP server, a bare proxy and ToolHive's vmcp.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { freePort, until } from '../test/support/services.js';

export interface Contender {
  title: string;
  url: string;
  /** What it puts before the name of each tool. */
  prefix?: string;
  key?: string;
}

const children: ChildProcess[] = [];
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/** `wordsFor` gets a free port. Returns the origin once it answers. */
async function startOnLoopback(wordsFor: (port: string) => string[], env = {}): Promise<string> {
  const port = String(await freePort());
  const [command, ...args] = wordsFor(port);
  children.push(spawn(command, args, { env: { PATH: process.env.PATH, ...env }, stdio: 'ignore' }));
  const origin = `http://127.0.0.1:${port}`;
  await until(() => fetch(`${origin}/health`), 120_000);
  return origin;
}

const SERVERS = fileURLToPath(new URL('gateway-servers.ts', import.meta.url));

const startOwn = (kind: string, ...rest: string[]): Promise<string> =>
  startOnLoopback((port) => [process.execPath, '--import', 'tsx', SERVERS, kind, port, ...rest]);

export const startInstantServer = (): Promise<string> => startOwn('instant');

export async function startBareProxy(target: string): Promise<Contender> {
  const { port, pathname } = new URL(target);
  return { title: 'A bare Node proxy', url: (await startOwn('proxy', port)) + pathname };
}

/** It runs with no authentication and no audit log, which favours it. */
export async function startVmcp(program: string, target: string): Promise<Contender> {
  const home = mkdtempSync(join(tmpdir(), 'lookout-peer-'));
  process.on('exit', () => rmSync(home, { recursive: true, force: true }));
  const file = join(home, 'vmcp.yaml');
  const config = {
    name: 'benchmark',
    groupRef: 'benchmark',
    backends: [{ name: 'instant', url: target, transport: 'streamable-http' }],
    incomingAuth: { type: 'anonymous' },
    outgoingAuth: { source: 'inline', default: { type: 'unauthenticated' } },
    aggregation: { conflictResolution: 'prefix', conflictResolutionConfig: { prefixFormat: '{workload}_' } },
  };
  writeFileSync(file, stringify(config));
  // With `CI` it looks for no update and sends no usage figures.
  const env = { HOME: home, CI: 'true' };
  const origin = await startOnLoopback(
    (port) => [program, 'serve', '--config', file, '--host', '127.0.0.1', '--port', port],
    env,
  );
  return { title: "ToolHive's vmcp", url: `${origin}/mcp`, prefix: 'instant_' };
}
