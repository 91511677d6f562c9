// Servers that stray from the protocol in ways that public bug reports describe. Each is written by hand, to be able to.
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { sseEndpoint } from '../support/legacy-endpoints.js';
import { extensionRows } from './odd-extensions.js';

export const tool = (name, more = {}) => ({
  name,
  description: `Does ${name}`,
  inputSchema: { type: 'object' },
  ...more,
});

const status =
  (code, body = '') =>
  (response) =>
    response.writeHead(code).end(body);
const error =
  (code, httpStatus = 200) =>
  (response, { id }) =>
    response
      .writeHead(httpStatus, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message: 'No' } }));

/** By method: a result, or a function that returns one or answers by itself. `write` puts a message on the wire. */
export function scripted({
  modern = false,
  capabilities = { tools: {} },
  write,
  GET = status(405),
  notice = status(202),
  ...given
} = {}) {
  const methods = {
    ...(modern
      ? { 'server/discover': { supportedVersions: ['2026-07-28'], capabilities } }
      : { initialize: { protocolVersion: '2025-06-18', capabilities, serverInfo: { name: 'odd', version: '1' } } }),
    'tools/list': { tools: [tool('a')] },
    'tools/call': { content: [{ type: 'text', text: 'called' }] },
    ...given,
  };
  return async (request, response) => {
    if (request.method !== 'POST') return request.url.includes('well-known') ? status(404)(response) : GET(response);
    const message = JSON.parse(await text(request));
    if (message.id === undefined) return notice(response);
    const step = methods[message.method] ?? error(-32601);
    const result = typeof step === 'function' ? await step(response, message, request) : step;
    if (result === response || result === undefined) return;
    const answer = { jsonrpc: '2.0', id: message.id, result };
    if (write) return write(response, answer);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  };
}

const paged =
  (pages) =>
  (_, { params }) =>
    pages[params?.cursor ?? 'first'];
const events = (textOf) => (response, answer) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(textOf(JSON.stringify(answer)));
const withTool = (more) => () => scripted({ 'tools/list': { tools: [tool('a'), tool('b', more)] } });
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const BIG = 'x'.repeat(7_000_000);

export function endlessPages(description = BIG, toolsAPage = 1) {
  let count = 0;
  const page = () => Array.from({ length: toolsAPage }, () => tool(`t${++count}`, { description }));
  return scripted({ 'tools/list': () => ({ tools: page(), nextCursor: String(count) }) });
}

/** An event stream that repeats a notice as fast as it is read. */
export const flooding =
  (notice, onSent = () => {}) =>
  (response) => {
    const event = `data: ${JSON.stringify({ jsonrpc: '2.0', ...notice })}\n\n`;
    const flood = () => {
      while (response.write(event)) onSent();
    };
    response.writeHead(200, { 'content-type': 'text/event-stream' }).on('drain', flood);
    flood();
  };

function sseOnly() {
  const endpoint = sseEndpoint({
    name: 'sse',
    list: () => ({ tools: [tool('a')] }),
    call: () => ({ content: [{ type: 'text', text: 'called' }] }),
  });
  return (request, response) => endpoint.handle(request, response);
}

