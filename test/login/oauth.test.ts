import { writeFileSync } from 'node:fs';
import { sql } from 'drizzle-orm';
import { createRemoteJWKSet, decodeJwt, decodeProtectedHeader, jwtVerify } from 'jose';
import { describe, expect, test } from 'vitest';
import { TABLES } from '../../src/db/tables.js';
import { sendJson } from '../../src/demo/loopback.js';
import { readSettings } from '../../src/server/settings.js';
import { callTool, rpc, SECRET } from '../hosted/support.js';
import { X } from '../support/api.js';
import { folderForTest } from '../support/gateway.js';
import { serve } from '../support/http-servers.js';
import { issueCertificate } from '../support/private-ca.js';
import { environmentFor } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import { clientAt, REDIRECT, register, signingIn, slowServer, WRITE } from './support.js';

const statusAt = async ({ url, as }, path, token) =>
  (
    await (path
      ? rpc(url + path, token, 'tools/list', {}, { accept: 'application/json, text/event-stream' })
      : as(token).get(`${X}/whoami`))
  ).status;

test('login without the gateway secret stops the start, and says so', async () => {
  const issuer = 'https://sso.corp.example';
  const config = { login: { issuer, clientId: 'lookout' }, issuers: [{ issuer, rules: [{ roles: 'reader' }] }] };
  const env = await environmentFor({ config });
  expect(() => readSettings(env)).toThrow(/`login`, which needs LOOKOUT_GATEWAY_SECRET/);
});

test('a token works at the endpoint that was asked for and at no other, on any replica', async () => {
  const site = await signingIn({ replicas: 2 });
  const servers = [await slowServer(site, 'com.example/a'), await slowServer(site, 'com.example/b')];
  await site.admin.ok('put', `${X}/collections/all`, { title: 'All', include: ['*'] });
  const paths = ['/gateway/mcp', ...servers.map(({ path }) => path), '/gateway/collections/all/mcp', '/mcp', ''];
  const client = await site.client();
  const browser = site.browserOf('alice');
  for (const path of paths) {
    const { access_token: token, expires_in } = await client.signIn(browser, { resource: site.url + path });
    const keys = createRemoteJWKSet(new URL(`${site.url}/.well-known/jwks.json`));
    const { payload } = await jwtVerify(token, keys, { issuer: site.url, audience: site.url + path });
    expect([payload.sub, expires_in]).toEqual([site.provider.idOf('alice'), 600]);
    for (const replica of site.all)
      expect(await Promise.all(paths.map((other) => statusAt(replica, other, token)))).toEqual(
        paths.map((other) => (other === path ? 200 : 401)),
      );
    expect((await site.anonymous.send('post', '/v0.1/auth/oidc', { oidc_token: token })).status).toBe(401);
  }
  // One consent for all the MCP endpoints, and one for the API.
  expect([browser.clicks, site.provider.state.visits]).toEqual([2, 1]);

  const { access_token: token, refresh_token } = await client.signIn(browser, { resource: site.url + servers[0].path });
  expect((await callTool(site.url + servers[1].path, token, 'echo')).status).toBe(401);
  expect((await callTool(`${site.url}/gateway/servers/com.example%2Fa/mcp/`, token, 'echo')).text).toBe('echo has run');
  expect(servers.map(({ calls }) => calls())).toEqual([1, 0]);
  expect((await client.refresh(refresh_token, { resource: site.url })).error).toBe('invalid_target');
  expect((await browser.open(client.pageFor({ resource: 'https://other.example/mcp' }))).query.error).toBe(
    'invalid_target',
  );
  for (const issued of site.provider.state.issued) expect(await statusAt(site, '', issued)).toBe(401);
});

test('a code and a refresh token each work once, also when two replicas get them together', async () => {
  const site = await signingIn({ replicas: 2 });
  const client = await site.client();
  const browser = site.browserOf('alice');
  const together = async (send) =>
    (await Promise.all(Array.from({ length: 6 }, send))).map(({ error = 'ok' }) => error).sort();
  const once = [...Array(5).fill('invalid_grant'), 'ok'];
  const { code } = (await browser.allow(client.pageFor())).query;
  expect((await client.redeem(code, { code_verifier: 'x'.repeat(50) })).error).toBe('invalid_grant');
  expect((await (await site.client()).redeem(code)).error).toBe('invalid_grant');
  expect(await together(() => client.redeem(code))).toEqual(once);
  const raced = await client.signIn(browser);
  expect(await together(() => client.refresh(raced.refresh_token))).toEqual(once);

  const first = await client.signIn(browser);
  const other = await client.signIn(browser);
  const second = await client.refresh(first.refresh_token);
  expect(await statusAt(site, '/gateway/mcp', second.access_token)).toBe(200);
  expect((await client.refresh(first.refresh_token)).error).toBe('invalid_grant');
  expect((await client.refresh(second.refresh_token)).error).toBe('invalid_grant');
  for (const replica of site.all)
    await expect.poll(() => statusAt(replica, '/gateway/mcp', second.access_token)).toBe(401);
  expect((await client.refresh(other.refresh_token)).status).toBe(200);
});

