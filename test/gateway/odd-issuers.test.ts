import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadProfile } from '../../src/gateway/stdio/profile.js';
import { configFrom } from '../../src/server/config.js';
import { callTool, connectionOf, endpointOf, finish, hosting, ticketIn } from '../hosted/support.js';
import { remote, X, x } from '../support/api.js';
import { runCli, spawnCli } from '../support/cli.js';
import { gatewayCommand } from '../support/gateway.js';
import { openClient } from '../support/mcp-clients.js';
import { registryForSuite } from '../support/registry.js';
import { ODD_ISSUERS, startVendor } from './odd-issuers.js';
import { tool } from './odd-servers.js';

const cases = ODD_ISSUERS.flatMap(([title, quirks, { settings, ...wanted } = {}]) => [
  { title, quirks, ...wanted },
  ...(settings ? [{ title: `${title}, with its setting`, quirks, settings }] : []),
]);
const byHand = { settings: () => ({ clientId: 'known', clientSecret: { env: 'CLIENT' } }) };
const all = [...cases, byHand];
const env = { CLIENT: 'its-secret' };

beforeAll(async () => {
  for (const [index, one] of all.entries()) {
    const vendor = await startVendor(one.quirks);
    const given = one.settings && { issuer: vendor.issuer, ...one.settings(vendor) };
    Object.assign(one, { vendor, given, name: `com.example/odd${index}`, prefix: `odd${index}__` });
  }
});
afterAll(() => {
  for (const { vendor } of all) vendor?.close();
});
const registry = registryForSuite(() =>
  hosting({ env }, { clients: all.flatMap(({ given }) => (given ? { ...given, namespaces: 'com.example' } : [])) }),
);

async function publish(name, { url }) {
  await registry.admin.publish(name, { ...remote(url), declared: { tools: [tool('a')] } });
  await registry.admin.ok('post', `${x(name)}/validate`);
}
beforeAll(async () => {
  for (const { name, vendor } of all) await publish(name, vendor);
});

const redirectFrom = async (page) => (await fetch(page, { redirect: 'manual' })).headers.get('location');

/** Each gateway's `signIn` goes where a call sends the person, and returns the error at which that ends, if any. */
function hosted(user, { name }) {
  const call = async () => (await callTool(endpointOf(registry, name), user.key, 'a')).text;
  return {
    call,
    async signIn(ticket?) {
      const begun = await user.send('post', `${connectionOf(name)}/sign-in`, {
        ticket: ticket ?? ticketIn(await call()),
      });
      const ended = begun.ok ? await finish(user, new URL(await redirectFrom(begun.body.url)).search) : begun;
      if (!ended.ok) expect(ended.status).toBe(409);
      return ended.body.error;
    },
  };
}

function stdio(client, { prefix }) {
  const call = (tool = 'a') =>
    client.call(prefix + tool).then(
      ({ text }) => text,
      ({ message, data }) => `${message} ${data?.elicitations?.map((one) => `${one.message} <${one.url}>`)}`,
    );
  async function ask() {
    const said = await call();
    return said.includes('connect tool') ? `${said} ${await call('connect')}` : said;
  }
  return {
    call: ask,
    async signIn() {
      const said = await ask();
      const page = /<(http.*)>/.exec(said)?.[1];
      const shown = page ? await (await fetch(page)).text() : said;
      return shown === 'You can close this page.' ? undefined : shown;
    },
  };
}

async function run({ title, vendor, fails, ends, signIns = 1 }, gateway, whenEnded = async () => {}) {
  if (fails) return expect(await gateway.signIn(), title).toMatch(fails);
  for (let turn = 0; turn < signIns; turn++) expect(await gateway.signIn(), title).toBeUndefined();
  expect(await gateway.call(), title).toBe('called');
  vendor.expire();
  if (ends) {
    expect(await gateway.call(), title).toMatch(ends);
    await whenEnded();
    expect(await gateway.signIn(), title).toBeUndefined();
  }
  expect(await gateway.call(), title).toBe('called');
}

test.each(cases)('the hosted gateway, with a server that $title', async (one) => {
  const user = await registry.key('reader');
  const gateway = hosted(user, one);
  const access = await user.read(`${connectionOf(one.name)}?ticket=${ticketIn(await gateway.call())}`);
  expect(access.login).toBe(one.title === 'has no metadata at all' ? 'api_key' : 'oauth');
  await run(one, gateway, async () =>
    expect((await user.read(`${X}/connections`)).connections).toMatchObject([{ usable: !!one.staysUsable }]),
  );
});

test('the stdio gateway, with each of them, and signing out of it', async () => {
  const ruleOf = ({ vendor, given }) => ({
    enabled: true,
    credential: { origin: vendor.origin, oauth: true, ...given },
  });
  const profile = { servers: Object.fromEntries(cases.map((one) => [one.name, ruleOf(one)])) };
  const command = gatewayCommand({ url: registry.url, key: (await registry.key('reader')).key, profile, env });
  const client = await openClient('older', command);
  for (const one of cases)
    await run(one, stdio(client, one)).catch((error) => expect.soft(error, one.title).toBeUndefined());

  const [{ name, vendor }] = cases;
  const { stdout } = await runCli([...command.args.slice(1), '--sign-out', name], { env: command.env });
  expect(stdout).toContain('revoked the tokens');
  expect(vendor.revoked).toEqual([expect.stringMatching(/^refresh-/), expect.stringMatching(/^access-/)]);
}, 120_000);

