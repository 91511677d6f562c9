// Who has been seen here, and whether they are blocked.
import { findPerson, type Profile, samePeople, saveProfile } from '../../db/people.js';
import type { Caller } from '../../domain/access/caller.js';
import { type Claims, firstOf } from '../../domain/access/claims.js';
import { RegistryError } from '../../domain/errors.js';
import { cut } from '../../domain/text.js';
import type { Registry } from '../registry.js';

const SEEN_EVERY_MS = 3_600_000;
const LONGEST_NAME = 300;

export const blocked = (code: 'unauthenticated' | 'forbidden'): RegistryError =>
  new RegistryError(code, 'An admin has blocked you from this registry');

/** Okta and Entra give one person another `sub` in an access token than in an ID token, and the same `uid` or `oid`. */
export const accountIn = (claims: Claims): string => `${claims.iss}#${firstOf(claims, 'oid', 'uid', 'sub')}`;

export const profileOf = ({ id, name }: Caller, claims: Claims): Profile => ({
  id,
  name: cut(name, LONGEST_NAME),
  fullName: firstOf(claims, 'name') ?? null,
  email: firstOf(claims, 'email') ?? null,
  account: accountIn(claims),
});

/** For a token of an issuer, which Lookout cannot end there. Its holder becomes one whom an admin can find. */
export async function admitHolder({ database: { db } }: Registry, caller: Caller, claims: Claims): Promise<void> {
  const same = await samePeople(db, caller.id, accountIn(claims));
  if (same.some(({ block }) => block)) throw blocked('unauthenticated');
  // `iat` is in whole seconds, and a token without one may be of any age.
  if (same.some(({ blockedAt }) => blockedAt && !(Number(claims.iat) * 1000 > blockedAt)))
    throw new RegistryError('unauthenticated', 'The token is from before you were blocked. Sign in again');
  const known = same.find(({ id }) => id === caller.id);
  if (Date.now() - (known?.seenAt ?? 0) < SEEN_EVERY_MS) return;
  // An access token often says less about a person than their ID token did.
  const seen = profileOf(caller, claims);
  const name = known && caller.name === claims.sub ? known.name : seen.name;
  const profile = {
    ...seen,
    name,
    fullName: seen.fullName ?? known?.fullName ?? null,
    email: seen.email ?? known?.email ?? null,
  };
  // A database that takes no writes must still let readers in.
  await saveProfile(db, profile).catch(() => {});
}

export const noSuchPerson = (): RegistryError =>
  new RegistryError('not_found', 'No person has that id. An id is one of the issuers, a # and a subject');

/** Someone who has not been here yet can be named too, by an issuer that is configured. */
export async function requireNameable({ issuers, database }: Registry, id: string): Promise<void> {
  const couldCome = issuers.some(({ issuer }) => id.startsWith(`${issuer}#`) && id !== `${issuer}#`);
  if (!couldCome && !(await findPerson(database.db, id))) throw noSuchPerson();
}
