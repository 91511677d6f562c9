// What each caller has been given in the last hour, for every replica and every gateway.
import type { Db } from '../../db/database.js';
import { readState, setState } from '../../db/gateway-state.js';
import { type Seen, type SeenMark, seenIn } from '../../domain/rules/facts.js';

/** A replica stores the same mark at most this often, so a mark is kept for that much more than an hour. */
export const NOTE_EVERY_MS = 60_000;
const KEPT_MS = 3_600_000 + NOTE_EVERY_MS;

const ownerOf = (callerId: string): string => `seen ${callerId}`;

export const readSeen = async (db: Db, callerId: string): Promise<Seen> =>
  seenIn((await readState(db, ownerOf(callerId), Number.MAX_SAFE_INTEGER)).map(({ value }) => value as SeenMark));

export const saveSeen = (db: Db, callerId: string, mark: SeenMark): Promise<void> =>
  setState(db, ownerOf(callerId), JSON.stringify(mark), mark, KEPT_MS);
