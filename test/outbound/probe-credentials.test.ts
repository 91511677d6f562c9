import { describe, expect, it } from 'vitest';
import { sendJson } from '../../src/demo/loopback.js';
import { handbook } from '../../src/demo/toolboxes.js';
import { credentialsFor } from '../../src/domain/access/server-credentials.js';
import { listingTools, redirectingTo, serve, startIssuer } from '../support/http-servers.js';
import { sseEndpoint } from '../support/legacy-endpoints.js';
import { mcpServer, probeUrl, toolNamed } from '../support/probing.js';

const namespaces = ['com.example'];
const bearer = (urlPrefix: string, token = 'secret') => ({
  urlPrefix,
  namespaces,
  header: { name: 'Authorization', value: `Bearer ${token}` },
});
const oauth = (urlPrefix: string, issuer: string, clientSecret = 'client-secret') => ({
  urlPrefix,
  namespaces,
  oauth: { issuer, clientId: 'lookout', clientSecret, scope: 'discovery' },
});
const login = (resource: string) => ({ resource, issuers: ['https://login.corp.example'], scopes: ['tools:read'] });

/** Answers 401, with this metadata or a pointer to metadata elsewhere. */
const challenging = (resource: string, metadataUrl = (port?: number) => `http://127.0.0.1:${port}/metadata`) =>
  serve((request, response) => {
    if (request.url === '/metadata') return sendJson(response, 200, { resource });
    const challenge = `Bearer resource_metadata="${metadataUrl(request.socket.localPort)}"`;
    response.writeHead(401, { 'www-authenticate': challenge }).end();
  });

describe('choosing a credential', () => {
  const team = bearer('https://gateway.example/team');

  it.each([
    ['com.example/a', 'https://gateway.example/team', true],
    ['com.example.hr/a', 'https://GATEWAY.example:443/other/../team/mcp?x=1', true],
    ['com.examples/a', 'https://gateway.example/team/mcp', false],
    ['com.example/a', 'https://gateway.example/team-b/mcp', false],
    ['com.example/a', 'https://gateway.example/team/../other', false],
    ['com.example/a', 'https://gateway.example/team/%2e%2e/other', false],
    ['com.example/a', 'https://gateway.example/team/..%2Fother', false],
    ['com.example/a', 'https://gateway.example/team/..;/other', false],
    ['com.example/a', 'http://gateway.example/team', false],
    ['com.example/a', 'https://gateway.example:8443/team', false],
    ['com.example/a', 'https://gateway.example.other.example/team', false],
  ])('%s at %s may use it: %s', (name, url, used) => {
    expect(credentialsFor([team], { name, url })).toEqual(used ? [team] : []);
  });

  it('prefers the longest prefix', () => {
    const target = { name: 'com.example/a', url: 'https://gateway.example/team/mcp' };
    expect(credentialsFor([bearer('https://gateway.example'), team], target)).toEqual([team]);
  });
});

describe.each([
  ['current', 'streamable-http'],
  ['legacy', 'streamable-http'],
  ['sse', 'sse'],
] as const)('a %s server behind a login', (era, type) => {
  it('tells a stranger how to log in', async () => {
    const { url } = await mcpServer({ era, bearerToken: 'secret' });
    expect(await probeUrl(url, { type })).toEqual({
      health: 'auth_required',
      observation: { authorisation: login(url) },
    });
  });

  it('shows a credential its tools, and the way to log in is still kept', async () => {
    const { url } = await mcpServer({ era, bearerToken: 'secret' });
    expect(await probeUrl(url, { type, credentials: [bearer(new URL(url).origin)] })).toMatchObject({
      health: 'ok',
      observation: { tools: [toolNamed('echo')], authorisation: login(url) },
    });
  });
});

