// A person's sign-in at the company's provider: storing it, and asking the provider whether it still holds.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from '../../db/database.js';
import { deleteRecordsOf } from '../../db/oauth-records.js';
import {
  deleteLogin,
  extendLease,
  findPerson,
  leaseLogin,
  lockPerson,
  type StoredLogin,
  samePeople,
  saveLogin,
  saveProfile,
} from '../../db/people.js';
import { subjectOf } from '../../db/sealed-rows.js';
import { actorOf, type Caller } from '../../domain/access/caller.js';
import { type Claims, callerFrom, type Issuer } from '../../domain/access/claims.js';
import { loginEndOf } from '../../domain/access/people.js';
import type { NewEvent } from '../../domain/catalogue/record.js';
import { RegistryError } from '../../domain/errors.js';
import type { Provider, ProviderAnswer, ProviderTokens } from '../../outbound/provider.js';
import { gatewayOf } from '../gateway/parts.js';
import { logRefusal } from '../operations/security-log.js';
import type { Registry } from '../registry.js';
import { withEvents } from './changes.js';
import { accountIn, blocked, profileOf } from './profiles.js';

export interface Login {
  issuer: Issuer;
  provider: Provider;
  /** Whether a client may name itself by the URL of a metadata document. */
  clientDocuments: boolean;
  /** The questions to the provider that this replica is waiting for, by person. */
  confirmations: Map<string, Promise<void>>;
}

export const PROVIDER_CALLBACK_PATH = '/oauth/callback';

/** It is extended while the provider is asked, so that a replica which dies holds nobody up for long. */
const LEASE_MS = 4000;
const LOOK_EVERY_MS = 50;

export function loginOf({ login }: Registry): Login {
  if (!login)
    throw new RegistryError('not_found', 'This registry signs nobody in. An operator turns that on with `login`');
  return login;
}

const personFrom = (claims: Claims, issuer: Issuer): Caller => ({
  ...callerFrom(claims, issuer),
  credential: 'sign_in',
  user: String(claims.sub),
  readOnly: false,
});

/** By today's rules. Undefined if the sign-in is from a provider that has been replaced. */
export const lastKnownRights = ({ login }: Registry, stored: StoredLogin | null | undefined): Caller | undefined =>
  login && stored?.claims.iss === login.issuer.issuer ? personFrom(stored.claims, login.issuer) : undefined;

/** Undefined too if the provider's word is too old to act on. */
export const rightsIn = (registry: Registry, stored: StoredLogin | null | undefined): Caller | undefined =>
  stored && loginEndOf(stored) > Date.now() ? lastKnownRights(registry, stored) : undefined;

export const providerTokensIn = (registry: Registry, { id, sealed }: StoredLogin): ProviderTokens | undefined =>
  gatewayOf(registry).sealer.open(subjectOf('logins', id), sealed);

const rightsOnly = ({ roles, namespaces, groups, tenant, autoApprove }: Caller): object => ({
  roles,
  namespaces,
  groups: groups.toSorted(),
  tenant,
  autoApprove,
});

async function storeAnswer(
  registry: Registry,
  tx: Db,
  events: NewEvent[],
  former: StoredLogin | null | undefined,
  { claims: given, ...tokens }: ProviderAnswer,
): Promise<Caller> {
  const { issuer } = loginOf(registry);
  const claims = given ?? former?.claims ?? {};
  const person = personFrom(claims, issuer);
  // Google gives a refresh token only once, and others do not rotate theirs.
  const refreshToken = tokens.refreshToken ?? (former && providerTokensIn(registry, former)?.refreshToken);
  await saveProfile(tx, profileOf(person, claims));
  await saveLogin(tx, {
    id: person.id,
    claims,
    claimsAt: given ? Date.now() : (former?.claimsAt ?? 0),
    confirmedAt: refreshToken ? Date.now() : null,
    sealed: gatewayOf(registry).sealer.seal(subjectOf('logins', person.id), { ...tokens, refreshToken }),
  });
  const before = former && rightsOnly(personFrom(former.claims, issuer));
  const after = rightsOnly(person);
  if (before && JSON.stringify(before) !== JSON.stringify(after))
    events.push({ type: 'rights', actor: actorOf(person), before, after: { person: actorOf(person), ...after } });
  return person;
}

