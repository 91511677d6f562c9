import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { remote, X, x } from '../support/api.js';
import { NOTE_TOOLS } from '../support/authorization-server.js';
import { runCli } from '../support/cli.js';
import { balance, pinnedServer } from '../support/gateway.js';
import { startIssuer } from '../support/http-servers.js';
import { GENERATIONS, openClient } from '../support/mcp-clients.js';
import { startMcpServer } from '../support/mcp-servers.js';
import { PUBLIC_URL } from '../support/oidc.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { registryForSuite, registryForTest } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import {
  callTool,
  connectionOf,
  endpointOf,
  finish,
  hosting,
  publishedNotes,
  rpc,
  SECRET,
  ticketIn,
} from './support.js';

const registry = registryForSuite(hosting());
const whoami = async (replica, name, { key }) => (await callTool(endpointOf(replica, name), key, 'whoami')).text;

test.skipIf(!hasServices)(
  'two users on two replicas each see their own data, across expiry, a refused refresh and a kill',
  async () => {
    const env = await environmentForTest(hosting());
    const start = () => serveProcess(env);
    let [one, other] = await Promise.all([start(), start()]);
    const notes = await publishedNotes(one, 'com.example/notes');
    const users = { first: await one.key('reader'), second: await one.key('reader') };
    for (const [account, user] of Object.entries(users)) {
      const ticket = ticketIn(await whoami(other, notes.name, user));
      expect((await finish(other.as(user.key), await notes.answerFor(user, account, ticket))).status).toBe(200);
    }
    const everyone = () =>
      Promise.all(
        [one, other, one, other].flatMap((replica) =>
          Object.values(users).map((user) => whoami(replica, notes.name, user)),
        ),
      );
    const own = Array(4).fill(['first', 'second']).flat();
    await expect.poll(everyone).toEqual(own);

    for (const refreshes of [2, 4]) {
      notes.expireTokens();
      expect(await everyone()).toEqual(own);
      expect(notes.state).toMatchObject({ refreshes, refusals: 0 });
    }

    await one.kill('SIGKILL');
    notes.expireTokens();
    expect(await whoami(other, notes.name, users.first)).toBe('first');
    one = await start();
    expect(await everyone()).toEqual(own);

    await notes.revoke('first');
    notes.expireTokens();
    expect(await everyone()).toEqual(
      own.map((account) => (account === 'first' ? expect.stringContaining('Connect your account') : account)),
    );
    expect(notes.state.refusals).toBe(1);
    expect((await one.as(users.first.key).read(`${X}/connections`)).connections).toMatchObject([{ usable: false }]);

    // The replica dies after the issuer has taken the refresh token, and before its answer is stored.
    notes.expireTokens();
    notes.state.beforeToken = () => one.kill('SIGKILL');
    await whoami(one, notes.name, users.second).catch(() => {});
    notes.state.beforeToken = undefined;
    expect(await whoami(other, notes.name, users.second)).toContain('Connect your account');
    expect(notes.state.refusals).toBe(1);
    const second = other.as(users.second.key);
    await finish(second, await notes.answerFor(second, 'second'));
    expect(await whoami(other, notes.name, users.second)).toBe('second');
  },
);

test('values that are saved during a renewal keep the renewed sign-in', async () => {
  const notes = await publishedNotes(registry, 'com.example/renewing');
  const remotes = [{ type: 'streamable-http', url: notes.url, headers: [{ name: 'X-Team' }] }];
  await registry.admin.publish(notes.name, { version: '2.0.0', remotes, declared: { tools: NOTE_TOOLS } });
  const user = await registry.key('reader');
  await finish(user, await notes.answerFor(user, 'first'));
  let saving: Promise<unknown> | undefined;
  notes.state.beforeToken = async () => {
    saving ??= user.ok('put', connectionOf(notes.name), { inputs: { 'X-Team': 'red' } });
    // Long enough for a save that does not wait for the renewal.
    for (let round = 0; round < 10; round++) await user.read(`${X}/connections`);
  };
  notes.expireTokens();
  await whoami(registry, notes.name, user);
  await saving;
  notes.expireTokens();
  expect(await whoami(registry, notes.name, user)).toBe('first');
  expect(notes.state.refusals).toBe(0);
  expect((await user.read(connectionOf(notes.name))).values).toEqual({ 'X-Team': 'red' });
});

test('a forwarded link or answer connects nobody', async () => {
  const notes = await publishedNotes(registry, 'com.example/forwarded');
  const [sender, receiver] = [await registry.key('reader'), await registry.key('reader')];
  const ticket = ticketIn(await whoami(registry, notes.name, sender));
  expect((await receiver.send('post', `${connectionOf(notes.name)}/sign-in`, { ticket })).status).toBe(403);
  const answer = await notes.answerFor(sender, 'receiver');
  expect([(await finish(receiver, answer)).status, (await finish(sender, answer)).status]).toEqual([403, 404]);
  for (const user of [sender, receiver]) expect(await user.read(`${X}/connections`)).toEqual({ connections: [] });
  expect(notes.state.issued).toEqual([]);
});

