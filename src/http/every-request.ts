// What happens before routing: an id, the common headers, the preflight, one spelling of the path, and the log line.

import { randomUUID } from 'node:crypto';
import type { OutgoingHttpHeaders } from 'node:http';
import type { Request, Response } from 'express';
import { withoutCredentials } from '../domain/access/credentials.js';
import { logged } from '../domain/call-log.js';
import { logRefusal } from '../registry/operations/security-log.js';
import type { Registry } from '../registry/registry.js';
import { together } from '../timing/together.js';
import { rootSpan, type Span } from '../tracing/span.js';

const HEADERS = {
  // Credentials are bearer tokens and never cookies, so any origin may ask.
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': 'ETag, Mcp-Session-Id, Retry-After, WWW-Authenticate, X-Request-Id',
  // A shared proxy must not give one caller's answer to another, nor any cache serve one that has been revoked.
  'Cache-Control': 'private, no-cache',
  Vary: 'Authorization, Origin, Accept-Encoding',
  'X-Content-Type-Options': 'nosniff',
};

const PREFLIGHT = {
  'Access-Control-Allow-Methods': 'GET, OPTIONS, POST, PUT, PATCH, DELETE',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type, If-None-Match, *',
  'Access-Control-Max-Age': '86400',
};

/** What nginx logs for a caller who left before the answer. */
const HUNG_UP = 499;

const REFUSALS: Record<number, string> = { 401: 'unauthenticated', 403: 'forbidden', 429: 'rate_limited' };

/** A proxy may have decoded the slash in a server's name. */
const NAME_WITH_PLAIN_SLASH =
  /^((?:\/gallery)?(?:\/collections\/[^/]+)?\/v0\.1(?:\/x\/internal\.lookout)?\/servers\/[^/%?]+)\/(?=[^/?])/;
/** Older clients ask under /v0, and some releases of Copilot's CLI under no version at all. */
const OTHER_VERSION = /^((?:\/gallery)?(?:\/collections\/[^/]+)?)(?:\/v0(?=\/)|(?=\/servers(?:[/?]|$)))/;
/** These are about the registry, whichever base URL they are asked under. */
const ABOUT_REGISTRY = /^(?:\/gallery)?(?:\/collections\/[^/]+)?(?=\/v0\.1\/(?:health|ping|version)$)/;

const canonical = (url: string): string =>
  url.replace(OTHER_VERSION, '$1/v0.1').replace(ABOUT_REGISTRY, '').replace(NAME_WITH_PLAIN_SLASH, '$1%2F');

/** It has the route and not the URL, any part of which may hold a goal or a misplaced key. */
function endSpan(span: Span, { method, route }: Request, { locals }: Response, status: number): void {
  const template: string | undefined = locals.route ?? (typeof route?.path === 'string' ? route.path : undefined);
  if (template) span.rename(`${method} ${template}`);
  span.set({
    'http.request.method': method,
    'http.route': template,
    'http.response.status_code': status,
    'lookout.operation': locals.operation,
  });
  span.end(status >= 500 ? String(status) : undefined);
}

/** Writes the head with the common headers, which is quicker than setting them one by one beforehand. */
export function writeHead(response: Response, status: number, own?: OutgoingHttpHeaders): Response {
  if (response.hasHeader('X-Request-Id')) return response.writeHead(status, own);
  return response.writeHead(status, Object.assign({ 'X-Request-Id': response.locals.requestId }, HEADERS, own));
}

/** For an answer whose head is written by other code. */
export function setCommonHeaders(response: Response): void {
  response.setHeader('X-Request-Id', response.locals.requestId);
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
}

export const answerPreflight = (response: Response): void => void writeHead(response, 204, PREFLIGHT).end();

export function everyRequest(registry: Registry): (request: Request, response: Response) => void {
  const { logger, metrics, stopping } = registry;
  return (request, response) => {
    const startedAt = performance.now();
    const given = request.headers['x-request-id'];
    const requestId = typeof given === 'string' && /^[\w-]{1,64}$/.test(given) ? given : randomUUID();
    response.locals.requestId = requestId;
    // A socket knows its peer after it has closed only if it was asked before.
    void request.socket.remoteAddress;
    if (stopping.aborted) response.setHeader('Connection', 'close');
    request.url = canonical(request.url);
    const span = rootSpan().child(request.method, 'server', request.headers);
    response.locals.span = span;

    response.once('close', async () => {
      const ms = performance.now() - startedAt;
      const { operation = 'other', caller } = response.locals;
      const status = response.headersSent ? response.statusCode : HUNG_UP;
      await together();
      metrics.requestSeconds.observe({ operation, status }, ms / 1000);
      // Without the query, which may hold a goal or a misplaced key.
      const path = withoutCredentials(request.url.split('?', 1)[0] ?? '');
      const { traceId } = span;
      logger.info(
        { requestId, traceId, method: request.method, path, status, ms: Math.round(ms * 10) / 10, caller },
        'request',
      );
      if (traceId !== undefined) endSpan(span, request, response, status);
      const reason = REFUSALS[status];
      if (reason)
        logRefusal(registry, {
          type: operation,
          reason,
          actor: caller && { id: caller },
          client: { address: logged(request.ip) },
          requestId,
        });
    });
  };
}
