// A report has the same numbers however much of the log has been rolled up.
import { expect, test } from 'vitest';
import { saveCalls } from '../../src/db/calls.js';
import { usageCallers } from '../../src/db/schema.js';
import { deleteCallersWithoutUsage, deleteUsageOlderThan, rollUpCalls } from '../../src/db/usage-roll-up.js';
import { X } from '../support/api.js';
import { onBothStacks, registryForSuite } from '../support/registry.js';

const HOUR = 3_600_000;
const MIDNIGHT = Date.now() - (Date.now() % (24 * HOUR));
const OUTCOMES = ['ok', 'ok', 'tool_error', 'refused', 'failed', 'unknown', 'ok'];

/** Over the five days before today. The caller `late` begins on the last of them. */
const CALLS = Array.from({ length: 600 }, (_, index) => {
  const actorName = index > 500 && index % 2 ? 'late' : index < 60 ? 'early' : `user-${index % 11}`;
  return {
    callId: `call-${index}`,
    at: MIDNIGHT - 120 * HOUR + index * 719_000,
    actorId: `key:${actorName}`,
    actorName,
    name: `com.example/s${index % 3}`,
    method: 'tools/call',
    tool: `tool_${index % 4}`,
    outcome: OUTCOMES[index % 7],
    ms: index,
  };
});

const iso = (hours) => new Date(MIDNIGHT + hours * HOUR).toISOString();

const QUERIES = [
  {},
  { since: iso(-100.3), until: iso(-10.7) },
  { since: iso(-48), until: iso(-24) },
  { since: iso(-30.9), until: iso(-30.1) },
  { server: 'com.example/s1', since: iso(-77.5) },
  { caller: 'user-3', tool: 'tool_1' },
  { caller: 'late' },
];

function expectedFor({ since = iso(-999), until = iso(0), server, tool, caller }) {
  const rows = CALLS.filter(
    (call) =>
      call.at >= Date.parse(since) &&
      call.at <= Date.parse(until) &&
      [server ?? call.name, tool ?? call.tool, caller ?? call.actorName].join() ===
        [call.name, call.tool, call.actorName].join(),
  );
  const countsBy = (field) =>
    Object.fromEntries(rows.map((row) => [row[field], rows.filter((other) => other[field] === row[field]).length]));
  return {
    calls: rows.length,
    refused: rows.filter(({ outcome }) => outcome === 'refused').length,
    failed: rows.filter(({ outcome }) => ['failed', 'tool_error'].includes(outcome)).length,
    distinct: Object.keys(countsBy('actorName')).length,
    servers: countsBy('name'),
    callers: countsBy('actorName'),
  };
}

onBothStacks('usage reports', (stack) => {
  const on = registryForSuite({ stack });

  async function reported(query) {
    const { total, servers, callers } = await on.admin.read(`${X}/usage?${new URLSearchParams(query)}`);
    return {
      calls: total.calls,
      refused: total.refused,
      failed: total.failed,
      distinct: total.callers,
      servers: Object.fromEntries(servers.map(({ serverId, calls }) => [serverId, calls])),
      callers: Object.fromEntries(callers.map(({ caller, calls }) => [caller.name, calls])),
    };
  }

  test('are exact before, during and after the roll-up, and forget a caller with their calls', async () => {
    const { database } = on.parts;
    await saveCalls(database.db, CALLS);
    let added = 0;
    for (const most of [0, 250, 1000, 1000]) {
      added += await database.transaction((tx) => rollUpCalls(tx, most));
      for (const query of QUERIES) expect(await reported(query), JSON.stringify(query)).toEqual(expectedFor(query));
    }
    expect(added).toBe(CALLS.filter(({ outcome }) => outcome !== 'unknown').length);

    const names = async () => (await database.db.select().from(usageCallers)).map(({ actorName }) => actorName);
    expect(await names()).toContain('early');
    while (await deleteUsageOlderThan(database.db, 72 * HOUR));
    await database.transaction(deleteCallersWithoutUsage);
    expect(await names()).not.toContain('early');
    expect(await reported({ since: iso(-40) })).toEqual(expectedFor({ since: iso(-40) }));
  });
});
