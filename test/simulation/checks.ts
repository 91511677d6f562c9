// The invariants of the call path. Each check reports only what no timing can excuse.
import { SERVED } from './servers.js';
import { type Call, CUT_OFF_MS, dueAt, SPREAD_MS, type Trace, type Usage } from './trace.js';

export interface Fault {
  kind:
    | 'withdrawal ignored'
    | 'wrong server'
    | 'retry invited'
    | 'wrong log'
    | 'forgotten'
    | 'call dropped'
    | 'rule ignored';
  text: string;
}

const LOGGED = new Set(['tools/call', 'prompts/get', 'resources/read']);
const INVALID_PARAMS = -32602;

export const titleOf = ({ id, method, name, endpoint }: Call): string => `${id} (${method} ${name} at ${endpoint})`;
export const receiptsOf = ({ receipts }: Trace, { id }: Call) => receipts.filter(({ callId }) => callId === id);

/** Whether the database may have been out of the replica's reach between these times. */
const hadOutage = ({ replica }: Call, start: number, end = Infinity): boolean =>
  replica.database.outages.some(({ from, to }) => from < end && to + SPREAD_MS > start);

/** A replica that is stopping, or lacks its database, may turn a request away before it knows what it is. */
const wasUndisturbed = (call: Call): boolean =>
  !hadOutage(call, call.sentAt, call.endedAt) && (call.replica.stopped?.at ?? Infinity) > (call.endedAt as number);

const sessionWasEnded = ({ withdrawals }: Trace, call: Call): boolean =>
  withdrawals.some(({ kind, covers }) => kind === 'endSession' && covers(call, call.server));

function* withdrawalsHold(trace: Trace): Iterable<Fault> {
  for (const call of trace.calls)
    for (const { server, at, finishedAt } of receiptsOf(trace, call))
      for (const withdrawal of trace.withdrawals.filter(({ covers }) => covers(call, server))) {
        const { kind, liftedAt = Infinity } = withdrawal;
        const knownAt = withdrawal.replica === call.replica ? withdrawal.at : dueAt(withdrawal, call, SPREAD_MS);
        // A call that was sent earlier may have been on the wire to its server already.
        if (call.sentAt > knownAt && at < liftedAt)
          yield {
            kind: kind === 'endSession' ? 'forgotten' : 'withdrawal ignored',
            text: `${titleOf(call)} was sent after ${kind}, and server ${server} received it`,
          };
        const ranOn = finishedAt && finishedAt > dueAt(withdrawal, call, CUT_OFF_MS) && finishedAt < liftedAt;
        if (kind !== 'endSession' && ranOn && call.answer?.text.includes(SERVED))
          yield { kind: 'withdrawal ignored', text: `${titleOf(call)} was not cut off by a ${kind}` };
      }
}

function* namesKeepTheirServer(trace: Trace): Iterable<Fault> {
  const owners = new Map<string, number>();
  for (const { caller, endpoint, name, server } of trace.given.filter(({ endpoint }) => endpoint !== 'server')) {
    const key = `${name} at ${endpoint}, for caller ${caller},`;
    if (!owners.has(key)) owners.set(key, server);
    if (owners.get(key) !== server)
      yield { kind: 'wrong server', text: `${key} was listed for server ${owners.get(key)} and for server ${server}` };
  }
  for (const call of trace.calls)
    for (const { server } of receiptsOf(trace, call))
      if (server !== call.server)
        yield { kind: 'wrong server', text: `${titleOf(call)} was for server ${call.server}, and reached ${server}` };
}

function* callsRunOnce(trace: Trace): Iterable<Fault> {
  for (const call of trace.calls.filter(({ method }) => LOGGED.has(method))) {
    const { length } = receiptsOf(trace, call);
    const { answer, replica } = call;
    if (length === 0) continue;
    if (length > 1) yield { kind: 'retry invited', text: `${titleOf(call)} was received ${length} times` };
    // A client that ends its session gives up its answers.
    if (sessionWasEnded(trace, call)) continue;
    if (answer && answer.status !== 200)
      yield { kind: 'retry invited', text: `${titleOf(call)} ran, and was answered ${answer.status}` };
    if (!answer?.result && !answer?.error && (answer?.status ?? 200) === 200 && replica.stopped?.signal !== 'SIGKILL')
      yield {
        kind: 'call dropped',
        text: `${titleOf(call)} ran, and got no answer from a replica that was not killed`,
      };
  }
}

function* tasksAreKept(trace: Trace): Iterable<Fault> {
  for (const call of trace.calls.filter(
    ({ method, server }) => method === 'tasks/get' && !trace.restricted.has(server),
  ))
    if (call.answer?.error?.code === INVALID_PARAMS && wasUndisturbed(call))
      yield { kind: 'forgotten', text: `${titleOf(call)} found no task` };
}

function mustBeLogged(trace: Trace, call: Call): boolean {
  const { replica, answer, method, offer } = call;
  const wasReceived = receiptsOf(trace, call).length > 0;
  if (wasReceived && (offer === 'write' || offer === 'begin')) return true;
  // Other rows wait in memory for a moment, and longer while the database is out of reach.
  if (replica.stopped && hadOutage(call, call.sentAt)) return false;
  if (replica.stopped?.signal === 'SIGKILL' && replica.stopped.at < (call.endedAt as number) + CUT_OFF_MS) return false;
  if (wasReceived) return true;
  // Among several servers, a URI that leads nowhere names none of them.
  const namesServer = call.endpoint === 'server' || (method !== 'resources/read' && call.name.includes('__'));
  return !!answer && namesServer && !sessionWasEnded(trace, call) && wasUndisturbed(call);
}

/** Counts come first, because a row need not have a request id to be counted. */
export function* logFaults(trace: Trace, { rows, reported }: Usage): Iterable<Fault> {
  const tallies = new Map<string, { least: number; most: number; rows: number }>();
  function tallyOf(caller: number, server: number, method: string, tool?: string) {
    const key = `${method}${method === 'tools/call' ? ` of ${tool}` : ''} by caller ${caller} at server ${server}`;
    if (!tallies.has(key)) tallies.set(key, { least: 0, most: 0, rows: 0 });
    return tallies.get(key);
  }
  for (const { caller, server, method, tool } of rows.filter(({ method }) => LOGGED.has(method)))
    tallyOf(caller, server, method, tool).rows++;
  for (const call of trace.calls.filter(({ method }) => LOGGED.has(method))) {
    const [receipt] = receiptsOf(trace, call);
    const tally = tallyOf(call.caller, receipt?.server ?? call.server, call.method, call.offer);
    tally.most++;
    if (mustBeLogged(trace, call)) tally.least++;
    const outcomes = rows.filter(({ requestId }) => requestId === call.id).map(({ outcome }) => outcome);
    if (outcomes.length > 1 || outcomes.includes(receipt ? 'refused' : 'ok'))
      yield {
        kind: 'wrong log',
        text: `${titleOf(call)} ${receipt ? 'ran' : 'did not run'}, and is logged as ${outcomes}`,
      };
  }
  for (const [key, { least, most, rows }] of tallies)
    if (rows < least || rows > most)
      yield { kind: 'wrong log', text: `${key} has ${rows} rows, for ${most} calls of which ${least} must have one` };
  if (reported !== rows.length)
    yield { kind: 'wrong log', text: `The report counts ${reported} calls, and the log has ${rows.length}` };
}

export const callFaults = (trace: Trace): Fault[] =>
  [withdrawalsHold, namesKeepTheirServer, callsRunOnce, tasksAreKept].flatMap((check) => [...check(trace)]);
