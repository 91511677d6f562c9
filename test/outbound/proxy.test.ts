import { createServer, request as forward } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { documentFetcher } from '../../src/oauth/documents.js';
import { parseAllowList } from '../../src/outbound/allow-list.js';
import { openGuard } from '../../src/outbound/guarded-fetch.js';
import { configFrom } from '../../src/server/config.js';
import { startVendor } from '../gateway/odd-issuers.js';
import { scripted, tool } from '../gateway/odd-servers.js';
import { callTool, connectionOf, endpointOf, finish, hosting } from '../hosted/support.js';
import { remote, X, x } from '../support/api.js';
import { listen, redirectingTo, serve } from '../support/http-servers.js';
import { issueCertificate } from '../support/private-ca.js';
import { registryForTest } from '../support/registry.js';

const certificate = issueCertificate('mcp.vendor.test');

/** It takes every host for loopback, and notes what it was asked for. */
async function startProxy({ tls, refusal = 0 } = {}) {
  const state = { asked: [], password: 'p@ss' };
  function refusalOf({ method, url, headers }) {
    if (headers['proxy-authorization'] !== `Basic ${btoa(`lookout:${state.password}`)}`) return 407;
    state.asked.push(`${method} ${url}`);
    return refusal;
  }
  const server = tls ? createTlsServer(tls) : createServer();
  server.on('request', (request, response) => {
    const status = refusalOf(request);
    if (status) return response.writeHead(status, { 'proxy-status': 'corp; error=http_request_denied' }).end();
    const { port, pathname, search } = new URL(request.url);
    const { 'proxy-authorization': _, ...headers } = request.headers;
    const onward = forward({ host: '127.0.0.1', port, path: pathname + search, method: request.method, headers });
    onward.on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    const port = Number(request.url.split(':').at(-1));
    const status = refusalOf(request);
    // No test has a server at 443.
    if (status || port === 443) return socket.end(`HTTP/1.1 ${status || 200} Said\r\n\r\n`);
    const onward = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.on('close', () => onward.destroy()).on('end', () => socket.destroy());
    socket.pipe(onward.on('error', () => socket.destroy())).pipe(socket);
  });
  const listening = await listen(server);
  const url = `${tls ? 'https://lookout:p%40ss@localhost' : 'http://lookout:p%40ss@127.0.0.1'}:${listening.port}`;
  return Object.assign(state, listening, { url });
}

const unknown = () => Promise.reject(Object.assign(new Error(), { code: 'ENOTFOUND' }));

function guardFor(proxy, allow, { addresses, except = '', ca = certificate.ca } = {}) {
  const guard = openGuard({
    allowList: parseAllowList(allow),
    egress: { proxy: proxy.url, except: parseAllowList(except) },
    resolve: addresses ? async () => addresses : unknown,
    ca,
    timeoutMs: 30_000,
    maxBytes: 2 ** 20,
  });
  onTestFinished(guard.close);
  return guard;
}

const echo = (request, response) => response.end(`${request.headers.host} ${request.headers['proxy-authorization']}`);

test.each([
  ['a listed name that only the proxy can resolve', '*.vendor.test', undefined, 'mcp.vendor.test'],
  ['a listed name at a private address', '*.vendor.test', ['10.1.2.3'], 'mcp.vendor.test'],
  ['a listed name with one address that is not admitted', '*.vendor.test', ['127.0.0.1', '10.1.2.3'], '10.1.2.3'],
  ['a name that only * admits', '* 127.0.0.1', ['10.1.2.3', '127.0.0.1'], '127.0.0.1'],
])('%s is reached through the proxy', async (_, allow, addresses, given) => {
  const [proxy, plain, secure] = [await startProxy(), await serve(echo), await serve(echo, certificate)];
  const { fetch } = guardFor(proxy, allow, { addresses });
  for (const [scheme, { port }] of Object.entries({ https: secure, http: plain }))
    expect(await (await fetch(`${scheme}://mcp.vendor.test:${port}/`)).text()).toBe(
      `mcp.vendor.test:${port} undefined`,
    );
  expect(proxy.asked).toEqual([
    `CONNECT ${given}:${secure.port}`,
    given === 'mcp.vendor.test' ? `GET http://${given}:${plain.port}/` : `CONNECT ${given}:${plain.port}`,
  ]);
});

