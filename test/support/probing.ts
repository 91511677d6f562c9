import { onTestFinished } from 'vitest';
import { parseAllowList } from '../../src/outbound/allow-list.js';
import { type ProbeOptions, type ProbeTarget, probe } from '../../src/outbound/probe/probe.js';
import { type McpServerOptions, startMcpServer } from './mcp-servers.js';

/** Probes with loopback admitted. Every name resolves to 127.0.0.1, so nothing can leave the machine. */
export const probeUrl = (url: string, options: Partial<ProbeOptions & ProbeTarget> = {}) =>
  probe(
    { name: options.name ?? 'com.example/test', type: options.type ?? 'streamable-http', url },
    {
      allowList: parseAllowList('127.0.0.1'),
      timeoutMs: 30_000,
      credentials: [],
      resolve: async () => ['127.0.0.1'],
      ...options,
    },
  );

export const toolNamed = (name: string) => ({ name, description: `Does ${name}`, inputSchema: { type: 'object' } });

/** An MCP server that lasts for the running test. */
export async function mcpServer(options: Partial<McpServerOptions> = {}) {
  const server = await startMcpServer({ tools: [toolNamed('echo')], ...options });
  onTestFinished(server.close);
  return server;
}