export function storeSignIn(registry: Registry, answer: ProviderAnswer & { claims: Claims }): Promise<Caller> {
  const { id, name } = personFrom(answer.claims, loginOf(registry).issuer);
  return withEvents(registry, async (tx, events) => {
    await lockPerson(tx, id);
    if ((await samePeople(tx, id, accountIn(answer.claims))).some(({ block }) => block)) {
      logRefusal(registry, { type: 'sign_in', reason: 'blocked', actor: { id, name } });
      throw blocked('forbidden');
    }
    const person = await storeAnswer(registry, tx, events, (await findPerson(tx, id))?.login, answer);
    events.push({ type: 'signed_in', actor: actorOf(person), after: { person: actorOf(person) } });
    return person;
  });
}

async function askProvider(registry: Registry, leased: StoredLogin): Promise<void> {
  const { id } = leased;
  const refreshToken = providerTokensIn(registry, leased)?.refreshToken;
  const answer = refreshToken ? await loginOf(registry).provider.refresh(refreshToken) : undefined;
  await withEvents(registry, async (tx, events) => {
    const person = actorOf(await lockPerson(tx, id));
    // A block or a new sign-in has come meanwhile.
    if ((await findPerson(tx, id))?.login?.sealed !== leased.sealed) return;
    if (answer && (answer.claims ?? leased.claims).sub === leased.claims.sub)
      return void (await storeAnswer(registry, tx, events, leased, answer));
    await deleteLogin(tx, id);
    await deleteRecordsOf(tx, id);
    events.push({ type: 'signed_out', actor: person, after: { person, reason: 'The provider ended the sign-in' } });
  });
}

/** One replica asks at a time, because a provider's refresh token may be spent only once. */
async function confirmAfter(registry: Registry, stale: StoredLogin): Promise<void> {
  const { db } = registry.database;
  for (let login: StoredLogin | null | undefined = stale; login?.confirmedAt === stale.confirmedAt; ) {
    const leased = login;
    if (await leaseLogin(db, leased, LEASE_MS)) {
      const extending = setInterval(() => extendLease(db, leased, LEASE_MS).catch(() => {}), LEASE_MS / 4);
      return askProvider(registry, leased).finally(() => {
        clearInterval(extending);
        return extendLease(db, leased, 0);
      });
    }
    await sleep(LOOK_EVERY_MS);
    login = (await findPerson(db, stale.id))?.login;
  }
}

/** Asks the provider again where that is possible. Rejects with `unavailable` if it gives no answer. */
export function confirmLogin(registry: Registry, stored: StoredLogin): Promise<void> {
  const { login } = registry;
  if (!login || stored.confirmedAt === null || stored.claims.iss !== login.issuer.issuer) return Promise.resolve();
  const { confirmations } = login;
  const confirming =
    confirmations.get(stored.id) ?? confirmAfter(registry, stored).finally(() => confirmations.delete(stored.id));
  confirmations.set(stored.id, confirming);
  return confirming;
}

/** The person's sign-in, as the provider confirmed it at most `maxAgeMs` ago. A blocked person has none. */
export async function confirmedLogin(
  registry: Registry,
  id: string,
  maxAgeMs: number,
): Promise<StoredLogin | undefined> {
  const read = async (): Promise<StoredLogin | undefined> =>
    (await findPerson(registry.database.db, id))?.login ?? undefined;
  const stored = await read();
  if (!stored?.confirmedAt || (maxAgeMs > 0 && Date.now() - stored.confirmedAt < maxAgeMs)) return stored;
  await confirmLogin(registry, stored);
  return read();
}
