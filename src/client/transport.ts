import type { Schemas } from '../generated/api.js';
import { LookoutError } from './errors.js';
import { EtagCache } from './etag-cache.js';

export interface ClientOptions {
  /** Where the registry is, without `/v0.1`. */
  url: string;
  /**
   * A key or an OIDC token. A function is asked before each attempt, so that it can renew the token. After a 401 it is
   * given the token that was refused, and if it then has another, the request is sent once more.
   */
  token?: string | ((refused?: string) => string | undefined | Promise<string | undefined>);
  fetch?: typeof globalThis.fetch;
  /** For each attempt, with its body. 30 seconds unless given. */
  timeoutMs?: number;
  /** Attempts after the first. 2 unless given. */
  retries?: number;
}

export interface Sending {
  signal?: AbortSignal | undefined;
  /** Whether the request changes nothing, and so may be repeated whatever became of it. */
  readOnly: boolean;
  /** How long the registry was asked to hold the request, on top of the timeout. */
  heldMs: number;
  /** Whether success is a 204. For any other operation an empty answer is not the registry's. */
  answersNothing?: boolean;
}

/** Resolves with a successful answer that holds a JSON object, a backup or nothing, or rejects with a LookoutError or the abort's reason. */
export type Send = (request: Request, sending: Sending) => Promise<Response>;

const LONGEST_WAIT_SECONDS = 60;

export function createTransport(options: ClientOptions): Send {
  const { url, token, fetch = globalThis.fetch, timeoutMs = 30_000, retries = 2 } = options;
  const cache = new EtagCache();

  async function exchange(href: string, init: RequestInit, { signal, heldMs }: Sending): Promise<[Response, string?]> {
    signal?.throwIfAborted();
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const timer = setTimeout(abort, timeoutMs + heldMs);
    signal?.addEventListener('abort', abort);
    try {
      const response = await fetch(href, { ...init, signal: controller.signal });
      return isBackup(href, response) ? [response] : [response, await response.text()];
    } catch (cause) {
      signal?.throwIfAborted();
      if (controller.signal.aborted) {
        throw new LookoutError('timeout', `The registry at ${url} did not answer within ${timeoutMs / 1000} s`);
      }
      // A browser tells a page no reason.
      const reason = 'document' in globalThis ? '' : `: ${rootCause(cause)}`;
      throw new LookoutError('unreachable', `Cannot reach the registry at ${url}${reason}`, { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  async function attempt(request: Request, body: string | null, sending: Sending): Promise<string | Response['body']> {
    if (typeof token !== 'function') return attemptWith(token?.trim(), request, body, sending);
    const bearer = (await token())?.trim();
    return attemptWith(bearer, request, body, sending).catch(async (error) => {
      const other = bearer && error instanceof LookoutError && error.status === 401 && (await token(bearer))?.trim();
      if (!other || other === bearer) throw error;
      return attemptWith(other, request, body, sending);
    });
  }

  async function attemptWith(
    bearer: string | undefined,
    request: Request,
    body: string | null,
    sending: Sending,
  ): Promise<string | Response['body']> {
    // Headers would refuse it too, but with the secret in the message.
    if (bearer && /[^ -~]/.test(bearer)) {
      throw new LookoutError('unauthenticated', 'The key or token holds a line break or a character outside ASCII');
    }
    const { method } = request;
    const key = `${bearer ?? ''}\n${request.url}`;
    const known = method === 'GET' ? cache.get(key) : undefined;
    const headers = new Headers(request.headers);
    if (bearer) headers.set('Authorization', `Bearer ${bearer}`);
    if (known) headers.set('If-None-Match', known.etag);

    // In its default mode fetch adds `Cache-Control: no-cache` to a conditional request, which rules out a 304.
    const init: RequestInit = { method, headers, body, cache: 'no-cache', redirect: 'manual' };
    const [response, text] = await exchange(request.url, init, sending);
    if (text === undefined) return response.body;
    if (response.status === 204 && sending.answersNothing) return '{}';
    if (known && response.status === 304) {
      cache.set(key, known);
      return known.text;
    }
    if (known) cache.delete(key);
    const answer = parseObject(text);
    if (!response.ok || !answer) throw errorFrom(url, response, answer);
    const etag = response.headers.get('ETag');
    if (etag && method === 'GET') cache.set(key, { etag, text });
    return text;
  }

  return async (request, sending) => {
    const { signal, readOnly } = sending;
    const body = (await request.text()) || null;
    for (let retry = 0; ; retry++) {
      try {
        return new Response(await attempt(request, body, sending));
      } catch (error) {
        if (!(error instanceof LookoutError) || retry >= retries || !mayRepeat(error, readOnly)) throw error;
        const seconds = error.retryAfterSeconds ?? Math.min(0.2 * 2 ** retry, 5) * (0.5 + Math.random());
        if (seconds > LONGEST_WAIT_SECONDS) throw error;
        await pause(seconds * 1000, signal);
      }
    }
  };
}

/** The one answer that is passed on unread. */
const isBackup = (href: string, { ok, headers }: Response): boolean =>
  ok && href.endsWith('/backup') && headers.get('Content-Type') === 'application/gzip';

/** Only a 429 proves that a write was not applied. */
function mayRepeat({ code, status = 0 }: LookoutError, readOnly: boolean): boolean {
  if (status === 429) return true;
  return readOnly && (code === 'unreachable' || code === 'timeout' || [502, 503, 504].includes(status));
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function errorFrom(url: string, { status, headers }: Response, answer: Partial<Schemas['Problem']> = {}): LookoutError {
  const details = { status, retryAfterSeconds: secondsUntil(headers.get('Retry-After')) };
  if (typeof answer.code === 'string' && typeof answer.detail === 'string') {
    return new LookoutError(answer.code, answer.detail, { ...details, issues: answer.issues });
  }
  // What a proxy answers while no replica does.
  if ([502, 503, 504].includes(status))
    return new LookoutError('bad_response', `The registry at ${url} is not available now (HTTP ${status})`, details);
  const location = headers.get('Location');
  const content = location ? `a redirect to ${location}` : (headers.get('Content-Type') ?? 'no content type');
  return new LookoutError('bad_response', `${url} did not answer as Lookout does: HTTP ${status}, ${content}`, details);
}

function secondsUntil(retryAfter: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

/** Node's fetch says only "fetch failed", and keeps the reason further down. */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootCause(error.cause) : error.message;
}

function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener('abort', end);
    function end(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    }
  });
}
