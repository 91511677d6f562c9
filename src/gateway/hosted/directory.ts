// The hosted gateway's three endpoints, and the servers that a caller has at each.
import type { Params } from '../../connector/messages.js';
import { deleteEnabled, enabledBy, insertEnabled } from '../../db/enabled.js';
import { mayCall } from '../../domain/access/calling.js';
import { sha256 } from '../../domain/digest.js';
import { RegistryError } from '../../domain/errors.js';
import { fromJson } from '../../domain/json-text.js';
import { getSynopsis } from '../../registry/catalogue/browse.js';
import { callableIn, isWithdrawal, MOST_SERVERS } from '../../registry/gateway/approval.js';
import { gatewayOf } from '../../registry/gateway/parts.js';
import type { Registry } from '../../registry/registry.js';
import { search } from '../../registry/search/search.js';
import type { Switches } from '../capability-tools.js';
import { NotConnected, Refusal } from '../errors.js';
import { foundIn } from '../recent-goals.js';
import { defaultPrefixOf, type Link } from '../upstream/upstream.js';
import type { Links, Visitor } from './upstream-pool.js';

/** With neither a server nor a collection, it has what the caller has enabled. */
export interface Endpoint {
  path: string;
  server?: string;
  collection?: string;
}

/** Editors remember a person's consent by a tool's name, so two servers never share a prefix. */
function prefixAmong(name: string, isTaken: (prefix: string) => boolean): string {
  const plain = defaultPrefixOf(name);
  return isTaken(plain) ? `${plain.slice(0, 23)}_${sha256(name).slice(0, 8)}` : plain;
}

async function membersOf(
  registry: Registry,
  { caller }: Visitor,
  { collection }: Endpoint,
): Promise<{ name: string; prefix: string }[]> {
  if (collection === undefined) return enabledBy(registry.database.db, caller.id);
  const names = await callableIn(registry, caller, collection);
  const plain = names.map(defaultPrefixOf);
  return names.map((name) => ({
    name,
    prefix: prefixAmong(name, (prefix) => plain.indexOf(prefix) !== plain.lastIndexOf(prefix)),
  }));
}

/** `offer` narrows them to those that can have a tool or a prompt of that name. */
export async function linksAt(
  registry: Registry,
  links: Links,
  visitor: Visitor,
  endpoint: Endpoint,
  offer?: string,
): Promise<Link[]> {
  if (endpoint.server !== undefined) return [await links.linkFor(visitor, endpoint.server)];
  const found: Link[] = [];
  for (const { name, prefix } of await membersOf(registry, visitor, endpoint)) {
    if (offer !== undefined && !offer.startsWith(`${prefix}__`)) continue;
    await links.linkFor(visitor, name, prefix).then(
      (link) => found.push(link),
      (error) => isWithdrawal(error) || Promise.reject(error),
    );
  }
  return found;
}

/** For a model, which is told of the registry's refusals in a tool's result. */
const asRefusal = (error: unknown): never => {
  if (!(error instanceof RegistryError) || ['unavailable', 'rate_limited'].includes(error.code)) throw error;
  throw new Refusal(error.code === 'not_found' ? 'The registry has no such approved server.' : `${error.message}.`);
};

export function switchesFor(
  registry: Registry,
  links: Links,
  visitor: Visitor,
  tell: (method: string, params?: Params) => Promise<void>,
): Switches {
  const [{ db }, { caller }] = [registry.database, visitor];
  async function enable(name: string): Promise<Link> {
    const enabled = await enabledBy(db, caller.id);
    const known = enabled.find((one) => one.name === name);
    if (!known && enabled.length >= MOST_SERVERS)
      throw new Refusal(`${MOST_SERVERS} servers are enabled already. Disable one.`);
    const prefix = known?.prefix ?? prefixAmong(name, (plain) => enabled.some((one) => one.prefix === plain));
    const link = await links.linkFor(visitor, name, prefix);
    await link.fresh('tools').catch((error) => error instanceof NotConnected || Promise.reject(error));
    if (!known) await insertEnabled(db, { userId: caller.id, name, prefix }).then(() => tell('switched'));
    return link;
  }
  return {
    async search(request) {
      const result = await search(registry, caller, request).catch(asRefusal);
      if (registry.policy.search.learn) await tell('found', { found: foundIn(request, result) });
      return result;
    },
    describe: (name) => getSynopsis(registry, caller, name).then(({ synopsis }) => fromJson(synopsis), asRefusal),
    stateOf: (name) => (mayCall(gatewayOf(registry).allow, caller, name) ? 'can_be_enabled' : 'not_allowed'),
    enable: (name) => enable(name).catch(asRefusal),
    async disable(name) {
      const wasEnabled = await deleteEnabled(db, caller.id, name);
      if (wasEnabled) await tell('switched');
      return wasEnabled;
    },
  };
}
