// Fetches clients' metadata documents and keys. Anyone can name such a URL, with no credential.
import { openGuard, type Reach } from '../outbound/guarded-fetch.js';
import { Limiter } from '../registry/limiter.js';
import type { Registry } from '../registry/registry.js';
import { Records } from './records.js';

export const DOCUMENT_KIND = 'Document';

const LIMITS = { timeoutMs: 5000, maxBytes: 16 * 1024 };
const FETCHES_A_MINUTE = 30;

/** From any public host, and from an internal one only if the operator's list has its very name or address. */
export function documentFetcher(registry: Registry, reach: Reach): typeof fetch {
  const allowList = { ...reach.allowList, anyName: true, suffixes: [] };
  const byHost = new Limiter({ what: 'fetches', aMinute: FETCHES_A_MINUTE, all: 64 });
  const copies = new Records(registry, DOCUMENT_KIND);

  async function fetchOnce(url: URL): Promise<Response> {
    await byHost.count(url.hostname);
    const guard = openGuard({ ...reach, allowList, ...LIMITS });
    return guard.fetch(url, { headers: { accept: 'application/json' }, redirect: 'manual' }).finally(guard.close);
  }

  // While its host is down the last copy is used, since a client that hears `invalid_client` throws its tokens away.
  return async (given) => {
    const url = String(given);
    const response = await byHost
      .within(null, () => fetchOnce(new URL(url)))
      .catch(() => new Response(null, { status: 502 }));
    if (response.status === 200) await copies.upsert(url, { text: await response.clone().text() });
    const copy = (response.status >= 500 || response.status === 429) && (await copies.find(url));
    return copy ? new Response(String(copy.text)) : response;
  };
}
