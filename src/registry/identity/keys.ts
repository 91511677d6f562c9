import { randomBytes } from 'node:crypto';
import type { Db } from '../../db/database.js';
import { appendEvents } from '../../db/events.js';
import { allKeys, insertKey, removeKey, replaceSecret } from '../../db/keys.js';
import { actorOf, type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import { sha256 } from '../../domain/digest.js';
import { fault } from '../../domain/document/issues.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';

type Key = Schemas['Key'];

/** Secrets are long and random, so a fast hash is enough to store them. The prefix lets a secret scanner find one. */
export const newSecret = (prefix: 'lk' | 'lkt'): string => `${prefix}_${randomBytes(32).toString('base64url')}`;

async function changeKeys(
  { database, head }: Registry,
  caller: Caller,
  type: 'key_created' | 'key_rotated' | 'key_deleted',
  change: (tx: Db) => Promise<Key>,
): Promise<Key> {
  requireWriter(caller, 'admin');
  const { key, seq } = await database.transaction(async (tx) => {
    const key = await change(tx);
    const event = { type, actor: actorOf(caller), [type === 'key_deleted' ? 'before' : 'after']: key };
    return { key, ...(await appendEvents(tx, [event])) };
  });
  head.advance(seq);
  return key;
}

function requireFuture(expiresAt: string | undefined): void {
  if (expiresAt !== undefined && Date.parse(expiresAt) <= Date.now()) {
    throw invalid([fault('expired', 'expiresAt', 'must be in the future')]);
  }
}

function found(key: Key | undefined): Key {
  if (!key) throw new RegistryError('not_found', 'No key has that id');
  return key;
}

export async function createKey(
  registry: Registry,
  caller: Caller,
  request: Schemas['KeyRequest'],
): Promise<Schemas['NewKey']> {
  const { namespaces = [], groups = [], autoApprove = false, expiresAt } = request;
  requireFuture(expiresAt);
  const secret = newSecret('lk');
  const id = `key_${randomBytes(8).toString('hex')}`;
  const key = {
    id,
    ...request,
    namespaces,
    groups,
    autoApprove,
    createdAt: new Date().toISOString(),
    createdBy: actorOf(caller),
  };
  await changeKeys(registry, caller, 'key_created', async (tx) => {
    await insertKey(tx, sha256(secret), key);
    return key;
  });
  return { ...key, key: secret };
}

export async function rotateKey(
  registry: Registry,
  caller: Caller,
  id: string,
  { overlapSeconds = 86_400, expiresAt }: Schemas['KeyRotation'],
): Promise<Schemas['NewKey']> {
  const secret = newSecret('lk');
  const key = await changeKeys(registry, caller, 'key_rotated', async (tx) => {
    requireFuture(expiresAt);
    const former = found((await allKeys(tx)).find((key) => key.id === id));
    // A later expiry is for the new secret alone.
    const formerEnd = Math.min(
      Date.now() + overlapSeconds * 1000,
      former.expiresAt ? Date.parse(former.expiresAt) : Infinity,
    );
    const change = {
      formerSecretExpiresAt: new Date(formerEnd).toISOString(),
      expiresAt: expiresAt ?? former.expiresAt,
    };
    requireFuture(change.expiresAt);
    return found(await replaceSecret(tx, id, sha256(secret), change));
  });
  return { ...key, key: secret };
}

export async function listKeys({ database }: Registry, caller: Caller): Promise<Key[]> {
  requireRole(caller, 'admin');
  return (await allKeys(database.db)).sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

export const deleteKey = (registry: Registry, caller: Caller, id: string): Promise<Key> =>
  changeKeys(registry, caller, 'key_deleted', async (tx) => found(await removeKey(tx, id)));
