// One connection to one remote MCP server.
import {
  type CallToolResult,
  Client,
  type Tool as LiveTool,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { Schemas } from '../client/index.js';
import type { Fetch } from './credentials.js';
import { NotConnected, Refusal } from './refusal.js';

type Tool = Schemas['Tool'];

export interface ServerConnection {
  listTools(signal?: AbortSignal): Promise<Tool[]>;
  call(tool: Tool, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  close(): Promise<void>;
}

interface Plan {
  remote: Pick<Schemas['DiscoveredRemote'], 'type' | 'url'>;
  fetch: Fetch;
  timeoutMs: number;
  /** For one answer, so that an endless one cannot fill the memory. */
  maxBytes: number;
  /** What to say if the server turns the gateway away. */
  howToConnect: string;
  onToolsChanged(): void;
}

const MOST_PAGES = 1000;
const GOODBYE_MS = 1000;
// The SDK's own listTools() drops fields that it does not know, and a digest covers them.
const pageShape = z.object({ tools: z.array(z.looseObject({ name: z.string() })), nextCursor: z.string().nullish() });

const [LF, CR] = [10, 13];

/** An event stream can carry every answer of a session, so there the count starts again at each empty line. */
function bounded(response: Response, maxBytes: number, onExcess: () => void): Response {
  const isStream = response.ok && /^text\/event-stream/i.test(response.headers.get('Content-Type') ?? '');
  let bytes = 0;
  let previous: number | undefined;
  function fits(chunk: Uint8Array): boolean {
    if (!isStream) bytes += chunk.length;
    for (const byte of isStream ? chunk : []) {
      if (++bytes > maxBytes) break;
      if (byte === LF && previous === LF) bytes = 0;
      if (byte !== CR) previous = byte;
    }
    return bytes <= maxBytes;
  }
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if (fits(chunk)) return controller.enqueue(chunk);
      onExcess();
      controller.error(new Error('Too large'));
    },
  });
  return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
}

export async function connectToServer(plan: Plan): Promise<ServerConnection> {
  const { remote, timeoutMs: timeout } = plan;
  // The SDK wraps or swallows what goes wrong in a fetch, so the reason is kept here.
  let reason: Refusal | undefined;
  const client = new Client(
    { name: 'lookout-gateway', version: '1' },
    {
      versionNegotiation: { mode: remote.type === 'sse' ? 'legacy' : 'auto' },
      listChanged: { tools: { autoRefresh: false, debounceMs: 100, onChanged: plan.onToolsChanged } },
    },
  );
  const fetch: Fetch = async (url, init) => {
    const response = await plan.fetch(url, init).catch((error) => {
      if (error instanceof Refusal) reason = error;
      throw error;
    });
    if (response.status === 401 || response.status === 403) reason = new NotConnected(plan.howToConnect);
    return bounded(response, plan.maxBytes, () => {
      reason = new Refusal(`The server sent more than ${plan.maxBytes} bytes in one answer.`);
      void client.close();
    });
  };
  async function explained<T>(work: () => Promise<T>): Promise<T> {
    reason = undefined;
    return work().catch((error) => Promise.reject(reason ?? error));
  }

  const Transport = remote.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  const transport = new Transport(new URL(remote.url), { fetch });
  async function close(): Promise<void> {
    const patience = setTimeout(() => transport.close(), GOODBYE_MS);
    if (transport instanceof StreamableHTTPClientTransport) await transport.terminateSession().catch(() => {});
    clearTimeout(patience);
    await client.close();
    await transport.close();
  }

  // A server that accepts the connection and says nothing would outlast the SDK's own timeout.
  const { promise: late, cancel } = deadline(timeout);
  try {
    await explained(() => Promise.race([client.connect(transport, { timeout }), late]));
  } catch (error) {
    await close();
    throw error;
  } finally {
    cancel();
  }

  async function listTools(signal = AbortSignal.timeout(timeout)): Promise<Tool[]> {
    const tools: Tool[] = [];
    let cursor: string | null | undefined;
    for (let page = 0; page < MOST_PAGES; page++) {
      const request = { method: 'tools/list', params: cursor ? { cursor } : {} };
      const listed = await client.request(request, pageShape, { timeout, signal });
      tools.push(...listed.tools);
      cursor = listed.nextCursor;
      if (!cursor) return tools;
    }
    throw new Refusal("The server's list of tools never ends.");
  }

  return {
    listTools: (signal) => explained(() => listTools(signal)),
    call: (tool, input, signal) =>
      explained(() =>
        client.callTool({ name: tool.name, arguments: input }, { timeout, signal, toolDefinition: tool as LiveTool }),
      ),
    close,
  };
}

function deadline(milliseconds: number): { promise: Promise<never>; cancel(): void } {
  let timer: NodeJS.Timeout | undefined;
  const promise = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, milliseconds, new Refusal(`The server did not answer within ${milliseconds / 1000} s.`));
  });
  return { promise, cancel: () => clearTimeout(timer) };
}
