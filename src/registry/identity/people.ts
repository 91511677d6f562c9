// What admins do with people, and people with their own clients.
import { z } from 'zod';
import { deleteConnectionRows } from '../../db/connections.js';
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
  setBlock,
} from '../../db/people.js';
import { actorOf, type Caller, requireRole, requireWriter, requireWriteScope } from '../../domain/access/caller.js';
import { timestamp } from '../../domain/access/disclosure.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { RegistryError } from '../../domain/errors.js';
import type { operations, Schemas } from '../../generated/api.js';
import { accountsOf, connectionEventOf, endAccounts } from '../gateway/connections.js';
import type { Registry } from '../registry.js';
import { withEvents } from './changes.js';
import { clientOf, endConsent } from './consents.js';
import { lastKnownRights } from './logins.js';
import { noSuchPerson, requireNameable } from './profiles.js';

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
  { database }: Registry,
  caller: Caller,
  { search, blocked, cursor, limit }: NonNullable<operations['listPeople']['parameters']['query']>,
): Promise<Schemas['PeoplePage']> {
  requireRole(caller, 'admin');
  const size = pageSize(limit);
  const after = decodeCursor(cursor, z.tuple([z.string(), z.string()]));
  const rows = await findPeople(database.db, { search: search?.trim(), blocked, after, limit: size + 1 });
  const { items, metadata } = pageOf(rows, size, ({ name, id }) => [name, id]);
  return { people: items.map(shown), metadata };
}

export async function getPerson(registry: Registry, caller: Caller, given: string): Promise<Schemas['PersonDetails']> {
  const { db } = registry.database;
  const id = personMeant(caller, given);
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

export async function blockPerson(
  registry: Registry,
  caller: Caller,
  id: string,
  { reason }: Schemas['PersonBlockRequest'],
): Promise<Schemas['BlockedPerson']> {
  requireWriter(caller, 'admin');
  await requireNameable(registry, id);
  const actor = actorOf(caller);
  const { connections, ...blocked } = await withEvents(registry, async (tx, events) => {
    const person = await lockPerson(tx, id);
    const block = { reason, at: new Date().toISOString(), by: actor };
    await setBlock(tx, id, block);
    await deleteLogin(tx, id);
    await deleteRecordsOf(tx, id);
    const clients = await deleteConsents(tx, id);
    const keys = await removeKeysOf(tx, id);
    const connections = [];
    for (const userId of userIdsOf(id, keys)) connections.push(...(await deleteConnectionRows(tx, userId)));
    const ended = { clients: clients.length, keys: keys.length, connections: connections.length };
    events.push(
      { type: 'person_block', actor, after: { person: actorOf(person), blocked: true, reason, ended } },
      ...keys.map((before) => ({ type: 'key_deleted' as const, actor, before })),
      ...connections.map((row) => connectionEventOf(caller, row, false)),
    );
    return { ...shown({ ...person, block }), ended, connections };
  });
  return { ...blocked, connections: await endAccounts(registry, connections) };
}

export async function unblockPerson(registry: Registry, caller: Caller, id: string): Promise<Schemas['Person']> {
  requireWriter(caller, 'admin');
  return withEvents(registry, async (tx, events) => {
    const person = await lockPerson(tx, id);
    if (!person.block) throw new RegistryError('not_found', 'Nobody with that id is blocked');
    await setBlock(tx, id, null);
    const after = { person: actorOf(person), blocked: false };
    events.push({ type: 'person_block', actor: actorOf(caller), before: person.block, after });
    return shown({ ...person, block: null });
  });
}

export async function endClient(
  registry: Registry,
  caller: Caller,
  given: string,
  clientId: string,
): Promise<Schemas['AllowedClient']> {
  const id = personMeant(caller, given);
  requireWriteScope(caller);
  return withEvents(registry, async (tx, events) => {
    const client = await endConsent(tx, events, caller, await lockPerson(tx, id), clientId);
    if (!client) throw new RegistryError('not_found', 'That person has allowed no client with that id');
    return client;
  });
}
