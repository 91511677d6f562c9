import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { remote, x } from './api.js';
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

/** A real MCP client on the standard streams of a real `lookout gateway`. */
export async function openGateway({
  url,
  key,
  profile,
  env = {},
  mode = 'auto',
  folder = folderForTest(),
  main = resolve('dist/main.js'),
}) {
  const file = join(folder, 'profile.yaml');
  if (profile) writeFileSync(file, stringify(profile));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [main, 'gateway', ...(profile ? ['--profile', file] : [])],
    env: { LOOKOUT_URL: url, LOOKOUT_KEY: key, ...env },
    stderr: 'pipe',
  });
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
    state,
    call,
    enable: (serverId) => call('capability_enable', { serverId }),
    execute: (serverId, tool, input?) => call('capability_execute', { serverId, tool, arguments: input }),
    listed: async () => names((await client.listTools()).tools),
    /** The tools as a client has them that lists only when it is told of a change. */
    announced: () => state.announced.at(-1) && names(state.announced.at(-1)),
  };
}
