import { onTestFinished } from 'vitest';
import { listenOnLoopback, sendJson } from '../../src/demo/loopback.js';
import { OFFICIAL, official, server, X } from './api.js';
import { until } from './services.js';

export function upstreamEntry(name, fields = {}, meta = {}) {
  const now = new Date().toISOString();
  return {
    server: server(name, fields),
    _meta: { [OFFICIAL]: { status: 'active', publishedAt: '2025-10-01T00:00:00Z', updatedAt: now, ...meta } },
  };
}

/** Serves `entries` by the official API. `intercept` may answer a request itself, by returning true. */
export async function startUpstream(entries, pageSize = 100) {
  const upstream = { entries, requests: [], intercept: () => false };
  const listener = await listenOnLoopback(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://upstream');
    const [name, , version] = pathname.split('/').slice(3).map(decodeURIComponent);
    const query = { ...Object.fromEntries(searchParams), ...(name && { name }) };
    upstream.requests.push({ ...query, at: Date.now(), authorization: request.headers.authorization });
    if (await upstream.intercept(query, response)) return;
    if (name) {
      const entry = upstream.entries.find((one) => one?.server.name === name && one.server.version === version);
      return sendJson(response, entry ? 200 : 404, entry ?? {});
    }
    const since = Date.parse(query.updated_since);
    const matching = upstream.entries.filter(
      (entry) => !query.updated_since || !entry?._meta || Date.parse(official(entry).updatedAt) > since,
    );
    const start = Number(query.cursor ?? 0);
    const servers = matching.slice(start, start + pageSize);
    // Like the public registry, it gives a cursor after every full page, so the last one may be empty.
    sendJson(response, 200, {
      servers,
      metadata: { count: servers.length, nextCursor: servers.length === pageSize ? String(start + pageSize) : null },
    });
  });
  onTestFinished(listener.close);
  return Object.assign(upstream, { url: listener.origin });
}

/** Syncs now, and gives the first upstream's state afterwards. */
export async function synced({ admin }, query = '') {
  await admin.ok('post', `${X}/sync${query}`);
  return until(async () => {
    const { upstreams } = await admin.read(`${X}/status`);
    return upstreams.every(({ syncing }) => !syncing) && upstreams[0];
  }, 100_000);
}
