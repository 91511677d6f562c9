import type { Db } from '../../db/database.js';
import { appendEvents } from '../../db/events.js';
import type { NewEvent } from '../../domain/catalogue/record.js';
import type { Registry } from '../registry.js';

/** Commits a change of keys, people or accounts together with the events that it has noted. */
export async function withEvents<T>(
  { database, head }: Registry,
  change: (tx: Db, events: NewEvent[]) => Promise<T>,
): Promise<T> {
  const { result, seq } = await database.transaction(async (tx) => {
    const events: NewEvent[] = [];
    const result = await change(tx, events);
    return { result, seq: events.length > 0 ? (await appendEvents(tx, events)).seq : 0 };
  });
  head.advance(seq);
  return result;
}
