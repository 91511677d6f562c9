// Finding servers and tools at the hosted gateway: in the whole catalogue, or in a collection that offers search.

import type { Collection } from '../../domain/catalogue/collection.js';
import { RegistryError } from '../../domain/errors.js';
import { fromJson } from '../../domain/json-text.js';
import { matchesAny } from '../../offers/patterns.js';
import { getSynopsis } from '../../registry/catalogue/browse.js';
import { requireInCollection } from '../../registry/catalogue/collections.js';
import { permissionsOf } from '../../registry/gateway/approval.js';
import { search } from '../../registry/search/search.js';
import { searchTools } from '../../registry/search/tool-search.js';
import type { Span } from '../../tracing/span.js';
import type { Directory, Enabling } from '../endpoint.js';
import { Refusal } from '../errors.js';
import type { EnabledServers } from './enabling.js';
import { prospectOf } from './prospect.js';
import type { Client } from './server.js';

interface Searcher extends Client, Pick<Directory, 'reach'> {
  span: Span;
  enabled?: EnabledServers;
  /** Counts the request towards its caller's rate, once. */
  count(): Promise<void>;
}

const MOST_MATCHES = 50;

/** For a model, which is told of the registry's refusals in a tool's result. */
const asRefusal = (error: unknown): never => {
  if (!(error instanceof RegistryError) || ['unavailable', 'rate_limited'].includes(error.code)) throw error;
  throw new Refusal(error.code === 'not_found' ? 'The registry has no such approved server.' : `${error.message}.`);
};

export function directoryOf(endpoint: Searcher, collection: Collection | undefined): Directory {
  const { gateway, http, enabled, span } = endpoint;
  const { registry, parts, bus, goals, limiters } = gateway;
  const { caller } = http;

  /** These are no calls to a server, and count towards the caller's limits all the same. */
  async function limited<T>(work: () => Promise<T>): Promise<T> {
    await endpoint.count();
    return limiters.otherRequests.within(caller.id, work).catch(asRefusal);
  }

  async function findTools(request: Parameters<typeof searchTools>[2]): ReturnType<typeof searchTools> {
    const permissionAt = await permissionsOf(registry, caller);
    return searchTools(
      registry,
      caller,
      { ...request, collection: collection?.id },
      {
        span,
        // Whoever may review a tool that is limited to groups may still not call it.
        keeps: ({ name, remotes, audience: { group } }) =>
          remotes.length > 0 &&
          (group === undefined || caller.groups.includes(group)) &&
          ['allowed', 'on_request'].includes(permissionAt(name)),
        filterOf(serverId) {
          const patterns = collection?.tools?.[serverId];
          return patterns && ((tool) => matchesAny(patterns, tool));
        },
      },
    );
  }

  const enabling: Enabling | undefined = enabled && {
    unusedSeconds: parts.limits.unusedSeconds,
    isShared: true,
    enable: (name, tools) => limited(async () => ({ server: await enabled.enable(name, tools) })),
    disable: (name) => limited(() => enabled.disable(name)),
  };

  return {
    enabling,
    search: (request, toolCount) =>
      limited(async () => {
        const [servers, tools] = await Promise.all([
          search(
            registry,
            caller,
            { ...request, collection: collection?.id },
            { keeps: ({ remotes }) => remotes.length > 0, span },
          ),
          findTools({ ...request, limit: Math.min(3 * toolCount, MOST_MATCHES) }),
        ]);
        return { servers, tools };
      }),
    toolsOf: (serverId, query) =>
      limited(() => findTools({ query, servers: [serverId], split: false, limit: MOST_MATCHES })),
    describe: (name) =>
      limited(async () => {
        if (collection) await requireInCollection(registry, caller, collection.id, name);
        return fromJson((await getSynopsis(registry, caller, name)).synopsis);
      }),
    prospectOf: (serverId) => prospectOf(endpoint, serverId),
    reach: (serverId) => endpoint.reach(serverId),
    async onFound(found) {
      const { learn, keepsGoals } = registry.policy.search;
      // Messages to other replicas are stored for some seconds, so a goal goes there only if goals may be kept.
      if (learn && keepsGoals) await bus.announce(caller.id, { type: 'found', found });
      else if (learn) goals.note(caller.id, found);
    },
  };
}
