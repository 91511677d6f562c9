// A registry that signs people in, a browser without scripts, and an OAuth client by hand.
import { createHash, randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { onTestFinished } from 'vitest';
import { hosting } from '../hosted/support.js';
import { startMcpServer } from '../support/mcp-servers.js';
import { registryForTest } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import { CLIENT_SECRET, startProvider } from './provider.js';

export const REDIRECT = 'http://127.0.0.1:9/callback';
export const WRITE = 'mcp-registry:read mcp-registry:write';

const RULES = [
  { when: { groups: 'engineering' }, roles: 'reader' },
  { when: { groups: 'lookout-admins' }, roles: 'admin' },
];

/** With `replicas: 2`, `send` takes them in turn, as a load balancer would. */
export async function signingIn({ habits, replicas = 1, env, config, gateway, ...rest } = {}) {
  const provider = rest.provider ?? (await startProvider(habits));
  const { issuer } = provider;
  const login = { issuer, clientId: 'lookout', clientSecret: { env: 'SSO_SECRET' } };
  const whole = { login, issuers: [{ issuer, groupsClaim: 'groups', rules: RULES }], ...config };
  const optionsWith = (more?) =>
    hosting({ ...rest, env: { SSO_SECRET: CLIENT_SECRET, ...env, ...more }, config: whole }, gateway);
  const first = await registryForTest(optionsWith());
  const publicUrl = env?.LOOKOUT_PUBLIC_URL ?? first.url;
  const another = (more?) =>
    registryForTest(optionsWith({ DATABASE_URL: first.env.DATABASE_URL, LOOKOUT_PUBLIC_URL: publicUrl, ...more }));
  const all = replicas > 1 && hasServices ? [first, await another()] : [first];
  let turn = 0;
  const send = (url, init?) => fetch(String(url).replace(publicUrl, all[turn++ % all.length].url), init);
  const site = { ...first, publicUrl, provider, all, another, send };
  return {
    ...site,
    browserOf: (user) => browserOf(site, user),
    client: (metadata?) => registeredClient(site, metadata),
    /** The tokens that a new client gets for a person, with that client. */
    async signIn(user, path = '', scope = WRITE) {
      const client = await registeredClient(site);
      return { client, ...(await client.signIn(browserOf(site, user), { resource: publicUrl + path, scope })) };
    },
    /** As if the provider had last been heard that long ago. */
    async age(minutes) {
      const ms = minutes * 60_000;
      await first.parts.database.db.execute(
        sql`update logins set claims_at = claims_at - ${ms}, confirmed_at = confirmed_at - ${ms}`,
      );
      for (const { parts } of all) parts.callers.clear();
    },
  };
}

/** It follows redirects until it has a page, or an address that is neither Lookout's nor the provider's. */
export function browserOf({ publicUrl, provider, send = fetch }, user) {
  const cookies = new Map();
  const browser = {
    /** How often it has pressed Allow. */
    clicks: 0,
    async request(url, { headers, ...init } = {}) {
      const fitting = [...cookies.values()].filter(({ path }) => new URL(url).pathname.startsWith(path));
      const cookie = fitting.map(({ pair }) => pair).join('; ');
      const response = await send(url, {
        redirect: 'manual',
        ...init,
        headers: { accept: 'text/html', cookie, ...headers },
      });
      for (const line of response.headers.getSetCookie()) {
        const [pair] = line.split(';');
        const path = /path=([^;]+)/.exec(line)[1];
        if (pair.endsWith('=')) cookies.delete(pair + path);
        else cookies.set(`${pair.split('=')[0]}=${path}`, { pair, path });
      }
      return response;
    },
    async open(start, init?) {
      let url = String(start);
      for (let response = null; ; url = new URL(response.headers.get('location'), url).href) {
        if (url.startsWith(provider.origin)) url = await provider.signIn(url, user);
        if (!url.startsWith(publicUrl) || url.includes('#'))
          return { url, query: Object.fromEntries(new URL(url).searchParams) };
        response = await browser.request(url, response ? {} : init);
        if (!response.headers.has('location'))
          return { url, status: response.status, headers: response.headers, html: await response.text() };
      }
    },
    /** Sends the page's form whose action has that ending. */
    submit({ html }, ending, fields = {}, headers = {}) {
      const [, action, form] = new RegExp(`action="([^"]*${ending})">(.*?)</form>`, 's').exec(html) ?? [];
      if (!action) throw new Error(`The page has no form for ${ending}: ${html}`);
      const hidden = [...form.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [
        name,
        value,
      ]);
      const body = new URLSearchParams([...hidden, ...Object.entries(fields)]);
      return browser.open(action, { method: 'POST', body, headers: { origin: new URL(publicUrl).origin, ...headers } });
    },
    /** Opens the address, and allows the client if it is asked. */
    async allow(url) {
      const page = await browser.open(url);
      if (!page.html?.includes('>Allow<')) return page;
      browser.clicks++;
      return browser.submit(page, '/allow');
    },
    /** The same, and goes on to the client's own listener. */
    async complete(url) {
      const page = await browser.allow(url);
      if (!page.query) throw new Error(`The sign-in ended at a page: ${page.html}`);
      await (await fetch(page.url)).text();
    },
  };
  return browser;
}

async function answerOf(request) {
  const response = await request;
  const text = await response.text();
  return { status: response.status, ...(text && JSON.parse(text)) };
}

export const register = ({ publicUrl, send }, metadata) =>
  answerOf(
    send(`${publicUrl}/oauth/register`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(metadata),
    }),
  );

