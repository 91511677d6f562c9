// Servers on version 1 of the MCP SDK, which most servers in use were built with.
import { Server as LegacyServer } from '@modelcontextprotocol/sdk/server/index.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { type Endpoint, serverArguments, type Toolbox } from '../../src/demo/endpoints.js';

export function legacyServer(toolbox: Toolbox): LegacyServer {
  const server = new LegacyServer(...serverArguments(toolbox));
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => toolbox.list(params?.cursor));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => toolbox.call(params.name, params.arguments ?? {}));
  return server;
}

/** Streamable HTTP as in 2025, without sessions. */
export function legacyEndpoint(toolbox: Toolbox): Endpoint {
  return {
    async handle(request, response, body) {
      if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
      const server = legacyServer(toolbox);
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      response.on('close', () => server.close());
      await server.connect(transport);
      await transport.handleRequest(request, response, body);
    },
  };
}

/** The HTTP+SSE transport of 2024. */
export function sseEndpoint(toolbox: Toolbox, messagePath = '/messages'): Endpoint {
  const sessions = new Map<string, { server: LegacyServer; transport: SSEServerTransport }>();
  return {
    async handle(request, response, body) {
      if (request.method === 'GET') {
        const session = { server: legacyServer(toolbox), transport: new SSEServerTransport(messagePath, response) };
        sessions.set(session.transport.sessionId, session);
        response.on('close', () => sessions.delete(session.transport.sessionId));
        return session.server.connect(session.transport);
      }
      const session = sessions.get(new URLSearchParams(request.url?.split('?')[1]).get('sessionId') ?? '');
      if (!session) return void response.writeHead(404).end();
      await session.transport.handlePostMessage(request, response, body);
    },
    announceToolChange() {
      for (const { server } of sessions.values()) server.sendToolListChanged().catch(() => {});
    },
  };
}
