import { z } from 'zod';
import { type AuditFilter, findEvents } from '../../db/events.js';
import { findReads } from '../../db/reads.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { type Json, merged, toJson } from '../../domain/json-text.js';
import type { operations, Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';

type AuditQuery = NonNullable<operations['listAudit']['parameters']['query']>;

const filterOf = ({ actor, actorId, name, since, until, cursor, limit }: AuditQuery): AuditFilter => ({
  actor,
  actorId,
  name,
  since: since === undefined ? undefined : Date.parse(since),
  until: until === undefined ? undefined : Date.parse(until),
  before: decodeCursor(cursor, z.int()),
  limit: pageSize(limit) + 1,
});

const whoAndWhen = (row: {
  at: number;
  actorId: string;
  actorName: string;
}): { at: string; actor: Schemas['Actor'] } => ({
  at: new Date(row.at).toISOString(),
  actor: { id: row.actorId, name: row.actorName },
});

export async function listAudit(
  { database, readLog }: Registry,
  caller: Caller,
  query: AuditQuery,
): Promise<Json<Schemas['AuditPage']>> {
  requireRole(caller, 'reviewer');
  readLog.addOnce('audit', caller);
  const { items, metadata } = pageOf(
    await findEvents(database.db, filterOf(query)),
    pageSize(query.limit),
    ({ seq }) => seq,
  );
  // A change may hold two large documents, which are passed on unparsed.
  const events = items.map(({ change, ...event }) => {
    const head = toJson({
      id: event.seq,
      type: event.type,
      ...whoAndWhen(event),
      name: event.name ?? undefined,
      version: event.version ?? undefined,
    });
    return change === '{}' ? head : merged(head, change);
  });
  return `{"events":[${events.join()}],"metadata":${toJson(metadata)}}`;
}

const LONGEST_WAIT_MS = 25_000;

export async function getActivity(
  { head }: Registry,
  caller: Caller,
  after: number | undefined,
  signal: AbortSignal,
): Promise<Schemas['Activity']> {
  requireRole(caller, 'reviewer');
  if (after !== undefined) await head.movedFrom(after, LONGEST_WAIT_MS, signal);
  return { position: head.seq };
}

export async function listReads(
  { database, readLog, policy }: Registry,
  caller: Caller,
  query: AuditQuery,
): Promise<Schemas['ReadPage']> {
  requireRole(caller, 'reviewer');
  await readLog.flush();
  const { items, metadata } = pageOf(
    await findReads(database.db, filterOf(query)),
    pageSize(query.limit),
    ({ id }) => id,
  );
  const reads = items.map((read) => ({
    id: read.id,
    type: read.type,
    ...whoAndWhen(read),
    query: (policy.search.keepsGoals && read.query) || undefined,
    servers: read.servers,
  }));
  readLog.addOnce('audit', caller);
  return { reads, metadata };
}
