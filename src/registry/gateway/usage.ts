// Who has called what through the hosted gateway. An owner sees its own servers.
import { z } from 'zod';
import { type CallFilter, calledTools, findCalls, type Tally, tallyCalls, uncalledNames } from '../../db/calls.js';
import { listingsOf } from '../../db/listings.js';
import { reachOf } from '../../domain/access/access.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { rulesAbout } from '../../domain/access/calling.js';
import { offersOf } from '../../domain/catalogue/listing.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { cut, storable } from '../../domain/text.js';
import type { operations, Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { onEachPart } from '../workload.js';

type UsageQuery = NonNullable<operations['getUsage']['parameters']['query']>;
type CallsQuery = NonNullable<operations['listCalls']['parameters']['query']>;

const DAY_MS = 86_400_000;
const [USUAL_DAYS, USUAL_ROWS, MOST_DAYS] = [30, 100, 3660];
const LONGEST_TOOL = 200;
/** A later time cannot be written as a timestamp. */
const LAST_TIME = Date.parse('9999-12-31T23:59:59Z');

export function recordCall(
  { usageLog, metrics }: Registry,
  caller: Caller,
  {
    name,
    method,
    tool,
    outcome,
    ms,
  }: { name: string; method: string; tool?: string; outcome: Schemas['CallOutcome']; ms: number },
): void {
  metrics.gatewayCalls.inc({ server: name, outcome });
  metrics.gatewayCallSeconds.observe(ms / 1000);
  const [actorId, actorName, kept] = [
    storable(caller.id),
    storable(caller.name),
    tool && storable(cut(tool, LONGEST_TOOL)),
  ];
  usageLog.push({ at: Date.now(), actorId, actorName, name, method, tool: kept ?? null, outcome, ms: Math.round(ms) });
}

async function filterFor({ usageLog }: Registry, caller: Caller, query: UsageQuery): Promise<CallFilter> {
  requireRole(caller, 'overseer');
  await usageLog.flush();
  const [since, until] = [query.since, query.until].map((time) => (time === undefined ? undefined : Date.parse(time)));
  return { reach: reachOf(caller), name: query.server, tool: query.tool, actor: query.caller, since, until };
}

const iso = (time: number): string => new Date(time).toISOString();

const shown = ({ calls, failed, refused, callers, meanMs, lastAt }: Tally): Schemas['UsageTally'] => ({
  calls,
  failed,
  refused,
  callers,
  meanMs,
  lastAt: calls > 0 ? iso(lastAt) : undefined,
});

/** The servers that `gateway.allow` names and nobody has called, and then the uncalled tools of the others. */
async function unusedIn(registry: Registry, filter: CallFilter): Promise<Schemas['Usage']['unused']> {
  const [{ db }, allow] = [registry.database, registry.gateway?.allow ?? []];
  const unused: Schemas['Usage']['unused'] = (await uncalledNames(db, filter))
    .filter((name) => rulesAbout(allow, name).length > 0)
    .map((serverId) => ({ serverId }));
  const called = await calledTools(db, filter);
  const keys = new Set(called.map(({ name, tool }) => `${name} ${tool}`));
  const toolsOf = async (names: string[]): Promise<{ serverId: string; tool: string }[]> =>
    (await listingsOf(db, names)).flatMap((listing) =>
      offersOf(listing, 'tools', 'all').map(({ name }) => ({ serverId: listing.entry.name, tool: name })),
    );
  for await (const tools of onEachPart(db, [...new Set(called.map(({ name }) => name))], toolsOf))
    for (const one of tools) if (!keys.has(`${one.serverId} ${cut(one.tool, LONGEST_TOOL)}`)) unused.push(one);
  return unused;
}

export async function getUsage(registry: Registry, caller: Caller, query: UsageQuery): Promise<Schemas['Usage']> {
  const given = await filterFor(registry, caller, query);
  const since = given.since ?? (given.until ?? Date.now()) - USUAL_DAYS * DAY_MS;
  const filter = { ...given, since: Math.min(Math.max(since, 0), LAST_TIME) };
  const [{ db }, { limit = USUAL_ROWS }] = [registry.database, query];
  const [all] = await tallyCalls(db, filter, 'all', 1);
  const servers = await tallyCalls(db, filter, 'server', limit);
  const tools = await tallyCalls(db, filter, 'tool', limit);
  const callers = await tallyCalls(db, filter, 'caller', limit);
  const days = await tallyCalls(db, filter, 'day', MOST_DAYS);
  const unused = await unusedIn(registry, { ...filter, tool: undefined });
  const [serverCount = 0, toolCount = 0, callerCount = 0] = [servers, tools, callers].map((rows) => rows[0]?.groups);
  return {
    gatewayOn: !!registry.gateway,
    keepDays: registry.gateway?.keepDays,
    since: iso(filter.since),
    total: shown(all as Tally),
    servers: servers.map((row) => ({ serverId: row.name, ...shown(row) })),
    tools: tools.map((row) => ({ serverId: row.name, tool: row.tool, ...shown(row) })),
    callers: callers.map((row) => ({ caller: { id: row.actorId, name: row.actorName }, ...shown(row) })),
    days: days.sort((a, b) => a.lastAt - b.lastAt).map((row) => ({ day: iso(row.lastAt).slice(0, 10), ...shown(row) })),
    unused: unused.slice(0, limit),
    counts: { servers: serverCount, tools: toolCount, callers: callerCount, unused: unused.length },
  };
}

export async function listCalls(registry: Registry, caller: Caller, query: CallsQuery): Promise<Schemas['CallPage']> {
  const before = decodeCursor(query.cursor, z.int());
  const filter = { ...(await filterFor(registry, caller, query)), actorId: query.callerId, before };
  const size = pageSize(query.limit);
  const { items, metadata } = pageOf(await findCalls(registry.database.db, filter, size + 1), size, ({ id }) => id);
  const calls = items.map(({ id, at, actorId, actorName, name, method, tool, outcome, ms }) => ({
    id,
    at: iso(at),
    caller: { id: actorId, name: actorName },
    serverId: name,
    method,
    tool: tool ?? undefined,
    outcome,
    ms,
  }));
  return { calls, metadata };
}
