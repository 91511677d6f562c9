// A product's allow list of what is served to the caller.

import pLimit from 'p-limit';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { rulesAbout } from '../../domain/access/calling.js';
import { fromJson } from '../../domain/json-text.js';
import type { Schemas } from '../../generated/api.js';
import { AllowListBuilder, type Product } from '../../launch/allow-lists.js';
import { gatewayUrlOf, hasFixedRemote, throughGateway } from '../../launch/hosted.js';
import { gatewayOf } from '../gateway/parts.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';
import { listServers } from './browse.js';

/** Each reads the whole catalogue, so they are made one at a time. */
const inTurn = pLimit(1);

export async function getAllowList(
  registry: Registry,
  caller: Caller,
  product: Product,
  { collection: collectionId, gateway }: { collection?: string; gateway?: boolean },
): Promise<Schemas['AllowListReport']> {
  requireRole(caller, 'anonymous');
  const allow = gateway ? gatewayOf(registry).allow : undefined;
  const viaGateway = (server: Schemas['ServerJson'], url: string): Schemas['ServerJson'] =>
    throughGateway(server, url, registry.issuers.length > 0);
  return inTurn(async () => {
    const builder = new AllowListBuilder(product);
    const query = { limit: 100, version: builder.takesLatestOnly ? 'latest' : undefined };
    let cursor: string | undefined;
    do {
      const { servers, metadata } = await listServers(registry, caller, { ...query, cursor }, collectionId);
      await takeTurn();
      for (const entry of servers) {
        const server = fromJson(entry.server);
        if ('level' in entry && entry.level === 'stub') builder.add(server, 'Its details are restricted to its groups');
        else if (!allow || !server.remotes?.length) builder.add(server);
        else if (hasFixedRemote(server) && rulesAbout(allow, server.name).length > 0)
          builder.add({
            ...viaGateway(server, gatewayUrlOf(registry.publicUrl, server.name)),
            packages: server.packages,
          });
        else builder.add({ ...server, remotes: [] }, 'The gateway does not serve its remotes');
      }
      cursor = metadata.nextCursor;
    } while (cursor);
    if (allow) {
      const url = `${registry.publicUrl}/gateway${collectionId === undefined ? '' : `/collections/${collectionId}`}/mcp`;
      builder.add(
        viaGateway({ name: 'internal.lookout/gateway', description: "Lookout's gateway", version: '1.0.0' }, url),
      );
    }
    return { list: builder.list, leftOut: builder.leftOut };
  });
}
