import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { galleryAt, installsOf } from '../clients/vscode-gallery.js';
import { endpointOf, hosting } from '../hosted/support.js';
import { at, remote, X, x } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { using } from '../support/packages.js';
import { registryForSuite, registryForTest } from '../support/registry.js';
import { serverIn } from './products.js';

const urlOf = (name) => `https://${name.split('/')[1]}.invalid/mcp`;
const waysIn = (name, query = '') => `${x(name)}/ways-in${query}`;
const listedUrls = async (who, query = '') =>
  (await who.read(`${X}/allowlists/claude-code${query}`)).allowedMcpServers.flatMap(({ serverUrl }) => serverUrl ?? []);

describe('with the hosted gateway', () => {
  const [OPEN, FINANCE, UNNAMED, LOCAL, MOVED] = [
    'com.example/open',
    'com.finance/books',
    'org.other/unnamed',
    'com.example/local',
    'com.example/moved',
  ];
  const allow = [{ servers: ['com.example/*'] }, { servers: ['com.finance/*'], groups: ['finance'] }];
  const config = {
    defaultAccess: { '*': { visibility: 'public' } },
    issuers: [{ issuer: 'https://ci.invalid', rules: [{ roles: ['publisher'] }] }],
  };
  const registry = registryForSuite(hosting({ config, env: { LOOKOUT_ANONYMOUS: 'true' } }, { allow }));
  let reader = null;
  const connect = (line) =>
    runCli(['connect', ...line.split(' '), '--for', 'cursor'], {
      env: { LOOKOUT_URL: registry.url, LOOKOUT_KEY: reader.key },
    });
  beforeAll(async () => {
    const { admin } = registry;
    for (const name of [OPEN, FINANCE, UNNAMED, MOVED]) await admin.publish(name, remote(urlOf(name)));
    await admin.publish(MOVED, { version: '2.0.0', ...using('npm', 'moved', '2.0.0') });
    await admin.publish(LOCAL, using('npm', 'local', '1.0.0'));
    for (const name of ['a', 'b']) await admin.publish(`com.example/bare-${name}`);
    await admin.ok('put', `${X}/collections/team`, { title: 'Team', include: [OPEN] });
    reader = await registry.key('reader');
  });

  test('connect leads through it by default, and keeps the key although there is an issuer', async () => {
    const lines = [OPEN, `${OPEN} --gateway`, `${OPEN} --direct`, '--collection team', '--way 1'];
    const servers = (await Promise.all(lines.map(connect))).map(({ stdout }) => serverIn('cursor', stdout));
    const own = endpointOf(registry, OPEN);
    const team = `${registry.url}/gateway/collections/team/mcp`;
    expect(servers.map(({ url }) => url)).toEqual([own, own, urlOf(OPEN), team, endpointOf(registry)]);
    expect(servers[0].headers.Authorization).toContain('LOOKOUT_KEY');
    expect(servers.at(-1).key).toBe('lookout');
  });

  test('a caller whom its rule refuses is told so, and is not led round it', async () => {
    expect(await connect(FINANCE)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('You may not call this server'),
    });
    expect((await reader.get(waysIn(FINANCE, '?gateway=true'))).body.code).toBe('forbidden');
    const member = await registry.key('reader', { groups: ['finance'] });
    expect((await member.read(waysIn(FINANCE))).gateway.url).toBe(endpointOf(registry, FINANCE));
  });

  test.each([
    [UNNAMED, '', 'No rule', 'forbidden'],
    [LOCAL, '', 'starts no package', 'conflict'],
    [MOVED, 'version=1.0.0', 'latest version has no remote', 'conflict'],
  ])('%s keeps its own way in, with the reason, unless the gateway is demanded', async (name, query, why, code) => {
    const { gateway, remotes, packages, note } = await reader.read(waysIn(name, `?${query}`));
    expect([gateway, remotes.length + packages.length, note]).toEqual([undefined, 1, expect.stringContaining(why)]);
    expect((await reader.get(waysIn(name, `?gateway=true&${query}`))).body.code).toBe(code);
  });

  test('a list has the same ways in, whoever makes it', async () => {
    const hosted = [OPEN, FINANCE].map((name) => endpointOf(registry, name));
    const team = `${registry.url}/gateway/collections/team/mcp`;
    const expected = [urlOf(MOVED), ...hosted, urlOf(UNNAMED), endpointOf(registry), team];
    for (const who of [registry.admin, reader]) expect(await listedUrls(who)).toEqual(expected);
    expect(await listedUrls(reader, '?gateway=true')).toEqual([...hosted, endpointOf(registry), team]);
    expect(await listedUrls(reader, '?direct=true')).toEqual([MOVED, OPEN, FINANCE, UNNAMED].map(urlOf));
    expect(await listedUrls(reader, '?collection=team')).toEqual([hosted[0], team]);
    expect((await reader.get(`${X}/allowlists/kiro?direct=true&gateway=true`)).body.code).toBe('bad_request');
    expect((await reader.get(`${X}/ways-in?collection=typo`)).body.code).toBe('not_found');
  });

  test("VS Code's gallery installs the gateway's URLs, and finds each again as `ChatMCP=registry` demands", async () => {
    const gallery = galleryAt(`${registry.url}/gallery`);
    const listed = (await gallery.pages()).flat();
    expect(listed.map(({ name }) => name)).toEqual(['internal.lookout/gateway', LOCAL, MOVED, OPEN, FINANCE, UNNAMED]);
    const urls = [
      endpointOf(registry),
      undefined,
      undefined,
      ...[OPEN, FINANCE].map((name) => endpointOf(registry, name)),
    ];
    for (const servers of [listed, await gallery.lookUp(...listed.map(({ name }) => name))]) {
      const installed = new Map(servers.map((server) => [server.name, installsOf(server)[0].url]));
      expect(listed.map(({ name }) => installed.get(name))).toEqual([...urls, urlOf(UNNAMED)]);
    }
    expect((await reader.read(at(OPEN, 'latest'))).server.remotes[0].url).toBe(urlOf(OPEN));

    const team = galleryAt(`${registry.url}/gallery/collections/team`);
    expect((await team.pages()).flat().map(({ name }) => name)).toEqual(['internal.lookout.collections/team', OPEN]);
    expect(await team.lookUp(FINANCE, 'internal.lookout/gateway')).toEqual([]);
  });

  test('the gallery pages past what it leaves out, and takes the spellings of the official routes', async () => {
    const names = async (path) => (await reader.walk(path)).map(({ server }) => server.name);
    expect(await names('/gallery/v0.1/servers?limit=1')).toEqual(await names('/gallery/v0.1/servers?limit=100'));
    expect((await reader.read('/gallery/v0.1/servers?limit=1&search=com.example')).servers).toHaveLength(1);
    expect((await reader.read(`/gallery/v0/servers/${OPEN}/versions/latest`)).server.name).toBe(OPEN);
  });

  test('with `login`, nothing asks for a key', async () => {
    const { login } = registry.parts;
    onTestFinished(() => void Object.assign(registry.parts, { login }));
    registry.parts.login = { issuer: registry.url };
    expect((await reader.read(waysIn(OPEN))).gateway).toEqual({ url: endpointOf(registry, OPEN), signsIn: true });
    const { server } = await reader.read(`/gallery${at(OPEN, '1.0.0')}`);
    expect(server.remotes).toEqual([{ type: 'streamable-http', url: endpointOf(registry, OPEN) }]);
  });
});

test("with `gatewayUrl`, every role is given that gateway, and none is asked for the server's secret", async () => {
  const { admin, key } = await registryForTest({ config: { gatewayUrl: 'https://gateway.corp.example/{server}' } });
  const team = { name: 'X-Team', value: 'blue' };
  const headers = [
    { name: 'X-One', isSecret: true, isRequired: true },
    { name: 'X-Two', value: '{two}', variables: { two: { isSecret: true } } },
    { name: 'X-Three', value: '{three}' },
    { name: 'X-API-Key', isRequired: true },
    { name: 'Authorization', value: 'Bearer <token>' },
    team,
  ];
  const variables = { three: { isSecret: true } };
  await admin.publish('com.example/pay', {
    remotes: [{ type: 'sse', url: 'https://pay.invalid/', headers, variables }],
  });
  const remotes = [{ type: 'sse', url: 'https://gateway.corp.example/pay', headers: [team] }];
  const reader = await key('reader');
  for (const who of [admin, reader]) {
    expect((await who.read(waysIn('com.example/pay'))).remotes).toEqual(remotes);
    expect(await listedUrls(who)).toEqual([remotes[0].url]);
  }
  expect((await reader.read(at('com.example/pay', 'latest'))).server.remotes).toEqual(remotes);
});
