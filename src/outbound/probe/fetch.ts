import type { FetchLike } from '@modelcontextprotocol/client';
import type { Guard, GuardedRequest } from '../guarded-fetch.js';
import { failureOfStatus, isRebuff, ProbeFailure } from './failure.js';

const DISCOVERY_METHODS: unknown[] = [
  'server/discover',
  'initialize',
  'notifications/initialized',
  'tools/list',
  'prompts/list',
  'resources/templates/list',
];
/** Replies to the server's own requests, and streams that it has the client reopen. */
const MAX_PROMPTED_REQUESTS = 20;

export interface DiscoveryFetchOptions {
  transport: 'streamable-http' | 'sse';
  secretHeadersFor?: GuardedRequest['secretHeadersFor'];
  /** Told of every failure, because the client swallows some and would wait for the deadline. */
  onFailure(error: unknown): void;
  /** Where given, it is called once the server has accepted `tools/list`, and the list is left unread. */
  onToolsOffered?(): void;
}

/** The only way out for the probe's MCP client. Whatever that client is asked to do, no tool is called. */
export function discoveryFetch(guard: Guard, options: DiscoveryFetchOptions): FetchLike {
  let promptedRequests = 0;

  async function send(url: string | URL, request: RequestInit, method: unknown): Promise<Response> {
    if (method === undefined && ++promptedRequests > MAX_PROMPTED_REQUESTS) {
      throw new ProbeFailure('not_mcp', 'The server keeps asking for further requests');
    }
    const { secretHeadersFor, onToolsOffered } = options;
    const response = await guard.fetch(url, { ...request, redirect: 'follow', secretHeadersFor });
    if (isRebuff(response.status)) {
      await response.body?.cancel();
      throw failureOfStatus(response.status, response.headers);
    }
    if (response.ok && method === 'tools/list' && onToolsOffered) {
      await response.body?.cancel();
      onToolsOffered();
      return new Response(null, { status: 202 });
    }
    const carriesAnswer = options.transport === 'sse' ? request.method !== 'POST' : method === 'server/discover';
    if (response.ok && carriesAnswer && /html/i.test(response.headers.get('content-type') ?? '')) {
      await response.body?.cancel();
      throw new ProbeFailure('not_mcp', 'The server answered with a web page');
    }
    return response;
  }

  return async (url, request = {}) => {
    const method = request.body == null ? undefined : discoveryMethodOf(request.body);
    if (options.transport === 'streamable-http' && opensNotificationStream(request)) {
      return new Response(null, { status: 405 });
    }
    try {
      return await send(url, request, method);
    } catch (error) {
      // A failed list of prompts or templates reaches the client as an error, and does not end the probe.
      if (method !== 'prompts/list' && method !== 'resources/templates/list') options.onFailure(error);
      throw error;
    }
  };
}

/** Undefined for a reply, which has no method. */
function discoveryMethodOf(body: BodyInit): unknown {
  const message = JSON.parse(String(body));
  if (Array.isArray(message) || ('method' in message && !DISCOVERY_METHODS.includes(message.method))) {
    throw new Error('A probe sends nothing but discovery, initialisation and lists');
  }
  return message.method;
}

/** A probe has no use for that stream. A GET that resumes an interrupted answer is another matter. */
const opensNotificationStream = ({ method = 'GET', headers }: RequestInit): boolean =>
  method === 'GET' && !new Headers(headers).has('last-event-id');
