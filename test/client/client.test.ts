import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import express from 'express';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient, LookoutError } from '../../src/client/index.js';

const server = { name: 'com.example/a', description: 'A server', version: '1.0.0+build' };

/** Stands in for a registry, or for the proxy before it, that answers in ways a healthy one does not. */
async function listen(answer) {
  const requests = [];
  const app = express().use((request, response) => answer(response, requests.push(request), request));
  const http = createServer(app).listen(0, '127.0.0.1');
  await once(http, 'listening');
  const close = () => http.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${http.address().port}`, requests, close };
}

const problem = (response, status, code, more = {}) => response.status(status).json({ code, detail: code, ...more });

describe('requests', () => {
  it('encode names and versions, and keep the path of the base URL', async () => {
    const { url, requests } = await listen((response) => response.json({}));
    await createClient({ url: `${url}/registry/`, token: 'key\n' }).getVersion(server.name, server.version);
    expect(requests[0].url).toBe('/registry/v0.1/servers/com.example%2Fa/versions/1.0.0%2Bbuild');
    expect(requests[0].headers.authorization).toBe('Bearer key');
  });

  it('are not sent where an argument would lead to another route, or the token cannot be a header', async () => {
    const { url, requests } = await listen((response) => response.json({}));
    await expect(createClient({ url }).deleteVersion(server.name, '..')).rejects.toMatchObject({ code: 'bad_request' });
    const error = await createClient({ url, token: 'sec\nret' })
      .whoami()
      .catch((error) => error);
    expect(error.code).toBe('unauthenticated');
    expect(error.message).not.toContain('sec');
    expect(requests).toEqual([]);
  });

  it('walk all pages with the same filter, one page at a time', async () => {
    const { url, requests } = await listen((response, nth) =>
      response.json({ servers: [nth], metadata: { count: 1, nextCursor: nth < 3 ? `c${nth}` : undefined } }),
    );
    const seen = [];
    for await (const item of createClient({ url }).iterateServers({ search: 'a' })) seen.push([item, requests.length]);
    expect(seen.join(' ')).toBe('1,1 2,2 3,3');
    expect(requests[2].query).toEqual({ search: 'a', limit: '100', cursor: 'c2' });
  });
});

describe('revalidation', () => {
  it("reuses a confirmed answer, takes a changed one, and never offers one token's tag for another", async () => {
    let name = 'first';
    let token = 'alice';
    const { url, requests } = await listen((response) => response.json({ name }));
    const client = createClient({ url, token: async () => token });
    (await client.whoami()).name = 'altered by the caller';
    expect(await client.whoami()).toEqual({ name: 'first' });
    name = 'second';
    expect(await client.whoami()).toEqual({ name: 'second' });
    token = 'bob';
    await client.whoami();
    expect(requests.map(({ res }) => res.statusCode)).toEqual([200, 304, 200, 200]);
    expect(requests[3].headers['if-none-match']).toBeUndefined();
  });

  it('forgets the oldest answers when they grow large', async () => {
    const { url, requests } = await listen((response) => response.json({ text: 'x'.repeat(1_500_000) }));
    const client = createClient({ url });
    for (const name of ['a', 'b', 'c', 'c', 'a']) await client.getSynopsis(name);
    expect(requests.map(({ res }) => res.statusCode)).toEqual([200, 200, 200, 304, 200]);
  });
});

describe('retries', () => {
  const faults = {
    'a 503': (response) => problem(response.set('Retry-After', '0'), 503, 'unavailable'),
    'a dropped connection': (response) => response.destroy(),
    'a body that never ends': (response) => response.write('{'),
  };

  it.each(Object.keys(faults))('repeat a search after %s, but never a write', async (fault) => {
    const { url, requests } = await listen((response, nth) =>
      nth === 2 ? response.json({}) : faults[fault](response),
    );
    const client = createClient({ url, timeoutMs: 1000 });
    expect(await client.search({ query: 'leave' })).toEqual({});
    await expect(client.publish(server)).rejects.toBeInstanceOf(LookoutError);
    expect(requests.map(({ path }) => path.split('/').at(-1))).toEqual(['search', 'search', 'publish']);
  });

  it('repeat a rate-limited write, body and all, once Retry-After has passed', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
    onTestFinished(() => vi.useRealTimers());
    const sent = [];
    const fetch = async (_, { body }) => {
      const limited = sent.push({ at: Date.now(), body }) === 1;
      return Response.json({}, limited ? { status: 429, headers: { 'Retry-After': '7' } } : {});
    };
    const published = createClient({ url: 'http://registry.invalid', fetch }).publish(server);
    while (sent.length < 2) await vi.advanceTimersToNextTimerAsync();
    await published;
    expect(sent[1]).toEqual({ at: sent[0].at + 7000, body: JSON.stringify(server) });
  });

  it('end after the allowed number, or at once if the wait would be long', async () => {
    const { url, requests } = await listen((response, nth) =>
      problem(response.set('Retry-After', nth <= 4 ? '0' : '3600'), 429, 'rate_limited'),
    );
    const client = createClient({ url, retries: 3 });
    await expect(client.ping()).rejects.toMatchObject({ code: 'rate_limited', retryAfterSeconds: 0 });
    await expect(client.ping()).rejects.toMatchObject({ retryAfterSeconds: 3600 });
    expect(requests).toHaveLength(5);
  });

  it.each(['request', 'pause'])("end with the caller's own reason when it aborts during the %s", async (phase) => {
    const { url, requests } = await listen((response) => {
      if (phase === 'pause') problem(response.set('Retry-After', '59'), 503, 'unavailable');
    });
    const controller = new AbortController();
    const outcome = createClient({ url })
      .ping({ signal: controller.signal })
      .catch((error) => error);
    await expect.poll(() => requests.length).toBe(1);
    controller.abort('enough');
    expect(await outcome).toBe('enough');
    expect(requests).toHaveLength(1);
  });
});

describe('errors', () => {
  const issues = [{ path: 'name', message: 'is missing' }];

  it.each([
    ["the registry's refusal", (r) => problem(r, 422, 'invalid', { issues }), { code: 'invalid', status: 422, issues }],
    ["a proxy's 404", (r) => r.status(404).send('<h1>Not Found</h1>'), { code: 'bad_response', status: 404 }],
    ['a login page', (r) => r.send('<h1>Sign in</h1>'), { code: 'bad_response', status: 200 }],
    ['an empty answer', (r) => r.end(), { code: 'bad_response', status: 200 }],
    ['a redirect', (r) => r.redirect('/elsewhere'), { code: 'bad_response', status: 302 }],
    ['silence', () => {}, { code: 'timeout', status: undefined }],
  ])('tell %s from the rest', async (_, answer, expected) => {
    const { url } = await listen(answer);
    await expect(createClient({ url, retries: 0, timeoutMs: 1000 }).ping()).rejects.toMatchObject(expected);
  });

  it('name the address and the cause when nothing listens', async () => {
    const { url, close } = await listen(() => {});
    close();
    await expect(createClient({ url, retries: 0 }).ping()).rejects.toMatchObject({
      code: 'unreachable',
      message: expect.stringContaining(`${url}: connect ECONNREFUSED`),
    });
  });
});

it('bundles for a browser from its own files and two small libraries alone', async () => {
  const entryPoints = ['src/client/index.ts'];
  const { metafile } = await build({ entryPoints, bundle: true, platform: 'browser', write: false, metafile: true });
  const others = Object.keys(metafile.inputs).filter((file) => !/^src\/(client|offers|files)\//.test(file));
  expect(others).toEqual([expect.stringContaining('openapi-fetch'), expect.stringContaining('canonicalize')]);
});
