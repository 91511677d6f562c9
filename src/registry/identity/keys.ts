import { randomBytes } from 'node:crypto';
import type { Db } from '../../db/database.js';
import { allKeys, insertKey, replaceSecret } from '../../db/keys.js';
import { lockPerson } from '../../db/people.js';
import { type Actor, actorOf, type Caller, hasRole, requireRole, requireWriter } from '../../domain/access/caller.js';
import { sha256 } from '../../domain/digest.js';
import { fault } from '../../domain/document/issues.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { withEvents } from './changes.js';
import { requireNameable } from './profiles.js';

type Key = Schemas['Key'];

const DAY_MS = 86_400_000;
const PERSONAL_KEY_DAYS = { usual: 30, most: 366 };
const MOST_PERSONAL_KEYS = 50;

/** Secrets are long and random, so a fast hash is enough to store them. The prefix lets a secret scanner find one. */
export const newSecret = (prefix: 'lk' | 'lkt'): string => `${prefix}_${randomBytes(32).toString('base64url')}`;

function changeKeys(
  registry: Registry,
  caller: Caller,
  type: 'key_created' | 'key_rotated',
  change: (tx: Db) => Promise<Key>,
): Promise<Key> {
  return withEvents(registry, async (tx, events) => {
    const key = await change(tx);
    events.push({ type, actor: actorOf(caller), after: key });
    return key;
  });
}

/** Otherwise a leaked personal key could make one that outlives it. */
function requireKeyMaker(caller: Caller): void {
  requireWriter(caller, 'admin');
  if (caller.credential === 'personal_key') throw new RegistryError('forbidden', 'A personal key can make no key');
}

function requireFuture(expiresAt: string | undefined): void {
  if (expiresAt !== undefined && Date.parse(expiresAt) <= Date.now()) {
    throw invalid([fault('expired', 'expiresAt', 'must be in the future')]);
  }
}

export function found(key: Key | undefined): Key {
  if (!key) throw new RegistryError('not_found', 'No key has that id');
  return key;
}

async function holderOf(tx: Db, personId: string): Promise<Actor> {
  const person = await lockPerson(tx, personId);
  if (person.block) throw new RegistryError('conflict', 'That person is blocked');
  return actorOf(person);
}

async function storeKey(
  registry: Registry,
  caller: Caller,
  describe: (tx: Db) => Promise<Pick<Key, 'name' | 'roles'> & Partial<Key>>,
): Promise<Schemas['NewKey']> {
  const secret = newSecret('lk');
  const key = await changeKeys(registry, caller, 'key_created', async (tx) => {
    const { namespaces = [], groups = [], autoApprove = false, ...described } = await describe(tx);
    requireFuture(described.expiresAt);
    const id = `key_${randomBytes(8).toString('hex')}`;
    const made = { createdAt: new Date().toISOString(), createdBy: actorOf(caller) };
    const key = { id, ...described, namespaces, groups, autoApprove, ...made };
    await insertKey(tx, sha256(secret), key);
    return key;
  });
  return { ...key, key: secret };
}

export async function createKey(
  registry: Registry,
  caller: Caller,
  { person, ...request }: Schemas['KeyRequest'],
): Promise<Schemas['NewKey']> {
  requireKeyMaker(caller);
  if (person === undefined) return storeKey(registry, caller, async () => request);
  await requireNameable(registry, person);
  return storeKey(registry, caller, async (tx) => ({ ...request, person: await holderOf(tx, person) }));
}

export async function createPersonalKey(
  registry: Registry,
  caller: Caller,
  request: Schemas['PersonalKeyRequest'],
): Promise<Schemas['NewKey']> {
  requireWriter(caller, 'reader');
  if (caller.credential !== 'sign_in')
    throw new RegistryError(
      'forbidden',
      registry.login
        ? 'A personal key is made by a person who has signed in, at the console or with `lookout login`'
        : 'Personal keys need a sign-in, which an operator turns on with `login`',
    );
  const inDays = (days: number): number => Date.now() + days * DAY_MS;
  const { name, servers, expiresAt = new Date(inDays(PERSONAL_KEY_DAYS.usual)).toISOString() } = request;
  const roles = request.roles ?? (servers ? ['reader' as const] : caller.roles);
  const lacking = roles.find((role) => !hasRole(caller, role));
  if (lacking) throw new RegistryError('forbidden', `You do not have the role ${lacking}, so your key cannot`);
  if (servers && roles.some((role) => role !== 'reader'))
    throw invalid([fault('limited-key', 'roles', 'must be reader alone for a key that is limited to servers')]);
  if (Date.parse(expiresAt) > inDays(PERSONAL_KEY_DAYS.most))
    throw invalid([fault('too-late', 'expiresAt', `must be within ${PERSONAL_KEY_DAYS.most} days`)]);
  return storeKey(registry, caller, async (tx) => {
    const person = await holderOf(tx, caller.id);
    if ((await allKeys(tx, caller.id)).filter(({ personal }) => personal).length >= MOST_PERSONAL_KEYS)
      throw new RegistryError('conflict', `You have ${MOST_PERSONAL_KEYS} personal keys. Delete one first`);
    return { name, roles, servers, expiresAt, person, personal: true };
  });
}

export async function rotateKey(
  registry: Registry,
  caller: Caller,
  id: string,
  { overlapSeconds = 86_400, expiresAt }: Schemas['KeyRotation'],
): Promise<Schemas['NewKey']> {
  requireKeyMaker(caller);
  const secret = newSecret('lk');
  const key = await changeKeys(registry, caller, 'key_rotated', async (tx) => {
    requireFuture(expiresAt);
    const former = found((await allKeys(tx)).find((key) => key.id === id));
    // The admin would hold a secret that acts as somebody else.
    if (former.personal)
      throw new RegistryError('conflict', 'A personal key is not rotated. Its person makes a new one');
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

export async function listKeys({ database, readLog }: Registry, caller: Caller): Promise<Key[]> {
  requireRole(caller, 'admin');
  readLog.addOnce('keys', caller);
  return allKeys(database.db);
}
