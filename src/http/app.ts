import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import express, { type Express, type Request, type Response } from 'express';
import { RegistryError } from '../domain/errors.js';
import { JWKS_PATH, publicKeysOf } from '../registry/identity/signing-keys.js';
import type { Registry } from '../registry/registry.js';
import type { Gate } from './admission.js';
import { mountApi } from './api.js';
import { consoleRoutes } from './console.js';
import { everyRequest } from './every-request.js';
import { Limits } from './limits.js';
import { type McpEndpoint, mcpRoute } from './mcp-route.js';
import { answerProblems } from './problems.js';
import type { HttpSettings } from './settings.js';

/** The classes of one server's requests and responses. */
export type MessageClasses = Record<'IncomingMessage' | 'ServerResponse', { prototype: object }>;

export type GatewayRoute = (request: Request, response: Response) => Promise<unknown>;

export type AuthorizationServer = (
  request: IncomingMessage,
  response: ServerResponse,
  address: string,
) => Promise<void>;

/** The last two are there only where they are switched on. */
export interface Parts {
  mcp: McpEndpoint;
  oauth?: AuthorizationServer;
  gatewayFor?: (gate: Gate) => GatewayRoute;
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
  app.use(begin);
  mountApi(app.router, gate);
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
  const gateway = gatewayFor?.(gate);
  if (!gateway) return app;
  // Calls through the gateway skip the router, which would try every route of the API on each.
  return (incoming, outgoing) => {
    if (!GATEWAY_PATH.test(incoming.url ?? '')) return app(incoming, outgoing);
    const response = Object.assign(outgoing as Response, { locals: {} });
    const request = Object.assign(incoming as Request, { res: response });
    begin(request, response, () =>
      gateway(request, response).catch((error) => answerProblem(error, request, response, () => {})),
    );
  };
}