test('inspect takes the same settings', async () => {
  const { vendor } = cases.find(({ title }) => title === 'refuses `resource`');
  async function inspect(...options) {
    const cli = spawnCli(['inspect', '--no-browser', ...options, vendor.url]);
    const [shown, told] = [text(cli.stdout), []];
    for await (const line of createInterface({ input: cli.stderr }))
      told.push(line.startsWith('http') ? (await fetch(line)).status : line);
    return [await shown, ...told].join(' ');
  }
  expect(await Promise.all([inspect(), inspect('--oauth', '{resource: false}')])).toEqual([
    expect.stringMatching(/`resource`.* in --oauth/),
    expect.stringContaining('a()'),
  ]);
});

describe('an account at the hosted gateway', () => {
  let count = 0;
  async function connected({ onTestFinished }, quirks = {}) {
    const [name, vendor, user] = [`com.example/own${++count}`, await startVendor(quirks), await registry.key('reader')];
    onTestFinished(vendor.close);
    await publish(name, vendor);
    const gateway = hosted(user, { name });
    await gateway.signIn();
    const disconnect = async () => (await user.ok('delete', connectionOf(name))).connections[0].revocation;
    return { name, vendor, user, gateway, disconnect };
  }

  test('says so while the server refuses it, and no longer once it works', async (context) => {
    const { vendor, user, name } = await connected(context);
    const call = async () => (await callTool(endpointOf(registry, name), user.key, 'a')).text;
    const isUsable = async () => (await user.read(connectionOf(name))).connection.usable;
    vendor.quirks.tokens = { access_token: 'unknown' };
    vendor.expire();
    expect([await call(), await isUsable()]).toEqual([expect.stringContaining('did not work'), false]);
    vendor.quirks.tokens = undefined;
    expect([await call(), await isUsable()]).toEqual(['called', true]);
  });

  test.for([
    ['revoked', {}, 0],
    ['revoked', { revoke: ({ token }) => token.startsWith('access-') && 'unsupported_token_type' }, 1],
    ['not_offered', { metadata: () => ({ revocation_endpoint: undefined }) }, 2],
    ['unconfirmed', { revoke: ({ token }) => token.startsWith('refresh-') && 'invalid_client' }, 1],
  ])('is reported as %s when it is disconnected', async ([outcome, quirks, left], context) => {
    const { vendor, disconnect } = await connected(context, quirks);
    expect([await disconnect(), vendor.liveTokens().length]).toEqual([outcome, left]);
  });

  test('is deleted and revoked with the key that has it', async (context) => {
    const { vendor, user } = await connected(context);
    await registry.admin.ok('delete', `${X}/keys/${user.id}`);
    const { connections } = await registry.admin.read(`${X}/connections?user=${user.id}`);
    expect([connections, vendor.liveTokens()]).toEqual([[], []]);
  });

  test('ends before a slow issuer has answered', async (context) => {
    const held = [];
    const revoke = () => new Promise((release) => held.push(release));
    const { vendor, gateway, disconnect } = await connected(context, { revoke });
    expect(await disconnect()).toBe('unconfirmed');
    expect(await gateway.call()).toContain('Connect your account');
    vendor.quirks.revoke = undefined;
    await expect.poll(() => held.length).toBe(1);
    held[0]();
    await expect.poll(vendor.liveTokens).toEqual([]);
  });

  test('leaves no token behind when it is disconnected during a renewal', async (context) => {
    const { vendor, gateway, disconnect } = await connected(context);
    let outcome: string | undefined;
    vendor.quirks.token = async () => {
      outcome = await disconnect();
    };
    vendor.expire();
    await gateway.call();
    expect(outcome).toBe('unconfirmed');
    await expect.poll(vendor.liveTokens).toEqual([]);
  });

  test('is revoked when it is replaced, unless the new one has the same client', async (context) => {
    const { vendor, name, user, gateway } = await connected(context);
    const again = async (who, at) =>
      finish(who, new URL(await redirectFrom((await who.ok('post', `${connectionOf(at)}/sign-in`, {})).url)).search);
    const first = vendor.liveTokens();
    await again(user, name);
    expect([vendor.revoked.toSorted(), await gateway.call()]).toEqual([first, 'called']);
    for (let turn = 0; turn < 2; turn++) expect((await again(user, byHand.name)).status).toBe(200);
    expect(byHand.vendor.revoked).toEqual([]);
  });
});

test('settings that would weaken a sign-in are refused', () => {
  const client = { issuer: 'https://login.example', namespaces: 'com.example', parameters: { redirect_uri: 'x' } };
  expect(() => configFrom({ gateway: { clients: [client] } })).toThrow('gateway.clients[0].parameters.redirect_uri');
  const credential = { origin: 'https://a.example', oauth: true, clientId: 'a', clientSecret: { env: 'CLIENT' } };
  const { file } = gatewayCommand({ profile: { servers: { 'com.example/a': { credential } } } });
  expect(() => loadProfile(file)).toThrow('needs clientId, and the issuer');
});
