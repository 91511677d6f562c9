import type { Dispatcher } from 'undici';

const MAX_RESPONSE_BYTES = 128 * 2 ** 20;

let dispatcher: Dispatcher | undefined;

/**
 * For addresses that the operator configured, through HTTPS_PROXY and NO_PROXY where those are set.
 * A URL that came from an entry or from a probed server goes through the guarded fetch instead.
 */
export async function configuredFetch(
  url: string | URL,
  init: RequestInit & { signal: AbortSignal },
): Promise<Response> {
  const undici = await import('undici');
  dispatcher ??= new undici.EnvHttpProxyAgent({ maxResponseSize: MAX_RESPONSE_BYTES });
  const response = await undici.fetch(url, { ...(init as object), dispatcher }).catch((error) => {
    // "fetch failed" alone tells an operator nothing.
    throw new Error(error.cause?.message || error.cause?.code || error.message);
  });
  return response as unknown as Response;
}

export class TooLarge extends Error {}

/** Parsed JSON can take thirty times the memory of its text. Undefined for a body that is not JSON. */
export async function jsonOf({ body }: Response, mebibytes = 4): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > mebibytes * 2 ** 20) throw new TooLarge(`Its answer is over the limit of ${mebibytes} MiB`);
    chunks.push(chunk);
  }
  return new Response(Buffer.concat(chunks)).json().catch(() => undefined);
}

export async function fetchJson(url: string | URL, init: Parameters<typeof configuredFetch>[1]): Promise<unknown> {
  const response = await configuredFetch(url, init);
  if (response.ok) return jsonOf(response);
  await response.body?.cancel();
  throw new Error(`It answered ${response.status}`);
}

const LONGEST_RETRY_AFTER_MS = 86_400_000;

/** The header holds seconds or a date. */
export function retryAfterMs({ headers }: Response): number | undefined {
  const text = headers.get('retry-after') ?? '';
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), LONGEST_RETRY_AFTER_MS);
}

/** Not `AbortSignal.timeout`, which Node 20 may collect before it fires when only `AbortSignal.any` holds it. */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const deadline = new AbortController();
  setTimeout(() => deadline.abort(new Error(`It did not answer within ${ms / 1000} s`)), ms).unref();
  return AbortSignal.any([signal, deadline.signal]);
}
