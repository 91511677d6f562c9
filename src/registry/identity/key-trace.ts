// What a key leaves behind, for whoever has to deal with a leaked one.
import type { Db } from '../../db/database.js';
import { allKeys, deletionOfKey, keysMadeOrRotatedBy } from '../../db/keys.js';
import { findPerson } from '../../db/people.js';
import { actorOf, type Caller, requireRole } from '../../domain/access/caller.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { learnedFrom } from '../search/learning.js';

type Trace = Schemas['KeyTrace'];
type Exposure = Omit<Trace['outliving'][number], 'key'> & { name: string };

/** By id, the keys whose secret the holder of `id` was shown. Deleted ones are among them, since they lead to others. */
async function exposedBy(db: Db, id: string, present: Schemas['Key'][]): Promise<Map<string, Exposure>> {
  const exposures = new Map<string, Exposure>();
  // What a key did before its secret was shown is not this holder's doing.
  const since = new Map([[id, 0]]);
  for (let holders = [id]; holders.length > 0; ) {
    const events = await keysMadeOrRotatedBy(db, holders);
    const found = events.map(({ type, at, actorId, actorName, change }) => ({
      keyId: change.after?.id ?? '',
      name: change.after?.name ?? '',
      at,
      how: type === 'key_created' ? ('made' as const) : ('rotated' as const),
      by: { id: actorId, name: actorName },
    }));
    // A key names its maker also when that event has been pruned.
    for (const { id: keyId, name, createdAt, createdBy: by } of present)
      if (by && holders.includes(by.id)) found.push({ keyId, name, at: Date.parse(createdAt), how: 'made', by });
    holders = [];
    for (const { keyId, name, at, how, by } of found) {
      if (at < (since.get(by.id) ?? 0) || at >= (since.get(keyId) ?? Infinity)) continue;
      since.set(keyId, at);
      exposures.set(keyId, { name, how, by });
      holders.push(keyId);
    }
  }
  return exposures;
}

export async function traceKey(registry: Registry, caller: Caller, id: string): Promise<Trace> {
  requireRole(caller, 'admin');
  registry.readLog.addOnce('keys', caller);
  const { db } = registry.database;
  const present = await allKeys(db);
  const presentIds = new Set(present.map((one) => one.id));
  const key = present.find((one) => one.id === id);
  const deletion = key || !id.startsWith('key_') ? undefined : await deletionOfKey(db, id);
  const known = key ?? deletion?.change.before;
  const person = known ? (known.personal ? known.person : undefined) : (await findPerson(db, id))?.person;
  const exposures = await exposedBy(db, id, present);
  return {
    key: known,
    person: person && actorOf(person),
    deleted: deletion && {
      at: new Date(deletion.at).toISOString(),
      by: { id: deletion.actorId, name: deletion.actorName },
    },
    outliving: present.flatMap((one) => {
      const exposure = exposures.get(one.id);
      return exposure ? { key: one, how: exposure.how, by: exposure.by } : [];
    }),
    deletedKeys: [...exposures].flatMap(([keyId, { name }]) => (presentIds.has(keyId) ? [] : { id: keyId, name })),
    learned: await learnedFrom(registry, person?.id ?? id),
  };
}
