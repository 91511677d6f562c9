// Reads pages from a registry that speaks the official API.
import { z } from 'zod';
import type { Schemas } from '../generated/api.js';
import { configuredFetch, jsonOf, retryAfterMs, TooLarge, withDeadline } from './configured-fetch.js';

const PAGE_TIMEOUT_MS = 60_000;

export interface Upstream {
  name: string;
  url: string;
  token?: string;
  include: string[];
  exclude: string[];
  access?: Schemas['Access'];
  approve: boolean;
  intervalSeconds: number;
}

const paging = z.looseObject({ nextCursor: z.string().nullish(), next_cursor: z.string().nullish() });

const page = paging.extend({
  // A Go server writes an empty list as null.
  servers: z.array(z.unknown()).nullable(),
  metadata: paging.nullish(),
  pagination: paging.nullish(),
});

const NEXT_PAGE = /^(?:next|has_?(?:more|next))/i;
const TOTAL = /^total(?:_?(?:count|items))?$/i;

/** Whether a page without a cursor says in some other way that it is not the last. `whole` is a total that would end it. */
const promisesMore = (fields: [string, unknown][], link: string | null, whole: number): boolean =>
  /rel="?next\b/.test(link ?? '') ||
  fields.some(([key, value]) => (NEXT_PAGE.test(key) && value) || (TOTAL.test(key) && Number(value) > whole));

export type Refusal = { status: number; waitMs: number | undefined };

type UpstreamAnswer =
  { entries: unknown[]; nextCursor: string | undefined /** By the upstream's clock. */; at: number } | Refusal;

async function get({ url, token }: Upstream, path: string, signal: AbortSignal): ReturnType<typeof configuredFetch> {
  const response = await configuredFetch(`${url}/v0.1/servers${path}`, {
    headers: { accept: 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    signal: withDeadline(signal, PAGE_TIMEOUT_MS),
  });
  if (!response.ok) await response.body?.cancel();
  return response;
}

/** The API answers in JSON or with no body. A page or a line of text comes from a proxy, or from a missing route. */
const saysNotThere = ({ status, headers }: Response): boolean =>
  [404, 410].includes(status) && /json/i.test(headers.get('content-type') ?? 'json');

export type Lookup = { isAbsent: true } | { isAbsent: false; entry: unknown };

export async function fetchVersion(
  upstream: Upstream,
  { name, version }: { name: string; version: string },
  signal: AbortSignal,
): Promise<Lookup | Refusal> {
  const response = await get(upstream, `/${encodeURIComponent(name)}/versions/${encodeURIComponent(version)}`, signal);
  if (response.ok) return { isAbsent: false, entry: await jsonOf(response) };
  const waitMs = retryAfterMs(response);
  return saysNotThere(response) && waitMs === undefined ? { isAbsent: true } : { status: response.status, waitMs };
}

type Position = { since?: string; cursor?: string };

/** A page that is too large is asked for again, a quarter as long. */
export const fetchPage = (
  upstream: Upstream,
  position: Position,
  signal: AbortSignal,
  limit = 100,
): Promise<UpstreamAnswer> =>
  fetchUpTo(upstream, position, signal, limit).catch((error) => {
    if (!(error instanceof TooLarge) || limit === 1) throw error;
    return fetchPage(upstream, position, signal, Math.ceil(limit / 4));
  });

async function fetchUpTo(
  upstream: Upstream,
  { since, cursor }: Position,
  signal: AbortSignal,
  limit: number,
): Promise<UpstreamAnswer> {
  const query = new URLSearchParams({
    limit: String(limit),
    ...(since ? { updated_since: since } : { include_deleted: 'true' }),
    ...(cursor && { cursor }),
  });
  const askedAt = Date.now();
  const response = await get(upstream, `?${query}`, signal);
  if (!response.ok) return { status: response.status, waitMs: retryAfterMs(response) };
  const parsed = page.safeParse(await jsonOf(response));
  if (!parsed.success) throw new Error('Its answer is not a whole page of the official API');
  const answeredAt = Date.parse(response.headers.get('date') ?? '') || Date.now();
  const { servers, metadata, pagination } = parsed.data;
  const [entries, blocks] = [servers ?? [], [metadata ?? {}, pagination ?? {}, parsed.data]];
  // Some registries spell it in snake_case.
  const nextCursor = blocks.flatMap((block) => block.nextCursor || block.next_cursor || [])[0];
  // A total can be judged only against a page that was asked for everything.
  const whole = cursor || Date.parse(since ?? '') ? Infinity : entries.length;
  if (!nextCursor && promisesMore(blocks.flatMap(Object.entries), response.headers.get('link'), whole))
    throw new Error('It has more pages, but gives no `nextCursor` by which to ask for them');
  return { entries, nextCursor, at: answeredAt - (Date.now() - askedAt) };
}
