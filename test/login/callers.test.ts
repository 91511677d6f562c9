// Servers that are told who is calling.
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decodeJwt } from 'jose';
import pino from 'pino';
import { expect, test } from 'vitest';
import { scripted, tool } from '../gateway/odd-servers.js';
import { callTool, connectionOf, endpointOf, rpc } from '../hosted/support.js';
import { remote, X, x } from '../support/api.js';
import { folderForTest } from '../support/gateway.js';
import { serve } from '../support/http-servers.js';
import { linesInDocs } from './identity-server.js';
import { HABITS, startProvider } from './provider.js';
import { signingIn } from './support.js';

/** Open to the validator. Its tool repeats the headers that it got, and it gives each connection a cookie. */
async function echoing() {
  const calls = [];
  const lists = [];
  let cookies = 0;
  const handle = scripted({
    'tools/list': (_response, _message, { headers }) => lists.push(headers.authorization) && { tools: [tool('a')] },
    'tools/call': (_response, _message, { headers }) =>
      calls.push(headers) && { content: [{ type: 'text', text: `${headers.authorization} ${headers.cookie}` }] },
  });
  const state = { refuses: () => false };
  const { origin } = await serve((request, response) => {
    if (state.refuses(request.headers.authorization)) return response.writeHead(401).end();
    if (!request.headers.cookie) response.setHeader('set-cookie', `backend=MARK-cookie-number-${++cookies}; HttpOnly`);
    return handle(request, response);
  });
  return {
    origin,
    calls,
    lists,
    state,
    tokens: () => calls.map(({ authorization }) => authorization.replace('Bearer ', '')),
  };
}

async function publish(site, name, url) {
  await site.admin.publish(name, remote(url));
  await site.admin.ok('post', `${x(name)}/validate`);
  return endpointOf(site, name);
}

const exchangeAt = ({ issuer }) => ({
  issuer,
  clientId: 'lookout',
  clientSecret: { env: 'SSO_SECRET' },
  audience: 'finance',
});