/** What each does, how to make it, and the tools that all must see, or what all must say instead. Some have a check. */
export const ODD_SERVERS = [
  ['answers server/discover with a 500', () => scripted({ 'server/discover': status(500) }), ['a']],
  ['answers server/discover with a 401', () => scripted({ 'server/discover': status(401) }), ['a']],
  ['answers server/discover with a page', () => scripted({ 'server/discover': status(403, '<html>') }), ['a']],
  ['answers server/discover with an internal error', () => scripted({ 'server/discover': error(-32603) }), ['a']],
  ['answers server/discover with an empty result', () => scripted({ 'server/discover': {} }), ['a']],
  [
    'drops the connection on server/discover',
    () => scripted({ 'server/discover': (response) => response.destroy() }),
    ['a'],
  ],
  ['never answers server/discover', () => scripted({ 'server/discover': () => {} }), ['a']],
  ['knows only the modern protocol', () => scripted({ modern: true, initialize: error(-32022, 400) }), ['a']],
  [
    'has only prompts, and fails tools/list',
    () => scripted({ capabilities: { prompts: {} }, 'prompts/list': { prompts: [] }, 'tools/list': status(500) }),
    [],
  ],
  ['announces nothing, and has tools', () => scripted({ capabilities: {} }), ['a']],
  [
    'announces lists that it lacks',
    () => scripted({ capabilities: { tools: {}, prompts: {}, resources: {} }, 'prompts/list': status(500) }),
    ['a'],
  ],
  ['speaks only SSE', sseOnly, ['a']],
  [
    'has an empty cursor',
    () =>
      scripted({
        modern: true,
        'tools/list': paged({ first: { tools: [tool('a')], nextCursor: '' }, '': { tools: [tool('b')] } }),
      }),
    ['a', 'b'],
  ],
  [
    'ends a legacy list with an empty cursor',
    () => scripted({ 'tools/list': { tools: [tool('a')], nextCursor: '' } }),
    ['a'],
  ],
  [
    'ends its list with a null cursor',
    () => scripted({ 'tools/list': { tools: [tool('a')], nextCursor: null } }),
    ['a'],
  ],
  ['repeats one cursor', () => scripted({ 'tools/list': { tools: [tool('a')], nextCursor: 'again' } }), ['a']],
  [
    'has an empty page in the middle',
    () => scripted({ 'tools/list': paged({ first: { tools: [], nextCursor: 'two' }, two: { tools: [tool('a')] } }) }),
    ['a'],
  ],
  ['pages 7 MB at a time without end', endlessPages, /more than 4 MiB/],
  ['pages small tools without end', () => endlessPages('Small', 10), /more than 1000 tools/],
  ['refuses notices', () => scripted({ notice: status(400) }), ['a']],
  ['answers a notice with a body', () => scripted({ notice: status(200, '{}') }), ['a']],
  ['never answers a GET', () => scripted({ GET: () => {} }), ['a']],
  ['fails a GET', () => scripted({ GET: status(500) }), ['a']],
  [
    'writes events with CRLF and comments',
    () => scripted({ write: events((json) => `: hello\r\nid: 1\r\ndata:\r\n\r\ndata: ${json}\r\n\r\n`) }),
    ['a'],
  ],
  [
    'keeps the stream open after its answer',
    () =>
      scripted({
        write: (response, answer) =>
          response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${JSON.stringify(answer)}\n\n`),
      }),
    ['a'],
  ],
  [
    'sends ids back as text',
    () => scripted({ write: (response, answer) => response.end(JSON.stringify({ ...answer, id: String(answer.id) })) }),
    ['a'],
  ],
  [
    'compresses unasked',
    () =>
      scripted({
        write: (response, answer) =>
          response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(JSON.stringify(answer))),
      }),
    ['a'],
  ],
  ['writes null for what is missing', withTool({ title: null, annotations: null, outputSchema: null }), ['a', 'b']],
  [
    'has an output $ref that leads nowhere',
    withTool({ outputSchema: object({ x: { $ref: '#/$defs/Gone' } }) }),
    ['a', 'b'],
  ],
  [
    'has an output $ref to another host',
    withTool({ outputSchema: object({ x: { $ref: 'https://a.invalid/x.json' } }) }),
    ['a', 'b'],
  ],
  [
    'has an input $ref that leads nowhere',
    withTool({ inputSchema: object({ x: { $ref: '#/$defs/Gone' } }) }),
    ['a', 'b'],
  ],
  [
    'has a pattern that JavaScript cannot read',
    withTool({ outputSchema: object({ x: { type: 'string', pattern: '(?P<a>x)' } }) }),
    ['a', 'b'],
  ],
  [
    'has a schema of draft 4',
    withTool({
      outputSchema: object(
        { x: { type: 'number', exclusiveMinimum: true } },
        { $schema: 'http://json-schema.org/draft-04/schema#' },
      ),
    }),
    ['a', 'b'],
  ],
  [
    'has a format limit without a format',
    withTool({ outputSchema: object({ x: { type: 'string', formatMinimum: '2020-01-01' } }) }),
    ['a', 'b'],
  ],
  ['has a property whose schema is true', withTool({ inputSchema: object({ x: true }) }), ['a', 'b']],
  [
    'has a schema with no type',
    withTool({ inputSchema: { anyOf: [object({ x: { type: 'int', required: true } })] } }),
    ['a', 'b'],
  ],
  ['has an output that is a list', withTool({ outputSchema: { type: 'array' } }), ['a', 'b']],
  ['writes a hint as text', withTool({ annotations: { readOnlyHint: 'true' } }), ['a', 'b']],
  ['fails every request', () => (_, response) => status(503)(response), /HTTP 503/],
  [
    'is a web page',
    () => (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>'),
    /web page/,
  ],
  ...extensionRows({ scripted, tool }),
];
