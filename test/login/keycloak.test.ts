// The page "Switching it on", with a real Keycloak that registers no clients, and real editors.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { workspace } from '../cli/workspace.js';
import { hasPython } from '../gateway/tour.js';
import { callTool } from '../hosted/support.js';
import { remote, X, x } from '../support/api.js';
import { EDITORS, hasEditors, listTools, signIn } from '../support/editors.js';
import { folderForTest, pinnedServer } from '../support/gateway.js';
import { hasKeycloak, startKeycloak } from '../support/keycloak.js';
import { freePort } from '../support/services.js';
import { pythonNotes } from './identity-server.js';
import { clientAt, REDIRECT, signingIn } from './support.js';

const CONFIG = /```yaml\n(.*?)```/s.exec(readFileSync('docs/company-setup.md', 'utf8'))[1];

test('the page has at most 15 lines of config', () => expect(CONFIG.trim().split('\n').length).toBeLessThanOrEqual(15));

describe.skipIf(!hasKeycloak)('with Keycloak', () => {
  let keycloak = null;
  beforeAll(async () => {
    keycloak = await startKeycloak({ redirectUri: REDIRECT });
  });
  afterAll(() => keycloak?.stop());

  async function company(more = {}, env = {}) {
    const { gateway, ...config } = parse(CONFIG.replaceAll('https://sso.corp.example/realms/corp', keycloak.issuer));
    const site = await signingIn({
      provider: keycloak,
      config,
      gateway: { ...gateway, ...more },
      env: { SSO_SECRET: keycloak.clientSecret, ...env },
    });
    await keycloak.setRedirectUri(`${site.url}/oauth/callback`);
    return site;
  }

  test.skipIf(!hasEditors)('Claude Code and Codex sign in with only what `lookout setup` wrote', async () => {
    const site = await company();
    const refusal = await fetch(`${keycloak.issuer}/clients-registrations/openid-connect`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ redirect_uris: [REDIRECT] }),
    });
    expect(refusal.status).toBe(403);
    const HOME = folderForTest();
    for (const editor of EDITORS) mkdirSync(join(HOME, `.${editor}`));
    await workspace({ HOME, LOOKOUT_URL: site.url }).output('setup --yes');
    const browser = site.browserOf('alice');
    for (const editor of EDITORS) {
      await signIn(editor, HOME, 'lookout', browser.complete);
      expect(await listTools(editor, HOME, 'lookout')).toEqual(
        expect.arrayContaining(['capability_enable', 'capability_search']),
      );
    }
    const { clients } = await site.admin.read(
      `${X}/people/${encodeURIComponent(`${keycloak.issuer}#${await keycloak.idOf('alice')}`)}`,
    );
    expect(clients.map(({ name }) => name).sort()).toEqual(['Claude Code', 'Codex']);
  });

  test("the SDK's client signs in and calls a tool, and loses that when Keycloak moves or disables its person", async () => {
    const site = await company();
    const { name } = await pinnedServer(site, 'com.example/staff');
    const url = new URL(`${site.url}/gateway/servers/${name}/mcp`);
    const kept = {};
    const authProvider = {
      redirectUrl: REDIRECT,
      clientMetadata: { client_name: 'An agent', redirect_uris: [REDIRECT], token_endpoint_auth_method: 'none' },
      clientInformation: () => kept.client,
      saveClientInformation: (client) => Object.assign(kept, { client }),
      tokens: () => kept.tokens,
      saveTokens: (tokens) => Object.assign(kept, { tokens }),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: (verifier) => Object.assign(kept, { verifier }),
      redirectToAuthorization: async (page) => Object.assign(kept, await site.browserOf('bob').allow(page)),
    };
    const first = new StreamableHTTPClientTransport(url, { authProvider });
    await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);
    await first.finishAuth(kept.query.code);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(url, { authProvider }));
    expect((await client.callTool({ name: 'get_balance', arguments: {} })).content[0].text).toContain('get_balance');
    await client.close();

    const refresh = ({ refresh_token }) => clientAt(site, kept.client.client_id).refresh(refresh_token);
    await keycloak.setGroups('bob', ['finance']);
    const moved = await refresh(kept.tokens);
    expect((await callTool(url, moved.access_token, 'get_balance')).status).toBe(403);
    await keycloak.setGroups('bob', ['engineering']);
    await keycloak.disable('bob');
    onTestFinished(() => keycloak.enable('bob'));
    expect((await refresh(moved)).error).toBe('invalid_grant');
    expect((await callTool(url, moved.access_token, 'get_balance')).status).toBe(401);
  });

  test.skipIf(!hasPython)('two people each see only their own notes, by assertion and by exchange', async () => {
    const PORT = String(await freePort());
    const lookout = `http://127.0.0.1:${PORT}`;
    const { issuer, clientId } = keycloak;
    const urls = await Promise.all([
      pythonNotes({ issuer: lookout, keys: `${lookout}/.well-known/jwks.json` }),
      pythonNotes({ issuer, keys: `${issuer}/protocol/openid-connect/certs`, audience: 'finance' }),
    ]);
    const kinds = [
      { identity: true },
      { exchange: { issuer, clientId, clientSecret: { env: 'SSO_SECRET' }, audience: 'finance' } },
    ];
    const site = await company(
      { credentials: urls.map((urlPrefix, index) => ({ urlPrefix, namespaces: 'com.example', ...kinds[index] })) },
      { PORT },
    );
    for (const [index, url] of urls.entries()) {
      const name = `com.example/notes${index}`;
      await site.admin.publish(name, {
        ...remote(url),
        ...(index === 1 && {
          declared: { tools: [{ name: 'note', description: 'Adds a note, and gives all of yours' }] },
        }),
      });
      expect((await site.admin.ok('post', `${x(name)}/validate`)).health.status).toBe(['ok', 'auth_required'][index]);
      const path = `/gateway/servers/${name}/mcp`;
      const people = [await site.signIn('alice', path), await site.signIn('bob', path)];
      const add = async (person, text) =>
        (await callTool(site.url + path, people[person].access_token, 'note', { text })).text;
      expect([await add(0, 'one'), await add(1, 'two'), await add(0, 'three'), await add(1, 'four')]).toEqual([
        'one',
        'two',
        'one, three',
        'two, four',
      ]);
    }
  });

  test('someone whom Keycloak gives no offline token signs in all the same', async () => {
    const site = await company();
    const path = `/users/${await keycloak.idOf('carol')}/role-mappings/realm`;
    await keycloak.admin('DELETE', path, await keycloak.admin('GET', path));
    const { client, refresh_token } = await site.signIn('carol');
    expect(await site.as((await client.refresh(refresh_token)).access_token).read(`${X}/whoami`)).toMatchObject({
      roles: ['admin'],
    });
  });
});
