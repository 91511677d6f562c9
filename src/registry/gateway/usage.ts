// Who has called what through the hosted gateway. An owner sees its own servers.
import { z } from 'zod';
import { type CallFilter, findCalls } from '../../db/calls.js';
import { listingsOf } from '../../db/listings.js';
import { callableNames, type Tallies, type Tally, tallyCalls } from '../../db/usage-report.js';
import { DAY_MS } from '../../db/usage-roll-up.js';
import { reachOf } from '../../domain/access/access.js';
import { type Caller, hasRole, requireRole } from '../../domain/access/caller.js';
import { rulesAbout } from '../../domain/access/calling.js';
import { LONGEST_LOGGED_NAME } from '../../domain/call-log.js';
import { offersOf } from '../../domain/catalogue/listing.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { cut } from '../../domain/text.js';
import type { operations, Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { onEachPart } from '../workload.js';

type UsageQuery = NonNullable<operations['getUsage']['parameters']['query']>;
type CallsQuery = NonNullable<operations['listCalls']['parameters']['query']>;

const USUAL_DAYS = 30;
const USUAL_ROWS = 100;
/** A later time cannot be written as a timestamp. */
const LAST_TIME = Date.parse('9999-12-31T23:59:59Z');
const NO_CALLS: Tally = { calls: 0, failed: 0, refused: 0, callers: 0, ms: 0, lastAt: 0 };

async function filterFor({ gateway, readLog }: Registry, caller: Caller, query: UsageQuery): Promise<CallFilter> {
  requireRole(caller, 'overseer');
  readLog.addOnce('usage', caller);
  await gateway?.usageLog.flush();
  const [since, until] = [query.since, query.until].map((time) => (time === undefined ? undefined : Date.parse(time)));
  return { reach: reachOf(caller), name: query.server, tool: query.tool, actor: query.caller, since, until };
}

const iso = (time: number): string => new Date(time).toISOString();

const shown = ({ calls, failed, refused, callers, ms, lastAt }: Tally): Schemas['UsageTally'] => ({
  calls,
  failed,
  refused,
  callers,
  meanMs: calls > 0 ? Math.round(ms / calls) : 0,
  lastAt: calls > 0 ? iso(lastAt) : undefined,
});

const busiestFirst = <Row extends Tally>(rows: Row[], labelOf: (row: Row) => string): Row[] =>
  rows.sort((a, b) => b.calls - a.calls || (labelOf(a) < labelOf(b) ? -1 : 1));

/** The servers that `gateway.allow` names and nobody has called, and then the uncalled tools of the others. */
async function unusedIn(
  registry: Registry,
  filter: CallFilter,
  groups: Tallies['groups'],
): Promise<{ unused: Schemas['Usage']['unused']; notAdmitted: number }> {
  const { db } = registry.database;
  const allow = registry.gateway?.allow ?? [];
  const used = groups.filter(({ name, calls, refused }) => name !== null && calls > refused);
  const usedNames = new Set(used.map(({ name }) => name));
  const usedTools = new Set(used.map(({ name, tool }) => `${name} ${tool ?? ''}`));
  const names = await callableNames(db, filter);
  const uncalled = names.filter((name) => !usedNames.has(name));
  const unused: Schemas['Usage']['unused'] = uncalled
    .filter((name) => rulesAbout(allow, name).length > 0)
    .map((serverId) => ({ serverId }));
  const notAdmitted = uncalled.length - unused.length;
  const toolsOf = async (part: string[]): Promise<{ serverId: string; tool: string }[]> =>
    (await listingsOf(db, part)).flatMap((listing) =>
      offersOf(listing, 'tools', 'all').map(({ name }) => ({ serverId: listing.entry.name, tool: name })),
    );
  for await (const tools of onEachPart(
    db,
    names.filter((name) => usedNames.has(name)),
    toolsOf,
  ))
    for (const one of tools)
      if (!usedTools.has(`${one.serverId} ${cut(one.tool, LONGEST_LOGGED_NAME)}`)) unused.push(one);
  return { unused, notAdmitted };
}

export async function getUsage(registry: Registry, caller: Caller, query: UsageQuery): Promise<Schemas['Usage']> {
  const given = await filterFor(registry, caller, query);
  const since = given.since ?? (given.until ?? Date.now()) - USUAL_DAYS * DAY_MS;
  const filter = { ...given, since: Math.min(Math.max(since, 0), LAST_TIME) };
  const { limit = USUAL_ROWS } = query;
  const tally = (tool?: string): Promise<Tallies> =>
    registry.database.transaction((tx) => tallyCalls(tx, { ...filter, tool }), 'snapshot');
  const { groups, callers } = await tally(filter.tool);
  const { unused, notAdmitted } = await unusedIn(
    registry,
    filter,
    filter.tool === undefined ? groups : (await tally()).groups,
  );
  const ofNames = busiestFirst(
    groups.filter(({ name }) => name !== null),
    ({ name, tool }) => `${name} ${tool}`,
  );
  const servers = ofNames
    .filter(({ tool }) => tool === null)
    .map((row) => ({ serverId: `${row.name}`, ...shown(row) }));
  const tools = ofNames.flatMap((row) => (row.tool ? { serverId: `${row.name}`, tool: row.tool, ...shown(row) } : []));
  return {
    gatewayOn: !!registry.gateway,
    keepDays: registry.gateway?.keepDays,
    since: iso(filter.since),
    total: shown(groups.find(({ name, day }) => name === null && day === null) ?? NO_CALLS),
    servers: servers.slice(0, limit),
    tools: tools.slice(0, limit),
    callers: busiestFirst(callers, ({ id }) => id)
      .slice(0, limit)
      .map((row) => ({ caller: { id: row.id, name: row.name }, ...shown(row) })),
    days: groups
      .filter(({ day }) => day !== null)
      .sort((a, b) => a.lastAt - b.lastAt)
      .map((row) => ({ day: iso(row.lastAt).slice(0, 10), ...shown(row) })),
    unused: unused.slice(0, limit),
    counts: {
      servers: servers.length,
      tools: tools.length,
      callers: callers.length,
      unused: unused.length,
      notAdmitted,
    },
  };
}

export async function listCalls(registry: Registry, caller: Caller, query: CallsQuery): Promise<Schemas['CallPage']> {
  const before = decodeCursor(query.cursor, z.int());
  const filter = { ...(await filterFor(registry, caller, query)), actorId: query.callerId, rule: query.rule, before };
  const size = pageSize(query.limit);
  const { items, metadata } = pageOf(await findCalls(registry.database.db, filter, size + 1), size, ({ id }) => id);
  const calls = items.map((row) => ({
    id: row.id,
    at: iso(row.at),
    caller: { id: row.actorId, name: row.actorName },
    serverId: row.name,
    method: row.method,
    tool: row.tool ?? undefined,
    uri: row.uri ?? undefined,
    outcome: row.outcome,
    reason: row.reason ?? undefined,
    ms: row.ms,
    // Where a person works from is not for a server's owner to know.
    client: {
      name: row.clientName ?? undefined,
      address: (hasRole(caller, 'reviewer') && row.clientAddress) || undefined,
    },
    requestId: row.requestId ?? undefined,
    judgement: row.judgement ?? undefined,
    reported: row.reported ?? undefined,
  }));
  return { calls, metadata };
}
