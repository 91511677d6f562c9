// The MCP servers of one history. They offer the same names, URIs and task ids, and note all that they receive.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { sendJson } from '../../src/demo/loopback.js';

const TEMPLATE = 'file:///hr/{name}';
/** The text of each result, by which a client knows that it came from a server. */
export const SERVED = 'served-by-the-simulation';

export interface Receipt {
  callId: string;
  server: number;
  args?: unknown;
  at: number;
  /** When a slow call was answered. */
  finishedAt?: number;
}

const CAPABILITIES = { tools: {}, prompts: {}, resources: {}, tasks: { requests: { tools: { call: {} } } } };
const TIME = '2026-01-01T00:00:00Z';

/** Each description names the server, so that a client can tell whose name or URI it is given. */
export const ownerIn = (description = ''): number | undefined => {
  const [, server] = /^Of server (\d+)$/.exec(description) ?? [];
  return server === undefined ? undefined : Number(server);
};

export async function startServers() {
  const receipts: Receipt[] = [];
  const unlisted = new Set<number>();
  const taskCounts = new Map<number, number>();
  const waiting: (() => void)[] = [];
  let isFinished = false;

  const taskOf = (taskId: string) => ({ taskId, status: 'working', createdAt: TIME, lastUpdatedAt: TIME, ttl: null });

  function toolResult(server: number, name: string): object {
    if (name === 'link') return { content: [{ type: 'resource_link', name: SERVED, uri: 'file:///hr/linked' }] };
    if (name !== 'begin') return { content: [{ type: 'text', text: SERVED }] };
    taskCounts.set(server, (taskCounts.get(server) ?? 0) + 1);
    return { task: { ...taskOf(String(taskCounts.get(server))), statusMessage: SERVED } };
  }

  function resultOf(server: number, method: string, params): object | undefined {
    const description = `Of server ${server}`;
    const tool = (name: string, rest = {}) => ({ name, description, inputSchema: { type: 'object' }, ...rest });
    const readOnly = { annotations: { readOnlyHint: true } };
    const asTask = { execution: { taskSupport: 'optional' } };
    switch (method) {
      case 'initialize':
        return { protocolVersion: '2025-11-25', capabilities: CAPABILITIES, serverInfo: { name: 'db', version: '1' } };
      case 'ping':
        return {};
      case 'tools/list':
        return { tools: [tool('look', readOnly), tool('link', readOnly), tool('write'), tool('begin', asTask)] };
      case 'prompts/list':
        return { prompts: [{ name: 'brief', description }] };
      case 'resources/list':
        return { resources: [] };
      case 'resources/templates/list':
        return { resourceTemplates: unlisted.has(server) ? [] : [{ name: 'hr', description, uriTemplate: TEMPLATE }] };
      case 'tools/call':
        return toolResult(server, params.name);
      case 'prompts/get':
        return { messages: [{ role: 'user', content: { type: 'text', text: SERVED } }] };
      case 'resources/read':
        return { contents: [{ uri: params.uri, text: SERVED }] };
      case 'tasks/get':
        return { ...taskOf(params.taskId), statusMessage: SERVED };
    }
  }

  const http = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const body = await text(request).catch(() => '{}');
    const { id, method, params } = JSON.parse(body);
    if (id === undefined || !method) return void response.writeHead(202).end();
    const server = Number(request.url?.slice(1));
    const [callId, slow] = /call-\d+(-slow)?/.exec(body) ?? [];
    if (callId) {
      const receipt: Receipt = { callId, server, args: params.arguments, at: performance.now() };
      receipts.push(receipt);
      if (slow && !isFinished) {
        await new Promise<void>((resolve) => waiting.push(resolve));
        receipt.finishedAt = performance.now();
      }
    }
    const result = resultOf(server, method, params);
    const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    sendJson(response, 200, { jsonrpc: '2.0', id, ...outcome });
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');

  return {
    receipts,
    urlOf: (server: number): string => `http://127.0.0.1:${(http.address() as AddressInfo).port}/${server}`,
    stopListingTemplate: (server: number): void => void unlisted.add(server),
    /** Answers the slow calls, also those that are still to come. */
    finish(): void {
      isFinished = true;
      for (const resolve of waiting.splice(0)) resolve();
    },
    close(): void {
      http.close();
      http.closeAllConnections();
    },
  };
}
