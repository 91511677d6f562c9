// A product's allow list of what is served to the caller.

import pLimit from 'p-limit';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { fromJson } from '../../domain/json-text.js';
import type { Schemas } from '../../generated/api.js';
import { AllowListBuilder, type Product } from '../../launch/allow-lists.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';
import { type EntryPage, listServers } from './browse.js';
import { endpointsFor, type Preference, usesHostedGateway, waysInto } from './ways-in.js';

/** Each reads the whole catalogue, so they are made one at a time. */
const inTurn = pLimit(1);

export async function getAllowList(
  registry: Registry,
  caller: Caller,
  product: Product,
  { collection: collectionId, ...preference }: Preference & { collection?: string },
): Promise<Schemas['AllowListReport']> {
  requireRole(caller, 'anonymous');
  const isHosted = usesHostedGateway(registry, preference);
  async function itemOf(entry: EntryPage['servers'][number]): Promise<Parameters<AllowListBuilder['add']>> {
    const server = fromJson(entry.server);
    if ('level' in entry && entry.level === 'stub') return [server, 'Its details are restricted to its groups'];
    const waysIn = await waysInto(registry, server, preference);
    const lostRemotes = server.remotes?.length && !waysIn.gateway && waysIn.remotes.length === 0;
    return [{ ...server, ...waysIn }, lostRemotes ? 'The gateway does not serve its remotes' : undefined];
  }
  return inTurn(async () => {
    const builder = new AllowListBuilder(product);
    const query = { limit: 100, version: builder.takesLatestOnly ? 'latest' : undefined };
    let cursor: string | undefined;
    do {
      const { servers, metadata } = await listServers(registry, caller, { ...query, cursor }, collectionId);
      await takeTurn();
      for (const item of await Promise.all(servers.map(itemOf))) builder.add(...item);
      cursor = metadata.nextCursor;
    } while (cursor);
    if (isHosted) for (const endpoint of await endpointsFor(registry, caller, collectionId)) builder.add(endpoint);
    return { list: builder.list, leftOut: builder.leftOut };
  });
}
