// What the hosted gateway's use cases work with.
import { LRUCache } from 'lru-cache';
import { type Fetch, fetchOver, requireSameOrigin, type Send, sendThrough } from '../../connector/send.js';
import type { CallRule } from '../../domain/access/calling.js';
import { Sealer } from '../../domain/access/sealer.js';
import { RegistryError } from '../../domain/errors.js';
import { guardedAgent, type Reach, requireAdmitted } from '../../outbound/guarded-fetch.js';
import type { ProbeCredential } from '../../outbound/probe/credentials.js';
import type { Registry } from '../registry.js';

export interface GatewaySettings {
  allow: CallRule[];
  /** What servers may ask of clients. */
  questions: ('elicitation' | 'sampling' | 'roots')[];
  credentials: ProbeCredential[];
  /** Those that the operator has registered at an issuer. */
  clients: { issuer: string; namespaces: string[]; clientId: string; clientSecret?: string }[];
  limits: {
    timeoutSeconds: number;
    longestCallSeconds: number;
    maxRequestBytes: number;
    maxResultBytes: number;
    callerCallsAtOnce: number;
    callerStreams: number;
    serverCallsAtOnce: number;
    /** 0 for no limit. */
    callerCallsAMinute: number;
    serverCallsAMinute: number;
  };
  keepDays: number;
}

export interface GatewayParts extends GatewaySettings {
  sealer: Sealer;
  /** To MCP servers. */
  send: Send;
  /** To issuers, and for metadata. */
  fetch: Fetch;
  /** The renewals of tokens that this replica is waiting for. */
  renewals: Map<string, Promise<void>>;
  close(): Promise<void>;
  remembered: LRUCache<string, { generation: number; value: Promise<unknown> }>;
}

export const ISSUER_TIMEOUT_MS = 10_000;
/** A probe's health moves with an event, so this bounds only what is kept in vain. */
const REMEMBERED_MS = 60_000;

export function createGatewayParts(settings: GatewaySettings, secrets: string[], reach: Reach): GatewayParts {
  const agent = guardedAgent(reach);
  const admitted = new LRUCache<string, true>({ max: 1000 });
  function admit(url: URL, from?: URL): void {
    if (admitted.has(url.href)) return;
    requireAdmitted(reach.allowList, url, from);
    admitted.set(url.href, true);
  }
  return {
    ...settings,
    sealer: new Sealer(secrets),
    send: sendThrough(agent, (url, from) => {
      admit(url, from);
      requireSameOrigin(url, from);
    }),
    fetch: fetchOver(sendThrough(agent, admit), ISSUER_TIMEOUT_MS),
    renewals: new Map(),
    close: () => agent.destroy(),
    remembered: new LRUCache({ max: 20_000, ttl: REMEMBERED_MS }),
  };
}

export function gatewayOf({ gateway }: Registry): GatewayParts {
  if (!gateway)
    throw new RegistryError(
      'not_found',
      'The hosted gateway is off. An operator turns it on with LOOKOUT_GATEWAY_SECRET',
    );
  return gateway;
}

const confirmations = new WeakMap<Registry, Promise<void>>();

/** A replica that cannot tell whether it has missed a revocation makes no call. */
export async function currentGeneration(registry: Registry): Promise<number> {
  const { head, database } = registry;
  if (head.generation === undefined) {
    const confirming =
      confirmations.get(registry) ?? head.confirm(database.db).finally(() => confirmations.delete(registry));
    confirmations.set(registry, confirming);
    await confirming;
  }
  const { generation } = head;
  if (generation !== undefined) return generation;
  throw new RegistryError('unavailable', 'This replica cannot confirm that it is current', { retryAfterSeconds: 1 });
}

/** What `read` gives, read again once the event log has moved. */
export function whileCurrent<Value>(registry: Registry, key: string, read: () => Promise<Value>): Promise<Value> {
  const { remembered } = gatewayOf(registry);
  function at(generation: number): Promise<Value> {
    const known = remembered.get(key);
    if (known?.generation === generation) return known.value as Promise<Value>;
    const value = read();
    remembered.set(key, { generation, value });
    value.catch(() => remembered.delete(key));
    return value;
  }
  const { generation } = registry.head;
  return generation === undefined ? currentGeneration(registry).then(at) : at(generation);
}
