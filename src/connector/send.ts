// HTTP for the connector. Node's own fetch costs several times as much for each call through a gateway.
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { failureOfNetwork, type HttpHead, ServerFailure } from './failure.js';
import { readText } from './reading.js';

export interface HttpRequest {
  method: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** Asked again at each redirect, so that a secret goes only where it belongs. */
  secretHeadersFor?: (url: URL) => Record<string, string>;
  followsRedirects?: boolean;
}

export interface HttpAnswer extends HttpHead {
  body: Readable;
}

export type Send = (url: URL, request: HttpRequest) => Promise<HttpAnswer>;

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

const MAX_REDIRECTS = 5;
const MAX_FETCHED_BYTES = 2 ** 20;
const DECOMPRESSORS = new Map([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export const headerOf = ({ headers }: HttpHead, name: string): string => String(headers[name] ?? '');

export const discard = ({ body }: HttpAnswer): void => void body.on('error', () => {}).destroy();

/** The later wins, but cookies add up: an entry, a person and a load balancer may each have some. */
function joinHeaders(first: Record<string, string>, later: Record<string, string> = {}): Record<string, string> {
  const joined = { ...first, ...later };
  if (first.cookie && later.cookie) joined.cookie = `${first.cookie}; ${later.cookie}`;
  return joined;
}

/** Whoever asked would send them back to the origin that it asked. */
const withoutCookies = ({ headers: { 'set-cookie': _, ...headers }, ...answer }: HttpAnswer): HttpAnswer => ({
  ...answer,
  headers,
});

async function sendOnce(dispatcher: Pick<Dispatcher, 'request'>, url: URL, request: HttpRequest): Promise<HttpAnswer> {
  const { method, body, signal, secretHeadersFor } = request;
  const sent = joinHeaders({ 'user-agent': 'lookout', ...request.headers }, secretHeadersFor?.(url));
  try {
    const answer = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: sent,
      body,
      signal,
      // Deadlines are the caller's, and a stream may be silent for hours.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    const { statusCode: status, headers } = answer;
    const decompressor = DECOMPRESSORS.get(String(headers['content-encoding']));
    return { status, headers, body: decompressor ? pipeline(answer.body, decompressor(), () => {}) : answer.body };
  } catch (error) {
    throw failureOfNetwork(error);
  }
}

/** A redirect that would turn the request into a GET is handed back to the caller. */
function redirectOf(from: URL, { method, followsRedirects = true }: HttpRequest, answer: HttpAnswer): URL | undefined {
  const isRedirect = answer.status === 307 || answer.status === 308;
  const location = headerOf(answer, 'location');
  if (!followsRedirects || !location) return undefined;
  if (!isRedirect && !(method === 'GET' && [301, 302, 303].includes(answer.status))) return undefined;
  discard(answer);
  if (!URL.canParse(location, from)) throw new ServerFailure('redirect', 'The server redirects to an invalid URL');
  return new URL(location, from);
}

/** `admit` throws for a URL that must not be reached. It is given the one before it in a chain of redirects. */
export function sendThrough(dispatcher: Pick<Dispatcher, 'request'>, admit: (url: URL, from?: URL) => void): Send {
  return async (start, given) => {
    let url = start;
    let request = given;
    admit(url);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const answer = await sendOnce(dispatcher, url, request);
      const next = redirectOf(url, request, answer);
      if (!next) return url.origin === start.origin ? answer : withoutCookies(answer);
      admit(next, url);
      if (url.protocol === 'https:' && next.protocol !== 'https:')
        throw new ServerFailure('redirect', 'The server redirects from HTTPS to HTTP');
      const { authorization: _, cookie: __, ...harmless } = request.headers;
      if (next.origin !== url.origin) request = { ...request, headers: harmless };
      url = next;
    }
    throw new ServerFailure('redirect', `The server redirects more than ${MAX_REDIRECTS} times`);
  };
}

/** A gateway sends people's arguments, and so stays with the origin that was approved, or with its HTTPS form. */
export function requireSameOrigin(url: URL, from = url): void {
  if (url.origin !== from.origin && url.origin !== from.origin.replace(/^http:/, 'https:'))
    throw new ServerFailure('redirect', 'The server redirects to another origin');
}

/** For the SDK's OAuth functions, which want a fetch. Each request gets `timeoutMs`. */
export function fetchOver(send: Send, timeoutMs: number): Fetch {
  return async (url, { method = 'GET', headers, body, redirect = 'follow' } = {}) => {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new ServerFailure('timeout', 'No answer came in time')), timeoutMs);
    try {
      const answer = await send(new URL(url), {
        method,
        headers: Object.fromEntries(new Headers(headers)),
        body: body?.toString(),
        signal: late.signal,
        followsRedirects: redirect === 'follow',
      });
      const text = await readText(answer.body, MAX_FETCHED_BYTES);
      const fields = Object.keys(answer.headers).map((name): [string, string] => [name, headerOf(answer, name)]);
      return new Response(text || null, { status: answer.status, headers: fields });
    } finally {
      clearTimeout(timer);
    }
  };
}

/** Adds headers that are no secret to each request. */
export const withHeaders = (send: Send, headers: Record<string, string> = {}): Send =>
  Object.keys(headers).length === 0
    ? send
    : (url, request) => send(url, { ...request, headers: joinHeaders(headers, request.headers) });
