// Deleting a key, and with it the accounts at servers that only it could use and the feedback that it gave.
import { deleteConnectionRows } from '../../db/connections.js';
import { removeKey } from '../../db/keys.js';
import { actorOf, type Caller, requireWriter } from '../../domain/access/caller.js';
import { RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import { connectionEventOf, endAccounts } from '../gateway/connections.js';
import type { Registry } from '../registry.js';
import { forgetCallers } from '../search/learning.js';
import { withEvents } from './changes.js';
import { found } from './keys.js';

type Key = Schemas['Key'];

/** A personal key uses its person's accounts, which stay. `check` throws unless the caller may delete the key. */
async function deleteWithAccounts(
  registry: Registry,
  caller: Caller,
  id: string,
  check: (key: Key | undefined) => Key,
): Promise<Key> {
  const { key, accounts } = await withEvents(registry, async (tx, events) => {
    const key = check(await removeKey(tx, id));
    const accounts = await deleteConnectionRows(tx, key.id);
    events.push(
      { type: 'key_deleted', actor: actorOf(caller), before: key },
      ...accounts.map((row) => connectionEventOf(caller, row, false)),
    );
    return { key, accounts };
  });
  await Promise.all([
    endAccounts(registry, accounts),
    forgetCallers(registry, caller, [key.id], 'The key was deleted'),
  ]);
  return key;
}

export async function deleteKey(registry: Registry, caller: Caller, id: string): Promise<Key> {
  requireWriter(caller, 'admin');
  return deleteWithAccounts(registry, caller, id, found);
}

export async function deletePersonalKey(registry: Registry, caller: Caller, id: string): Promise<Key> {
  requireWriter(caller, 'reader');
  return deleteWithAccounts(registry, caller, id, (key) => {
    if (key?.person?.id !== caller.id) throw new RegistryError('not_found', 'No key of yours has that id');
    return key;
  });
}
