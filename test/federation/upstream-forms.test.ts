import { expect, test } from 'vitest';
import { sendJson } from '../../src/demo/loopback.js';
import { PROVIDED_KEY } from '../../src/domain/document/parts.js';
import { at, X } from '../support/api.js';
import { registryForTest } from '../support/registry.js';
import { startUpstream, synced, upstreamEntry } from '../support/upstream.js';

const mirrorOf = ({ url }) => registryForTest({ config: { upstreams: [{ name: 'up', url, approve: true }] } });

async function pagedBy(metadata) {
  const upstream = await startUpstream([]);
  upstream.intercept = ({ cursor }, response) => {
    const servers = [upstreamEntry(`org.up/${cursor ?? 'first'}`)];
    sendJson(response, 200, { servers, metadata: cursor ? {} : metadata });
    return true;
  };
  return mirrorOf(upstream);
}

test('an upstream that pages by next_cursor is read to its end', async () => {
  const registry = await pagedBy({ next_cursor: 'second' });
  await synced(registry);
  expect(await registry.admin.listed()).toEqual(['org.up/first@1.0.0', 'org.up/second@1.0.0']);
});

test.each([{ has_more: true }, { next_page: 2 }, { total: 2 }])('paging by %o fails the sync', async (metadata) => {
  const { error, lastSuccessAt } = await synced(await pagedBy(metadata));
  expect([error, lastSuccessAt]).toEqual([expect.stringContaining('more pages'), undefined]);
});

test('new statistics need no review, and new words do', async () => {
  const entryWith = (github) => upstreamEntry('org.up/a', { _meta: { [PROVIDED_KEY]: { github } } });
  const upstream = await startUpstream([entryWith({ stargazerCount: 1 })]);
  const registry = await mirrorOf(upstream);
  await synced(registry);
  async function after(github) {
    upstream.entries = [entryWith(github)];
    await synced(registry);
    const { server } = await registry.admin.read(at('org.up/a', '1.0.0'));
    const { database } = await registry.admin.read(`${X}/status`);
    return { stars: server._meta[PROVIDED_KEY].github.stargazerCount, waiting: database.awaitingReview };
  }
  expect(await after({ stargazerCount: 2, pushedAt: '2025-11-01T00:00:00Z' })).toEqual({ stars: 2, waiting: 0 });
  expect(await after({ stargazerCount: 3, pushedAt: 'Other words' })).toEqual({ stars: 2, waiting: 1 });
  expect(await after({ stargazerCount: 4 })).toEqual({ stars: 4, waiting: 0 });
});

test('a page that is too large to parse is asked for again in smaller ones', async () => {
  const upstream = await startUpstream([upstreamEntry('org.example/small')]);
  upstream.intercept = ({ limit }, response) =>
    limit > 7 && !!response.end(`{"servers":[${'{},'.repeat(2_000_000)}{}]}`);
  const registry = await mirrorOf(upstream);
  await synced(registry);
  expect(await registry.admin.listed()).toEqual(['org.example/small@1.0.0']);
  expect(upstream.requests.slice(0, 3).map(({ limit }) => limit)).toEqual(['100', '25', '7']);
});