test.each(['access_token', 'refresh_token'])('revoking the %s ends both, and only its own client can', async (kind) => {
  const site = await signingIn();
  const tokens = await site.signIn('alice');
  expect((await (await site.client()).post('revoke', { token: tokens[kind] })).status).toBe(200);
  expect(await statusAt(site, '', tokens.access_token)).toBe(200);
  expect((await tokens.client.post('revoke', { token: tokens[kind] })).status).toBe(200);
  expect(await statusAt(site, '', tokens.access_token)).toBe(401);
  expect((await tokens.client.refresh(tokens.refresh_token)).error).toBe('invalid_grant');
});

test('a redirect goes only where it was registered', async () => {
  const site = await signingIn();
  const home = 'https://chat.example/callback';
  const client = await site.client({ redirect_uris: [home, REDIRECT, 'cursor://anysphere.cursor-mcp/oauth/callback'] });
  const browser = site.browserOf('alice');
  expect((await browser.allow(client.pageFor())).query).toEqual({
    code: expect.any(String),
    state: 'the-state',
    iss: site.url,
  });
  const others = [
    `${home}/more`,
    `${home}?x=1`,
    'https://chat.example:8443/callback',
    'https://chat.example.evil.example/callback',
    'http://chat.example/callback',
    'http://127.0.0.1:9/other',
    'http://127.0.0.1.evil.example:9/callback',
    'http://127.0.0.1:9@evil.example/callback',
  ];
  for (const redirect_uri of others)
    expect(await browser.open(client.pageFor({ redirect_uri })), redirect_uri).toMatchObject({
      status: 400,
      html: expect.stringContaining('invalid_redirect_uri'),
    });
  expect((await browser.allow(client.pageFor({ redirect_uri: 'http://127.0.0.1:10/callback' }))).url).toMatch(
    /^http:\/\/127.0.0.1:10\/callback\?code=/,
  );
  // The consent was for the first redirect, so the second took one of its own.
  expect(browser.clicks).toBe(2);
  for (const fault of [
    { code_challenge: undefined, code_challenge_method: undefined },
    { code_challenge_method: 'plain' },
    { response_type: 'token' },
    { prompt: 'none' },
  ])
    expect((await browser.open(client.pageFor(fault))).html, JSON.stringify(fault)).toContain('The sign-in failed');
  for (const uri of ['http://chat.example/callback', 'javascript:alert(1)', 'data:text/html,x', `${home}#x`])
    expect((await register(site, { redirect_uris: [uri] })).error, uri).toBe('invalid_redirect_uri');
});

