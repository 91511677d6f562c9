// The rights of a person who has signed in through Lookout, and how long the provider's word for them lasts.
import type { Schemas } from '../../generated/api.js';
import { type Caller, hasRole, type Role } from './caller.js';

const MINUTE_MS = 60_000;
/** Someone who is disabled or moved at the provider keeps their rights this long at most. */
const CONFIRMED_FOR_MS = 15 * MINUTE_MS;
/** The same where the provider cannot be asked again, or answers without an ID token. */
const CLAIMS_HOLD_MS = 24 * 60 * MINUTE_MS;

export const ACCESS_TOKEN_SECONDS = 600;

const ROLES: Role[] = ['reader', 'inspector', 'publisher', 'reviewer', 'admin'];

export const loginEndOf = ({ claimsAt, confirmedAt }: { claimsAt: number; confirmedAt: number | null }): number =>
  Math.min(claimsAt + CLAIMS_HOLD_MS, (confirmedAt ?? Infinity) + CONFIRMED_FOR_MS);

/** Every role that the caller's own include. */
export const rolesHeldBy = (caller: Caller): Role[] => ROLES.filter((role) => hasRole(caller, role));

/** A personal key has only the roles that it was made with and that its person still has. */
export function callerOfPersonalKey(person: Caller, { name, roles, servers }: Schemas['Key']): Caller {
  const kept = rolesHeldBy({ ...person, roles }).filter((role) => hasRole(person, role));
  return {
    ...person,
    credential: 'personal_key',
    workload: name,
    roles: kept.filter((role) => roles.includes(role) || person.roles.includes(role)),
    servers,
    readOnly: servers !== undefined,
  };
}
