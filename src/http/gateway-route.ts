// The way in to the hosted gateway.
import type { Request, Response } from 'express';
import getRawBody from 'raw-body';
import { RPC_CODES } from '../connector/failure.js';
import { scopesToAsk } from '../domain/access/claims.js';
import { checkJsonSafety } from '../domain/contract.js';
import { RegistryError } from '../domain/errors.js';
import type { Endpoint } from '../gateway/hosted/directory.js';
import type { Hub } from '../gateway/hosted/gateway.js';
import type { Visit } from '../gateway/hosted/http-request.js';
import { Reply } from '../gateway/hosted/reply.js';
import { serve } from '../gateway/hosted/serve.js';
import { CALLBACK_PATH, CLIENT_DOCUMENT_PATH, clientDocumentOf } from '../registry/gateway/sign-in.js';
import { authenticate, expiryOf, knownCaller } from '../registry/identity/authenticate.js';
import { admit, type Gate, secretIn } from './admission.js';
import type { GatewayRoute } from './app.js';
import { reserveRoomFor, reserveRoomForAnswer } from './limits.js';
import { requireOwnOrigin } from './mcp-route.js';
import { resourceMetadata } from './routes/service.js';

const METADATA_PATH = '/.well-known/oauth-protected-resource';
const ENDPOINT = /^\/gateway\/(?:servers\/([\w.-]+)(?:\/|%2[fF])([\w.-]+)\/|collections\/([\w.-]+)\/)?mcp$/;
/** A body this short cannot be nested deeply enough to matter. */
const SHALLOW_BYTES = 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });

function endpointAt(path: string): Endpoint {
  const [isEndpoint, namespace, server, collection] = ENDPOINT.exec(path) ?? [];
  if (!isEndpoint) throw new RegistryError('not_found', 'The gateway has no such endpoint');
  return { path, server: namespace && `${namespace}/${server}`, collection };
}

/** Undefined where it has answered with a JSON-RPC error. */
async function readBody(request: Request, response: Response, maxBytes: number): Promise<unknown> {
  const refuse = (status: number, code: number, message: string): undefined =>
    void response.status(status).json({ jsonrpc: '2.0', id: null, error: { code, message } });
  const bytes = await getRawBody(request, { limit: maxBytes }).catch((error) =>
    error.status === 413 ? undefined : Promise.reject(error),
  );
  if (!bytes) return refuse(413, RPC_CODES.invalidRequest, `The body is over the limit of ${maxBytes} bytes`);
  reserveRoomFor(bytes, response);
  let body: unknown;
  try {
    body = JSON.parse(utf8.decode(bytes));
  } catch {
    return refuse(400, RPC_CODES.parseError, 'The body is not JSON in UTF-8');
  }
  const tooDeep =
    bytes.length > SHALLOW_BYTES && checkJsonSafety(body).find(({ reference }) => reference === 'nesting-too-deep');
  return tooDeep ? refuse(400, RPC_CODES.invalidRequest, `The message ${tooDeep.message}`) : body;
}

/** Made here, so that a link which keeps it does not keep the request too. */
const identifier =
  (registry: Gate['registry'], secret: string, resource: string): Visit['identify'] =>
  async () =>
    knownCaller(registry, secret, resource) ?? authenticate(registry, secret, resource);

export function gatewayRoute(gate: Gate, hub: Hub): GatewayRoute {
  const { registry } = gate;
  const { publicUrl } = registry;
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
      const metadata = resourceMetadata(registry, publicUrl + endpointAt(path.slice(METADATA_PATH.length)).path);
      return response.json({ ...metadata, scopes_supported: scopesToAsk(registry.issuers[0]).slice(0, 1) });
    }
    const [endpoint, resource, secret = ''] = [endpointAt(path), publicUrl + path, secretIn(request)];
    response.locals.resource = resource;
    requireOwnOrigin(gate.settings, request);
    const { generation } = registry.head;
    const caller = await admit(gate, request, response, 'reader', false);
    const body = request.method === 'POST' ? await readBody(request, response, hub.parts.limits.maxRequestBytes) : null;
    if (body === undefined) return;
    const visit: Visit = {
      endpoint,
      caller,
      generation,
      identify: identifier(registry, secret, resource),
      expiresAt: () => expiryOf(registry, secret, resource),
      headers: request.headers,
      reply: new Reply(response, (bytes) => reserveRoomForAnswer(bytes, response)),
      setSessionId: (id) => void response.setHeader('Mcp-Session-Id', id),
      onClose: (act) => void (response.closed ? act() : response.once('close', act)),
      running: new Map(),
    };
    if (request.method !== 'POST') response.setHeader('Allow', 'POST');
    await serve(hub, visit, request.method, body);
  };
}
