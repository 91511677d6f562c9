// From a bearer credential to a caller, and the exchange of one credential for a short-lived other.
import { decodeJwt } from 'jose';
import { findKey, findToken, insertToken, noteKeyUse, type StoredToken } from '../../db/keys.js';
import type { Caller } from '../../domain/access/caller.js';
import { type Claims, callerFrom } from '../../domain/access/claims.js';
import { audienceAt } from '../../domain/access/endpoints.js';
import { callerOfPersonalKey, loginEndOf } from '../../domain/access/people.js';
import { sha256 } from '../../domain/digest.js';
import { RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { fromAccessToken } from './access-tokens.js';
import { newSecret } from './keys.js';
import { confirmedLogin, confirmLogin, rightsIn } from './logins.js';
import { admitHolder } from './profiles.js';

const EXCHANGED_LIFETIME_MS = 15 * 60_000;
/** A credential in use is looked up this often even if nothing changes, which is when a key's last use is noted. */
const RECHECK_MS = 30_000;
/** A personal key has no refresh, so using it asks the provider: in the background first, and later before it is let in. */
const CONFIRM_AHEAD_MS = 5 * 60_000;
const CONFIRM_FIRST_MS = 14 * 60_000;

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

async function fromPersonalKey(registry: Registry, key: Schemas['Key'], expiresAt: number): Promise<Credential> {
  const login = await confirmedLogin(registry, key.person?.id ?? '', CONFIRM_FIRST_MS);
  const person = rightsIn(registry, login);
  if (!login || !person)
    throw new RegistryError('unauthenticated', 'This key works only while its person is signed in. Sign in again');
  if (Date.now() - (login.confirmedAt ?? Infinity) > CONFIRM_AHEAD_MS) confirmLogin(registry, login).catch(() => {});
  return { caller: callerOfPersonalKey(person, key), expiresAt: Math.min(expiresAt, loginEndOf(login)) };
}

async function fromKey(registry: Registry, hash: string): Promise<Credential> {
  const { db } = registry.database;
  if (hash === registry.adminKeyHash) return { caller: ADMIN, expiresAt: Infinity };
  const key = await findKey(db, hash);
  if (!key) throw refused();
  const { id, name, roles, namespaces, groups, tenant, autoApprove, ...details } = key.details;
  const ends = [details.expiresAt, key.isFormerSecret && details.formerSecretExpiresAt];
  const expiresAt = Math.min(...ends.map((time) => (time ? Date.parse(time) : Infinity)));
  if (expiresAt <= Date.now()) throw refused();
  // A database that takes no writes must still let readers in.
  await noteKeyUse(db, id, RECHECK_MS).catch(() => {});
  if (details.personal) return fromPersonalKey(registry, key.details, expiresAt);
  return { caller: { id, name, roles, namespaces, groups, tenant, autoApprove, workload: name }, expiresAt };
}

async function fromClaims(registry: Registry, claims: Claims, alsoFor?: string): Promise<Credential> {
  const issuer = registry.issuers.find((candidate) => candidate.issuer === claims.iss);
  const expiresAt = Number(claims.exp) * 1000;
  // The claims of an exchanged token were verified under what may be an earlier config.
  if (
    !issuer ||
    ![...issuer.audiences, alsoFor ?? []].flat().some((audience) => [claims.aud].flat().includes(audience))
  )
    throw refused();
  const caller = callerFrom(claims, issuer);
  await admitHolder(registry, caller, claims);
  return { caller, expiresAt };
}

const fromSource = (registry: Registry, source: StoredToken['source']): Promise<Credential> =>
  'keyHash' in source ? fromKey(registry, source.keyHash) : fromClaims(registry, source.claims);

export const isJwt = (secret: string): boolean => secret.includes('.') && secret.split('.').length === 3;

/** The provider's own token, if that is what the caller sent. */
export const issuerTokenIn = ({ credential }: Caller, secret = ''): string | undefined =>
  credential === 'issuer_token' && isJwt(secret) ? secret : undefined;

function unverifiedClaimsOf(secret: string): Claims {
  try {
    return decodeJwt(secret);
  } catch {
    return {};
  }
}

export const isSignedHere = ({ publicUrl, gateway }: Registry, secret: string): boolean =>
  gateway !== undefined && unverifiedClaimsOf(secret).iss === publicUrl;

/** A token may be good at one endpoint and nowhere else, so it is known under that endpoint. */
const knownAs = (secret: string, path: string): string => (isJwt(secret) ? sha256(secret) + path : sha256(secret));

async function fromKeyOrIssuer(registry: Registry, secret: string, path: string): Promise<Credential> {
  const hash = sha256(secret);
  if (hash === registry.adminKeyHash || secret.startsWith('lk_')) return fromKey(registry, hash);
  if (isJwt(secret)) {
    // Beside its configured audiences, an issuer's token may be for one endpoint of the gateway, in any spelling.
    const { publicUrl } = registry;
    const audiences = path.startsWith('/gateway/') ? [unverifiedClaimsOf(secret).aud].flat().map(String) : [];
    const alsoFor = audiences.find((audience) => audienceAt(publicUrl, audience) === publicUrl + path);
    return fromClaims(registry, await registry.verifyToken(secret, alsoFor), alsoFor);
  }
  const token = secret.startsWith('lkt_') ? await findToken(registry.database.db, hash) : undefined;
  if (!token) throw refused();
  const { caller, expiresAt } = await fromSource(registry, token.source);
  return { caller, expiresAt: Math.min(expiresAt, token.expiresAt) };
}

async function resolve(registry: Registry, secret: string, path: string, since: number): Promise<Credential> {
  if (isSignedHere(registry, secret)) return fromAccessToken(registry, secret, registry.publicUrl + path, since);
  const credential = await fromKeyOrIssuer(registry, secret, path);
  if (credential.expiresAt <= Date.now()) throw refused();
  return credential;
}

/** The caller behind a credential that was checked before, if nothing can have changed since. */
export function knownCaller(
  { adminKeyHash, callers, head, gateway }: Registry,
  secret: string,
  path: string,
): Caller | undefined {
  const hash = knownAs(secret, path);
  if (hash === adminKeyHash) return ADMIN;
  const known = callers.get(hash);
  if (!known || known.trustedUntil <= Date.now()) return undefined;
  const isCurrent = known.generation === head.generation || gateway?.cache.isKeyUnchanged(known.caller.id, known.seq);
  return isCurrent ? known.caller : undefined;
}

/** The caller that a credential stood for when it was last checked. The credential may have ended since. */
export const formerCaller = ({ callers }: Registry, secret: string, path: string): Caller | undefined =>
  callers.get(knownAs(secret, path))?.caller;

/** Of a credential that has just been checked. */
export const expiryOf = ({ callers }: Registry, secret: string, path: string): number =>
  callers.get(knownAs(secret, path))?.expiresAt ?? Infinity;

/** `path` is that of the MCP endpoint, or empty for the API. `since` is when the request began. */
export async function authenticate(registry: Registry, secret: string, path = '', since = Date.now()): Promise<Caller> {
  const hash = knownAs(secret, path);
  const { generation, seq } = registry.head;
  const credential = await resolve(registry, secret, path, since);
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
