// A product's allow list of what is served to the caller.

import pLimit from 'p-limit';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { fromJson } from '../../domain/json-text.js';
import type { Schemas } from '../../generated/api.js';
import { AllowListBuilder, type Product } from '../../launch/allow-lists.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';
import { listServers } from './browse.js';

/** Each reads the whole catalogue, so they are made one at a time. */
const inTurn = pLimit(1);

export async function getAllowList(
  registry: Registry,
  caller: Caller,
  product: Product,
  collectionId: string | undefined,
): Promise<Schemas['AllowListReport']> {
  requireRole(caller, 'anonymous');
  return inTurn(async () => {
    const builder = new AllowListBuilder(product);
    const query = { limit: 100, version: builder.takesLatestOnly ? 'latest' : undefined };
    let cursor: string | undefined;
    do {
      const { servers, metadata } = await listServers(registry, caller, { ...query, cursor }, collectionId);
      await takeTurn();
      for (const { server } of servers) builder.add(fromJson(server));
      cursor = metadata.nextCursor;
    } while (cursor);
    return { list: builder.list, leftOut: builder.leftOut };
  });
}