export function clientAt({ publicUrl, send }, client_id, redirect_uri = REDIRECT) {
  const verifier = randomUUID() + randomUUID();
  const post = (path, fields) =>
    answerOf(
      send(`${publicUrl}/oauth/${path}`, { method: 'POST', body: new URLSearchParams({ client_id, ...fields }) }),
    );
  const client = {
    id: client_id,
    post,
    pageFor(given = {}) {
      const code_challenge = createHash('sha256').update(verifier).digest('base64url');
      const usual = {
        client_id,
        redirect_uri,
        response_type: 'code',
        state: 'the-state',
        code_challenge,
        code_challenge_method: 'S256',
      };
      return `${publicUrl}/oauth/authorize?${new URLSearchParams(JSON.parse(JSON.stringify({ ...usual, ...given })))}`;
    },
    redeem: (code, more?) =>
      post('token', { grant_type: 'authorization_code', code, code_verifier: verifier, redirect_uri, ...more }),
    refresh: (refresh_token, more?) => post('token', { grant_type: 'refresh_token', refresh_token, ...more }),
    async signIn(browser, parameters?) {
      const page = await browser.allow(client.pageFor(parameters));
      if (!page.query?.code) throw new Error(`No code came: ${page.html ?? page.url}`);
      return client.redeem(page.query.code);
    },
  };
  return client;
}

async function registeredClient(site, metadata = {}) {
  const usual = { client_name: 'An editor', redirect_uris: [REDIRECT], token_endpoint_auth_method: 'none' };
  const { client_id, redirect_uris, ...refusal } = await register(site, { ...usual, ...metadata });
  if (!client_id) throw new Error(`It was not registered: ${JSON.stringify(refusal)}`);
  return clientAt(site, client_id, redirect_uris[0]);
}

/** A server whose tool `wait` answers only after `release`. */
export async function slowServer({ admin }, name) {
  const waiting = [];
  const call = (tool) =>
    new Promise((resolve) => {
      const answer = () => resolve({ content: [{ type: 'text', text: `${tool} has run` }] });
      if (tool === 'wait') waiting.push(answer);
      else answer();
    });
  const tools = ['echo', 'wait'].map((name) => ({
    name,
    description: `Does ${name}`,
    inputSchema: { type: 'object' },
  }));
  const server = await startMcpServer({ tools, call });
  const release = () => void waiting.splice(0).map((answer) => answer());
  onTestFinished(() => {
    release();
    return server.close();
  });
  await admin.publish(name, { remotes: [{ type: 'streamable-http', url: server.url }] });
  await admin.ok('post', `/v0.1/x/internal.lookout/servers/${encodeURIComponent(name)}/validate`);
  const calls = () => server.requests.filter(({ method }) => method === 'tools/call').length;
  return { name, path: `/gateway/servers/${name}/mcp`, waiting, release, calls };
}
