import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { inject, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { remote, x } from './api.js';
import { runCli } from './cli.js';
import { startMcpServer } from './mcp-servers.js';

export const balance = {
  name: 'get_balance',
  description: 'Hours of leave left',
  inputSchema: { type: 'object', properties: { year: { type: 'integer' } }, additionalProperties: false },
  annotations: { readOnlyHint: true },
};
export const booking = { name: 'book_leave', description: 'Books leave', inputSchema: { type: 'object' } };

export function folderForTest() {
  const folder = mkdtempSync(join(tmpdir(), 'lookout-gateway-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A live server that is published, probed and so pinned. */
export async function pinnedServer({ admin }, name, { declared, ...options } = {}) {
  const live = await startMcpServer({ tools: [balance, booking], ...options });
  onTestFinished(live.close);
  const remotes = options.era === 'sse' ? { remotes: [{ type: 'sse', url: live.url }] } : remote(live.url);
  await admin.publish(name, { ...remotes, declared });
  await admin.ok('post', `${x(name)}/validate`);
  return { ...live, name, origin: new URL(live.url).origin };
}

/** A package that is published, reported on by running `command`, and approved. */
export async function pinnedPackage({ admin, url, adminKey }, name, command, { env = [], listed = {} } = {}) {
  const pack = {
    registryType: 'npm',
    identifier: 'the-package',
    version: '1.2.3',
    transport: { type: 'stdio' },
    ...listed,
  };
  await admin.publish(name, { packages: [pack] });
  const args = ['inspect', '--report', name, ...env.flatMap((pair) => ['-e', pair]), '--', ...command];
  const { code, stderr } = await runCli(args, { env: { LOOKOUT_URL: url, LOOKOUT_KEY: adminKey } });
  if (code !== 0) throw new Error(stderr);
  await admin.approve(name);
}

/** Publishes a remote that runs already, and approves what it shows. */
export async function pinnedRemote({ admin }, name, url) {
  await admin.publish(name, remote(url));
  await admin.ok('post', `${x(name)}/validate`);
  await admin.approve(name);
}

/** How a client starts `lookout gateway` with a profile. */
export function gatewayCommand({ url, key, profile, env = {}, folder = folderForTest(), main = inject('quickMain') }) {
  const file = join(folder, 'profile.yaml');
  if (profile) writeFileSync(file, stringify(profile));
  return {
    file,
    command: process.execPath,
    args: [main, 'gateway', ...(profile ? ['--profile', file] : [])],
    env: { LOOKOUT_URL: url, LOOKOUT_KEY: key, XDG_STATE_HOME: folder, ...env },
  };
}

/** A real MCP client on the standard streams of a real `lookout gateway`. */
export async function openGateway({ mode = 'auto', ...options }) {
  const { file, ...command } = gatewayCommand(options);
  const transport = new StdioClientTransport({ ...command, stderr: 'pipe' });
  const state = { log: '', announced: [] };
  transport.stderr.on('data', (chunk) => (state.log += chunk));
  const names = (tools) => tools.map(({ name }) => name).filter((name) => !name.startsWith('capability_'));
  const client = new Client(
    { name: 'test', version: '1' },
    {
      versionNegotiation: { mode },
      listChanged: { tools: { debounceMs: 0, onChanged: (_, tools) => tools && state.announced.push(tools) } },
    },
  );
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const result = await client.callTool({ name, arguments: input });
    return { ...result, text: result.content[0].text };
  };
  return {
    client,
    file,
    pid: transport.pid,
    state,
    call,
    enable: (serverId) => call('capability_enable', { serverId }),
    execute: (serverId, tool, input?) => call('capability_execute', { serverId, tool, arguments: input }),
    listed: async () => names((await client.listTools()).tools),
    /** The tools as a client has them that lists only when it is told of a change. */
    announced: () => state.announced.at(-1) && names(state.announced.at(-1)),
  };
}
