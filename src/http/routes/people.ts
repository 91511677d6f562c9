import { deletePersonalKey } from '../../registry/identity/key-deletion.js';
import { createPersonalKey } from '../../registry/identity/keys.js';
import { blockPerson, endClient, getPerson, listPeople, unblockPerson } from '../../registry/identity/people.js';
import { rotateSigningKey } from '../../registry/identity/signing-keys.js';
import type { Handlers } from '../operations.js';

export const people = {
  listPeople: ({ registry, caller, query }) => listPeople(registry, caller, query),
  getPerson: ({ registry, caller, path }) => getPerson(registry, caller, path.id),
  blockPerson: ({ registry, caller, path, body }) => blockPerson(registry, caller, path.id, body),
  unblockPerson: ({ registry, caller, path }) => unblockPerson(registry, caller, path.id),
  endClient: ({ registry, caller, path }) => endClient(registry, caller, path.id, path.clientId),
  createPersonalKey: ({ registry, caller, body }) => createPersonalKey(registry, caller, body),
  deletePersonalKey: ({ registry, caller, path }) => deletePersonalKey(registry, caller, path.id),
  rotateSigningKey: ({ registry, caller, body }) => rotateSigningKey(registry, caller, body),
} satisfies Partial<Handlers>;
