import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseAllowList } from '../../src/outbound/allow-list.js';
import { type GuardOptions, openGuard } from '../../src/outbound/guarded-fetch.js';
import { redirectingTo, serve } from '../support/http-servers.js';
import { issueCertificate } from '../support/private-ca.js';

function guardFor(list: string, options: Partial<GuardOptions> = {}) {
  const resolve = async () => ['127.0.0.1'];
  const guard = openGuard({
    allowList: parseAllowList(list),
    timeoutMs: 30_000,
    maxBytes: 2 ** 20,
    resolve,
    ...options,
  });
  onTestFinished(guard.close);
  return guard;
}
const echoHeaders = () => serve((request, response) => response.end(JSON.stringify(request.headers)));

describe('the guarded fetch', () => {
  it('does not even resolve a name that is not allowed', async () => {
    const { port } = await echoHeaders();
    const resolve = vi.fn(async () => ['127.0.0.1']);
    const fetching = guardFor('a.localhost, 127.0.0.1', { resolve }).fetch(`http://b.localhost:${port}/`);
    await expect(fetching).rejects.toMatchObject({ kind: 'refused' });
    expect(resolve).not.toHaveBeenCalled();
  });

  it.each(['*', 'a.localhost'])('under %s alone opens no connection to loopback', async (list) => {
    const server = await echoHeaders();
    for (const host of ['a.localhost', '127.0.0.1']) {
      await expect(guardFor(list).fetch(`http://${host}:${server.port}/`)).rejects.toMatchObject({ kind: 'refused' });
    }
    expect(server.connections()).toBe(0);
  });

  it('connects to the address that it checked, without a second look-up', async () => {
    const { port } = await echoHeaders();
    const resolve = vi.fn(async () => ['127.0.0.1']);
    const response = await guardFor('a.localhost, 127.0.0.1', { resolve }).fetch(`http://a.localhost:${port}/`);
    expect(await response.json()).toMatchObject({ host: `a.localhost:${port}` });
    expect(resolve).toHaveBeenCalledOnce();
  });

  it('does not fall back from an admitted address to one that is not', async () => {
    const server = await echoHeaders();
    const guard = guardFor('a.localhost, ::1', { resolve: async () => ['127.0.0.1', '::1'] });
    await expect(guard.fetch(`http://a.localhost:${server.port}/`)).rejects.toMatchObject({ kind: 'network' });
    expect(server.connections()).toBe(0);
  });

  it('checks the target of a redirect', async () => {
    const hidden = await echoHeaders();
    const front = await serve(redirectingTo(`http://b.localhost:${hidden.port}/`));
    await expect(guardFor('127.0.0.1').fetch(front.origin)).rejects.toMatchObject({ kind: 'refused' });
    expect(hidden.connections()).toBe(0);
  });

  it('carries no authorisation to another origin', async () => {
    const front = await serve(redirectingTo((await echoHeaders()).origin));
    const headers = { authorization: 'Bearer secret', accept: 'text/plain' };
    const arrived = await (await guardFor('127.0.0.1').fetch(front.origin, { headers })).json();
    expect([arrived.accept, arrived.authorization]).toEqual(['text/plain', undefined]);
  });

  it('does not follow HTTPS down to HTTP', async () => {
    const { ca, ...tls } = issueCertificate('a.localhost');
    const front = await serve(redirectingTo((await echoHeaders()).origin), tls);
    const fetching = guardFor('a.localhost, 127.0.0.1', { ca }).fetch(`https://a.localhost:${front.port}/`);
    await expect(fetching).rejects.toThrow('HTTPS to HTTP');
  });

  it('counts bytes after decompression', async () => {
    const { origin } = await serve((_request, response) => {
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(2 ** 21)));
    });
    await expect(guardFor('127.0.0.1').fetch(origin)).rejects.toMatchObject({ kind: 'too_large' });
  });

  it('gives up on a resolver that never answers', async () => {
    const { port } = await echoHeaders();
    const guard = guardFor('a.localhost', { timeoutMs: 50, resolve: () => new Promise(() => {}) });
    await expect(guard.fetch(`http://a.localhost:${port}/`)).rejects.toMatchObject({ kind: 'timeout' });
  });
});
