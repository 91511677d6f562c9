// Who has been seen here, and whether they are blocked.
import { findPerson, type Profile, saveProfile } from '../../db/people.js';
import type { Caller } from '../../domain/access/caller.js';
import { type Claims, firstOf } from '../../domain/access/claims.js';
import { RegistryError } from '../../domain/errors.js';
import { cut } from '../../domain/text.js';
import type { Registry } from '../registry.js';

const SEEN_EVERY_MS = 3_600_000;
const LONGEST_NAME = 300;

export const blocked = (code: 'unauthenticated' | 'forbidden'): RegistryError =>
  new RegistryError(code, 'An admin has blocked you from this registry');

export const profileOf = ({ id, name }: Caller, claims: Claims): Profile => ({
  id,
  name: cut(name, LONGEST_NAME),
  fullName: firstOf(claims, 'name') ?? null,
  email: firstOf(claims, 'email') ?? null,
});

/** For a token of an issuer, which Lookout cannot end there. Its holder becomes one whom an admin can find. */
export async function admitHolder({ database: { db } }: Registry, caller: Caller, claims: Claims): Promise<void> {
  const { person, login } = (await findPerson(db, caller.id)) ?? {};
  if (person?.block) throw blocked('unauthenticated');
  // `iat` is in whole seconds, and a token without one may be of any age.
  if (person?.blockedAt && !(Number(claims.iat) * 1000 > person.blockedAt))
    throw new RegistryError('unauthenticated', 'The token is from before you were blocked. Sign in again');
  // An ID token says more about a person than an access token does.
  const { id, name, fullName, email } = person && login ? person : profileOf(caller, claims);
  // A database that takes no writes must still let readers in.
  if (Date.now() - (person?.seenAt ?? 0) > SEEN_EVERY_MS)
    await saveProfile(db, { id, name, fullName, email }).catch(() => {});
}

export const noSuchPerson = (): RegistryError =>
  new RegistryError('not_found', 'No person has that id. An id is one of the issuers, a # and a subject');

/** Someone who has not been here yet can be named too, by an issuer that is configured. */
export async function requireNameable({ issuers, database }: Registry, id: string): Promise<void> {
  const couldCome = issuers.some(({ issuer }) => id.startsWith(`${issuer}#`) && id !== `${issuer}#`);
  if (!couldCome && !(await findPerson(database.db, id))) throw noSuchPerson();
}
