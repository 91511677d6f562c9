import { text } from 'node:stream/consumers';
import { describe, expect, inject, test } from 'vitest';
import { X } from '../support/api.js';
import { serve } from '../support/http-servers.js';
import { registryForTest } from '../support/registry.js';
import { hasServices, until } from '../support/services.js';

const WRITING = ['documents.*', 'indexes.create', 'indexes.delete', 'indexes.swap', 'settings.update', 'tasks.get'];

describe.skipIf(!hasServices)('Meilisearch as it may be set up', () => {
  function send(method, path, body?) {
    const { meiliUrl, meiliKey } = inject('services');
    const headers = { authorization: `Bearer ${meiliKey}`, 'content-type': 'application/json' };
    return fetch(meiliUrl + path, { method, headers, body: body || undefined });
  }
  const ask = async (method, path, body?) => (await send(method, path, JSON.stringify(body))).json();
  async function done(method, path) {
    const { taskUid } = await ask(method, path);
    await until(async () => (await ask('GET', `/tasks/${taskUid}`)).finishedAt);
  }

  async function withKey(actions) {
    const { key } = await ask('POST', '/keys', { actions, indexes: ['lookout-*'], expiresAt: null });
    return registryForTest({ stack: 'external', env: { MEILI_KEY: key } });
  }

  /** `intercept` may give the status of an error page. */
  async function behindProxy(intercept) {
    const { origin } = await serve(async (request, response) => {
      const body = await text(request);
      const status = await intercept(request.url, body);
      if (status) return void response.writeHead(status).end('<html>Error</html>');
      const answer = await send(request.method, request.url, body);
      response.writeHead(answer.status).end(await answer.text());
    });
    return registryForTest({ stack: 'external', env: { MEILI_URL: origin } });
  }

  async function fill(registry, count) {
    for (let n = 0; n < count; n++) await registry.admin.publish(`com.example/s${n}`, { description: 'Rota' });
    await registry.indexed();
  }
  async function reindexAndFind({ admin, indexed }, count) {
    await admin.ok('post', `${X}/reindex`);
    await indexed();
    expect(await admin.search('rota')).toMatchObject({ engine: 'meilisearch', matches: { length: count } });
  }
  const failures = async ({ admin }) =>
    JSON.stringify((await admin.read(`${X}/diagnosis`)).checks.filter(({ result }) => result === 'failure'));

  test('a key limited to our indexes and the documented actions can rebuild', async () => {
    const registry = await withKey(['search', ...WRITING]);
    await fill(registry, 2);
    await reindexAndFind(registry, 2);
  });

  test.each([
    ['search', /403 to POST \/multi-search/],
    ['indexes.swap', /403 to POST \/swap-indexes/],
  ])('doctor fails a key without %s', async (missing, finding) => {
    const registry = await withKey(['search', ...WRITING].filter((action) => action !== missing));
    await expect.poll(() => failures(registry)).toMatch(finding);
  });

  test('an index that is lost halfway through a rebuild is not taken for complete', async () => {
    let armed = false;
    const registry = await behindProxy(async (url, body) => {
      if (!armed || !url.includes('-next/documents') || !body.includes('terms')) return;
      armed = false;
      for (const suffix of ['', '-next']) await done('DELETE', `/indexes/${registry.parts.meilisearch.uid}${suffix}`);
    });
    await fill(registry, 2);
    armed = true;
    await reindexAndFind(registry, 2);
    expect(armed).toBe(false);
  });

  test('an index without its settings is rebuilt', async () => {
    const registry = await registryForTest({ stack: 'external' });
    await fill(registry, 2);
    await done('DELETE', `/indexes/${registry.parts.meilisearch.uid}/settings`);
    await expect
      .poll(() => registry.admin.search('rota'))
      .toMatchObject({ engine: 'meilisearch', matches: { length: 2 } });
  });

  test("a proxy's 413 splits the batch, and its 502 is named", async () => {
    let down = false;
    const registry = await behindProxy((url, body) =>
      down ? 502 : url.includes('/documents') && body.length > 900 && 413,
    );
    const summary = Array.from({ length: 90 }, (_, n) => `w${n}`).join(' ');
    await registry.admin.publish('com.example/large', { declared: { summary } });
    await fill(registry, 5);
    await reindexAndFind(registry, 5);
    expect((await registry.admin.read(`${X}/status`)).setAside).toMatchObject([
      { queue: 'index:meilisearch', items: [{ item: 'com.example/large', reason: expect.stringContaining('413') }] },
    ]);
    down = true;
    expect(await failures(registry)).toMatch(/502 Bad Gateway/);
  });
});
