import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { at, OFFICIAL, official, remote, SYNOPSIS, server, synopsis, X } from '../support/api.js';
import { onBothStacks, registryForSuite, registryForTest } from '../support/registry.js';

onBothStacks('the official API', (stack) => {
  const registry = registryForSuite({ stack });
  const publishAll = async (name, versions) => {
    for (const version of versions) await registry.admin.publish(name, { version });
  };
  const latest = async (name) => (await registry.admin.read(at(name, 'latest'))).server.version;

  test('a document is served as it came, with its synopsis beside it', async () => {
    const document = {
      zebra: 1,
      ...server('com.example/whole', remote('http://mcp.corp.example/mcp')),
      _meta: { 'com.example/own': { b: 1, a: 2 } },
    };
    const declared = {
      summary: 'A longer text',
      capabilities: [
        { id: 'a.read', risk: 'LOW' },
        { id: 'a.write', risk: 'high' },
      ],
    };
    await registry.admin.ok('post', '/v0/publish', { ...document, _meta: { ...document._meta, [SYNOPSIS]: declared } });

    const entry = await (await registry.key('reader')).read(at('com.example/whole', '1.0.0'));
    expect(JSON.stringify(entry.server)).toBe(JSON.stringify(document));
    expect(official(entry)).toMatchObject({ status: 'active', isLatest: true });
    expect(synopsis(entry)).toMatchObject({
      description: 'A longer text',
      risk: 'high',
      trust: { status: 'approved', productionApproved: false, drift: 'none' },
      health: { status: 'not_probed', reason: expect.stringContaining('LOOKOUT_PROBE_ALLOW') },
      discovery: { href: `${X}/servers/com.example%2Fwhole/discover` },
      metadata: { synopsisVersion: '1', capabilityVersion: 'cap-1', lastValidatedAt: null, maxAgeSeconds: 300 },
    });
    expect(synopsis(entry)).not.toHaveProperty('dataHandling');
  });

  test('publishing answers 401, then 403, then 422', async () => {
    const publisher = await registry.key('publisher', { namespaces: ['com.example'] });
    const statusOf = async (who, name) => (await who.send('post', '/v0.1/publish', { name })).status;
    expect(await statusOf(registry.anonymous, 'com.examples/a')).toBe(401);
    expect(await statusOf(publisher, 'com.examples/a')).toBe(403);
    expect(await statusOf(publisher, 'com.example.team/a')).toBe(422);
  });

  test('a repeated version is refused in the words that release scripts look for, even after deletion', async () => {
    await registry.admin.publish('com.example/twice');
    await registry.admin.ok('delete', at('com.example/twice', '1.0.0'));
    const { status, body } = await registry.admin.send('post', '/v0.1/publish', server('com.example/twice'));
    expect([status, body.error]).toEqual([400, expect.stringMatching(/cannot publish duplicate version.*deleted/)]);
  });

  test('a repeated version has the code that mcp-publisher needs, and the one that released clients know', async () => {
    await registry.admin.publish('com.example/again');
    const answerAt = async (path) => {
      const { status, body } = await registry.admin.send('post', path, server('com.example/again'));
      return [status, body.code];
    };
    expect(await answerAt('/v0/publish')).toEqual([400, 'version_already_exists']);
    expect(await answerAt('/v0.1/publish')).toEqual([400, 'duplicate_version']);
  });

  test.each(['.', '..'])('a package named %s is refused', async (identifier) => {
    const packages = [{ registryType: 'npm', identifier, version: '1.0.0', transport: { type: 'stdio' } }];
    const { body } = await registry.admin.send('post', '/v0/publish', server('com.example/dots', { packages }));
    expect(body).toMatchObject({ code: 'invalid', issues: [{ path: 'packages[0].identifier' }] });
  });

  test('latest is the highest live version, and moves when that is deleted', async () => {
    const name = 'com.example/latest';
    await publishAll(name, ['1.10.0', '1.9.0', '1.10.1-rc.1', 'nightly']);
    expect(await latest(name)).toBe('1.10.1-rc.1');
    await registry.admin.ok('delete', at(name, '1.10.1-rc.1'));
    expect(await latest(name)).toBe('1.10.0');
    expect((await registry.admin.read(`${at(name)}/versions`)).servers.map(({ server }) => server.version)).toEqual([
      'nightly',
      '1.9.0',
      '1.10.0',
    ]);

    expect(await registry.admin.ok('patch', `${at(name)}/status`, { status: 'deleted' })).toMatchObject({
      updatedCount: 3,
    });
    for (const path of [at(name, 'latest'), at(name, '1.9.0'), `${at(name)}/versions`])
      expect((await registry.admin.get(path)).status).toBe(404);
    expect((await registry.admin.read(`${at(name, 'latest')}?include_deleted=true`)).server.version).toBe(
      '1.10.1-rc.1',
    );
  });

  test('concurrent publishes and deletions leave exactly one latest', async () => {
    const name = 'com.example/race';
    const versions = Array.from({ length: 16 }, (_, minor) => `1.${minor}.0`);
    await Promise.all(versions.map((version) => registry.admin.publish(name, { version })));
    await Promise.all(versions.slice(8).map((version) => registry.admin.ok('delete', at(name, version))));
    const { servers } = await registry.admin.read(`${at(name)}/versions?include_deleted=true`);
    expect(servers.filter((entry) => official(entry).isLatest).map(({ server }) => server.version)).toEqual(['1.7.0']);
  });

  test('both rows get a new updatedAt when isLatest moves, and updated_since is strictly later', async () => {
    const since = official(await registry.admin.publish('com.example/flag')).updatedAt;
    expect(await registry.admin.listed(`updated_since=${since}`)).toEqual([]);
    await registry.admin.publish('com.example/flag', { version: '2.0.0' });
    expect(await registry.admin.listed(`updated_since=${since}`)).toEqual([
      'com.example/flag@1.0.0',
      'com.example/flag@2.0.0',
    ]);
    expect((await registry.admin.get(`/v0.1/servers?updated_since=${since}&include_deleted=false`)).status).toBe(400);
  });

  test('status goes from any to any, but not to itself, and active takes no message', async () => {
    const path = `${at('com.example/status', '1.0.0')}/status`;
    await registry.admin.publish('com.example/status');
    const patch = (body) => registry.admin.send('patch', path, body);
    expect(official((await patch({ status: 'deprecated', statusMessage: 'Use 2' })).body)).toMatchObject({
      status: 'deprecated',
      statusMessage: 'Use 2',
    });
    expect((await patch({ status: 'deprecated', statusMessage: 'Use 2' })).status).toBe(400);
    expect((await patch({ status: 'active', statusMessage: 'Back' })).status).toBe(400);
    expect((await patch({ status: 'deleted' })).status).toBe(200);
    expect(official((await patch({ status: 'active' })).body)).not.toHaveProperty('statusMessage');
  });

  test('an edit replaces the document, and can neither rename nor take latest', async () => {
    const name = 'com.example/edit';
    await registry.admin.publish(name);
    await registry.admin.ok('put', at(name, '1.0.0'), server(name, { description: 'Edited' }));
    expect((await registry.admin.read(at(name, 'latest'))).server.description).toBe('Edited');
    expect((await registry.admin.send('put', at(name, '1.0.0'), server('com.example/other'))).status).toBe(400);
    expect((await registry.admin.send('put', at(name, 'latest'), server(name))).status).toBe(400);
    expect((await registry.admin.send('delete', at(name, 'latest'))).status).toBe(400);
  });

  test('search is a literal part of the name, in any case', async () => {
    for (const name of ['org.like/a_b', 'org.like/aXb']) await registry.admin.publish(name);
    expect(await registry.admin.listed('search=LIKE/A_B')).toEqual(['org.like/a_b@1.0.0']);
    for (const text of ['%25', '%5C', 'like/a%25']) expect(await registry.admin.listed(`search=${text}`)).toEqual([]);
  });

  test('paging neither skips nor repeats rows that share a timestamp, and a cursor carries its filter', async () => {
    const entries = Array.from({ length: 120 }, (_, index) =>
      server(`org.paged/s${index % 40}`, { version: `1.0.${Math.floor(index / 40)}` }),
    );
    await registry.admin.ok('post', `${X}/import`, { entries });
    const expected = entries
      .map(({ name, version }) => `${name} ${version}`)
      .sort()
      .map((key) => key.replace(' ', '@'));
    expect(await registry.admin.listed('search=org.paged&limit=7&source=cli')).toEqual(expected);
    expect(await registry.admin.listed('search=org.paged&limit=7&updated_since=2020-01-01T00:00:00%2B01:00')).toEqual(
      expected,
    );

    const first = await registry.admin.read('/v0.1/servers?search=org.paged&limit=5000');
    expect(first.metadata).toEqual({ count: 100, nextCursor: expect.stringMatching(/^[\w-]+$/) });
    expect((await registry.admin.read(`/v0.1/servers?cursor=${first.metadata.nextCursor}`)).metadata).toEqual({
      count: 20,
    });
    expect(await registry.admin.listed('search=org.paged&version=latest')).toHaveLength(40);
    expect(await registry.admin.listed('search=org.paged&version=1.0.1')).toHaveLength(40);
  });

  test('a name may have a plain slash, a path a trailing one, and a version a plain plus', async () => {
    await registry.admin.publish('com.example/versions', { version: '1.0.0+build' });
    for (const path of [
      '/v0/servers/com.example/versions/versions/1.0.0+build',
      '/v0.1/servers/com.example%2fversions/versions/latest/',
    ]) {
      expect((await registry.admin.read(path)).server.version).toBe('1.0.0+build');
    }
    expect((await registry.admin.read(`${X}/servers/com.example/versions`)).serverId).toBe('com.example/versions');
  });

  test('an empty repository is dropped on the way in', async () => {
    expect((await registry.admin.publish('com.example/repository', { repository: {} })).server).not.toHaveProperty(
      'repository',
    );
  });

  test('a blank title or summary is not shown in place of the name or the description', async () => {
    const entry = await registry.admin.publish('com.example/blank', { title: ' ', declared: { summary: '\n' } });
    expect(synopsis(entry)).toMatchObject({ displayName: 'blank', description: 'A server for the tests' });
  });

  test('a key that is sent without "Bearer" is refused for that', async () => {
    const { status, body } = await registry.anonymous.get('/v0.1/servers', { Authorization: registry.adminKey });
    expect([status, body.detail]).toEqual([401, expect.stringContaining('must be "Bearer"')]);
  });

  test('an imported time is served in UTC, or refused if it has no such form', async () => {
    const entries = ['2025-01-01T00:30:00.123456+01:00', '9999-12-31T23:00:00-05:00'].map((publishedAt, index) => ({
      server: server('com.example/dated', { version: `1.0.${index}` }),
      _meta: { [OFFICIAL]: { publishedAt } },
    }));
    const { results } = await registry.admin.ok('post', `${X}/import`, { entries });
    expect(results[1]).toMatchObject({ outcome: 'refused', issues: [{ path: expect.stringMatching(/publishedAt$/) }] });
    const { servers } = await registry.admin.read(`${at('com.example/dated')}/versions`);
    expect(servers.map((entry) => official(entry).publishedAt)).toEqual(['2024-12-31T23:30:00.123456Z']);
  });

  test('an import refuses what a saved page shows as revoked or removed', async () => {
    const name = 'com.example/saved';
    await registry.admin.publish(name);
    await registry.admin.trust(name, '1.0.0', 'revoked');
    const entries = [
      await registry.admin.read(at(name, '1.0.0')),
      ...(await registry.admin.read(`/v0.1/servers?search=${name}&updated_since=2020-01-01T00:00:00Z`)).servers,
    ];
    const { results } = await (await registryForTest()).admin.ok('post', `${X}/import`, { entries });
    expect(results).toMatchObject([
      { outcome: 'refused', issues: [{ reference: 'not-served' }] },
      { outcome: 'refused', issues: [{ reference: 'tombstone' }] },
    ]);
  });

  test('CORS is on every response, and the preflight comes before authentication', async () => {
    const preflight = await registry.anonymous.send('options', '/v0.1/servers');
    expect(preflight.status).toBe(204);
    expect(preflight.headers['access-control-allow-methods']).toContain('GET, OPTIONS');
    expect(preflight.headers['access-control-allow-headers']).toContain('Authorization, Content-Type');
    for (const response of [
      preflight,
      await registry.anonymous.get('/v0.1/servers'),
      await registry.admin.get('/v0.1/nothing'),
    ]) {
      expect(response.headers['access-control-allow-origin']).toBe('*');
    }
  });

  test('validate, health, ping, version and the API document need no key', async () => {
    const { anonymous } = registry;
    expect(await anonymous.ok('post', '/v0/validate', server('com.example/fine'))).toMatchObject({ valid: true });
    expect(await anonymous.ok('post', '/v0/validate', server('com.example/a', { version: '^1' }))).toMatchObject({
      valid: false,
    });
    expect(await anonymous.ok('post', '/v0/validate', '{"name":')).toMatchObject({
      valid: false,
      issues: [{ type: 'json' }],
    });
    expect(await anonymous.read('/v0/health')).toEqual({ status: 'ok' });
    expect(await anonymous.read('/v0.1/ping')).toEqual({ pong: true });
    expect(await anonymous.read('/v0.1/version')).toHaveProperty('git_commit');
    const { info } = parse(await (await fetch(`${registry.url}/openapi.yaml`)).text());
    expect(info).toMatchObject({
      version: '1.0.0',
      description: expect.stringContaining('https://github.com/modelcontextprotocol/registry'),
    });
  });

  const cursor = (position) => Buffer.from(JSON.stringify(position)).toString('base64url');
  const name = 'com.example/bad';
  test.each([
    ['a NUL in a path', 'get', '/v0.1/servers/a%00b/versions', undefined, 400, /serverName/],
    ['a NUL in a parameter', 'get', '/v0.1/servers?search=%00', undefined, 400, /search/],
    ['a NUL in a cursor', 'get', `/v0.1/servers?cursor=${cursor({ after: ['\0', ''] })}`, undefined, 400, /cursor/],
    ['a NUL in a document', 'post', '/v0.1/publish', server(name, { title: 'a\0' }), 422, /title/],
    ['a NUL in another body', 'post', `${X}/search`, { query: '\0' }, 422, /query/],
    ['half a surrogate pair', 'post', '/v0.1/publish', server(name, { title: '\ud83d' }), 422, /title/],
    ['a broken escape in a path', 'get', '/v0.1/servers/%E0%A4%A/versions', undefined, 400, /serverName: has a %/],
    ['a made-up cursor', 'get', '/v0.1/servers?cursor=com.example', undefined, 400, /cursor/],
    ['a limit that is no number', 'get', '/v0.1/servers?limit=ten', undefined, 400, /limit/],
    [
      'a day that does not exist',
      'get',
      '/v0.1/servers?updated_since=2026-02-30T00:00:00Z',
      undefined,
      400,
      /updated_since/,
    ],
    ['broken JSON', 'post', '/v0.1/publish', '{"name": ', 400, /not JSON/],
    ['no body', 'post', '/v0.1/publish', undefined, 400, /empty/],
    ['a list for a document', 'post', '/v0.1/publish', [], 422, /object/],
    ['a long description', 'post', '/v0.1/publish', server(name, { description: 'a'.repeat(101) }), 422, /summary/],
    ['a misspelt synopsis field', 'post', '/v0.1/publish', server(name, { declared: { sumary: 'a' } }), 422, /summary/],
    ['declared trust', 'post', '/v0.1/publish', server(name, { declared: { trust: {} } }), 422, /trust/],
    ['an unknown role', 'post', `${X}/keys`, { name: 'a', roles: ['root'] }, 422, /roles\[0\]/],
    ['the wrong method', 'delete', '/v0.1/servers', undefined, 405, /GET/],
  ])('%s is refused with its cause, and stores nothing', async (_, method, path, body, status, cause) => {
    const lastEvent = async () => (await registry.admin.read(`${X}/audit?limit=1`)).events;
    const before = await lastEvent();
    const response = await registry.admin.send(method, path, body);
    expect([response.status, response.body.detail]).toEqual([status, expect.stringMatching(cause)]);
    expect(await lastEvent()).toEqual(before);
  });
});
