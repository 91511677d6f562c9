// From a bearer credential to a caller, and the exchange of one credential for a short-lived other.
import { findKey, findToken, insertToken, noteKeyUse, type StoredToken } from '../../db/keys.js';
import type { Caller } from '../../domain/access/caller.js';
import { type Claims, callerFrom } from '../../domain/access/claims.js';
import { sha256 } from '../../domain/digest.js';
import { RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { newSecret } from './keys.js';

const EXCHANGED_LIFETIME_MS = 15 * 60_000;
/** A credential in use is looked up this often even if nothing changes, which is when a key's last use is noted. */
const RECHECK_MS = 30_000;

/** The holder of the admin key that comes from the settings. */
const ADMIN: Caller = {
  id: 'admin',
  name: 'admin',
  roles: ['admin'],
  namespaces: [],
  groups: [],
  workload: 'admin',
  autoApprove: true,
};

interface Credential {
  caller: Caller;
  expiresAt: number;
}

const refused = (): RegistryError =>
  new RegistryError('unauthenticated', 'The key or token is unknown, deleted or expired');

async function fromKey({ adminKeyHash, database }: Registry, hash: string): Promise<Credential> {
  if (hash === adminKeyHash) return { caller: ADMIN, expiresAt: Infinity };
  const key = await findKey(database.db, hash);
  if (!key) throw refused();
  const { createdAt: _, createdBy: _by, expiresAt, formerSecretExpiresAt, ...rights } = key.details;
  const ends = [expiresAt, key.isFormerSecret && formerSecretExpiresAt].map((time) =>
    time ? Date.parse(time) : Infinity,
  );
  // A database that takes no writes must still let readers in.
  if (Math.min(...ends) > Date.now()) await noteKeyUse(database.db, rights.id, RECHECK_MS).catch(() => {});
  return { caller: { ...rights, workload: rights.name }, expiresAt: Math.min(...ends) };
}

function fromClaims({ issuers }: Registry, claims: Claims, resource?: string): Credential {
  const issuer = issuers.find((candidate) => candidate.issuer === claims.iss);
  // The claims of an exchanged token were verified under what may be an earlier config.
  if (
    !issuer ||
    ![...issuer.audiences, resource ?? []].flat().some((audience) => [claims.aud].flat().includes(audience))
  )
    throw refused();
  return { caller: callerFrom(claims, issuer), expiresAt: Number(claims.exp) * 1000 };
}

const fromSource = async (registry: Registry, source: StoredToken['source']): Promise<Credential> =>
  'keyHash' in source ? fromKey(registry, source.keyHash) : fromClaims(registry, source.claims);

export const isFromIssuer = (secret: string): boolean => secret.split('.').length === 3;

/** A token that was issued for one endpoint of the gateway is good nowhere else, so it is known under that endpoint. */
const knownAs = (secret: string, resource?: string): string =>
  resource && isFromIssuer(secret) ? `${sha256(secret)} ${resource}` : sha256(secret);

async function resolve(registry: Registry, secret: string, resource?: string): Promise<Credential> {
  const hash = sha256(secret);
  if (hash === registry.adminKeyHash || secret.startsWith('lk_')) return fromKey(registry, hash);
  if (isFromIssuer(secret)) return fromClaims(registry, await registry.verifyToken(secret, resource), resource);
  const token = secret.startsWith('lkt_') ? await findToken(registry.database.db, hash) : undefined;
  if (!token) throw refused();
  const { caller, expiresAt } = await fromSource(registry, token.source);
  return { caller, expiresAt: 'keyHash' in token.source ? Math.min(expiresAt, token.expiresAt) : token.expiresAt };
}

/** The caller behind a credential that was checked before, if nothing can have changed since. */
export function knownCaller(
  { adminKeyHash, callers, head, gateway }: Registry,
  secret: string,
  resource?: string,
): Caller | undefined {
  const hash = knownAs(secret, resource);
  if (hash === adminKeyHash) return ADMIN;
  const known = callers.get(hash);
  if (!known || known.trustedUntil <= Date.now()) return undefined;
  const isCurrent = known.generation === head.generation || gateway?.cache.isKeyUnchanged(known.caller.id, known.seq);
  return isCurrent ? known.caller : undefined;
}

/** The caller that a credential stood for when it was last checked. It may no longer. */
export const formerCaller = ({ callers }: Registry, secret: string, resource?: string): Caller | undefined =>
  callers.get(knownAs(secret, resource))?.caller;

/** Of a credential that has just been checked. */
export const expiryOf = ({ callers }: Registry, secret: string, resource?: string): number =>
  callers.get(knownAs(secret, resource))?.expiresAt ?? Infinity;

export async function authenticate(registry: Registry, secret: string, resource?: string): Promise<Caller> {
  const hash = knownAs(secret, resource);
  const { generation, seq } = registry.head;
  const credential = await resolve(registry, secret, resource);
  if (credential.expiresAt <= Date.now()) throw refused();
  const trustedUntil = Math.min(credential.expiresAt, Date.now() + RECHECK_MS);
  if (generation !== undefined) registry.callers.set(hash, { ...credential, generation, seq, trustedUntil });
  return credential.caller;
}

async function exchange(registry: Registry, source: StoredToken['source']): Promise<Schemas['RegistryToken']> {
  const expiresAt = Math.floor(
    Math.min((await fromSource(registry, source)).expiresAt, Date.now() + EXCHANGED_LIFETIME_MS),
  );
  if (expiresAt <= Date.now()) throw refused();
  const secret = newSecret('lkt');
  await insertToken(registry.database.db, { hash: sha256(secret), source, expiresAt });
  return { registry_token: secret, expires_at: Math.floor(expiresAt / 1000) };
}

export const exchangeKey = (registry: Registry, key: string): Promise<Schemas['RegistryToken']> =>
  exchange(registry, { keyHash: sha256(key.trim()) });

export const exchangeToken = async (registry: Registry, token: string): Promise<Schemas['RegistryToken']> =>
  exchange(registry, { claims: await registry.verifyToken(token.trim()) });
