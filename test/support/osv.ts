import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listenOnLoopback, sendJson } from '../../src/demo/loopback.js';

/** As OSV documents it: results in order, ids only, a token for each query, and a 400 for a whole batch. */
export async function startOsv(known = {}) {
  const osv = { known, affected: {}, down: false, batches: [] };
  const listener = await listenOnLoopback(async (request, response) => {
    if (osv.down) return response.writeHead(503).end('<html>Unavailable</html>');
    const id = /^\/v1\/vulns\/(.+)/.exec(request.url)?.[1];
    if (id)
      return sendJson(response, 200, {
        id,
        summary: `About ${id}`,
        affected: osv.affected[id],
        withdrawn: id.includes('withdrawn') ? '2026-01-01T00:00:00Z' : undefined,
      });
    const { queries } = await json(request);
    osv.batches.push(queries);
    if (
      queries.length > 1000 ||
      queries.some((query) => !['npm', 'PyPI', 'crates.io', 'Maven'].includes(query.package.ecosystem))
    ) {
      return sendJson(response, 400, { code: 3, message: 'Invalid ecosystem.' });
    }
    const results = queries.map(({ package: { name }, version, page_token = 0 }) => {
      const [ids, end] = [osv.known[`${name}@${version}`] ?? [], Number(page_token) + 2];
      const vulns = ids.slice(end - 2, end).map((id) => ({ id, modified: '2026-01-01T00:00:00Z' }));
      return {
        vulns: vulns.length > 0 ? vulns : undefined,
        next_page_token: end < ids.length ? String(end) : undefined,
      };
    });
    sendJson(response, 200, { results });
  });
  onTestFinished(listener.close);
  return Object.assign(osv, { url: listener.origin });
}
