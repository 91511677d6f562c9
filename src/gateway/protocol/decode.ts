// What the gateway answers by itself as an MCP server, to clients of both eras.
import type { Identity } from '../../connector/connection.js';
import { RPC_CODES } from '../../connector/failure.js';
import {
  type Fields,
  hasFields,
  type Id,
  LEGACY_VERSIONS,
  META,
  type Message,
  MODERN_VERSION,
  type Params,
  type Result,
} from '../../connector/messages.js';
import { CallError, explain, invalidParams } from '../errors.js';
import { type ClientTerms, type Exchange, isModern, LOG_LEVELS } from './request.js';

/** What the gateway says of itself at one endpoint. */
export interface Face {
  identity: Identity;
  capabilities: Fields;
  instructions?: string;
}

export const ALL_CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
  tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } },
};

const CACHEABLE = /\/list$|^resources\/read$|^server\/discover$/;

/** Undefined for a request of the legacy protocol. */
export function modernTermsOf({ _meta }: Params): (ClientTerms & { logLevel?: string }) | undefined {
  const { [META.version]: version, [META.capabilities]: capabilities, [META.logLevel]: logLevel } = _meta ?? {};
  if (version === undefined) return undefined;
  if (typeof version !== 'string') throw invalidParams(`_meta: ${META.version} must be a text`);
  if (version !== MODERN_VERSION) throw unsupportedVersion(version);
  if (!hasFields(capabilities)) throw invalidParams(`_meta: ${META.capabilities} is required`);
  const level = LOG_LEVELS.find((known) => known === logLevel);
  if (logLevel !== undefined && !level) throw invalidParams(`_meta: ${META.logLevel} is no level`);
  return { version, capabilities, logLevel: level };
}

export const unsupportedVersion = (requested: string): CallError =>
  new CallError({
    code: RPC_CODES.unsupportedVersion,
    message: 'Unsupported protocol version',
    data: { supported: [MODERN_VERSION], requested },
  });

/** From the parameters of `initialize`. */
export const legacyTermsOf = ({ protocolVersion, capabilities }: Params): ClientTerms => ({
  version: LEGACY_VERSIONS.find((version) => version === protocolVersion) ?? (LEGACY_VERSIONS[0] as string),
  capabilities: hasFields(capabilities) ? capabilities : {},
});

export const isGreeting = ({ method, client }: Exchange): boolean =>
  method === (isModern(client) ? 'server/discover' : 'initialize');

export function greet({ client }: Exchange, { identity, capabilities, instructions }: Face): Result {
  if (!isModern(client)) return { protocolVersion: client.version, capabilities, serverInfo: identity, instructions };
  const { tasks: _, ...modern } = capabilities;
  return { supportedVersions: [MODERN_VERSION], capabilities: modern, instructions };
}

export function faultResponse(id: Id | null, error: unknown): Message {
  const fault = error instanceof CallError ? error.fault : { code: RPC_CODES.internalError, message: explain(error) };
  return { jsonrpc: '2.0', id, error: fault };
}

export function resultResponse(id: Id, { method, client }: Exchange, result: Result, identity: Identity): Message {
  if (!isModern(client)) return { jsonrpc: '2.0', id, result };
  const { resultType = 'complete', _meta } = result;
  // An answer depends on who asks, and a revocation must not wait for a cache.
  const caching = resultType === 'complete' && CACHEABLE.test(method) && { ttlMs: 0, cacheScope: 'private' };
  return {
    jsonrpc: '2.0',
    id,
    result: { ...result, resultType, ...caching, _meta: { ..._meta, [META.serverInfo]: identity } },
  };
}
