import type { RequestListener } from 'node:http';
import { createServer } from 'node:net';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { parseAllowList } from '../../src/outbound/allow-list.js';
import { Prober } from '../../src/outbound/probe/prober.js';
import { listen, listingTools, redirectingTo, serve } from '../support/http-servers.js';
import { mcpServer, probeUrl, toolNamed } from '../support/probing.js';

const answering =
  (status: number, type = 'text/plain', body = 'See 127.0.0.1'): RequestListener =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': type }).end(body);

const dripping =
  (type: string): RequestListener =>
  (_request, response) => {
    response.writeHead(200, { 'content-type': type });
    const timer = setInterval(() => response.write(' '), 20);
    response.on('close', () => clearInterval(timer));
  };

const endless =
  (type: string, chunk: string): RequestListener =>
  (_request, response) => {
    const source = new Readable({ read: () => source.push(chunk.repeat(4096)) });
    source.pipe(response.writeHead(200, { 'content-type': type }));
  };

const breakingOff: RequestListener = (_request, response) => {
  response.writeHead(200, { 'content-type': 'application/json' }).write('{', () => response.destroy());
};

const page = (tools: unknown[], nextCursor?: string) => JSON.stringify({ tools, nextCursor });
const pagingForever = (toolsOf: (cursor: string) => unknown[]) =>
  listingTools((cursor = '0') => page(toolsOf(cursor), String(Number(cursor) + 1)));
const hundredTools = (prefix: string) => Array.from({ length: 100 }, (_, index) => toolNamed(`${prefix}-${index}`));
const nested = (depth: number) => `{"tools":[{"name":"a","_meta":${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}}]}`;

async function expectOutcome(handle: RequestListener, options: object, health: string, cause: string) {
  const server = await serve(handle);
  const result = await probeUrl(`${server.origin}/mcp`, options);
  expect(result).toMatchObject({ health, reason: expect.stringContaining(cause) });
  expect(result).not.toHaveProperty('observation');
  expect(result.reason).not.toMatch(/127\.0|localhost|\/mcp/);
  await expect.poll(server.openSockets).toBe(0);
}

describe.each(['streamable-http', 'sse'])('over %s, leaving no socket open', (type) => {
  it.each([
    ['hangs', () => {}],
    ['drips events', dripping('text/event-stream')],
  ])('a server that %s is unreachable at the deadline', (_case, handle) =>
    expectOutcome(handle, { type, timeoutMs: 300 }, 'unreachable', 'within 0.3 s'),
  );

  it.each([
    ['streams comments without end', endless('text/event-stream', ': still here\n'), 'not_mcp', '4 MiB'],
    ['streams one endless line', endless('text/event-stream', 'data: aaaa'), 'not_mcp', '4 MiB'],
    ['serves a web page', answering(200, 'text/html', '<html></html>'), 'not_mcp', 'web page'],
    ['serves other JSON', answering(200, 'application/json', '{"ok":true}'), 'not_mcp', 'not valid MCP'],
    ['has no such path', answering(404), 'not_mcp', 'HTTP 404'],
    ['is down behind its proxy', answering(502, 'text/html'), 'unreachable', 'HTTP 502'],
    ['is rate limiting', answering(429), 'unknown', 'HTTP 429'],
    ['drops the connection', (request) => request.socket.destroy(), 'unreachable', 'closed early'],
    ['redirects in a circle', redirectingTo('/mcp'), 'not_mcp', 'redirects more than'],
    [
      'redirects off the allow list',
      (request, response) => redirectingTo(`http://a.localhost:${request.socket.localPort}/`)(request, response),
      'not_probed',
      'LOOKOUT_PROBE_ALLOW',
    ],
  ] as [string, RequestListener, string, string][])('a server that %s is reported', (_case, handle, health, cause) =>
    expectOutcome(handle, { type }, health, cause),
  );
});

describe('leaving no socket open', () => {
  it.each([
    ['sends endless JSON', endless('application/json', '[1,2,3,'), '4 MiB'],
    ['redirects to a login page', redirectingTo('/login', 302), 'HTTP 302'],
    ['sends one oversized tool', listingTools(() => page([{ name: 'a'.repeat(5 * 2 ** 20) }])), '4 MiB'],
    ['is oversized only in all', pagingForever((name) => [{ name, description: 'a'.repeat(2 ** 20) }]), '4 MiB'],
    ['pages new tools forever', pagingForever(hundredTools), 'more than 1000 tools'],
    ['pages nothing forever', pagingForever(() => []), 'never ends'],
    ['gives one name to two tools', pagingForever((description) => [{ name: 'a', description }]), 'one name'],
    ['lists a tool without a name', listingTools(() => page([{ description: 'a' }])), 'not valid'],
    ['nests 65 deep', listingTools(() => nested(64)), 'nested more than 64'],
    ['nests 100,000 deep', listingTools(() => nested(100_000)), 'nested more than 64'],
  ])('a server that %s is not MCP', (_case, handle, cause) => expectOutcome(handle, {}, 'not_mcp', cause));

  it('a server that drips JSON is unreachable at the deadline', () =>
    expectOutcome(dripping('application/json'), { timeoutMs: 300 }, 'unreachable', 'within 0.3 s'));

  it('a server that dies in mid-answer is unreachable', () =>
    expectOutcome(breakingOff, {}, 'unreachable', 'closed early'));

  it('a server that stalls the TLS handshake is unreachable at the deadline', async () => {
    const server = await listen(createServer((socket) => socket.resume()));
    expect(await probeUrl(`https://127.0.0.1:${server.port}`, { timeoutMs: 500 })).toMatchObject({
      health: 'unreachable',
    });
    await expect.poll(server.connections).toBeGreaterThan(0);
    await expect.poll(server.openSockets).toBe(0);
  });

  it('hanging servers hold up no other probe, and all end at shutdown', async () => {
    const hanging = await serve(() => {});
    const shutdown = new AbortController();
    const options = { allowList: parseAllowList('127.0.0.1'), timeoutMs: 600_000, credentials: [] };
    const prober = new Prober(options, shutdown.signal);
    const probeAt = (url) => prober.probe({ name: 'com.example/test', type: 'streamable-http', url });
    const stuck = Array.from({ length: 30 }, () => probeAt(hanging.origin));
    await expect.poll(hanging.openSockets).toBe(30);
    expect(await probeAt((await mcpServer()).url)).toMatchObject({ health: 'ok' });
    shutdown.abort();
    expect(await Promise.all(stuck)).toEqual(Array(30).fill(undefined));
    await expect.poll(hanging.openSockets).toBe(0);
  });
});
