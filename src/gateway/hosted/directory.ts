// Finding and enabling servers at the hosted gateway.
import { deleteEnabled, enabledBy, insertEnabled } from '../../db/enabled.js';
import type { Permission } from '../../domain/access/calling.js';
import { RegistryError } from '../../domain/errors.js';
import { fromJson } from '../../domain/json-text.js';
import { getSynopsis } from '../../registry/catalogue/browse.js';
import { approvalFor, MOST_SERVERS, permissionsOf } from '../../registry/gateway/approval.js';
import { learn } from '../../registry/search/learning.js';
import { search } from '../../registry/search/search.js';
import type { Directory, Server } from '../endpoint.js';
import { Refusal } from '../errors.js';
import { foundIn } from '../recent-goals.js';
import { viewOf } from '../views.js';
import { ignore } from '../waiting.js';
import { type Client, HostedServer } from './server.js';

const STATES: Record<Permission, string> = {
  allowed: 'can_be_enabled',
  on_request: 'needs_access',
  not_allowed: 'not_allowed',
  out_of_scope: 'not_allowed',
};

/** For a model, which is told of the registry's refusals in a tool's result. */
const asRefusal = (error: unknown): never => {
  if (!(error instanceof RegistryError) || ['unavailable', 'rate_limited'].includes(error.code)) throw error;
  throw new Refusal(error.code === 'not_found' ? 'The registry has no such approved server.' : `${error.message}.`);
};

export function directoryOf(client: Client): Directory {
  const { gateway, http, opener } = client;
  const { registry, bus, goals, names, limiters } = gateway;
  const { db } = registry.database;
  const { caller } = http;

  async function enable(name: string): Promise<Server> {
    await approvalFor(registry, caller, name);
    const enabled = await enabledBy(db, caller.id);
    const isNew = !enabled.includes(name);
    if (isNew && enabled.length >= MOST_SERVERS)
      throw new Refusal(`${MOST_SERVERS} servers are enabled already. Disable one.`);
    const { prefixes } = await names.withPrefixes({ userId: caller.id, collection: '' }, [name]);
    const server = new HostedServer({ ...client, includes: async () => true }, name, prefixes.get(name));
    await viewOf(server, 'tools', opener, 'fresh');
    if (isNew) await insertEnabled(db, caller.id, name).then(() => bus.announce(caller.id, { type: 'enabled' }));
    return server;
  }

  /** These are no calls to a server, and count towards the caller's limits all the same. */
  async function limited<T>(work: () => Promise<T>): Promise<T> {
    await limiters.callers.count(caller.id);
    return limiters.otherRequests.within(caller.id, work).catch(asRefusal);
  }

  return {
    async search(request) {
      const result = await limited(() => search(registry, caller, request));
      const { learn: learns, keepsGoals } = registry.policy.search;
      // Messages to other replicas are stored for some seconds, so a goal goes there only if goals may be kept.
      if (learns && keepsGoals) await bus.announce(caller.id, { type: 'found', found: foundIn(request, result) });
      else if (learns) goals.note(caller.id, foundIn(request, result));
      return result;
    },
    describe: (name) => limited(async () => fromJson((await getSynopsis(registry, caller, name)).synopsis)),
    async readStates() {
      const permissionAt = await permissionsOf(registry, caller);
      return (name) => STATES[permissionAt(name)];
    },
    enable: (name) => limited(() => enable(name)),
    disable: (name) =>
      limited(async () => {
        const wasEnabled = await deleteEnabled(db, caller.id, name);
        if (wasEnabled) await bus.announce(caller.id, { type: 'enabled' });
        return wasEnabled;
      }),
    onServed(serverId) {
      const query = goals.take(caller.id, serverId);
      if (query) learn(registry, caller, { query, serverId }).catch(ignore);
    },
  };
}
