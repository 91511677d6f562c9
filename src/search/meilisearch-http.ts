// The transport of the Meilisearch client. Its own takes a tenth of a search, and reads a proxy's error page as JSON.

import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { Config } from 'meilisearch';
import { rootOf } from '../domain/errors.js';

export class MeilisearchRefusal extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly code?: string,
  ) {
    super(message);
  }
}

/** The client wraps whatever its transport throws. */
export function refusalIn(error: unknown): MeilisearchRefusal | undefined {
  const root = rootOf(error);
  return root instanceof MeilisearchRefusal ? root : undefined;
}

function parsed(body: string): { message?: string; code?: string } | undefined {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

async function request(address: string, { method, headers, body }: RequestInit, signal: AbortSignal): Promise<unknown> {
  const url = new URL(address);
  const options = { method, headers: Object.fromEntries(new Headers(headers)), signal };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
    (url.protocol === 'https:' ? https : http).request(url, options, resolve).on('error', reject).end(body),
  );
  const [status, answer] = [response.statusCode ?? 0, parsed(await text(response))];
  if (status < 300 && answer) return answer;
  const message = answer?.message
    ? `Meilisearch answered ${status} to ${method} ${url.pathname}: ${answer.message}`
    : `Meilisearch, or a proxy before it, answered ${status} ${http.STATUS_CODES[status]} without its JSON`;
  throw new MeilisearchRefusal(message, status, answer?.code);
}

/** Not the client's own timeout, which leaves a listener on the signal for every request. */
export const transport =
  (timeoutMs: number, until?: AbortSignal): Config['httpClient'] =>
  async (address, init = {}) => {
    until?.throwIfAborted();
    const ended = new AbortController();
    const end = (): void => ended.abort();
    const timer = setTimeout(end, timeoutMs);
    until?.addEventListener('abort', end);
    try {
      return await request(address as string, init, ended.signal);
    } catch (error) {
      throw ended.signal.aborted ? new Error(`Meilisearch did not answer within ${timeoutMs / 1000} s`) : error;
    } finally {
      clearTimeout(timer);
      until?.removeEventListener('abort', end);
    }
  };
