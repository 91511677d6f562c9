// The search for tools. A caller finds those that they may inspect, and those that `gateway.allow` lets them call.

import { listingsOf } from '../../db/listings.js';
import { showsDetails } from '../../domain/access/access.js';
import { type Caller, hasRole } from '../../domain/access/caller.js';
import { disclose } from '../../domain/access/disclosure.js';
import { type Condition, labelsOf, meets } from '../../domain/catalogue/constraints.js';
import { type Listing, membershipOf, offersOf } from '../../domain/catalogue/listing.js';
import { fromJson } from '../../domain/json-text.js';
import { byName } from '../../domain/trust/offers.js';
import type { Schemas } from '../../generated/api.js';
import { isForModel } from '../../offers/extensions.js';
import type { Member, Scope } from '../../search/corpus.js';
import type { Ranked } from '../../search/scoring.js';
import { listTools, placesOf, rankTools } from '../../search/tool-ranking.js';
import type { Span } from '../../tracing/span.js';
import { readsTools } from '../catalogue/discover.js';
import { permissionsOf } from '../gateway/approval.js';
import type { Registry } from '../registry.js';
import { onEachPart } from '../workload.js';
import { deniedTo } from './denied-tools.js';
import { type Confirmed, placingOf, type Ranker, searchFor } from './searching.js';

/** What one endpoint of a gateway has of the tools that its caller may find. */
export interface ToolNarrowing {
  keeps?(member: Member): boolean;
  filterOf?(serverId: string): ((tool: string) => boolean) | undefined;
}

function rankerOf({ policy }: Registry, servers: Scope, leftOutOf: (member: Member) => number[]): Ranker {
  const scope = servers.tools(leftOutOf);
  return {
    list: () => listTools(scope),
    sees: (name, tool) => tool !== undefined && placesOf(tool, servers.detailsOf(name), scope).length > 0,
    rank: async (goal, clues) => rankTools(goal, servers, scope, await clues, policy.search),
  };
}

async function confirm(
  registry: Registry,
  caller: Caller,
  ranked: Ranked[],
  conditions: Condition[],
  limit: number,
): Promise<Confirmed<Schemas['ToolMatch']>> {
  const { db } = registry.database;
  const confirmed: Confirmed<Schemas['ToolMatch']> = { matches: [], outdated: false };

  async function confirmAt(listing: Listing, batch: Ranked[]): Promise<[Ranked, Schemas['ToolMatch']][]> {
    const { name: serverId, capabilityVersion } = listing.entry;
    const own = batch.filter(({ member }) => member.name === serverId);
    const shown = disclose(listing.entry, caller, registry.policy);
    confirmed.outdated ||= own.some(({ member }) => member.capabilityVersion !== capabilityVersion);
    if (!shown?.synopsis || !showsDetails(shown.level)) return [];
    const labels = conditions.length > 0 && labelsOf(fromJson(shown.synopsis));
    if (labels && !conditions.every((condition) => meets(labels, condition))) return [];
    const wanted = new Set(own.map(({ tool }) => tool));
    const approved = offersOf(listing, 'tools', membershipOf(caller, listing)).filter(
      (tool) => wanted.has(tool.name) && isForModel(tool),
    );
    const tools = byName(approved);
    const deprecated = shown.status === 'deprecated' || undefined;
    return own.flatMap((one) => {
      const tool = tools.get(one.tool as string);
      return tool ? [[one, { serverId, tool, ...placingOf(one), deprecated }]] : [];
    });
  }

  // Each batch is twice the last, so that few are needed where many are refused.
  for (
    let start = 0, size = limit;
    start < ranked.length && confirmed.matches.length < limit;
    start += size, size *= 2
  ) {
    const batch = ranked.slice(start, start + size);
    const names = [...new Set(batch.map(({ member }) => member.name))];
    const current = new Map<Ranked, Schemas['ToolMatch']>();
    const confirmPart = async (part: string[]): Promise<[Ranked, Schemas['ToolMatch']][][]> =>
      Promise.all((await listingsOf(db, part)).map((listing) => confirmAt(listing, batch)));
    for await (const part of onEachPart(db, names, confirmPart))
      for (const [one, match] of part.flat()) current.set(one, match);
    confirmed.matches = [...confirmed.matches, ...batch.flatMap((one) => current.get(one) ?? [])].slice(0, limit);
  }
  return confirmed;
}

export async function searchTools(
  registry: Registry,
  caller: Caller,
  request: Schemas['SearchRequest'],
  { span, ...narrowing }: ToolNarrowing & { span?: Span } = {},
): Promise<Schemas['ToolSearchResult']> {
  const permissionAt =
    registry.gateway && hasRole(caller, 'reader') ? await permissionsOf(registry, caller) : undefined;
  const isInspector = hasRole(caller, 'inspector');
  const mayFind = (name: string): boolean =>
    isInspector || permissionAt?.(name) === 'allowed' || readsTools(caller, name);
  const deniedIn = await deniedTo(registry, caller);
  function leftOutOf({ name, tools }: Member): number[] {
    if (!tools) return [];
    const denied = deniedIn(tools);
    const barred = denied.length > 0 && !request.callable && readsTools(caller, name) ? [] : denied;
    const keeps = narrowing.filterOf?.(name);
    return keeps ? [...barred, ...tools.names.flatMap((tool, index) => (keeps(tool) ? [] : index))] : barred;
  }
  const result = await searchFor(registry, caller, request, {
    name: 'tools',
    parent: span,
    keeps: (member) => member.tools !== undefined && (narrowing.keeps?.(member) ?? true) && mayFind(member.name),
    rankerIn: (_, scope) => rankerOf(registry, scope, leftOutOf),
    confirm: (...confirming) => confirm(registry, caller, ...confirming),
  });
  const shown = [result, ...(result.steps ?? [])].flatMap(({ matches }) => matches.map(({ serverId }) => serverId));
  if (shown.length > 0) registry.readLog.add('tools', caller, [...new Set(shown)]);
  return { generatedAt: new Date().toISOString(), ...result };
}