test.each(GENERATIONS)(
  'a client of the %s SDK is sent to the page, and again when the server wants a wider scope',
  async (generation) => {
    const [notes, user] = [await publishedNotes(registry, `com.example/${generation}`), await registry.key('reader')];
    const connect = async ({ url }) => finish(user, await notes.answerFor(user, 'first', ticketIn(url)));
    const { call, names } = await openClient(
      generation,
      { url: endpointOf(registry, notes.name), key: user.key },
      { onAsked: connect },
    );
    expect(await names()).toEqual(['lookout__connect']);
    const afterConnecting = (tool) =>
      call(tool).catch(({ data }) => connect(data.elicitations[0]).then(() => call(tool)));
    expect([(await afterConnecting('whoami')).text, (await afterConnecting('write_note')).text]).toEqual([
      'first',
      'first',
    ]);
    expect(notes.state.scopes).toEqual(['notes:read offline_access', 'notes:read notes:write offline_access']);

    const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey };
    expect((await (await registry.key('reviewer')).send('delete', `${X}/connections?user=${user.id}`)).status).toBe(
      403,
    );
    expect(await runCli(['connections', 'delete', '--all', '--user', user.id], { env })).toMatchObject({
      stdout: 'Deleted 1 connection.\n',
      stderr: expect.stringContaining('revoked the tokens'),
    });
    const headers = { authorization: `Bearer ${notes.state.issued.at(-2)}` };
    expect((await fetch(notes.url, { headers })).status).toBe(401);
    expect(await names()).toEqual(['lookout__connect']);
  },
);

test('a client that the operator registered is used, and one with a metadata document where the issuer takes it', async () => {
  const client = {
    client_id: 'known',
    client_secret: 'its-secret',
    redirect_uris: [`${PUBLIC_URL}/gateway/callback`],
    grant_types: ['authorization_code', 'refresh_token'],
  };
  const options = { registers: false, clients: [client] };
  const setUp = await registryForTest(hosting());
  const [named, other] = [
    await publishedNotes(setUp, 'com.example.a/notes', options),
    await publishedNotes(setUp, 'com.example.b/notes', options),
  ];
  await setUp.stop();
  const clients = [named, other].map(({ issuer }) => ({
    issuer,
    namespaces: 'com.example.a',
    clientId: 'known',
    clientSecret: { env: 'CLIENT' },
  }));
  const on = await registryForTest(
    hosting({ env: { ...setUp.env, LOOKOUT_PUBLIC_URL: PUBLIC_URL, CLIENT: 'its-secret' } }, { clients }),
  );
  const user = await on.key('reader');
  await finish(user, await named.answerFor(user, 'first'));
  expect(await whoami(on, named.name, user)).toBe('first');
  await expect(other.answerFor(user, 'first')).rejects.toThrow('gateway.clients');

  other.state.document = await (await fetch(`${on.url}/gateway/client.json`)).json();
  await finish(user, await other.answerFor(user, 'second'));
  expect(await whoami(on, other.name, user)).toBe('second');
});

test("the operator's credentials go only to their own URL and namespace", async () => {
  const issuer = await startIssuer('gateway', 'its-secret', 'machine-token');
  const [byKey, byClient] = await Promise.all(
    ['shared-token', 'machine-token'].map((bearerToken) => startMcpServer({ tools: [balance], bearerToken })),
  );
  const credentials = [
    {
      urlPrefix: byKey.url,
      namespaces: 'com.example.hr',
      header: { name: 'Authorization', prefix: 'Bearer ', value: { env: 'SHARED' } },
    },
    {
      urlPrefix: byClient.url,
      namespaces: 'com.example.hr',
      oauth: { issuer: issuer.origin, clientId: 'gateway', clientSecret: { env: 'CLIENT' } },
    },
  ];
  const on = await registryForTest(hosting({ env: { SHARED: 'shared-token', CLIENT: 'its-secret' } }, { credentials }));
  const outcomes = [];
  for (const [name, { url }] of Object.entries({
    'com.example.hr/key': byKey,
    'com.example.hr/client': byClient,
    'com.example.sales/key': byKey,
  })) {
    await on.admin.publish(name, { ...remote(url), declared: { tools: [balance] } });
    outcomes.push(!(await callTool(endpointOf(on, name), on.adminKey, 'get_balance')).result.isError);
  }
  await Promise.all([byKey.close(), byClient.close()]);
  expect(outcomes).toEqual([true, true, false]);
  expect(issuer.tokenRequests).toMatchObject([{ grant_type: 'client_credentials', resource: byClient.url }]);
});

