import { personOfKey } from '../../db/keys.js';
import type { Caller } from '../../domain/access/caller.js';
import type { Party } from '../../domain/rules/confirmation.js';
import type { Registry } from '../registry.js';

/** An admin's key has an id of its own, and may name the person whom it is for. */
export const partyOf = async ({ database }: Registry, caller: Caller): Promise<Party> => ({
  ...caller,
  personId: caller.credential ? caller.id : await personOfKey(database.db, caller.id),
});
