// Plays one history on a cluster, and checks what came of it.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/services.js';
import { setUp } from './admin.js';
import { callFaults, type Fault, logFaults } from './checks.js';
import type { Cluster } from './cluster.js';
import { asLegacy, Editors } from './editors.js';
import { SERVERS, type Step } from './history.js';
import { ruleFaults } from './rule-checks.js';
import { startServers } from './servers.js';
import { type Call, CUT_OFF_MS, dueAt, SPREAD_MS, type Trace, type Withdrawal } from './trace.js';

const LOG_READINGS = 3;

const confirmationOf = ({ answer }: Call): string | undefined =>
  /#\/confirmations\/(\w+)/.exec(answer?.text ?? '')?.[1];

export async function run(cluster: Cluster, history: Step[]): Promise<{ trace: Trace; faults: Fault[] }> {
  const servers = await startServers();
  try {
    return await play(cluster, servers, history);
  } finally {
    servers.close();
  }
}

async function play(cluster: Cluster, servers: Awaited<ReturnType<typeof startServers>>, history: Step[]) {
  const hasRules = history.some((step) => step.do === 'call' && step.args);
  const admin = await setUp(cluster, servers.urlOf, hasRules);
  const trace: Trace = {
    calls: [],
    receipts: servers.receipts,
    withdrawals: [],
    given: [],
    ruleChanges: [],
    grants: new Map(),
    restricted: new Set(),
  };
  const editors = new Editors(cluster, admin.addresses, trace);
  const running: Promise<unknown>[] = [];
  const holds = new Map<number, Withdrawal>();
  /** A lifting that failed may still take effect, at any time. */
  const inDoubt = new Set<number>();
  const receiptOf = ({ id }: Call) => trace.receipts.find(({ callId }) => callId === id);

  async function take(step: Step): Promise<unknown> {
    if (step.do === 'pause') return sleep(SPREAD_MS);
    if (step.do === 'reply') return editors.replyLate();
    if (step.do === 'unlist') return servers.stopListingTemplate(step.server);
    const replica = await cluster.at(step.replica);
    switch (step.do) {
      case 'call': {
        const begun = await editors.begin(step);
        if (!begun) return;
        running.push(begun.ended);
        if (step.pace === 'slow') return until(() => begun.call.endedAt || receiptOf(begun.call));
        if (step.reply === 'late') return until(() => begun.call.endedAt || begun.call.wasAsked);
        return step.pace === 'background' || begun.ended;
      }
      case 'list':
      case 'follow':
      case 'endSession':
        return editors[step.do](step);
      case 'ping':
        return running.push(editors.request(asLegacy(step), 'ping'));
      case 'enable':
      case 'disable':
        return Promise.all(
          step.servers.map((server) => {
            if (step.do === 'disable') trace.restricted.add(server);
            const params = { name: `capability_${step.do}`, arguments: { serverId: admin.addresses.names[server] } };
            return editors.request({ ...step, endpoint: 'enabled', server }, 'tools/call', params);
          }),
        );
      case 'collect':
        for (const server of SERVERS.keys()) if (!step.servers.includes(server)) trace.restricted.add(server);
        return admin.collect(replica, step.servers);
      case 'block': {
        trace.restricted.add(step.server);
        if (!(await admin.block(replica, step.server, step.offer))) return;
        const covers = (call: Call, server: number) => server === step.server && call.offer === step.offer;
        return trace.withdrawals.push({ kind: 'block', replica, at: performance.now(), covers });
      }
      case 'hold': {
        trace.restricted.add(step.server);
        if (holds.has(step.server) || inDoubt.has(step.server)) return;
        if (!(await admin.hold(replica, step.server, 'suspended'))) return inDoubt.add(step.server);
        const covers = (_: Call, server: number) => server === step.server;
        const hold: Withdrawal = { kind: 'hold', replica, at: performance.now(), covers };
        holds.set(step.server, hold);
        return trace.withdrawals.push(hold);
      }
      case 'lift': {
        const hold = holds.get(step.server);
        if (!hold) return;
        holds.delete(step.server);
        hold.liftedAt = performance.now();
        return (await admin.hold(replica, step.server, 'none')) || inDoubt.add(step.server);
      }
      case 'rule': {
        const change = { ...step, replica, askedAt: performance.now(), at: Infinity };
        trace.ruleChanges.push(change);
        if (await admin.rule(replica, step.topic, step.effect)) change.at = performance.now();
        return;
      }
      case 'decide': {
        const call = trace.calls.findLast((one) => one.args?.note === step.note && confirmationOf(one));
        const id = call && confirmationOf(call);
        if (!id) return;
        if (step.status === 'confirmed' && !trace.grants.has(id)) trace.grants.set(id, { call, at: performance.now() });
        return admin.decide(replica, id, step.status);
      }
      case 'database':
        return replica.database.arm(step);
      case 'drain':
      case 'kill':
        return cluster.replace(step.replica, step.do === 'drain' ? 'SIGTERM' : 'SIGKILL');
    }
  }

  const awaitsCutOff = (call: Call): boolean =>
    !call.endedAt &&
    trace.withdrawals.some(
      (withdrawal) =>
        withdrawal.kind !== 'endSession' &&
        !withdrawal.liftedAt &&
        withdrawal.covers(call, receiptOf(call)?.server ?? call.server) &&
        performance.now() <= dueAt(withdrawal, call, CUT_OFF_MS),
    );

  // The second replica has to learn of the new servers and keys.
  for (const server of SERVERS.keys())
    await until(
      async () => (await editors.request({ replica: 1, caller: 1, endpoint: 'server', server }, 'ping'))?.result,
    );
  for (const step of history) await take(step);
  await editors.replyLate();
  await until(() => !trace.calls.some(awaitsCutOff));
  servers.finish();
  await Promise.all(running);

  let ofLog = [...logFaults(trace, await admin.usage())];
  // A write that failed is tried again a little later.
  for (let reading = 1; ofLog.length > 0 && reading < LOG_READINGS; reading++) {
    await sleep(SPREAD_MS / 2);
    ofLog = [...logFaults(trace, await admin.usage())];
  }
  return { trace, faults: [...callFaults(trace), ...ruleFaults(trace), ...ofLog] };
}
