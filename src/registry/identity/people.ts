// What admins do with people, and people with their own clients.
import { z } from 'zod';
import { deleteConnectionRows, type StoredConnection } from '../../db/connections.js';
import type { Db } from '../../db/database.js';
import { allKeys, removeKeysOf } from '../../db/keys.js';
import { deleteRecordsOf } from '../../db/oauth-records.js';
import {
  consentsOf,
  deleteConsents,
  deleteLogin,
  findPeople,
  findPerson,
  lockPerson,
  type StoredPerson,
  samePeople,
  setBlock,
} from '../../db/people.js';
import { actorOf, type Caller, requireRole, requireWriter, requireWriteScope } from '../../domain/access/caller.js';
import { timestamp } from '../../domain/access/disclosure.js';
import type { NewEvent } from '../../domain/catalogue/record.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { RegistryError } from '../../domain/errors.js';
import type { operations, Schemas } from '../../generated/api.js';
import { accountsOf, connectionEventOf, endAccounts } from '../gateway/connections.js';
import type { Registry } from '../registry.js';
import { forgetCallers } from '../search/learning.js';
import { withEvents } from './changes.js';
import { clientOf, endConsent } from './consents.js';
import { lastKnownRights } from './logins.js';
import { noSuchPerson, requireNameable } from './profiles.js';

type Ended = Schemas['BlockedPerson']['ended'];

const shown = ({ id, name, fullName, email, seenAt, block }: StoredPerson): Schemas['Person'] => ({
  id,
  name,
  fullName: fullName ?? undefined,
  email: email ?? undefined,
  lastSeenAt: timestamp(seenAt),
  block: block ?? undefined,
});

/** A key that an admin made for the person has accounts of its own. */
const userIdsOf = (id: string, keys: Schemas['Key'][]): string[] => [
  id,
  ...keys.flatMap((key) => (key.personal ? [] : key.id)),
];

function personMeant(caller: Caller, given: string): string {
  const id = given === 'me' ? caller.id : given;
  requireRole(caller, id === caller.id ? 'reader' : 'admin');
  if (id === caller.id && !caller.credential) throw new RegistryError('not_found', "An admin's key is no person");
  return id;
}

export async function listPeople(
  { database, readLog }: Registry,
  caller: Caller,
  { search, blocked, cursor, limit }: NonNullable<operations['listPeople']['parameters']['query']>,
): Promise<Schemas['PeoplePage']> {
  requireRole(caller, 'admin');
  readLog.addOnce('people', caller);
  const size = pageSize(limit);
  const after = decodeCursor(cursor, z.tuple([z.string(), z.string()]));
  const rows = await findPeople(database.db, { search: search?.trim(), blocked, after, limit: size + 1 });
  const { items, metadata } = pageOf(rows, size, ({ name, id }) => [name, id]);
  return { people: items.map(shown), metadata };
}

export async function getPerson(registry: Registry, caller: Caller, given: string): Promise<Schemas['PersonDetails']> {
  const { db } = registry.database;
  const id = personMeant(caller, given);
  if (id !== caller.id) registry.readLog.addOnce('people', caller);
  const found = await findPerson(db, id);
  if (!found) throw noSuchPerson();
  const keys = await allKeys(db, id);
  return {
    ...shown(found.person),
    rights: lastKnownRights(registry, found.login),
    clients: (await consentsOf(db, id)).map(clientOf),
    keys,
    connections: await accountsOf(registry, userIdsOf(id, keys)),
  };
}

/** In one order, so that two blocks cannot wait for each other. */
async function lockSamePeople(tx: Db, id: string): Promise<StoredPerson[]> {
  const same = await samePeople(tx, id, (await findPerson(tx, id))?.person.account ?? undefined);
  const locked = [];
  for (const each of [...new Set([id, ...same.map((one) => one.id)])].sort()) locked.push(await lockPerson(tx, each));
  return locked;
}

async function endAllOf(
  tx: Db,
  events: NewEvent[],
  by: Caller,
  id: string,
): Promise<Ended & { rows: StoredConnection[] }> {
  await deleteLogin(tx, id);
  await deleteRecordsOf(tx, id);
  const clients = await deleteConsents(tx, id);
  const keys = await removeKeysOf(tx, id);
  const connections = [];
  for (const userId of userIdsOf(id, keys)) connections.push(...(await deleteConnectionRows(tx, userId)));
  events.push(
    ...keys.map((before) => ({ type: 'key_deleted' as const, actor: actorOf(by), before })),
    ...connections.map((row) => connectionEventOf(by, row, false)),
  );
  return { clients: clients.length, keys: keys.length, connections: connections.length, rows: connections };
}

export async function blockPerson(
  registry: Registry,
  caller: Caller,
  id: string,
  { reason }: Schemas['PersonBlockRequest'],
): Promise<Schemas['BlockedPerson']> {
  requireWriter(caller, 'admin');
  await requireNameable(registry, id);
  const actor = actorOf(caller);
  const accounts: StoredConnection[] = [];
  const silenced: string[] = [];
  const blocked = await withEvents(registry, async (tx, events) => {
    const same = await lockSamePeople(tx, id);
    const block = { reason, at: new Date().toISOString(), by: actor };
    const total = { clients: 0, keys: 0, connections: 0 };
    for (const person of same) {
      await setBlock(tx, person.id, block);
      silenced.push(person.id, ...(await allKeys(tx, person.id)).map((key) => key.id));
      const { rows, ...ended } = await endAllOf(tx, events, caller, person.id);
      accounts.push(...rows);
      events.push({ type: 'person_block', actor, after: { person: actorOf(person), blocked: true, reason, ended } });
      for (const kind of ['clients', 'keys', 'connections'] as const) total[kind] += ended[kind];
    }
    return { ...shown({ ...(same.find((one) => one.id === id) as StoredPerson), block }), ended: total };
  });
  const [connections] = await Promise.all([
    endAccounts(registry, accounts),
    forgetCallers(registry, caller, silenced, 'The person was blocked'),
  ]);
  return { ...blocked, connections };
}

export async function unblockPerson(registry: Registry, caller: Caller, id: string): Promise<Schemas['Person']> {
  requireWriter(caller, 'admin');
  return withEvents(registry, async (tx, events) => {
    const blocked = (await lockSamePeople(tx, id)).filter(({ block }) => block);
    const meant = blocked.find((one) => one.id === id);
    if (!meant) throw new RegistryError('not_found', 'Nobody with that id is blocked');
    for (const person of blocked) {
      await setBlock(tx, person.id, null);
      const after = { person: actorOf(person), blocked: false };
      events.push({ type: 'person_block', actor: actorOf(caller), before: person.block, after });
    }
    return shown({ ...meant, block: null });
  });
}

export async function endClient(
  registry: Registry,
  caller: Caller,
  given: string,
  clientId: string,
): Promise<Schemas['AllowedClient']> {
  const id = personMeant(caller, given);
  // A client can always end itself.
  if (caller.credential !== 'sign_in' || caller.workload !== clientId) requireWriteScope(caller);
  return withEvents(registry, async (tx, events) => {
    const client = await endConsent(tx, events, caller, await lockPerson(tx, id), clientId);
    if (!client) throw new RegistryError('not_found', 'That person has allowed no client with that id');
    return client;
  });
}
