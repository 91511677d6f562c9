// What was seen of one history, from outside the replicas. Times are from `performance.now()`.
import type { Replica } from './cluster.js';
import type { CallStep, Offer, Place } from './history.js';
import type { Effect } from './rule-episodes.js';
import type { Receipt } from './servers.js';

/** Another replica has a second to learn of a change. The rest allows for a busy machine. */
export const SPREAD_MS = 2000;
/** A call under way is cut off by background work, which may first have to connect to the database again. */
export const CUT_OFF_MS = 8000;

export interface Answer {
  status: number;
  result?: { content?: { uri?: string }[]; task?: { taskId: string }; requestState?: string };
  error?: { code: number };
  sessionId?: string;
  text: string;
}

/** Who calls, where and how. */
export type Origin = Place & Pick<CallStep, 'inBatch' | 'args' | 'reply'>;

export interface Call extends Omit<Origin, 'replica'> {
  id: string;
  replica: Replica;
  method: string;
  offer: Offer;
  /** The name, URI or task id that the caller used. It was given for `server`. */
  name: string;
  sessionId?: string;
  sentAt: number;
  wasAsked?: boolean;
  /** When the client began to send its consent. */
  acceptedAt?: number;
  endedAt?: number;
  /** Absent if the connection failed. */
  answer?: Answer;
}

/** A block, a hold or the end of a session, which a replica has acknowledged. */
export interface Withdrawal {
  kind: 'block' | 'hold' | 'endSession';
  replica: Replica;
  at: number;
  /** When its lifting was asked for. */
  liftedAt?: number;
  covers(call: Call, server: number): boolean;
}

export interface RuleChange {
  topic: string;
  effect: Effect;
  replica: Replica;
  askedAt: number;
  /** When it was acknowledged, or else Infinity. */
  at: number;
}

/** A name or a template that a list gave to a caller. */
export interface Given extends Pick<Place, 'caller' | 'endpoint' | 'server'> {
  offer: Offer;
  name: string;
}

export interface Row {
  caller: number;
  server: number;
  method: string;
  tool?: string;
  outcome: string;
  requestId?: string;
}

export interface Trace {
  calls: Call[];
  receipts: Receipt[];
  withdrawals: Withdrawal[];
  given: Given[];
  ruleChanges: RuleChange[];
  /** By id, the confirmations that another person began to give, each with a call that was referred to it. */
  grants: Map<string, { call: Call; at: number }>;
  /** The servers that were ever blocked, held, disabled or left out of the collection. */
  restricted: Set<number>;
}

export interface Usage {
  rows: Row[];
  /** The number of calls in the report. */
  reported: number;
}

/** When a replica must have acted on a change, given `allowedMs` in which its database answers. */
export function dueAt({ at }: { at: number }, { replica, endedAt = Infinity }: Call, allowedMs: number): number {
  const outages = replica.database.outages.filter(({ from }) => from < endedAt);
  return Math.max(at, ...outages.map(({ to }) => to)) + allowedMs;
}
