import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import express, { type Express, type Request, type Response } from 'express';
import { RegistryError } from '../domain/errors.js';
import { JWKS_PATH, publicKeysOf } from '../registry/identity/signing-keys.js';
import type { Registry } from '../registry/registry.js';
import { together } from '../timing/together.js';
import type { Gate } from './admission.js';
import { apiRouter } from './api.js';
import { consoleRoutes } from './console.js';
import { answerPreflight, everyRequest, setCommonHeaders } from './every-request.js';
import { Limits } from './limits.js';
import { type McpEndpoint, mcpRoute } from './mcp-route.js';
import { answerProblems } from './problems.js';
import type { Route } from './router.js';
import type { HttpSettings } from './settings.js';

/** The classes of one server's requests and responses. */
export type MessageClasses = Record<'IncomingMessage' | 'ServerResponse', { prototype: object }>;

export type AuthorizationServer = (
  request: IncomingMessage,
  response: ServerResponse,
  address: string,
) => Promise<void>;

/** The last two are there only where they are switched on. */
export interface Parts {
  mcp: McpEndpoint;
  oauth?: AuthorizationServer;
  gatewayFor?: (gate: Gate) => Route;
}

const OAUTH_PATH = /^\/oauth\/|^\/\.well-known\/(?:oauth-authorization-server|openid-configuration)/;

export const GATEWAY_PATH = /^(?:\/\.well-known\/oauth-protected-resource)?\/gateway\//i;

/** Express changes the prototype of each request and response, which halves Node's speed, unless they have it already. */
function adopt(app: Express, { IncomingMessage, ServerResponse }: MessageClasses): void {
  app.request = Object.setPrototypeOf(IncomingMessage.prototype, app.request);
  app.response = Object.setPrototypeOf(ServerResponse.prototype, app.response);
}

export function createApp(
  registry: Registry,
  settings: HttpSettings,
  { mcp, oauth, gatewayFor }: Parts,
  classes: MessageClasses,
): RequestListener {
  const gate = { registry, settings, limits: new Limits(settings.rateLimit) };
  const app = express()
    .disable('x-powered-by')
    .disable('etag')
    .disable('query parser')
    .set('trust proxy', settings.trustedProxies);
  adopt(app, classes);
  const begin = everyRequest(registry);
  const answerProblem = answerProblems(settings.publicUrl, registry.logger);
  app.all('/mcp', mcpRoute(gate, mcp));
  if (registry.gateway) app.get(JWKS_PATH, async (_, response) => response.json(await publicKeysOf(registry)));
  if (oauth)
    app.all(OAUTH_PATH, (request, response) => {
      response.locals.operation = 'oauth';
      return oauth(request, response, request.ip ?? '');
    });
  app.use(consoleRoutes(settings));
  app.use(() => {
    throw new RegistryError('not_found', 'There is no such route. /openapi.yaml lists them');
  });
  app.use(answerProblem);
  const api = apiRouter(gate);
  const gateway = gatewayFor?.(gate);
  return async (incoming, outgoing) => {
    const request = incoming as Request;
    const response = outgoing as Response;
    request.res = response;
    request.originalUrl = request.url;
    response.locals = {};
    try {
      begin(request, response);
      if (request.method === 'OPTIONS') return answerPreflight(response);
      await together();
      const isForGateway = gateway !== undefined && GATEWAY_PATH.test(request.url);
      const route = isForGateway ? undefined : api(request.url);
      if (route) return void (await route(request, response));
      setCommonHeaders(response);
      await (isForGateway ? gateway : app)(request, response);
    } catch (error) {
      answerProblem(error, request, response, () => {});
    }
  };
}
