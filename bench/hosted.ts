// A replica with its gateway on, and a client of it.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Contender } from './gateway-peers.js';
import { type Replica, startReplica } from './replica.js';

export type Headers = Record<string, string>;

export const startGateway = (env: Record<string, string>, nodeFlags?: string[]): Promise<Replica> =>
  startReplica(
    { LOOKOUT_GATEWAY_SECRET: randomUUID(), LOOKOUT_PROBE_ALLOW: '127.0.0.1', ...env },
    { gateway: { allow: [{ servers: ['*'] }] } },
    nodeFlags,
  );

/** Each thread writes a profile when the replica ends, and the main thread's is the last. */
export const profileFlags = (file: string): string[] => [
  '--cpu-prof',
  `--cpu-prof-dir=${dirname(resolve(file))}`,
  `--cpu-prof-name=${basename(file)}`,
];

/** Publishes a running server, and has its tools approved. */
export async function publishRemote({ admin }: Replica, name: string, url: string): Promise<void> {
  await admin.publish({ name, description: 'Instant', version: '1.0.0', remotes: [{ type: 'streamable-http', url }] });
  await admin.probeServer(name);
}

export const publishUnrelated = ({ admin }: Replica): Promise<unknown> =>
  admin.publish({ name: `org.example/other-${randomUUID()}`, description: 'Another', version: '1.0.0' });

const post = (url: string, headers: Headers, message: object): Promise<Response> =>
  fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) });

/** The JSON-RPC response. */
export async function request(url: string, headers: Headers, method: string, params: object) {
  const answer = await post(url, headers, { id: randomUUID(), method, params });
  const text = await answer.text();
  if (!answer.ok) throw new Error(`${method} at ${url} answered ${answer.status}: ${text}`);
  return JSON.parse(text.startsWith('{') ? text : (text.trim().split('data: ').at(-1) as string));
}

/** Returns the headers of a legacy session. */
export async function initialise({ url, key }: { url: string; key?: string }): Promise<Headers> {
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

const SCRIPT = fileURLToPath(new URL('calls.lua', import.meta.url));

/** Calls one tool for so long, 32 calls at a time. */
export async function drive(
  contender: Contender,
  tool: string,
  seconds: number,
  args: object = { text: 'hello' },
): Promise<{ calls: number; perSecond: number }> {
  const { title, url, prefix = '' } = contender;
  const headers = Object.entries(await initialise(contender)).flatMap((pair) => ['-H', pair.join(': ')]);
  const words = ['-t1', '-c32', `-d${seconds}s`, '--timeout=30s', '-s', SCRIPT, ...headers, url];
  const { stdout } = await promisify(execFile)('wrk', [...words, '--', prefix + tool, JSON.stringify(args)]);
  const { calls, perSecond, failed } = JSON.parse(stdout.trimEnd().split('\n').at(-1) as string);
  if (failed > 0) throw new Error(`${failed} calls through ${title} failed, so there is no ratio`);
  return { calls, perSecond };
}
