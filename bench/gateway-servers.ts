// The other processes of the gateway's benchmarks: `instant` is an MCP server, and `proxy PORT` a bare proxy before it.
import { Agent, createServer, type RequestListener, request } from 'node:http';
import { text } from 'node:stream/consumers';

const [kind, port, target] = process.argv.slice(2);

const tool = (name: string, readOnlyHint: boolean) => ({
  name,
  description: 'Repeats a text',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
  annotations: { readOnlyHint },
});
/** `wait` never answers. */
const TOOLS = [tool('read', true), tool('write', false), tool('large', true), tool('wait', false)];
const GREETING = {
  protocolVersion: '2025-06-18',
  capabilities: { tools: {} },
  serverInfo: { name: 'instant', version: '1' },
};
const SMALL = { content: [{ type: 'text', text: 'echoed' }] };
const LARGE = { content: [{ type: 'text', text: 'echoed '.padEnd(100_000, 'A line of a "long" result.\n') }] };

/** A path with `/N-tools` has that many. */
function toolsAt(path: string): object[] {
  const count = Number(/\/(\d+)-tools/.exec(path)?.[1] ?? TOOLS.length);
  return Array.from({ length: count }, (_, index) => TOOLS[index] ?? tool(`other_${index}`, true));
}

function resultOf(path: string, method: string, name?: string): object | undefined {
  if (method === 'tools/call') return name === 'large' ? LARGE : SMALL;
  if (method === 'tools/list') return { tools: toolsAt(path) };
  return { initialize: GREETING, ping: {} }[method];
}

let sessions = 0;
let waits = 0;
/** Under `/sessions` it gives each client a session and a stream. `/waits` counts the calls of `wait` so far. */
const instant: RequestListener = async (incoming, response) => {
  const path = incoming.url as string;
  if (path === '/waits') return response.end(String(waits));
  if (incoming.method === 'GET' && incoming.headers['mcp-session-id'])
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  if (incoming.method !== 'POST') return response.writeHead(405).end();
  const body = await text(incoming).catch(() => '{}');
  const { id, method, params } = JSON.parse(body);
  if (id === undefined) return response.writeHead(202).end();
  if (params?.name === 'wait') return waits++;
  if (method === 'initialize' && path.startsWith('/sessions')) response.setHeader('mcp-session-id', String(++sessions));
  const result = resultOf(path, method, params?.name);
  const outcome = result ? { result } : { error: { code: -32601, message: 'Not found' } };
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
};

const agent = new Agent({ keepAlive: true });
const proxy: RequestListener = (incoming, response) => {
  const { method, url: path, headers } = incoming;
  const outgoing = request({ host: '127.0.0.1', port: target, method, path, headers, agent }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode as number, answer.headers)),
  );
  incoming.pipe(outgoing.on('error', () => response.destroy()));
};

createServer({ keepAliveTimeout: 65_000 }, kind === 'instant' ? instant : proxy).listen(Number(port), '127.0.0.1');
