import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { currentEndpoint, type Endpoint, lockedEndpoint, type Toolbox } from '../../src/demo/endpoints.js';
import { listenOnLoopback } from '../../src/demo/loopback.js';
import { legacyEndpoint, legacyServer, sseEndpoint } from './legacy-endpoints.js';

export type ToolDefinition = { name: string; [field: string]: unknown };

export interface McpServerOptions {
  tools: ToolDefinition[];
  instructions?: string;
  /** `legacy` keeps sessions; `stateless` and `sse` are the older SDK's other two transports. */
  era?: 'current' | 'legacy' | 'stateless' | 'sse';
  /** Without it a request gets a 401 that points to RFC 9728 metadata. */
  bearerToken?: string;
  /** The issuer that the metadata names. */
  issuer?: string;
  /** Added to every answer. */
  delayMs?: number;
  pageSize?: number;
  /** In place of the echo. */
  call?: Toolbox['call'];
}

export interface RecordedRequest {
  /** The JSON-RPC method, if the request had one. */
  method?: string;
  httpMethod?: string;
  path?: string;
  headers: IncomingHttpHeaders;
}

/**
 * A real MCP server on loopback. Each tool echoes its name and arguments. Definitions are served verbatim, except that
 * one without an `inputSchema`, which the protocol requires, gets `{ type: 'object' }`.
 */
export async function startMcpServer(options: McpServerOptions) {
  let { tools, bearerToken } = options;
  const toolbox: Toolbox = {
    name: 'test-server',
    instructions: options.instructions,
    list(cursor) {
      const start = Number(cursor ?? 0);
      const end = start + (options.pageSize ?? tools.length);
      const page = tools.slice(start, end).map((tool) => ({ inputSchema: { type: 'object' }, ...tool }));
      return { tools: page as never, ...(end < tools.length && { nextCursor: String(end) }) };
    },
    call:
      options.call ??
      ((name, input) =>
        tools.some((tool) => tool.name === name)
          ? { content: [{ type: 'text', text: JSON.stringify({ name, arguments: input }) }] }
          : { content: [{ type: 'text', text: `There is no tool ${name}` }], isError: true }),
  };
  const endpoint = {
    current: () => currentEndpoint(toolbox),
    legacy: () => sessionEndpoint(() => legacyServer(toolbox)),
    stateless: () => legacyEndpoint(toolbox),
    sse: () => sseEndpoint(toolbox),
  }[options.era ?? 'current']();
  let locked = lockedEndpoint(options.issuer ?? 'https://login.corp.example', ['tools:read']);
  const requests: RecordedRequest[] = [];

  const listener = await listenOnLoopback(async (request, response) => {
    const body = request.method === 'POST' ? JSON.parse(await text(request)) : undefined;
    requests.push({ method: body?.method, httpMethod: request.method, path: request.url, headers: request.headers });
    if (options.delayMs) await delay(options.delayMs);
    const admitted = !bearerToken || request.headers.authorization === `Bearer ${bearerToken}`;
    await (admitted ? endpoint : locked).handle(request, response, body);
  });

  return {
    url: `${listener.origin}/mcp`,
    requests,
    setTools(next: ToolDefinition[]) {
      tools = next;
      endpoint.announceToolChange?.();
    },
    setInstructions(instructions: string | undefined) {
      toolbox.instructions = instructions;
    },
    setBearerToken(token: string) {
      bearerToken = token;
    },
    setIssuer(issuer: string) {
      locked = lockedEndpoint(issuer, ['tools:read']);
    },
    close: listener.close,
  };
}

/** Streamable HTTP on the older SDK, with a server for each session. */
export function sessionEndpoint(createServer: () => ReturnType<typeof legacyServer>): Endpoint {
  const sessions = new Map<
    unknown,
    { server: ReturnType<typeof legacyServer>; transport: StreamableHTTPServerTransport }
  >();
  return {
    async handle(request, response, body) {
      const id = request.headers['mcp-session-id'];
      if (id) {
        const session = sessions.get(id);
        return session ? session.transport.handleRequest(request, response, body) : void response.writeHead(404).end();
      }
      const server = createServer();
      const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (opened) => void sessions.set(opened, { server, transport }),
        onsessionclosed: (closed) => void sessions.delete(closed),
      });
      await server.connect(transport);
      await transport.handleRequest(request, response, body);
    },
    announceToolChange() {
      for (const { server } of sessions.values()) server.sendToolListChanged().catch(() => {});
    },
  };
}
