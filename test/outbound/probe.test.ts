import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseAllowList } from '../../src/outbound/allow-list.js';
import { openGuard } from '../../src/outbound/guarded-fetch.js';
import { discoveryOnly } from '../../src/outbound/probe/visit.js';
import { listingTools, redirectingTo, serve } from '../support/http-servers.js';
import { sessionEndpoint } from '../support/mcp-servers.js';
import { issueCertificate } from '../support/private-ca.js';
import { mcpServer, probeUrl, toolNamed } from '../support/probing.js';

const unusual = { ...toolNamed('b'), annotations: { readOnlyHint: true, vendorHint: 1 }, vendorNote: 'kept' };
const tools = [toolNamed('c'), unusual, toolNamed('a'), toolNamed('Z'), toolNamed('d')];
const legacyMethods = ['initialize', 'notifications/initialized', 'tools/list'];

describe.each([
  ['current', 'streamable-http', '2026-07-28', ['server/discover', 'tools/list']],
  ['legacy', 'streamable-http', '2025-11-25', ['server/discover', ...legacyMethods]],
  ['stateless', 'streamable-http', '2025-11-25', ['server/discover', ...legacyMethods]],
  ['sse', 'sse', '2025-11-25', legacyMethods],
  ['sse', 'streamable-http', '2025-11-25', ['server/discover', ...legacyMethods]],
] as const)('a %s server declared as %s', (era, type, version, methods) => {
  it('shows every page of its tools verbatim, to discovery methods alone', async () => {
    const server = await mcpServer({ era, tools, pageSize: 2, instructions: 'Be brief.' });
    expect(await probeUrl(server.url, { type })).toEqual({
      health: 'ok',
      observation: {
        supportedVersions: [version],
        capabilities: { tools: { listChanged: true } },
        instructions: 'Be brief.',
        tools: [toolNamed('Z'), toolNamed('a'), unusual, toolNamed('c'), toolNamed('d')],
      },
    });
    expect([...new Set(server.requests.flatMap(({ method }) => method ?? []))]).toEqual(methods);
  });

  it('gives the same observation until it really changes', async () => {
    const server = await mcpServer({ era, tools });
    const look = async () => JSON.stringify(await probeUrl(server.url, { type }));
    const first = await look();
    server.setTools(tools.toReversed());
    expect(await look()).toBe(first);
    server.setInstructions('Changed.');
    expect(await look()).toContain('Changed.');
  });
});

describe('the probe', () => {
  it('ends the session that it opened', async () => {
    const server = await mcpServer({ era: 'legacy' });
    await probeUrl(server.url);
    expect(server.requests.at(-1)).toMatchObject({
      httpMethod: 'DELETE',
      headers: { 'mcp-session-id': expect.any(String) },
    });
  });

  it('reads server-everything', async () => {
    const endpoint = sessionEndpoint(() => {
      const { server, cleanup } = createEverything();
      onTestFinished(() => cleanup());
      return server.server;
    });
    const server = await serve((request, response) => endpoint.handle(request, response));
    const result = await probeUrl(server.origin);
    expect(result).toMatchObject({
      health: 'ok',
      observation: {
        capabilities: { prompts: {}, resources: { subscribe: true } },
        instructions: expect.stringContaining('Everything'),
        tools: expect.arrayContaining([expect.objectContaining({ name: 'echo' })]),
      },
    });
    expect(await probeUrl(server.origin)).toEqual(result);
    await expect.poll(server.openSockets).toBe(0);
  });

  it('reads an old server that crashes on server/discover', async () => {
    const rest = listingTools(() => '{"tools":[{"name":"a"}]}');
    const { origin } = await serve((request, response) =>
      request.headers['mcp-method'] === 'server/discover' ? response.writeHead(500).end() : rest(request, response),
    );
    expect(await probeUrl(origin)).toMatchObject({ health: 'ok', observation: { tools: [{ name: 'a' }] } });
  });

  it.each([
    ['has none', '', []],
    ['has some all the same', '{"tools":[{"name":"a"}]}', [{ name: 'a' }]],
  ])('asks a server that announces no tools and %s', async (_case, list, expected) => {
    const { origin } = await serve(listingTools(() => list, {}));
    expect(await probeUrl(origin)).toMatchObject({ health: 'ok', observation: { tools: expected } });
  });

  it('reads 1,000 tools, and counts an exact repeat once', async () => {
    const many = Array.from({ length: 1000 }, (_, index) => toolNamed(`tool${index}`));
    const server = await mcpServer({ tools: [...many, many[0]], pageSize: 100 });
    expect(await probeUrl(server.url)).toHaveProperty('observation.tools.length', 1000);
  });

  it('follows a redirect that keeps the method', async () => {
    const front = await serve(redirectingTo((await mcpServer()).url));
    expect(await probeUrl(front.origin)).toMatchObject({ health: 'ok', observation: { tools: [{ name: 'echo' }] } });
  });

  it('trusts a private CA only when told to, and only for the name on the certificate', async () => {
    const { ca, ...tls } = issueCertificate('mcp.localhost');
    const { port } = await serve(
      listingTools(() => '{"tools":[]}'),
      tls,
    );
    const allowList = parseAllowList('*.localhost, 127.0.0.1');
    const rejected = { health: 'unreachable', reason: expect.stringMatching(/^The TLS certificate .* \(\w+\)$/) };
    expect(await probeUrl(`https://mcp.localhost:${port}`, { allowList, ca })).toMatchObject({ health: 'ok' });
    expect(await probeUrl(`https://mcp.localhost:${port}`, { allowList })).toEqual(rejected);
    expect(await probeUrl(`https://other.localhost:${port}`, { allowList, ca })).toEqual(rejected);
  });

  it('leaves alone a server that the allow list does not admit', async () => {
    const server = await mcpServer();
    expect(await probeUrl(server.url, { allowList: parseAllowList('*') })).toEqual({
      health: 'not_probed',
      reason: expect.stringContaining('LOOKOUT_PROBE_ALLOW'),
    });
    expect(server.requests).toEqual([]);
  });

  it.each(
    [
      { method: 'tools/call', params: { name: 'echo' } },
      { method: 'resources/read' },
      [{ method: 'tools/list' }, { method: 'tools/call' }],
    ].map((message) => JSON.stringify(message)),
  )('cannot send %s', async (body) => {
    const server = await mcpServer();
    const guard = openGuard({ allowList: parseAllowList('127.0.0.1'), timeoutMs: 30_000, maxBytes: 1000 });
    onTestFinished(guard.close);
    const send = discoveryOnly(guard.send, {});
    await expect(send(new URL(server.url), { method: 'POST', headers: {}, body })).rejects.toThrow(
      'nothing but discovery',
    );
    expect(server.requests).toEqual([]);
  });
});
