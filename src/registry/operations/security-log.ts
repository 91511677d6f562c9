// Writes each call, event and refusal to the log, at the replica where it happened.
import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import type { Database, Db } from '../../db/database.js';
import { eventsAppendedIn } from '../../db/events.js';
import { countRefusals, insertRefusals } from '../../db/refusals.js';
import { type LoggedCall, recordOfCall, recordOfEvent, type SecurityRecord } from '../../domain/security-record.js';
import type { Registry } from '../registry.js';
import { BatchedLog } from './batched-log.js';

const write = (logger: Logger, record: SecurityRecord): void => logger.info(record, 'security');

export const logCall = (logger: Logger, call: LoggedCall): void => write(logger, recordOfCall(call));

/** Anybody can cause a refusal, so there is a bound on those in memory and on those in the database. */
const MOST_BUFFERED = 2000;
const MOST_STORED = 100_000;

/** Holds refusals for the collector. */
export class RefusalLog extends BatchedLog<SecurityRecord> {
  constructor(db: Db) {
    super(
      async (records) => {
        if ((await countRefusals(db)) < MOST_STORED) return insertRefusals(db, records);
        for (const record of records) this.lose(record, `${MOST_STORED} were waiting for the collector`);
      },
      ({ id }) => id,
      MOST_BUFFERED,
    );
  }
}

export function logRefusal(
  { logger, collector, refusalLog }: Registry,
  refusal: Pick<SecurityRecord, 'type' | 'reason' | 'actor' | 'client' | 'requestId'>,
): void {
  const at = new Date().toISOString();
  const record: SecurityRecord = { kind: 'refusal', id: `ref_${randomUUID()}`, at, outcome: 'refused', ...refusal };
  write(logger, record);
  if (collector) refusalLog.push(record);
}

/** The same database, whose transactions log their events once they have committed. */
export function loggingEvents(database: Database, logger: Logger): Database {
  const transaction: Database['transaction'] = async (work, mode) => {
    const { result, events } = await database.transaction(
      async (tx) => ({ result: await work(tx), events: eventsAppendedIn(tx) }),
      mode,
    );
    for (const event of events) write(logger, recordOfEvent(event));
    return result;
  };
  return Object.assign(Object.create(database), { transaction });
}
