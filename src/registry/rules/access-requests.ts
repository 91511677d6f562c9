// Asking to call a server, and granting that for a time. A grant only stands in for a rule of `gateway.allow`.
import { z } from 'zod';
import {
  endExpiredGrants,
  findRequest,
  findRequests,
  insertRequest,
  lockRequestsOf,
  type StoredRequest,
  updateRequest,
} from '../../db/access-requests.js';
import { DAY_MS } from '../../db/usage-roll-up.js';
import { reachOf } from '../../domain/access/access.js';
import {
  type Actor,
  actorOf,
  type Caller,
  GATEWAY,
  oversees,
  requireRole,
  requireWriter,
} from '../../domain/access/caller.js';
import { permissionOf } from '../../domain/access/calling.js';
import { timestamp } from '../../domain/access/disclosure.js';
import type { NewEvent } from '../../domain/catalogue/record.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { fault } from '../../domain/document/issues.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import { storable } from '../../domain/text.js';
import type { operations, Schemas } from '../../generated/api.js';
import { gatewayOf } from '../gateway/parts.js';
import { withEvents } from '../identity/changes.js';
import type { Registry } from '../registry.js';
import { partyOf } from './party.js';
import { requireVisible } from './visible.js';

type Request = Schemas['ServerAccessRequest'];
type Query = NonNullable<operations['listAccessRequests']['parameters']['query']>;

const USUAL_DAYS = 7;
const MOST_DAYS = 366;
const MOST_WAITING = 50;
const MAY_BECOME: Partial<Record<Request['status'], Request['status'][]>> = {
  waiting: ['granted', 'declined', 'ended'],
  granted: ['ended'],
};

const shown = (row: StoredRequest): Request => ({
  id: row.id,
  serverId: row.name,
  caller: { id: row.callerId, name: row.callerName },
  reason: row.reason,
  status: row.status === 'granted' && (row.until ?? 0) <= Date.now() ? 'ended' : row.status,
  requestedAt: new Date(row.requestedAt).toISOString(),
  decidedBy: row.decidedBy ?? undefined,
  answer: row.answer ?? undefined,
  until: timestamp(row.until),
});

const eventOf = (type: NewEvent['type'], actor: Actor, row: StoredRequest): NewEvent => ({
  type,
  actor: actorOf(actor),
  name: row.name,
  after: shown(row),
});

/** A caller who has a grant may ask for the next one before it ends. */
export async function requestAccess(
  registry: Registry,
  caller: Caller,
  name: string,
  reason: string,
): Promise<Request> {
  requireWriter(caller, 'reader');
  const { allow } = gatewayOf(registry);
  await requireVisible(registry, caller, name);
  const permission = permissionOf(allow, caller, name, false);
  if (permission === 'allowed') throw new RegistryError('conflict', 'You may call this server already');
  if (permission !== 'on_request')
    throw new RegistryError('forbidden', 'No rule in gateway.allow lets you ask for this server');
  const { personId = null } = await partyOf(registry, caller);
  return withEvents(registry, async (tx, events) => {
    const waiting = (await lockRequestsOf(tx, caller.id)).filter(({ status }) => status === 'waiting');
    if (waiting.some((row) => row.name === name))
      throw new RegistryError('conflict', 'You have asked for this server already, and that request still waits');
    if (waiting.length >= MOST_WAITING)
      throw new RegistryError('conflict', `${MOST_WAITING} of your requests are waiting, which is the limit`);
    const who = { callerId: caller.id, callerName: storable(caller.name), personId };
    const row = await insertRequest(tx, { ...who, name, reason: reason.trim() });
    events.push(eventOf('access_requested', caller, row));
    return shown(row);
  });
}

export async function listAccessRequests(
  { database, readLog }: Registry,
  caller: Caller,
  { status, server, own, cursor, limit }: Query,
): Promise<Schemas['AccessRequestPage']> {
  requireRole(caller, 'reader');
  const before = decodeCursor(cursor, z.int());
  const filter = { callerId: caller.id, reach: own ? undefined : reachOf(caller), status, name: server, before };
  const size = pageSize(limit);
  const { items, metadata } = pageOf(await findRequests(database.db, filter, size + 1), size, ({ id }) => id);
  const requests = items.map(shown);
  if (requests.some((one) => one.caller.id !== caller.id)) readLog.addOnce('requests', caller);
  return { requests, metadata };
}

function endOfGrant({ status, until }: Schemas['AccessRequestDecision']): number | undefined {
  const refuse = (message: string): never => {
    throw invalid([fault('access-request', 'until', message)]);
  };
  if (status !== 'granted') return until === undefined ? undefined : refuse('is only for the status granted');
  const days = until === undefined ? USUAL_DAYS : (Date.parse(until) - Date.now()) / DAY_MS;
  if (days <= 0 || days > MOST_DAYS) refuse('must be in the future, and within a year');
  return until === undefined ? Date.now() + USUAL_DAYS * DAY_MS : Date.parse(until);
}

export async function decideAccessRequest(
  registry: Registry,
  caller: Caller,
  id: number,
  decision: Schemas['AccessRequestDecision'],
): Promise<Request> {
  requireWriter(caller, 'reader');
  const { status } = decision;
  const until = endOfGrant(decision);
  const [party, asked] = await Promise.all([partyOf(registry, caller), findRequest(registry.database.db, id)]);
  const isOwn = asked?.callerId === caller.id || (!!party.personId && asked?.personId === party.personId);
  if (!asked || !(isOwn || oversees(caller, asked.name)))
    throw new RegistryError('not_found', 'There is no such request');
  if (isOwn && status !== 'ended')
    throw new RegistryError('forbidden', "Another person decides your request: the server's owner or a reviewer");
  return withEvents(registry, async (tx, events) => {
    const open = (await lockRequestsOf(tx, asked.callerId)).filter(({ name }) => name === asked.name);
    const row = open.find((one) => one.id === id);
    if (!row || !MAY_BECOME[row.status]?.includes(status))
      throw new RegistryError('conflict', 'This request has been decided already');
    const decide = async (one: StoredRequest, change: Partial<StoredRequest>): Promise<StoredRequest> => {
      const endsNow = one.status === 'granted' && { until: Math.min(one.until ?? 0, Date.now()) };
      const decided = { ...one, ...change, ...endsNow, decidedBy: actorOf(caller) };
      await updateRequest(tx, decided);
      events.push(eventOf('access_decided', caller, decided));
      return decided;
    };
    // With one grant at a time, ending it ends the access.
    if (status === 'granted') for (const former of open) if (former !== row) await decide(former, { status: 'ended' });
    return shown(await decide(row, { status, until: until ?? null, answer: decision.answer?.trim() || row.answer }));
  });
}

/** A new call is refused from the very moment. This tells streams and calls under way, and the audit trail. */
export const endGrants = (registry: Registry): Promise<void> =>
  withEvents(registry, async (tx, events) => {
    for (const row of await endExpiredGrants(tx)) events.push(eventOf('access_decided', GATEWAY, row));
  });