describe('a header credential', () => {
  it("is not lent to another team's entry with the same URL", async () => {
    const { url, requests } = await mcpServer({ bearerToken: 'secret' });
    const result = await probeUrl(url, { name: 'org.other/copy', credentials: [bearer(url)] });
    expect(result.health).toBe('auth_required');
    expect(requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  it('is reported when the server refuses it', async () => {
    const { url } = await mcpServer({ bearerToken: 'secret' });
    expect(await probeUrl(url, { credentials: [bearer(url, 'stale')] })).toEqual({
      health: 'auth_required',
      observation: { authorisation: login(url) },
      reason: expect.stringContaining('refused the probe credential'),
    });
  });

  it('reads a large list once from a server that also admits strangers', async () => {
    const tools = [{ ...toolNamed('a'), description: 'a'.repeat(3 * 2 ** 20) }];
    const { url } = await mcpServer({ tools });
    expect((await probeUrl(url, { credentials: [bearer(url)] })).health).toBe('ok');
  });

  it('opens a gateway that answers strangers with 403', async () => {
    const inside = listingTools(() => '{"tools":[]}');
    const { origin } = await serve((request, response) =>
      request.headers.authorization ? inside(request, response) : response.writeHead(403).end(),
    );
    expect((await probeUrl(origin, { credentials: [bearer(origin)] })).health).toBe('ok');
  });

  it.each([
    ['a redirect', 'streamable-http', redirectingTo('/other'), listingTools(() => '{"tools":[]}')],
    ['an SSE endpoint', 'sse', ...Array(2).fill(sseEndpoint(handbook(), '/other').handle)],
  ] as const)('does not follow %s out of its prefix', async (_case, type, inside, outside) => {
    const sent = new Set<string>();
    const { origin } = await serve((request, response) => {
      const path = request.url?.split('?')[0];
      if (request.headers.authorization) sent.add(String(path));
      (path === '/team' ? inside : outside)(request, response);
    });
    const result = await probeUrl(`${origin}/team`, { type, credentials: [bearer(`${origin}/team`)] });
    expect([result.health, [...sent]]).toEqual(['ok', ['/team']]);
  });
});

describe('OAuth', () => {
  it("gets its token from the operator's issuer, whichever the server names", async () => {
    const issuer = await startIssuer('lookout', 'client-secret', 'token');
    const named = await startIssuer('lookout', 'client-secret', 'token');
    const { url } = await mcpServer({ bearerToken: 'token', issuer: named.origin });
    expect(await probeUrl(url, { credentials: [oauth(url, issuer.origin)] })).toMatchObject({
      health: 'ok',
      observation: { tools: [toolNamed('echo')], authorisation: { issuers: [named.origin] } },
    });
    expect(issuer.tokenRequests).toEqual([{ grant_type: 'client_credentials', scope: 'discovery', resource: url }]);
    expect(named.connections()).toBe(0);
    await expect.poll(issuer.openSockets).toBe(0);
  });

  it('does not let a server ask for a token that is meant for another', async () => {
    const issuer = await startIssuer('lookout', 'client-secret', 'token');
    const { origin } = await challenging('https://payroll.corp.example/mcp');
    await probeUrl(`${origin}/mcp`, { credentials: [oauth(origin, issuer.origin)] });
    expect(issuer.tokenRequests).toMatchObject([{ resource: `${origin}/mcp` }]);
  });

  it('says so when the issuer refuses the client', async () => {
    const issuer = await startIssuer('lookout', 'client-secret', 'token');
    const { url } = await mcpServer({ bearerToken: 'token' });
    expect(await probeUrl(url, { credentials: [oauth(url, issuer.origin, 'wrong')] })).toMatchObject({
      health: 'auth_required',
      reason: 'The issuer gave no token for the probe credential',
    });
  });

  it('reaches neither metadata nor an issuer off the allow list', async () => {
    const issuer = await startIssuer('lookout', 'client-secret', 'token');
    const offList = `http://a.localhost:${issuer.port}`;
    const { origin } = await challenging('', () => `${offList}/metadata`);
    for (const credentials of [[], [oauth(origin, offList)]]) {
      expect(await probeUrl(origin, { credentials })).toEqual({
        health: 'auth_required',
        observation: {},
        reason: expect.stringContaining('LOOKOUT_PROBE_ALLOW'),
      });
    }
    expect(issuer.connections()).toBe(0);
  });
});