test('the secret can be rotated, and a personal key does not follow a server that moves', async () => {
  let on = await registryForTest(hosting());
  const partly = { name: balance.name, description: balance.description };
  const server = await pinnedServer(on, 'com.example/keyed', {
    tools: [balance],
    bearerToken: 'personal-key',
    declared: { tools: [partly] },
  });
  const { key, send } = await on.key('reader');
  expect((await send('put', connectionOf(server.name), { apiKey: key })).status).toBe(422);
  await send('put', connectionOf(server.name), { apiKey: ' Bearer personal-key\n' });
  const works = async () => (await callTool(endpointOf(on, server.name), key, 'get_balance')).result?.isError !== true;
  const restart = async (secret, former?) => {
    await on.stop();
    on = await registryForTest(
      hosting({ env: { ...on.env, LOOKOUT_GATEWAY_SECRET: secret, LOOKOUT_GATEWAY_FORMER_SECRET: former } }),
    );
    return (await on.admin.read(`${X}/diagnosis`)).checks.find(({ subject }) => subject === 'Hosted gateway').result;
  };
  expect((await callTool(endpointOf(on, server.name), key, 'get_balance')).text).toContain('get_balance');
  const next = `${SECRET}-2`;
  expect([await restart(next), await works()]).toEqual(['warning', false]);
  expect([await restart(next, SECRET), await restart(next), await works()]).toEqual(['ok', 'ok', true]);

  const elsewhere = await pinnedServer(on, 'com.example/elsewhere', { bearerToken: 'another' });
  await on.admin.publish(server.name, { version: '2.0.0', ...remote(elsewhere.url) });
  expect(await works()).toBe(false);
  expect(JSON.stringify(elsewhere.requests)).not.toContain('personal-key');
});

test('no marked secret or text of one tenant is in an answer, a log, a metric or an export where it does not belong', async () => {
  const on = await serveProcess(await environmentForTest(hosting({ env: { LOOKOUT_LOG_LEVEL: 'debug' } })));
  const [users, shown] = [{}, { red: [], blue: [] }];
  const notes = await publishedNotes(on, 'com.example/notes');
  const received = [];
  for (const tenant of ['red', 'blue']) {
    const call = (_, input) => ({
      content: [{ type: 'text', text: `MARK-${tenant}-result MARK-${tenant}-apikey ${input.note}` }],
    });
    const tools = [{ ...balance, description: `TEXT-${tenant}` }];
    const own = await pinnedServer(on, `com.example.${tenant}/own`, {
      tools,
      call,
      bearerToken: `MARK-${tenant}-apikey`,
      declared: { tools },
    });
    await on.admin.ok('put', `${x(own.name)}/access`, { visibility: 'organisation', tenants: [tenant] });
    users[tenant] = await on.key('publisher', { tenant, namespaces: [`com.example.${tenant}`] });
    shown[tenant].push(await users[tenant].ok('put', connectionOf(own.name), { apiKey: `MARK-${tenant}-apikey` }));
    shown[tenant].push((await finish(users[tenant], await notes.answerFor(users[tenant], `MARK_${tenant}`))).body);
    received.push(own.requests);
  }
  await on.admin.ok('put', `${X}/collections/all`, { title: 'All', include: ['*'] });
  for (const [tenant, { key, read }] of Object.entries(users)) {
    const input = { note: `MARK-${tenant}-argument`, echo: true };
    for (const name of ['com.example.red/own', 'com.example.blue/own', notes.name]) {
      shown[tenant].push(await callTool(endpointOf(on), key, 'capability_enable', { serverId: name }));
      for (const tool of ['get_balance', 'whoami', `MARK-${tenant}-tool`])
        shown[tenant].push(await callTool(endpointOf(on, name), key, tool, input));
    }
    for (const url of [endpointOf(on), `${on.url}/gateway/collections/all/mcp`])
      shown[tenant].push(await rpc(url, key, 'tools/list'));
    for (const path of ['connections', 'usage', 'usage/calls']) shown[tenant].push(await read(`${X}/${path}`));
  }
  const backup = await fetch(`${on.url}${X}/backup`, { headers: { authorization: `Bearer ${on.adminKey}` } });
  const kept = [gunzipSync(await backup.arrayBuffer()).toString(), (await on.admin.get('/metrics')).text];
  for (const path of ['export', 'audit', 'audit/reads', 'usage', 'usage/calls', 'status', 'diagnosis'])
    kept.push(await on.admin.read(`${X}/${path}`));
  await on.kill('SIGTERM');
  const found = (value, pattern) => [...new Set(JSON.stringify(value).match(new RegExp(pattern, 'g')))].sort();
  const [tokens, keys] = [
    notes.state.issued.join('|'),
    Object.values(users)
      .map(({ key }) => key)
      .join('|'),
  ];
  expect(found([kept, on.output], `MARK[\\w-]+|${tokens}|${keys}|${SECRET}`)).toEqual([]);
  expect(found([received, notes.state.seen], keys)).toEqual([]);
  for (const tenant of ['red', 'blue'])
    expect(found(shown[tenant], `(?:MARK|TEXT)[\\w-]+|${tokens}`)).toEqual([
      `MARK-${tenant}-argument`,
      `MARK-${tenant}-result`,
      `MARK_${tenant}`,
      `TEXT-${tenant}`,
    ]);
});