test.each([
  ['a name that is not listed', 'other.test', undefined, 'mcp.vendor.test'],
  ['a listed name on loopback', '*.vendor.test', ['127.0.0.1'], 'mcp.vendor.test'],
  ['a name under * at a private address', '*', ['10.1.2.3'], 'mcp.vendor.test'],
  ['a name under * that only the proxy can resolve', '*', undefined, 'mcp.vendor.test'],
  ['an address in no listed range', '*', undefined, '127.0.0.1'],
])('the proxy is not asked for %s, directly or after a redirect', async (_, allow, addresses, host) => {
  const [proxy, { port }] = [await startProxy(), await serve(echo)];
  for (const scheme of ['http', 'https']) {
    const fetching = guardFor(proxy, allow, { addresses }).fetch(`${scheme}://${host}:${port}/`);
    await expect(fetching).rejects.toMatchObject({ kind: 'refused' });
  }
  expect(proxy.asked).toEqual([]);
  const start = `http://127.0.0.2:${(await serve(redirectingTo(`http://${host}:${port}/`))).port}/`;
  await expect(guardFor(proxy, `${allow} 127.0.0.2`, { addresses }).fetch(start)).rejects.toMatchObject({
    kind: 'refused',
  });
  expect(proxy.asked).toEqual([`GET ${start}`]);
});

test('an excepted host is reached directly, within the allow list', async () => {
  const [proxy, { port }] = [await startProxy(), await serve(echo)];
  const fetchWith = (allow) =>
    guardFor(proxy, allow, { addresses: ['127.0.0.1'], except: '*.corp.test' }).fetch(`http://a.corp.test:${port}/`);
  expect((await fetchWith('*.corp.test 127.0.0.1')).status).toBe(200);
  await expect(fetchWith('*.corp.test')).rejects.toMatchObject({ kind: 'refused' });
  expect(proxy.connections()).toBe(0);
});

test("a proxy's refusal is not taken for the server's", async () => {
  const { fetch } = guardFor(await startProxy({ refusal: 403 }), '*.vendor.test');
  for (const scheme of ['http', 'https'])
    await expect(fetch(`${scheme}://mcp.vendor.test/`)).rejects.toMatchObject({ kind: 'network', status: 403 });
});

test('both certificates are checked, a stream passes as it comes, and closing leaves no tunnel', async () => {
  const own = issueCertificate('localhost');
  const [proxy, { port }] = [
    await startProxy({ tls: own }),
    await serve((_, response) => response.write('first'), certificate),
  ];
  const get = (guard, host) => guard.send(new URL(`https://${host}:${port}/`), { method: 'GET', headers: {} });
  await expect(get(guardFor(proxy, '*.vendor.test'), 'mcp.vendor.test')).rejects.toThrow(/proxy.*certificate/);
  const guard = guardFor(proxy, '*.vendor.test', { ca: own.ca + certificate.ca });
  await expect(get(guard, 'other.vendor.test')).rejects.toThrow('ERR_TLS_CERT_ALTNAME_INVALID');
  const { body } = await get(guard, 'mcp.vendor.test');
  expect(String((await body[Symbol.asyncIterator]().next()).value)).toBe('first');
  guard.close();
  await expect.poll(proxy.openSockets).toBe(0);
});

test('a password is taken only from a secret', () => {
  expect(() => configFrom({ egress: { proxy: 'http://a:b@proxy.test' } })).toThrow('egress.proxy');
  expect(() => configFrom({ egress: { proxy: 'http://proxy.test', except: 'a/b' } })).toThrow('egress.except');
});

test('probes, calls, sign-ins and client documents go through it, and the doctor checks it', async () => {
  const [proxy, vendor] = [await startProxy(), await startVendor()];
  onTestFinished(vendor.close);
  const env = { PROXY: proxy.url, LOOKOUT_PROBE_ALLOW: 'localhost,127.0.0.1,::1' };
  const registry = await registryForTest(hosting({ env, config: { egress: { proxy: { env: 'PROXY' } } } }));
  const { admin } = registry;
  const open = `${(await serve(scripted())).origin}/`;
  for (const [name, url] of Object.entries({ 'com.example/open': open, 'com.example/closed': vendor.url })) {
    await admin.publish(name, { ...remote(url), declared: { tools: [tool('a')] } });
    await admin.ok('post', `${x(name)}/validate`);
    expect(proxy.asked.splice(0)).toContain(`POST ${url}`);
  }
  const { url: page } = await admin.ok('post', `${connectionOf('com.example/closed')}/sign-in`, {});
  await finish(admin, new URL((await fetch(page, { redirect: 'manual' })).headers.get('location')).search);
  expect(proxy.asked.splice(0)).toContain(`POST ${vendor.origin}/token`);
  expect((await callTool(endpointOf(registry, 'com.example/closed'), registry.adminKey, 'a')).text).toBe('called');
  expect(proxy.asked).toContain(`POST ${vendor.url}`);

  await documentFetcher(registry.parts, registry.parts.prober.options)(`${open}client.json`);
  expect(proxy.asked).toContain(`GET ${open}client.json`);

  const check = async () =>
    (await admin.read(`${X}/diagnosis`)).checks.find(({ subject }) => subject === 'Egress proxy');
  const well = await check();
  proxy.password = 'changed';
  const ill = await check();
  expect([well.result, ill.result]).toEqual(['ok', 'failure']);
  expect(JSON.stringify([well, ill])).not.toMatch(/p(@|%40)ss/);
});
