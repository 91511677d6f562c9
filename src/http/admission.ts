// Decides who is calling. Each use case checks its caller's role; the same check here only spares reading a body first.
import type { Request, Response } from 'express';
import ipaddr from 'ipaddr.js';
import {
  ANONYMOUS,
  type Caller,
  isAnonymous,
  type Requirement,
  requireRole,
  requireWriteScope,
} from '../domain/access/caller.js';
import { sha256 } from '../domain/digest.js';
import { RegistryError } from '../domain/errors.js';
import { authenticate, formerCaller, isJwt, knownCaller } from '../registry/identity/authenticate.js';
import type { Registry } from '../registry/registry.js';
import type { Limits } from './limits.js';
import type { HttpSettings } from './settings.js';

export interface Gate {
  registry: Registry;
  settings: HttpSettings;
  limits: Limits;
}

const addressOf = (request: Request): string => request.ip ?? '';

/** What a caller's limits are counted under. */
export const limitKey = (caller: Caller, request: Request): string =>
  isAnonymous(caller) ? `address ${addressOf(request)}` : caller.id;

function anonymousViewAdmits({ anonymous }: HttpSettings, request: Request): boolean {
  if (!anonymous) return false;
  const { origin } = request.headers;
  if (origin !== undefined && anonymous.origins && !anonymous.origins.includes(origin)) return false;
  if (!anonymous.networks) return true;
  const address = addressOf(request);
  const networks = anonymous.networks.map((network) => ipaddr.parseCIDR(network));
  return ipaddr.isValid(address) && ipaddr.subnetMatch(ipaddr.process(address), { admitted: networks }) === 'admitted';
}

/** Runs something that checks a credential, and counts a refusal against the address. */
export async function countingFailures<T>({ limits }: Gate, request: Request, check: () => Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof RegistryError && error.code === 'unauthenticated')
      await limits.countFailure(addressOf(request));
    throw error;
  }
}

/** Tokens that wait for their issuer's keys must not take the places in which good credentials are checked. */
function checkCredential({ registry, limits }: Gate, request: Request, secret: string, path: string): Promise<Caller> {
  const check = (): Promise<Caller> => authenticate(registry, secret, path);
  const former = formerCaller(registry, secret, path);
  if (former) return limits.within(`credential of ${former.id}`, former, check);
  return isJwt(secret)
    ? limits.within(`tokens from ${addressOf(request)}`, ANONYMOUS, check)
    : limits.within(`keys from ${addressOf(request)}`, undefined, check);
}

export const secretIn = ({ headers }: Request): string | undefined =>
  /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

/** `path` is that of the MCP endpoint, or empty for the API. */
export function identify(gate: Gate, request: Request, path = ''): Caller | Promise<Caller> {
  if (!request.headers.authorization) return ANONYMOUS;
  const secret = secretIn(request);
  if (secret === undefined) {
    const malformed = new RegistryError(
      'unauthenticated',
      'Authorization: must be "Bearer", a space and a key or token',
    );
    return countingFailures(gate, request, () => Promise.reject(malformed));
  }
  return (
    knownCaller(gate.registry, secret, path) ??
    countingFailures(gate, request, () => checkCredential(gate, request, secret, path))
  );
}

/** Needs no database, so metrics can be had during an outage. Comparing digests leaks nothing by its time. */
export const holdsMetricsKey = ({ settings: { metricsKey } }: Gate, request: Request): boolean =>
  metricsKey !== undefined && sha256(request.headers.authorization ?? '') === sha256(`Bearer ${metricsKey}`);

export async function admit(
  gate: Gate,
  request: Request,
  response: Response,
  requirement: Requirement,
  writes: boolean,
  path = '',
): Promise<Caller> {
  const caller = await identify(gate, request, path);
  response.locals.caller = caller.id;
  await gate.limits.countRequest(limitKey(caller, request));
  const closed = requirement === 'anonymous' && isAnonymous(caller) && !anonymousViewAdmits(gate.settings, request);
  requireRole(caller, closed ? 'reader' : requirement);
  if (writes && caller.readOnly) {
    response.setHeader('WWW-Authenticate', 'Bearer error="insufficient_scope", scope="mcp-registry:write"');
    requireWriteScope(caller);
  }
  return caller;
}
