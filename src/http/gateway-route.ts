import { requireRole } from '../domain/access/caller.js';
import { type EndpointAddress, gatewayEndpointAt } from '../domain/access/endpoints.js';
import { RegistryError } from '../domain/errors.js';
import type { HostedGateway } from '../gateway/hosted/gateway.js';
import type { HttpRequest } from '../gateway/hosted/http-request.js';
import { Reply } from '../gateway/hosted/reply.js';
import { faultIn, serve } from '../gateway/hosted/serve.js';
import { CALLBACK_PATH, CLIENT_DOCUMENT_PATH, clientDocumentOf } from '../registry/gateway/sign-in.js';
import { authenticate, expiryOf, issuerTokenIn } from '../registry/identity/authenticate.js';
import { together } from '../timing/together.js';
import { type Gate, identify, secretIn } from './admission.js';
import { readMessages } from './json-rpc.js';
import { requireOwnOrigin } from './mcp-route.js';
import type { Route } from './router.js';
import { resourceMetadata } from './routes/service.js';

const METADATA_PATH = '/.well-known/oauth-protected-resource';

function endpointAt(path: string): EndpointAddress {
  const address = gatewayEndpointAt(path);
  if (!address) throw new RegistryError('not_found', 'The gateway has no such endpoint');
  return address;
}

function routeOf({ server, collection }: EndpointAddress): string {
  if (server !== undefined) return '/gateway/servers/:serverName/mcp';
  return collection === undefined ? '/gateway/mcp' : '/gateway/collections/:collection/mcp';
}

export function gatewayRoute(gate: Gate, gateway: HostedGateway): Route {
  const { registry } = gate;
  const { publicUrl } = registry;
  const { cache, limits } = gateway.parts;
  const { bodies, uploads } = gateway.limiters;
  return async (request, response) => {
    response.locals.operation = 'gateway';
    const [path = '', query = ''] = request.url.split('?', 2);
    // The console finishes the sign-in, as whoever is signed in to it in this browser.
    if (path === CALLBACK_PATH)
      return response
        .set('Referrer-Policy', 'no-referrer')
        .redirect(303, `${publicUrl}/#/connections?${new URLSearchParams({ answer: query })}`);
    if (path === CLIENT_DOCUMENT_PATH) return response.json(clientDocumentOf(registry));
    if (path.startsWith(METADATA_PATH)) {
      const asked = path.slice(METADATA_PATH.length);
      endpointAt(asked);
      // A client compares `resource` with the URL as it has it.
      const metadata = resourceMetadata(registry, publicUrl + asked);
      return response.json({ ...metadata, scopes_supported: metadata.scopes_supported?.slice(0, 1) });
    }
    const address = endpointAt(path);
    response.locals.route = routeOf(address);
    const startedAt = Date.now();
    const secret = secretIn(request) ?? '';
    response.locals.resourcePath = path;
    requireOwnOrigin(gate.settings, request);
    if (secret) await cache.catchUp();
    const identifiedAt = registry.head.seq;
    const caller = await identify(gate, request, address.path);
    response.locals.caller = caller.id;
    requireRole(caller, 'reader');
    if (request.method !== 'POST') response.setHeader('Allow', 'POST');
    const http: HttpRequest = {
      address,
      caller,
      issuerToken: issuerTokenIn(caller, secret),
      identifiedAt,
      identify: () => authenticate(registry, secret, address.path, startedAt),
      expiresAt: () => expiryOf(registry, secret, address.path),
      id: response.locals.requestId,
      clientAddress: request.ip,
      headers: request.headers,
      span: response.locals.span,
      reply: new Reply(response, (bytes) => gateway.limiters.results.take(caller.id, bytes)),
      running: new Map(),
    };
    // A legacy client's call goes on after it has hung up, so the body keeps its room until the call ends.
    let releaseBody: (() => void) | undefined;
    function reserve(bytes: number): void {
      releaseBody = bodies.take(caller.id, bytes);
    }
    const rules = { maxBytes: limits.maxRequestBytes, reserve, faultIn };
    try {
      const body =
        request.method === 'POST'
          ? await uploads.within(caller.id, () => readMessages(request, response, rules))
          : null;
      if (body === undefined) return;
      await together();
      await serve(gateway, http, request.method, body);
    } finally {
      releaseBody?.();
    }
  };
}