async function verifierInDocs(issuer, audience, keysPath = '/.well-known/jwks.json') {
  const file = join(folderForTest(), 'verify.mjs');
  const lines = linesInDocs('ts')
    .replace('https://registry.corp.example', issuer)
    .replace('/.well-known/jwks.json', keysPath)
    .replace('https://mcp.corp.example/hr/mcp', audience);
  writeFileSync(file, lines.replace(/['"]jose['"]/, JSON.stringify(resolve('node_modules/jose/dist/webapi/index.js'))));
  return (await import(file)).callerOf;
}

test("the docs' lines take a provider's token, which has scopes of its own", async () => {
  const provider = await startProvider();
  const callerOf = await verifierInDocs(provider.issuer, 'finance', '/keys');
  const token = await provider.token('bob', 'finance', { scope: 'profile email' });
  expect(await callerOf(`Bearer ${token}`)).toMatchObject({ aud: 'finance' });
});

test("an assertion names the caller, is for one server, and passes the docs' lines only there", async () => {
  const server = await echoing();
  server.state.refuses = (authorization) => !authorization;
  const site = await signingIn({
    gateway: { credentials: [{ urlPrefix: `${server.origin}/hr`, namespaces: 'com.example', identity: true }] },
  });
  const audience = `${server.origin}/hr/mcp`;
  const url = await publish(site, 'com.example/hr', audience);
  const other = await publish(site, 'com.example/rota', `${server.origin}/hr/rota`);
  const [discovery] = server.lists;
  const { access_token } = await site.signIn('alice', new URL(url).pathname);
  const service = await site.key('reader', { groups: ['ops'], tenant: 'red' });
  for (const [at, key] of [
    [url, access_token],
    [url, service.key],
    [other, service.key],
  ])
    await callTool(at, key, 'a');
  const [alice, ofService, forOther] = server.tokens();

  const callerOf = await verifierInDocs(site.url, audience);
  const claims = await callerOf(`Bearer ${alice}`);
  expect(claims).toMatchObject({
    sub: site.provider.idOf('alice'),
    groups: ['engineering', 'finance'],
    email: 'alice@corp.example',
    scope: 'call',
    exp: claims.iat + 300,
  });
  expect(await callerOf(ofService)).toMatchObject({ sub: service.id, groups: ['ops'], tenant: 'red' });
  expect(await callerOf(discovery, 'discover')).toMatchObject({ sub: 'validator', groups: [] });
  await expect(callerOf(discovery)).rejects.toThrow('discovery only');
  for (const token of [forOther, access_token]) await expect(callerOf(token)).rejects.toThrow('"aud"');
  expect((await rpc(url, alice, 'ping')).status).toBe(401);

  await site.admin.ok('post', `${X}/signing-keys`, { revoke: true });
  server.state.refuses = (authorization) => authorization === `Bearer ${ofService}`;
  expect((await callTool(url, service.key, 'a')).text).toContain('[credential]');
  expect((await service.send('put', connectionOf('com.example/hr'), { apiKey: 'mine' })).status).toBe(409);
});

test("at an endpoint of many servers each person's lists are read as that person", async () => {
  const server = await echoing();
  const site = await signingIn({
    gateway: { credentials: [{ urlPrefix: server.origin, namespaces: 'com.example', identity: true }] },
  });
  await publish(site, 'com.example/hr', server.origin);
  await site.admin.ok('put', `${X}/collections/all`, { title: 'All', include: ['*'] });
  const callers = [await site.key('reader'), await site.key('reader')];
  server.lists.length = 0;
  for (const { key } of callers) await rpc(`${site.url}/gateway/collections/all/mcp`, key, 'tools/list');
  expect(server.lists.map((header) => decodeJwt(header.slice(7)).sub)).toEqual(callers.map(({ id }) => id));
});

test.each([
  [
    'standard',
    {
      grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
      audience: 'finance',
      subject_token_type: 'urn:ietf:params:oauth:token-type:access_token',
    },
  ],
  [
    'Entra ID',
    {
      grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer',
      requested_token_use: 'on_behalf_of',
      scope: 'finance/.default',
    },
  ],
])('a %s provider exchanges once for each person, and nobody gets the token of another', async (habits, form) => {
  const server = await echoing();
  const provider = await startProvider({ ...HABITS[habits], claimsOf: HABITS.standard.claimsOf });
  const site = await signingIn({
    provider,
    gateway: { credentials: [{ urlPrefix: server.origin, namespaces: 'com.example', exchange: exchangeAt(provider) }] },
  });
  const url = await publish(site, 'com.example/pay', server.origin);
  const alice = await site.signIn('alice', new URL(url).pathname);
  const script = await site
    .as((await site.signIn('alice')).access_token)
    .ok('post', `${X}/personal-keys`, { name: 'script' });
  const bobs = await provider.token('bob', site.url);
  for (const key of [alice.access_token, bobs, script.key, bobs]) await callTool(url, key, 'a');
  expect(server.tokens().map((token) => token.split('-')[2])).toEqual(['alice', 'bob', 'alice', 'bob']);
  expect(provider.state.exchanges).toMatchObject([form, form]);

  provider.users.carol.mayNotExchange = true;
  const exchanged = (await site.anonymous.ok('post', '/v0.1/auth/oidc', { oidc_token: bobs })).registry_token;
  const reasons = [];
  for (const key of [(await site.key('reader')).key, exchanged, await provider.token('carol', site.url)]) {
    const { text, error } = await callTool(url, key, 'a');
    reasons.push(text ?? error.message);
  }
  expect(reasons).toEqual([
    expect.stringContaining('stands for no such person'),
    expect.stringContaining('only people who have signed in'),
    "Your company's provider gave no token for this server (it answered access_denied).",
  ]);
  expect(server.calls).toHaveLength(4);
});

test('no assertion, exchanged token or cookie is in an answer, a log, a metric or a backup, or goes with another person', async () => {
  const servers = [await echoing(), await echoing()];
  const provider = await startProvider();
  let log = '';
  const logger = pino({ level: 'debug' }, { write: (line) => (log += line) });
  const kinds = [{ identity: true }, { exchange: exchangeAt(provider) }];
  const credentials = servers.map(({ origin }, index) => ({
    urlPrefix: origin,
    namespaces: 'com.example',
    ...kinds[index],
  }));
  const site = await signingIn({ provider, logger, gateway: { credentials } });
  const shown = [];
  const sent = [];
  for (const [index, { origin, calls }] of servers.entries()) {
    const url = await publish(site, `com.example/s${index}`, origin);
    for (const user of ['alice', 'bob']) {
      const { access_token } = await site.signIn(user, new URL(url).pathname);
      const { raw, text, headers } = await callTool(url, access_token, 'a', {}, { cookie: 'MARK-from-the-client=1' });
      expect(text).toBe('Bearer [credential] backend=[credential]');
      shown.push(raw, [...headers]);
      sent.push(access_token);
    }
    expect(new Set(calls.map(({ cookie }) => cookie)).size).toBe(2);
  }
  const backup = await fetch(`${site.url}${X}/backup`, { headers: { authorization: `Bearer ${site.adminKey}` } });
  shown.push(gunzipSync(await backup.arrayBuffer()).toString(), (await site.admin.get('/metrics')).text);
  for (const path of ['export', 'audit', 'usage/calls', 'status', 'diagnosis', 'people'])
    shown.push(await site.admin.read(`${X}/${path}`));
  expect(log).toContain('/oauth/token');
  const everything = JSON.stringify([shown, log]);
  for (const secret of ['MARK-', ...sent, ...provider.state.issued, ...servers.flatMap(({ tokens }) => tokens())])
    expect(everything).not.toContain(secret);
  const received = JSON.stringify(servers.map(({ calls }) => calls));
  for (const secret of ['MARK-from-the-client', ...sent]) expect(received).not.toContain(secret);
});
