// The one place where a failure becomes an HTTP answer.
import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler } from 'express';
import type { Logger } from 'pino';
import { type ErrorCode, expectedIn, RegistryError, rootOf } from '../domain/errors.js';
import type { Schemas } from '../generated/api.js';
import { setCommonHeaders } from './every-request.js';

const STATUS_OF: Record<ErrorCode, number> = {
  bad_request: 400,
  duplicate_version: 400,
  version_already_exists: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  cursor_expired: 410,
  too_large: 413,
  unsupported_media_type: 415,
  invalid: 422,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
};

/** Express and its body reader mark the errors that are the request's fault with a status. */
function fromExpress({ status, message }: { status?: number; message: string }): RegistryError | undefined {
  if (status === 415) return new RegistryError('unsupported_media_type', message);
  return status && status >= 400 && status < 500 ? new RegistryError('bad_request', message) : undefined;
}

export function problemOf({ code, message, details }: RegistryError): Schemas['Problem'] {
  const status = STATUS_OF[code];
  const issues = details.issues?.filter(({ severity }) => severity === 'error');
  return { error: message, title: STATUS_CODES[status] ?? '', status, detail: message, code, issues };
}

export function answerProblems(publicUrl: string, logger: Logger): ErrorRequestHandler {
  return (error, request, response, _next) => {
    const expected = expectedIn(error) ?? fromExpress(error);
    const { requestId } = response.locals;
    if (!expected) logger.error({ requestId, err: rootOf(error) }, 'A request failed');
    if (response.headersSent) return void response.destroy();
    setCommonHeaders(response);
    const failure =
      expected ??
      new RegistryError('internal', `The registry failed. Its log has the cause, under request ${requestId}`);
    if (failure.code === 'unauthenticated') {
      const metadata = `${publicUrl}/.well-known/oauth-protected-resource${response.locals.resourcePath ?? ''}`;
      const refused = request.headers.authorization ? 'error="invalid_token", ' : '';
      response.setHeader('WWW-Authenticate', `Bearer ${refused}resource_metadata="${metadata}"`);
    }
    if (failure.details.retryAfterSeconds) response.setHeader('Retry-After', failure.details.retryAfterSeconds);
    const problem = problemOf(failure);
    // mcp-publisher calls /v0 and needs the official registry's word. Lookout's released clients call /v0.1.
    if (problem.code === 'duplicate_version' && /^\/v0\//.test(request.originalUrl))
      problem.code = 'version_already_exists';
    response.setHeader('Cache-Control', 'no-store').status(problem.status).json(problem);
  };
}
