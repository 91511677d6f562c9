// A user's secret for a server: how it is sealed, read and renewed.
import { setTimeout as sleep } from 'node:timers/promises';
import { ServerFailure } from '../../connector/failure.js';
import { type Grant, renewGrant } from '../../connector/oauth/grants.js';
import { isSameIssuer } from '../../connector/oauth/metadata.js';
import type { SignInFailure } from '../../connector/oauth/sign-in-failure.js';
import { findConnection, replaceSealed, type StoredConnection, sealedByOtherKeys } from '../../db/connections.js';
import { resealRows } from '../../db/sealed-rows.js';
import { type DeclaredRemote, type InputValues, keyInputOf, requestTo } from '../../launch/remote-request.js';
import type { Registry } from '../registry.js';
import type { Approval } from './approval.js';
import { gatewayOf, ISSUER_TIMEOUT_MS } from './parts.js';
import { revokeReplaced } from './revocation.js';

export interface Secret {
  /** The address that it was given for, with its variables filled in. */
  url: string;
  /** For the first secret header. */
  apiKey?: string;
  inputs?: InputValues;
  grant?: Grant & { keepsRefreshToken?: boolean; isRefreshTokenOut?: boolean };
}

export function valuesIn(secret: Pick<Secret, 'apiKey' | 'inputs'> | undefined, remote: DeclaredRemote): InputValues {
  const name = secret?.apiKey && keyInputOf(remote)?.name;
  return { ...secret?.inputs, ...(name && { [name]: secret.apiKey as string }) };
}

export const urlFor = (secret: Secret, remote: DeclaredRemote): string | undefined =>
  requestTo(remote, secret.inputs).url;

/** The secret is absent where it has ended, or no key of the gateway opens it. */
export interface UserCredential {
  id: string;
  secret?: Secret;
}

type Row = Pick<StoredConnection, 'userId' | 'name' | 'details'>;

const LEASE_MS = ISSUER_TIMEOUT_MS + 5000;
export const LOOK_EVERY_MS = 50;

const subjectOf = ({ userId, name, details }: Row): string[] => ['connection', userId, name, details.issuer ?? ''];

export const sealSecret = (registry: Registry, row: Row, secret: Secret | null): string =>
  gatewayOf(registry).sealer.seal(subjectOf(row), secret);

export const openSecret = (registry: Registry, row: StoredConnection): Secret | undefined =>
  registry.gateway?.sealer.open<Secret | null>(subjectOf(row), row.sealed) ?? undefined;

/** A secret follows its server neither to another address nor to another issuer. */
export function isGoodAt(secret: Secret, remote: Approval['remotes'][number]): boolean {
  const { url, grant } = secret;
  const issuers = remote.authorisation?.issuers ?? [];
  return (
    (url === remote.url || url === urlFor(secret, remote)) &&
    (!grant || issuers.length === 0 || issuers.some((issuer) => isSameIssuer(issuer, grant.issuer)))
  );
}

const opened = new WeakMap<StoredConnection, UserCredential>();

export async function credentialOf(
  registry: Registry,
  userId: string,
  name: string,
): Promise<UserCredential | undefined> {
  const row = (await gatewayOf(registry).cache.accounts(userId)).get(name);
  if (!row) return undefined;
  const credential = opened.get(row) ?? { id: row.id, secret: openSecret(registry, row) };
  opened.set(row, credential);
  return credential;
}

/** Whether the refresh token is known not to have been taken. Behind a proxy's 502 or 504 the issuer may have acted. */
function isUnspent({ details: { status, cause } }: SignInFailure): boolean {
  if (status) return status !== 502 && status !== 504;
  return cause instanceof ServerFailure && ['network', 'refused'].includes(cause.kind);
}

async function renewLeased(
  registry: Registry,
  leased: StoredConnection,
  secret: Secret & { grant: Grant },
): Promise<void> {
  const { db } = registry.database;
  const { fetch, clients } = gatewayOf(registry);
  async function store(next: Secret | null): Promise<void> {
    if (await replaceSealed(db, leased, sealSecret(registry, leased, next))) return;
    // The account was deleted or replaced meanwhile, by somebody who could not see these tokens.
    const present = await findConnection(db, leased);
    await revokeReplaced(registry, leased.name, next?.grant, present && openSecret(registry, present)?.grant);
  }
  let renewed: Grant;
  try {
    renewed = await renewGrant(fetch, secret.grant, clients);
  } catch (error) {
    const failure = error as SignInFailure;
    if (failure.details.isRefusal) return store(null);
    await store(isUnspent(failure) ? secret : (openSecret(registry, leased) ?? null));
    throw failure;
  }
  const keepsRefreshToken = renewed.refreshToken === secret.grant.refreshToken;
  await store({ ...secret, grant: { ...renewed, keepsRefreshToken } });
}

/**
 * Replaces a token that is due or was refused. The refresh token leaves the row before it is sent, so that no other
 * replica can spend it again, even if this one dies. One that the issuer is known not to rotate stays.
 */
async function renew(registry: Registry, userId: string, name: string, stale: string): Promise<void> {
  const { db } = registry.database;
  for (;;) {
    const row = await findConnection(db, { userId, name });
    const secret = row && openSecret(registry, row);
    if (!row || !secret?.grant || secret.grant.accessToken !== stale) return;
    if (row.isLeased) {
      await sleep(LOOK_EVERY_MS);
      continue;
    }
    const { refreshToken, ...spent } = secret.grant;
    if (!refreshToken) return;
    const sealed = sealSecret(
      registry,
      row,
      spent.keepsRefreshToken ? secret : { ...secret, grant: { ...spent, isRefreshTokenOut: true } },
    );
    if (await replaceSealed(db, row, sealed, LEASE_MS))
      return renewLeased(registry, { ...row, sealed }, { ...secret, grant: secret.grant });
  }
}

export function renewCredential(registry: Registry, userId: string, name: string, stale: string): Promise<void> {
  const { renewals, cache } = gatewayOf(registry);
  const key = `${name} ${userId} ${stale}`;
  const renewing =
    renewals.get(key) ??
    renew(registry, userId, name, stale).finally(() => {
      renewals.delete(key);
      cache.forgetAccounts(userId);
    });
  renewals.set(key, renewing);
  return renewing;
}

/** Moves all that is stored sealed to the present key. Returns how many rows no key opens. */
export async function reseal(registry: Registry): Promise<number> {
  const { db } = registry.database;
  const { sealer } = gatewayOf(registry);
  let unreadable = await resealRows(db, sealer);
  for (const row of await sealedByOtherKeys(db, sealer.keyId)) {
    const secret = sealer.open<Secret | null>(subjectOf(row), row.sealed);
    if (secret === undefined) unreadable += 1;
    else await replaceSealed(db, row, sealSecret(registry, row, secret));
  }
  return unreadable;
}
