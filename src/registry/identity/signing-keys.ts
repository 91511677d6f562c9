// The keys that sign Lookout's access tokens and assertions. Every replica reads them from the database.
import { randomUUID } from 'node:crypto';
import {
  createLocalJWKSet,
  exportJWK,
  generateKeyPair,
  type JWK,
  type JWSHeaderParameters,
  type JWTPayload,
  jwtVerify,
  SignJWT,
} from 'jose';
import { subjectOf } from '../../db/sealed-rows.js';
import { allSigningKeys, insertSigningKey, retireSigningKeys, type StoredSigningKey } from '../../db/signing-keys.js';
import { actorOf, type Caller, requireWriter } from '../../domain/access/caller.js';
import type { Schemas } from '../../generated/api.js';
import { gatewayOf } from '../gateway/parts.js';
import type { Registry } from '../registry.js';
import { withEvents } from './changes.js';

export const SIGNING_ALGORITHM = 'ES256';
export const JWKS_PATH = '/.well-known/jwks.json';

/** A new key is published this long before it signs, for verifiers that fetch the keys only so often. */
const NOTICE_MS = 60_000;
/** A former key outlasts all that it has signed. */
const FORMER_KEY_MS = 3_600_000;

type Key = StoredSigningKey & { privateKey?: JWK };

const loaded = new WeakMap<Registry, { generation: number | undefined; at: number; keys: Promise<Key[]> }>();

async function newKey(registry: Registry, signsFrom: number): Promise<StoredSigningKey> {
  const pair = await generateKeyPair(SIGNING_ALGORITHM, { extractable: true });
  const id = randomUUID();
  const labels = { kid: id, alg: SIGNING_ALGORITHM, use: 'sig' };
  const privateKey = { ...(await exportJWK(pair.privateKey)), ...labels };
  return {
    id,
    publicKey: { ...(await exportJWK(pair.publicKey)), ...labels },
    sealed: gatewayOf(registry).sealer.seal(subjectOf('signingKeys', id), privateKey),
    signsFrom,
    expiresAt: null,
  };
}

/** Makes a key if this replica can open none: at first use, or after the gateway's secret was lost. */
async function readKeys(registry: Registry): Promise<Key[]> {
  const { sealer } = gatewayOf(registry);
  const keys = (await allSigningKeys(registry.database.db)).map((key) => ({
    ...key,
    privateKey: sealer.open<JWK>(subjectOf('signingKeys', key.id), key.sealed),
  }));
  if (keys.some(({ privateKey, expiresAt }) => privateKey && expiresAt === null)) return keys;
  await insertSigningKey(registry.database.db, await newKey(registry, Date.now()));
  return readKeys(registry);
}

/** A first key is made with no event, so a replica that meets an unknown one asks for a younger copy. */
async function keysOf(registry: Registry, maxAgeMs = Infinity): Promise<Key[]> {
  const { generation } = registry.head;
  let known = loaded.get(registry);
  if (
    !known ||
    performance.now() - known.at >= maxAgeMs ||
    generation === undefined ||
    known.generation !== generation
  ) {
    known = { generation, at: performance.now(), keys: readKeys(registry) };
    loaded.set(registry, known);
    known.keys.catch(() => loaded.delete(registry));
  }
  return (await known.keys).filter(({ expiresAt }) => (expiresAt ?? Infinity) > Date.now());
}

export async function privateKeyOf(registry: Registry): Promise<JWK> {
  const usable = (await keysOf(registry)).filter(({ privateKey }) => privateKey);
  return (usable.find(({ signsFrom }) => signsFrom <= Date.now()) ?? usable[0])?.privateKey as JWK;
}

export const publicKeysOf = async (registry: Registry, maxAgeMs = 1000): Promise<{ keys: JWK[] }> => ({
  keys: (await keysOf(registry, maxAgeMs)).map(({ publicKey }) => publicKey),
});

export async function sign(registry: Registry, typ: string, claims: JWTPayload, seconds: number): Promise<string> {
  const key = await privateKeyOf(registry);
  return new SignJWT(claims)
    .setProtectedHeader({ alg: SIGNING_ALGORITHM, kid: key.kid, typ })
    .setIssuer(registry.publicUrl)
    .setJti(randomUUID())
    .setIssuedAt()
    .setExpirationTime(`${seconds}s`)
    .sign(key);
}

/** Throws jose's errors. Its audience is for the caller to check. */
export async function verify(registry: Registry, typ: string, token: string, at = Date.now()): Promise<JWTPayload> {
  const options = { issuer: registry.publicUrl, typ, algorithms: [SIGNING_ALGORITHM], currentDate: new Date(at) };
  const { payload } = await jwtVerify(
    token,
    async (header: JWSHeaderParameters) => {
      const known = await publicKeysOf(registry, Infinity);
      const isKnown = known.keys.some(({ kid }) => kid === header.kid);
      return createLocalJWKSet(isKnown ? known : await publicKeysOf(registry, 0))(header);
    },
    options,
  );
  return payload;
}

export async function rotateSigningKey(
  registry: Registry,
  caller: Caller,
  { revoke = false }: Schemas['SigningKeyRotation'],
): Promise<Schemas['SigningKey']> {
  requireWriter(caller, 'admin');
  const key = await newKey(registry, Date.now() + (revoke ? 0 : NOTICE_MS));
  const shown = { id: key.id, signsFrom: new Date(key.signsFrom).toISOString() };
  await withEvents(registry, async (tx, events) => {
    await retireSigningKeys(tx, revoke ? 0 : key.signsFrom + FORMER_KEY_MS);
    await insertSigningKey(tx, key);
    events.push({ type: 'signing_key', actor: actorOf(caller), after: { ...shown, revoke } });
  });
  return shown;
}
