// People, their sign-ins at the provider, and their consents.
import { and, eq, gt, inArray, isNotNull, isNull, lt, or, type SQL, sql } from 'drizzle-orm';
import { inMs, NOW } from './clock.js';
import type { Db } from './database.js';
import { consents, logins, people } from './schema.js';
import { containsText } from './visibility.js';

export type StoredPerson = typeof people.$inferSelect;
export type StoredLogin = typeof logins.$inferSelect;
export type StoredConsent = typeof consents.$inferSelect;
export type Profile = Pick<StoredPerson, 'id' | 'name' | 'fullName' | 'email' | 'account'>;

export async function findPerson(
  db: Db,
  id: string,
): Promise<{ person: StoredPerson; login: StoredLogin | null } | undefined> {
  const found = db.select({ person: people, login: logins }).from(people).leftJoin(logins, eq(logins.id, people.id));
  return (await found.where(eq(people.id, id)))[0];
}

/** The person with that id, and those who are the same at their issuer. */
export const samePeople = (db: Db, id: string, account = id): Promise<StoredPerson[]> =>
  db
    .select()
    .from(people)
    .where(or(inArray(people.id, [id, account]), eq(people.account, account)))
    .orderBy(people.id);

/** Whatever gives a person something takes this lock first, so that a block cannot miss it. Adds one who is unknown. */
export async function lockPerson(tx: Db, id: string): Promise<StoredPerson> {
  const [row] = await tx
    .insert(people)
    .values({ id, name: id.slice(id.indexOf('#') + 1) })
    .onConflictDoUpdate({ target: people.id, set: { seenAt: sql`${people.seenAt}` } })
    .returning();
  return row as StoredPerson;
}

export async function saveProfile(db: Db, { id, ...profile }: Profile): Promise<void> {
  const set = { ...profile, seenAt: NOW };
  await db
    .insert(people)
    .values({ id, ...set })
    .onConflictDoUpdate({ target: people.id, set });
}

export async function setBlock(tx: Db, id: string, block: StoredPerson['block']): Promise<void> {
  await tx
    .update(people)
    .set({ block, blockedAt: block ? Date.parse(block.at) : undefined })
    .where(eq(people.id, id));
}

export interface PeopleFilter {
  search?: string;
  blocked?: boolean;
  after?: [name: string, id: string];
  limit: number;
}

export function findPeople(db: Db, { search, blocked, after, limit }: PeopleFilter): Promise<StoredPerson[]> {
  const texts = [people.id, people.name, people.fullName, people.email];
  return db
    .select()
    .from(people)
    .where(
      and(
        search ? or(...texts.map((column) => containsText(column, search))) : undefined,
        blocked === undefined ? undefined : (blocked ? isNotNull : isNull)(people.block),
        after && sql`(${people.name}, ${people.id}) > (${after[0]}, ${after[1]})`,
      ),
    )
    .orderBy(people.name, people.id)
    .limit(limit);
}

export async function saveLogin(tx: Db, { id, ...login }: Omit<StoredLogin, 'leasedUntil'>): Promise<void> {
  await tx
    .insert(logins)
    .values({ id, ...login })
    .onConflictDoUpdate({ target: logins.id, set: { ...login, leasedUntil: 0 } });
}

const asRead = ({ id, sealed }: StoredLogin): SQL | undefined => and(eq(logins.id, id), eq(logins.sealed, sealed));

/** False if another replica holds the lease, or the login has changed since it was read. */
export async function leaseLogin(db: Db, login: StoredLogin, ms: number): Promise<boolean> {
  const leasing = db.update(logins).set({ leasedUntil: inMs(ms) });
  return (await leasing.where(and(asRead(login), lt(logins.leasedUntil, NOW))).returning({ id: logins.id })).length > 0;
}

/** With 0 it is released, and stays so. */
export async function extendLease(db: Db, login: StoredLogin, ms: number): Promise<void> {
  await db
    .update(logins)
    .set({ leasedUntil: ms && inMs(ms) })
    .where(and(asRead(login), gt(logins.leasedUntil, 0)));
}

export async function deleteLogin(tx: Db, id: string): Promise<void> {
  await tx.delete(logins).where(eq(logins.id, id));
}

const consentOf = (personId: string, clientId?: string): SQL | undefined =>
  and(eq(consents.personId, personId), clientId === undefined ? undefined : eq(consents.clientId, clientId));

/** Without a client, all of the person's, with the one that was used last first. */
export const consentsOf = (db: Db, personId: string, clientId?: string): Promise<StoredConsent[]> =>
  db
    .select()
    .from(consents)
    .where(consentOf(personId, clientId))
    .orderBy(sql`used_at desc nulls last`, consents.clientId);

export async function saveConsent(tx: Db, consent: Omit<StoredConsent, 'usedAt'>): Promise<void> {
  await tx
    .insert(consents)
    .values(consent)
    .onConflictDoUpdate({ target: [consents.personId, consents.clientId], set: { details: consent.details } });
}

export async function noteConsentUse(db: Db, personId: string, clientId: string): Promise<void> {
  await db.update(consents).set({ usedAt: NOW }).where(consentOf(personId, clientId));
}

export const deleteConsents = (tx: Db, personId: string, clientId?: string): Promise<StoredConsent[]> =>
  tx.delete(consents).where(consentOf(personId, clientId)).returning();
