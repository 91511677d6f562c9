// The other processes of the gateway's benchmark: `instant` is an MCP server, and `proxy PORT` a bare proxy before it.
import { Agent, createServer, type RequestListener, request } from 'node:http';
import { text } from 'node:stream/consumers';

const [kind, port, target] = process.argv.slice(2);
const tools = [
  {
    name: 'echo',
    description: 'Repeats a text',
    inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
  },
];
const RESULTS: Record<string, object> = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'instant', version: '1' },
  },
  ping: {},
  'tools/list': { tools },
  'tools/call': { content: [{ type: 'text', text: 'echoed' }] },
};

let sessions = 0;
const instant: RequestListener = async (incoming, response) => {
  if (incoming.method === 'GET' && incoming.headers['mcp-session-id'])
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  if (incoming.method !== 'POST') return response.writeHead(405).end();
  const { id, method } = JSON.parse(await text(incoming));
  if (id === undefined) return response.writeHead(202).end();
  if (method === 'initialize' && incoming.url === '/sessions') response.setHeader('mcp-session-id', String(++sessions));
  const outcome = RESULTS[method] ? { result: RESULTS[method] } : { error: { code: -32601, message: 'Not found' } };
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
