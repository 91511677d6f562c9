import { createPublicKey } from 'node:crypto';
import { decodeJwt, SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { at, server, synopsis, X, x } from '../support/api.js';
import { serve } from '../support/http-servers.js';
import { PUBLIC_URL, startOidcServer } from '../support/oidc.js';
import { registryForTest } from '../support/registry.js';
import { until } from '../support/services.js';

const READERS = [{ roles: 'reader' }];
const PUBLISHERS = [{ roles: 'publisher', namespaces: 'com.example' }];
const METADATA = '/.well-known/oauth-protected-resource';

const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

const trusting = (issuers, env = {}) =>
  registryForTest({ env: { LOOKOUT_PUBLIC_URL: PUBLIC_URL, ...env }, config: { issuers } });

async function setUp(issuer = {}, algorithm?) {
  const oidc = await startOidcServer(algorithm);
  const registry = await trusting([{ issuer: oidc.url, rules: READERS, ...issuer }]);
  return {
    oidc,
    registry,
    holderOf: async (claims?) => registry.as(await oidc.token(claims)),
    statusOf: async (token) => (await registry.as(await token).get('/v0.1/servers')).status,
  };
}

const whoami = (who) => who.read(`${X}/whoami`);
const publishing = async (who, name) => (await who.send('post', '/v0.1/publish', server(name))).status;
const trustOf = async (who, name) => synopsis(await who.publish(name)).trust.status;

/** Moves the clock of this process, which the registry and the issuer share. */
function skipMinutes(minutes) {
  const now = Date.now() + minutes * 60_000;
  vi.useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

describe('a token', () => {
  test.each(['RS256', 'PS256', 'ES256', 'EdDSA'])("from the issuer's token endpoint, in %s, works", async (alg) => {
    const { oidc, registry } = await setUp({}, alg);
    await registry.admin.publish('com.example/a');
    const body = new URLSearchParams({ grant_type: 'password', username: 'user-1', password: 'any' });
    oidc.onNextToken(({ payload }) => Object.assign(payload, { aud: PUBLIC_URL }));
    const { access_token } = await (await fetch(`${oidc.url}/token`, { method: 'POST', body })).json();
    expect(await registry.as(access_token).listed()).toEqual(['com.example/a@1.0.0']);
    expect(await whoami(registry.as(access_token))).toMatchObject({ id: `${oidc.url}#user-1`, roles: ['reader'] });
  });

  test('that is misdirected, out of date or forged gets 401 with the cause, at the exchanges too', async () => {
    const { oidc, registry, statusOf } = await setUp();
    const good = await oidc.token();
    const [publicKey] = oidc.publicKeys();
    const stranger = await startOidcServer();
    await stranger.replaceKeys(publicKey.kid);
    const [header, , signature] = good.split('.');
    const pem = createPublicKey({ key: publicKey, format: 'jwk' }).export({ type: 'spki', format: 'pem' });
    const hmac = new SignJWT(decodeJwt(good)).setProtectedHeader({ alg: 'HS256', kid: publicKey.kid });
    const faults = {
      'wrong audience': [oidc.token({ aud: 'https://payroll.corp.example/mcp' }), '"aud"'],
      'no audience': [oidc.token({ aud: undefined }), '"aud"'],
      'another issuer': [stranger.token(), 'issuer'],
      'wrong issuer, right key': [oidc.token({ iss: `${oidc.url}/` }), 'issuer'],
      expired: [oidc.token({ exp: inSeconds(-60) }), '"exp"'],
      'just expired': [oidc.token({ exp: inSeconds(-1) }), 'exp'],
      'no expiry': [oidc.token({ exp: undefined }), '"exp"'],
      'not yet valid': [oidc.token({ nbf: inSeconds(600) }), '"nbf"'],
      'no subject': [oidc.token({ sub: undefined }), '"sub"'],
      'empty subject': [oidc.token({ sub: '' }), '"sub"'],
      'subject that is not text': [oidc.token({ sub: { id: 1 } }), '"sub"'],
      'NUL in a claim': [oidc.token({ email: 'a\0b' }), 'cannot be stored'],
      unsigned: [new UnsecuredJWT(decodeJwt(good)).encode(), '"alg"'],
      'public key as a shared secret': [hmac.sign(Buffer.from(pem)), '"alg"'],
      'wrongly signed': [stranger.token({ iss: oidc.url }), 'signature'],
      altered: [[header, (await oidc.token({ sub: 'user-2' })).split('.')[1], signature].join('.'), 'signature'],
      malformed: ['a.b.c', 'refused'],
    };
    expect(await statusOf(good)).toBe(200);
    for (const [fault, [pending, cause]] of Object.entries(faults)) {
      const oidc_token = await pending;
      for (const { status, body } of [
        await registry.as(oidc_token).get('/v0.1/servers'),
        await registry.anonymous.send('post', '/v0/auth/oidc', { oidc_token }),
        await registry.anonymous.send('post', '/v0/auth/github-oidc', { oidc_token }),
      ])
        expect.soft([status, body.error], fault).toEqual([401, expect.stringContaining(cause)]);
    }
    expect(stranger.requests).toEqual([]);
  });

  test('that has been accepted stops working when it expires', async () => {
    const { oidc, statusOf } = await setUp();
    const token = await oidc.token({ exp: inSeconds(30) });
    expect(await statusOf(token)).toBe(200);
    skipMinutes(0.6);
    expect(await statusOf(token)).toBe(401);
  });

  test("is for the public URL or its /mcp, unless the issuer lists audiences, and each issuer's keys are its own", async () => {
    const [first, second] = [await startOidcServer(), await startOidcServer()];
    const registry = await trusting([
      { issuer: first.url, rules: READERS },
      { issuer: second.url, jwksUri: `${second.url}/jwks`, audiences: 'lookout', rules: READERS },
    ]);
    const statusOf = async (oidc, claims) => (await registry.as(await oidc.token(claims)).get('/v0.1/servers')).status;
    for (const aud of [PUBLIC_URL, `${PUBLIC_URL}/`, `${PUBLIC_URL}/mcp`, ['other', PUBLIC_URL]])
      expect(await statusOf(first, { aud })).toBe(200);
    expect(await statusOf(first, { aud: 'lookout' })).toBe(401);
    expect(await statusOf(second, { aud: 'lookout' })).toBe(200);
    expect(await statusOf(second, { aud: PUBLIC_URL })).toBe(401);
    expect(await statusOf(second, { iss: first.url })).toBe(401);
    expect(new Set(second.requests)).toEqual(new Set(['/jwks']));
  });
});

describe("an issuer's keys", () => {
  test('a new key works at once, beside the old one', async () => {
    const { oidc, statusOf } = await setUp();
    const [{ kid: old }] = oidc.publicKeys();
    expect(await statusOf(oidc.token())).toBe(200);
    expect(await statusOf(oidc.token({}, await oidc.addKey()))).toBe(200);
    expect(await statusOf(oidc.token({ sub: 'user-2' }, old))).toBe(200);
  });

  test('a new key under the id of the old one works at once', async () => {
    const { oidc, statusOf } = await setUp();
    const unused = await oidc.token({ sub: 'user-2' });
    expect(await statusOf(oidc.token())).toBe(200);
    await oidc.replaceKeys(oidc.publicKeys()[0].kid);
    expect([await statusOf(oidc.token()), await statusOf(unused)]).toEqual([200, 401]);
  });

  test('a withdrawn key is refused ten minutes later, on the first request too', async () => {
    const { oidc, statusOf } = await setUp();
    const unused = await oidc.token({ sub: 'user-2' });
    expect(await statusOf(oidc.token())).toBe(200);
    await oidc.replaceKeys();
    skipMinutes(11);
    expect(await statusOf(unused)).toBe(401);
  });

  test('are kept through its outage, and renewed after it', async () => {
    const { oidc, statusOf } = await setUp();
    expect(await statusOf(oidc.token())).toBe(200);
    oidc.setDown(true);
    oidc.requests.length = 0;
    skipMinutes(24 * 60);
    expect(await statusOf(oidc.token({ sub: 'user-2' }))).toBe(200);
    await until(() => oidc.requests.length > 0);
    expect(await statusOf(oidc.token({ sub: 'user-3' }))).toBe(200);

    await oidc.replaceKeys();
    oidc.setDown(false);
    expect(await statusOf(oidc.token())).toBe(200);
  });

  test('that were never fetched give 503 until it is back, and API keys work meanwhile', async () => {
    const { oidc, registry, holderOf } = await setUp();
    const holder = await holderOf();
    oidc.setDown(true);
    const { status, headers } = await holder.get('/v0.1/servers');
    expect([status, headers['retry-after']]).toEqual([503, '5']);
    expect((await registry.admin.get('/v0.1/servers')).status).toBe(200);
    oidc.setDown(false);
    expect((await holder.get('/v0.1/servers')).status).toBe(200);
  });

  test('are not fetched once for each token with an unknown key id', async () => {
    const { oidc, statusOf } = await setUp();
    const stranger = await startOidcServer();
    const tokens = await Promise.all(Array.from({ length: 30 }, (_, jti) => stranger.token({ iss: oidc.url, jti })));
    expect(await Promise.all(tokens.map(statusOf))).toEqual(Array(30).fill(401));
    expect(oidc.requests.filter((path) => path === '/jwks').length).toBeLessThan(10);
  });
});

describe('claim rules', () => {
  test('add up, and each needs all of its conditions', async () => {
    const { holderOf } = await setUp({
      groupsClaim: 'https://corp.example/groups',
      tenantClaim: 'org.region',
      rules: [
        { when: { email: '*@corp.example', email_verified: true }, roles: 'reader' },
        { when: { 'realm.roles': ['dev', 'ops'] }, roles: 'publisher', namespaces: 'com.example', groups: 'builders' },
        { when: { azp: 'eu-agent' }, roles: 'inspector', tenant: 'eu' },
      ],
    });
    const staff = { email: 'user-1@corp.example', email_verified: true, org: { region: 'us' } };
    const all = { ...staff, realm: { roles: ['qa', 'ops'] }, azp: 'eu-agent', 'https://corp.example/groups': ['hr'] };
    expect(await whoami(await holderOf(staff))).toMatchObject({ roles: ['reader'], groups: [], tenant: 'us' });
    expect(await whoami(await holderOf(all))).toMatchObject({
      name: 'user-1@corp.example',
      roles: ['reader', 'publisher', 'inspector'],
      namespaces: ['com.example'],
      groups: ['hr', 'builders'],
      tenant: 'eu',
      workload: 'eu-agent',
      user: 'user-1',
      autoApprove: false,
    });
    for (const change of [{ email_verified: false }, { email: 'user-1@corp.example.org' }, { email: undefined }]) {
      const unmatched = await holderOf({ ...staff, ...change });
      expect([(await whoami(unmatched)).roles, (await unmatched.get('/v0.1/servers')).status]).toEqual([[], 403]);
    }
  });

  test('give groups and a tenant that decide what is listed, among 200 groups too', async () => {
    const { registry, holderOf } = await setUp({ groupsClaim: 'groups', tenantClaim: 'tid' });
    await registry.admin.publish('com.example/pay');
    const groups = Array.from({ length: 200 }, () => crypto.randomUUID());
    const access = { visibility: 'restricted', groups: groups.slice(-1), tenants: ['eu'] };
    await registry.admin.ok('put', `${x('com.example/pay')}/access`, access);
    expect(await (await holderOf({ groups, tid: 'eu' })).listed()).toEqual(['com.example/pay@1.0.0']);
    expect(await (await holderOf({ groups, tid: 'us' })).listed()).toEqual([]);
    expect(await (await holderOf({ groups: groups.slice(0, -1), tid: 'eu' })).listed()).toEqual([]);
  });

  test('fill a namespace from a claim only if that is one label', async () => {
    const { holderOf } = await setUp({ rules: [{ roles: 'publisher', namespaces: 'com.example.{team}' }] });
    const pay = await holderOf({ team: 'pay' });
    expect([await publishing(pay, 'com.example.pay/a'), await publishing(pay, 'com.example.hr/a')]).toEqual([200, 403]);
    for (const team of ['hr.private', '*', '', undefined])
      expect((await whoami(await holderOf({ team }))).namespaces).toEqual([]);
  });

  test('approve automatically, but never in a namespace that only another rule grants', async () => {
    const { holderOf } = await setUp({
      rules: [
        { when: { teams: 'docs' }, roles: 'publisher', namespaces: 'com.example.docs', autoApprove: true },
        { when: { teams: 'pay' }, roles: 'publisher', namespaces: 'com.example.pay' },
        { when: { environment: 'release' }, autoApprove: true },
      ],
    });
    expect(await trustOf(await holderOf({ teams: ['docs'] }), 'com.example.docs/a')).toBe('approved');
    expect(await trustOf(await holderOf({ teams: ['pay'] }), 'com.example.pay/a')).toBe('pending');
    expect(await trustOf(await holderOf({ teams: ['docs', 'pay'] }), 'com.example.pay/b')).toBe('pending');
    expect(await trustOf(await holderOf({ teams: 'pay', environment: 'release' }), 'com.example.pay/c')).toBe(
      'approved',
    );
  });
});

test("the audit trail finds a person by the token's subject as by name", async () => {
  const { registry, holderOf } = await setUp({ rules: PUBLISHERS });
  await (await holderOf({ sub: 's-123', preferred_username: 'publisher' })).publish('com.example/a');
  const countBy = async (actor) => (await registry.admin.read(`${X}/audit?actor=${actor}`)).events.length;
  expect([await countBy('s-123'), await countBy('publisher'), await countBy('123')]).toEqual([1, 1, 0]);
});

test('tokens that wait for a silent issuer do not keep a stored admin key from revoking', async () => {
  const [oidc, waiting] = [await startOidcServer(), []];
  const silent = await serve((request) => waiting.push(request));
  const registry = await trusting([{ issuer: oidc.url, jwksUri: `${silent.origin}/keys`, rules: READERS }]);
  await registry.admin.publish('com.example/a');
  const [admin, holder] = [await registry.key('admin'), registry.as(await oidc.token())];
  const storm = Array.from({ length: 130 }, () => holder.get(`${X}/whoami`));
  expect((await Promise.race(storm)).status).toBe(429);
  expect((await admin.send('put', `${x('com.example/a')}/hold`, { status: 'revoked' })).status).toBe(200);
  for (const request of waiting) request.destroy();
  await Promise.all(storm);
});

test('the scopes narrow a token, in each way that issuers write them, and never widen it', async () => {
  const { holderOf } = await setUp({ rules: [...READERS, { when: { sub: 'user-1' }, ...PUBLISHERS[0] }] });
  const cases = [
    [{}, 200],
    [{ scope: 'openid profile' }, 200],
    [{ scope: 'mcp-registry:write' }, 200],
    [{ scp: ['mcp-registry:read', 'mcp-registry:write'] }, 200],
    [{ scope: 'openid mcp-registry:read' }, 403],
    [{ scp: 'openid mcp-registry:read' }, 403],
    [{ scp: ['mcp-registry:read'] }, 403],
    [{ scope: 'mcp-registry:write', sub: 'user-2' }, 403],
  ];
  for (const [index, [claims, status]] of cases.entries()) {
    const holder = await holderOf(claims);
    expect(await publishing(holder, `com.example/s${index}`), JSON.stringify(claims)).toBe(status);
    expect((await holder.get('/v0.1/servers')).status).toBe(200);
    expect((await holder.send('post', `${X}/search`, { query: 'tests' })).status).toBe(200);
  }
  const reading = await holderOf({ scope: 'mcp-registry:read' });
  const { status, body, headers } = await reading.send('delete', at('com.example/s0', '1.0.0'));
  expect([status, body.error]).toEqual([403, 'This needs the scope mcp-registry:write']);
  expect(headers['www-authenticate']).toBe('Bearer error="insufficient_scope", scope="mcp-registry:write"');
});

test('a 401 names the RFC 9728 metadata of its resource, which names the issuer', async () => {
  const { oidc, registry } = await setUp();
  for (const [method, path, suffix] of [
    ['GET', '/v0.1/servers', ''],
    ['POST', '/mcp', '/mcp'],
  ]) {
    const challengeTo = async (headers) =>
      (await fetch(registry.url + path, { method, headers })).headers.get('www-authenticate');
    const pointer = `resource_metadata="${PUBLIC_URL}${METADATA}${suffix}"`;
    expect(await challengeTo({})).toBe(`Bearer ${pointer}`);
    expect(await challengeTo({ Authorization: 'Bearer a.b.c' })).toBe(`Bearer error="invalid_token", ${pointer}`);
    expect(await registry.anonymous.read(METADATA + suffix)).toMatchObject({
      resource: PUBLIC_URL + suffix,
      authorization_servers: [oidc.url],
      scopes_supported: ['mcp-registry:read', 'mcp-registry:write'],
      bearer_methods_supported: ['header'],
    });
  }
});

test('scopes are named with the prefix of their issuer, and a token is read with or without it', async () => {
  const [oidc, scopePrefix] = [await startOidcServer(), `${PUBLIC_URL}/mcp/`];
  const registry = await registryForTest({
    env: { LOOKOUT_PUBLIC_URL: PUBLIC_URL },
    config: { issuers: [{ issuer: oidc.url, scopePrefix, rules: [{ roles: 'admin' }] }] },
  });
  expect((await registry.anonymous.read(`${METADATA}/mcp`)).scopes_supported).toEqual([
    `${scopePrefix}mcp-registry:read`,
    `${scopePrefix}mcp-registry:write`,
  ]);
  for (const scp of ['mcp-registry:read', `${scopePrefix}mcp-registry:read`])
    await expect(registry.as(await oidc.token({ scp })).publish('com.example/a')).rejects.toThrow('403');
});

describe('an exchanged token', () => {
  async function exchange(registry, route, secret) {
    const body = route === 'github-at' ? { github_token: secret } : { oidc_token: secret };
    const { registry_token, expires_at } = await registry.anonymous.ok('post', `/v0/auth/${route}`, body);
    return { ...registry.as(registry_token), expiresAt: expires_at };
  }
  const statusFor = async (who) => (await who.get(`${X}/whoami`)).status;

  test.each(['github-at', 'github-oidc', 'oidc'])("from %s has its source's rights for 15 minutes", async (route) => {
    const { registry, holderOf } = await setUp({ rules: PUBLISHERS });
    const source = await (route === 'github-at'
      ? registry.key('publisher', { namespaces: ['com.example'] })
      : holderOf());
    const token = await exchange(registry, route, source.key);
    expect(token.expiresAt).toBeLessThanOrEqual(inSeconds(15 * 60));
    expect(await whoami(token)).toEqual(await whoami(source));
    expect([await trustOf(token, 'com.example/a'), await publishing(token, 'org.other/a')]).toEqual(['pending', 403]);
    await expect(exchange(registry, route, token.key)).rejects.toThrow('answered 401');
    skipMinutes(14);
    expect(await statusFor(token)).toBe(200);
    skipMinutes(1.1);
    expect([await statusFor(token), await statusFor(source)]).toEqual([401, 200]);
  });

  test('dies with its key, whether that is deleted or expires', async () => {
    const registry = await registryForTest();
    const expiresAt = inSeconds(60);
    const deleted = await registry.key('reader');
    const brief = await registry.key('reader', { expiresAt: new Date(expiresAt * 1000).toISOString() });
    const tokens = await Promise.all([deleted, brief].map(({ key }) => exchange(registry, 'github-at', key)));
    expect([await Promise.all(tokens.map(statusFor)), tokens[1].expiresAt]).toEqual([[200, 200], expiresAt]);
    await registry.admin.ok('delete', `${X}/keys/${deleted.id}`);
    expect(await Promise.all(tokens.map(statusFor))).toEqual([401, 200]);
    skipMinutes(1.1);
    expect(await statusFor(tokens[1])).toBe(401);
    for (const { key } of [deleted, brief])
      await expect(exchange(registry, 'github-at', key)).rejects.toThrow('answered 401');
  });

  test('keeps the scope and the expiry of an OIDC token', async () => {
    const { oidc, registry } = await setUp({ rules: PUBLISHERS });
    const exp = inSeconds(60);
    const token = await exchange(registry, 'oidc', await oidc.token({ exp, scope: 'mcp-registry:read' }));
    expect([token.expiresAt, await statusFor(token), await publishing(token, 'com.example/a')]).toEqual([
      exp,
      200,
      403,
    ]);
    skipMinutes(1.1);
    expect(await statusFor(token)).toBe(401);
  });

  test('follows the config: it loses a rule that is removed, and dies with its issuer or its audience', async () => {
    let { oidc, registry } = await setUp({ rules: PUBLISHERS });
    const { key } = await exchange(registry, 'oidc', await oidc.token());
    async function afterRestartWith(issuers) {
      await registry.stop();
      registry = await trusting(issuers, registry.env);
      return registry.as(key);
    }
    expect((await whoami(await afterRestartWith([{ issuer: oidc.url, rules: READERS }]))).roles).toEqual(['reader']);
    expect(await statusFor(await afterRestartWith([{ issuer: oidc.url, audiences: 'new', rules: READERS }]))).toBe(401);
    expect(await statusFor(await afterRestartWith([]))).toBe(401);
  });
});