test('no client gets a code without consent', async () => {
  const site = await signingIn();
  const client = await site.client({
    client_name: '<b>Edi\u202etor</b>',
    redirect_uris: [REDIRECT, 'https://chat.example/callback'],
  });
  const browser = site.browserOf('alice');
  const page = await browser.open(client.pageFor());
  expect(site.provider.state.visits).toBe(0);
  for (const part of ['&lt;b&gt;Editor&lt;/b&gt;', REDIRECT, `${site.url}/gateway/mcp`, 'call the tools'])
    expect(page.html).toContain(part);
  expect(page.headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
  expect((await browser.submit(page, '/allow', {}, { origin: 'http://127.0.0.1:1' })).status).toBe(403);
  expect((await site.browserOf('bob').submit(page, '/allow')).status).toBe(400);
  expect((await browser.submit(page, '/deny')).query).toMatchObject({ error: 'access_denied' });

  await client.signIn(browser);
  const asksAgain = async (url, by = browser) => expect((await by.open(url)).html).toContain('>Allow<');
  await asksAgain((await site.client({ client_name: '<b>Editor</b>' })).pageFor());
  await asksAgain(client.pageFor({ resource: site.url }));
  await client.signIn(browser, { resource: site.url });
  await asksAgain(client.pageFor({ resource: site.url, scope: WRITE }));
  const elsewhere = { redirect_uri: 'https://chat.example/callback' };
  await browser.allow(client.pageFor(elsewhere));
  await asksAgain(client.pageFor({ ...elsewhere, resource: site.url }));
  const editor = clientAt(site, 'https://claude.ai/oauth/claude-code-client-metadata');
  expect((await editor.post('device-code', {})).error).toBe('invalid_request');
  const bob = site.browserOf('bob');
  await bob.open(`${site.url}/oauth/console`);
  await asksAgain(client.pageFor(), bob);

  // Going on without the click only leads back to the page.
  const skipped = await bob.open(client.pageFor());
  await asksAgain(skipped.url.replace('/interaction/', '/authorize/'), bob);
  // Somebody allows their own client, and sends the provider's page to a colleague.
  const sender = site.browserOf('dave');
  const sent = await sender.request(`${(await sender.open(client.pageFor())).url}/allow`, { method: 'POST' });
  expect(await bob.open(sent.headers.get('location'))).toMatchObject({
    status: 400,
    html: expect.stringContaining('another browser'),
  });
  expect((await site.admin.read(`${X}/people/${encodeURIComponent(site.provider.idOf('bob'))}`)).clients).toEqual([]);
});

test('a token without the scope to write cannot, and sign-ins in several tabs do not disturb each other', async () => {
  const site = await signingIn();
  const browser = site.browserOf('carol');
  const clients = [await site.client(), await site.client()];
  const pages = [
    await browser.open(clients[0].pageFor({ resource: site.url })),
    await browser.open(clients[1].pageFor({ resource: site.url, scope: `openid ${WRITE}` })),
  ];
  const statuses = [];
  for (const [index, page] of pages.entries()) {
    const { access_token } = await clients[index].redeem((await browser.submit(page, '/allow')).query.code);
    statuses.push((await site.as(access_token).send('post', `${X}/keys`, { name: 'new', roles: ['reader'] })).status);
  }
  expect(statuses).toEqual([403, 201]);
});

test('registration is bounded in size, in rate and in what is kept', async () => {
  const site = await signingIn();
  const { db } = site.parts.database;
  const used = await site.signIn('alice');
  const answer = await register(site, {
    redirect_uris: [REDIRECT],
    client_name: 'x'.repeat(5000),
    logo_uri: 'no URL',
    scope: 'files:read',
    contacts: ['y'.repeat(5000)],
  });
  expect([answer.status, answer.client_name.length, answer.contacts]).toEqual([201, 100, undefined]);
  for (const redirect_uris of [Array(11).fill(REDIRECT), [REDIRECT + 'x'.repeat(1000)], [`${REDIRECT}\0`]])
    expect((await register(site, { redirect_uris })).status).toBe(400);
  await db.execute(sql`insert into oauth_records (id, kind, sealed, anonymous, expires_at)
    select n::text, 'Client', '', true, n from generate_series(1, 10020) n`);
  const statuses = [];
  while (statuses.length < 61) statuses.push((await register(site, { redirect_uris: [REDIRECT] })).status);
  expect(statuses.at(-1)).toBe(429);
  const { rows } = await db.execute(sql`select count(*)::int from oauth_records where kind = 'Client'`);
  expect(rows).toEqual([{ count: 10_001 }]);
  expect((await used.client.refresh(used.refresh_token)).status).toBe(200);
});

describe('a client that is named by its metadata document', () => {
  async function documentServer() {
    const { ca, ...tls } = issueCertificate('localhost');
    const state = { isDown: false };
    const host = await serve((request, response) => {
      if (state.isDown) return response.writeHead(503).end();
      const client_id = `https://${request.headers.host}${request.url}`;
      if (request.url === '/moved') return response.writeHead(302, { location: '/client.json' }).end();
      sendJson(response, 200, {
        client_id: request.url === '/other' ? `${client_id}s` : client_id,
        client_name: 'Documented',
        redirect_uris: ['http://localhost/callback'],
      });
    }, tls);
    return { ...host, ca, state, origin: `https://localhost:${host.port}` };
  }
  async function siteWith(LOOKOUT_PROBE_ALLOW, { ca }) {
    const caFile = `${folderForTest()}/ca.pem`;
    writeFileSync(caFile, ca);
    return signingIn({ env: { LOOKOUT_PROBE_ALLOW }, config: { probe: { caFile } } });
  }

  test('signs in, and its document must be its own', async () => {
    const host = await documentServer();
    const site = await siteWith('localhost 127.0.0.1', host);
    const browser = site.browserOf('alice');
    const client = clientAt(site, `${host.origin}/client.json`, 'http://localhost:9/callback');
    expect((await browser.open(client.pageFor())).html).toContain(`Its name comes from <strong>localhost:${host.port}`);
    const { refresh_token } = await client.signIn(browser);
    // With a new signing key the replica forgets the documents that it holds in memory.
    await site.admin.ok('post', `${X}/signing-keys`, { revoke: true });
    host.state.isDown = true;
    expect((await client.refresh(refresh_token)).status).toBe(200);
    host.state.isDown = false;
    for (const path of ['/moved', '/other'])
      expect(
        (await browser.open(clientAt(site, host.origin + path, 'http://localhost:9/callback').pageFor())).html,
      ).toContain('invalid_client');
  });

  test('is not fetched from an internal address', async () => {
    const host = await documentServer();
    const site = await siteWith('', host);
    for (const origin of [host.origin, `https://127.0.0.1:${host.port}`])
      expect((await site.browserOf('alice').open(clientAt(site, `${origin}/client.json`).pageFor())).html).toContain(
        'invalid_client',
      );
    expect(host.connections()).toBe(0);
  });
});

test('under an HTTPS address with a path, every URL is the public one and cookies are for that host alone', async () => {
  const publicUrl = 'https://corp.example/lookout';
  const site = await signingIn({ env: { LOOKOUT_PUBLIC_URL: publicUrl } });
  for (const path of ['oauth-authorization-server', 'oauth-authorization-server/lookout', 'openid-configuration'])
    expect(
      await (
        await fetch(`${site.url}/.well-known/${path}`, { headers: { 'x-forwarded-host': 'evil.example' } })
      ).json(),
    ).toMatchObject({
      issuer: publicUrl,
      token_endpoint: `${publicUrl}/oauth/token`,
      jwks_uri: `${publicUrl}/.well-known/jwks.json`,
      code_challenge_methods_supported: ['S256'],
      client_id_metadata_document_supported: true,
      scopes_supported: WRITE.split(' '),
    });
  expect(await statusAt(site, '/gateway/mcp', (await site.signIn('alice', '/gateway/mcp')).access_token)).toBe(200);
  const { headers } = await site.browserOf('alice').request(`${publicUrl}/oauth/console`);
  expect(headers.get('set-cookie')).toMatch(/^__Host-lookout.*; path=\/;.*samesite=lax; secure; httponly/);
});

test('the signing key can be replaced, and after a leak what it signed is refused', async () => {
  const site = await signingIn({ replicas: 2 });
  const { client, access_token: old, refresh_token } = await site.signIn('alice');
  const next = await site.admin.ok('post', `${X}/signing-keys`, {});
  const kids = async () =>
    (await (await site.send(`${site.url}/.well-known/jwks.json`)).json()).keys.map(({ kid }) => kid);
  await expect.poll(kids).toEqual([next.id, decodeProtectedHeader(old).kid]);
  expect(await statusAt(site, '', old)).toBe(200);
  const { id } = await site.admin.ok('post', `${X}/signing-keys`, { revoke: true });
  for (const replica of site.all) await expect.poll(() => statusAt(replica, '', old)).toBe(401);
  const { access_token: renewed } = await client.refresh(refresh_token);
  expect([decodeProtectedHeader(renewed).kid, await kids(), await statusAt(site, '', renewed)]).toEqual([
    id,
    [id],
    200,
  ]);
});

test.skipIf(!hasServices)(
  'no secret is stored in the clear, and sign-ins outlast a change of the gateway secret',
  async () => {
    const site = await signingIn();
    const { client, access_token, refresh_token } = await site.signIn('alice');
    const rows = await Promise.all(
      TABLES.map((table) => site.parts.database.db.execute(sql`select * from ${sql.identifier(table)}`)),
    );
    const stored = JSON.stringify(rows.map((result) => result.rows));
    expect(stored).toContain(decodeJwt(access_token).sid);
    for (const secret of [access_token, refresh_token, '\\"d\\"', ...site.provider.state.issued])
      expect(stored).not.toContain(secret);

    await site.stop();
    const LOOKOUT_GATEWAY_SECRET = 'another-secret-that-is-long-enough-too';
    const between = await site.another({ LOOKOUT_GATEWAY_SECRET, LOOKOUT_GATEWAY_FORMER_SECRET: SECRET });
    const { checks } = await between.admin.read(`${X}/diagnosis`);
    expect(
      checks.filter(({ subject }) => ['Hosted gateway', 'Sign-in'].includes(subject)).map(({ result }) => result),
    ).toEqual(['ok', 'ok']);
    await between.stop();
    site.all[0] = await site.another({ LOOKOUT_GATEWAY_SECRET });
    expect(await statusAt(site.all[0], '', access_token)).toBe(200);
    expect((await client.refresh(refresh_token)).status).toBe(200);
  },
);
