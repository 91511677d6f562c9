import { and, desc, eq, inArray, lt, lte, or, type SQL, sql } from 'drizzle-orm';
import type { Reach } from '../domain/access/access.js';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { accessRequests as requests } from './schema.js';
import { fitsPattern, overseenBy } from './visibility.js';

export type StoredRequest = typeof requests.$inferSelect;

interface RequestFilter {
  callerId: string;
  /** Without it, only the caller's own. */
  reach?: Reach;
  status?: StoredRequest['status'];
  name?: string;
  before?: number;
}

const isOpen = inArray(requests.status, ['waiting', 'granted']);

export const openRequestsOf = (db: Db, callerId: string): Promise<StoredRequest[]> =>
  db
    .select()
    .from(requests)
    .where(and(eq(requests.callerId, callerId), isOpen));

export async function lockRequestsOf(tx: Db, callerId: string): Promise<StoredRequest[]> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('lookout:access'), hashtext(${callerId}))`);
  return openRequestsOf(tx, callerId);
}

export const findRequest = async (db: Db, id: number): Promise<StoredRequest | undefined> =>
  (await db.select().from(requests).where(eq(requests.id, id)))[0];

export async function insertRequest(
  tx: Db,
  row: Pick<StoredRequest, 'callerId' | 'callerName' | 'personId' | 'name' | 'reason'>,
): Promise<StoredRequest> {
  const [stored] = await tx
    .insert(requests)
    .values({ ...row, status: 'waiting', requestedAt: NOW })
    .returning();
  return stored as StoredRequest;
}

export async function updateRequest(tx: Db, { id, status, decidedBy, answer, until }: StoredRequest): Promise<void> {
  await tx.update(requests).set({ status, decidedBy, answer, until }).where(eq(requests.id, id));
}

export function findRequests(db: Db, filter: RequestFilter, limit: number): Promise<StoredRequest[]> {
  const { callerId, reach, status, name, before } = filter;
  const conditions: (SQL | undefined)[] = [
    or(eq(requests.callerId, callerId), reach && overseenBy(requests.name, reach)),
    status && eq(requests.status, status),
    fitsPattern(requests.name, name),
    before === undefined ? undefined : lt(requests.id, before),
  ];
  return db
    .select()
    .from(requests)
    .where(and(...conditions))
    .orderBy(desc(requests.id))
    .limit(limit);
}

export const endExpiredGrants = (tx: Db): Promise<StoredRequest[]> =>
  tx
    .update(requests)
    .set({ status: 'ended' })
    .where(and(sql`status = 'granted'`, lte(requests.until, inMs(0))))
    .returning();

export async function deleteRequestsOlderThan(db: Db, ms: number): Promise<void> {
  await db.delete(requests).where(and(sql`status <> 'granted'`, lt(requests.requestedAt, inMs(-ms))));
}
