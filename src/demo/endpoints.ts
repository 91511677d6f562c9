import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isSpecType,
  type JSONRPCMessage,
  Server,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/server';
import { sendJson } from './loopback.js';

export type ToolResult = { content: { type: 'text'; text: string }[]; isError?: boolean };

/** What an MCP server offers, whichever protocol era carries it. */
export interface Toolbox {
  name: string;
  instructions?: string;
  list(cursor?: string): { tools: Tool[]; nextCursor?: string };
  call(name: string, input: Record<string, unknown>): ToolResult;
}

export interface Endpoint {
  /** `body` is for a caller that has already read the request. */
  handle(request: IncomingMessage, response: ServerResponse, body?: unknown): Promise<void> | void;
  announceToolChange?(): void;
}

export const serverArguments = ({ name, instructions }: Toolbox) =>
  [
    { name, version: '1.0.0' },
    { instructions, capabilities: { tools: { listChanged: true } } },
  ] as const;

/** Connected straight to a transport, it speaks the protocol of 2025. */
export function serverOf(toolbox: Toolbox): Server {
  const server = new Server(...serverArguments(toolbox));
  server.setRequestHandler('tools/list', ({ params }) => toolbox.list(params?.cursor));
  server.setRequestHandler('tools/call', ({ params }) => toolbox.call(params.name, params.arguments ?? {}));
  return server;
}

/** Answers `server/discover`, and older clients too. */
export function currentEndpoint(toolbox: Toolbox): Endpoint {
  const handler = createMcpHandler(() => serverOf(toolbox));
  return { handle: toNodeHandler(handler), announceToolChange: () => handler.notify.toolsChanged() };
}

/** Streamable HTTP as in 2025, without sessions. */
export function legacyEndpoint(toolbox: Toolbox): Endpoint {
  return {
    async handle(request, response, body) {
      if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
      const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      response.on('close', () => transport.close());
      await serverOf(toolbox).connect(transport);
      await transport.handleRequest(request, response, body);
    },
  };
}

function eventStream(response: ServerResponse, messageUrl: string): Transport {
  const emit = (event: string, data: string): void => void response.write(`event: ${event}\ndata: ${data}\n\n`);
  return {
    async start() {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).on('close', () => this.onclose?.());
      emit('endpoint', messageUrl);
    },
    send: async (message) => emit('message', JSON.stringify(message)),
    close: async () => void response.end(),
  };
}

/** The HTTP+SSE transport of 2024, which the SDK lacks. */
export function sseEndpoint(toolbox: Toolbox): Endpoint {
  const sessions = new Map<string | undefined, Transport>();
  return {
    async handle(request, response, body) {
      if (request.method === 'GET') {
        const messageUrl = `/messages?sessionId=${randomUUID()}`;
        const transport = eventStream(response, messageUrl);
        sessions.set(messageUrl, transport);
        response.on('close', () => sessions.delete(messageUrl));
        return serverOf(toolbox).connect(transport);
      }
      const transport = sessions.get(request.url);
      if (!transport) return void response.writeHead(404).end();
      const message = body ?? (await json(request).catch(() => undefined));
      if (!isSpecType.JSONRPCMessage(message)) return void response.writeHead(400).end();
      transport.onmessage?.(message as JSONRPCMessage);
      response.writeHead(202).end();
    },
  };
}

/** Tells every caller how to log in, by RFC 9728, and lets nobody in. */
export function lockedEndpoint(issuer: string, scopes: string[]): Endpoint {
  const metadataPath = '/.well-known/oauth-protected-resource/mcp';
  return {
    handle(request, response) {
      const origin = `http://127.0.0.1:${request.socket.localPort}`;
      if (request.url === metadataPath) {
        const metadata = { resource: `${origin}/mcp`, authorization_servers: [issuer], scopes_supported: scopes };
        return sendJson(response, 200, metadata);
      }
      response.setHeader('www-authenticate', `Bearer resource_metadata="${origin}${metadataPath}"`);
      sendJson(response, 401, { error: 'invalid_token' });
    },
  };
}
