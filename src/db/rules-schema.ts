// Call rules, and what waits for a person's answer.
import { sql } from 'drizzle-orm';
import { bigint, bigserial, index, pgTable, text } from 'drizzle-orm/pg-core';
import type { Schemas } from '../generated/api.js';
import { json, NUMBER, ordered } from './columns.js';

export const callRules = pgTable('call_rules', {
  id: ordered().primaryKey(),
  details: json().$type<Schemas['CallRule']>().notNull(),
});

export const confirmations = pgTable(
  'gateway_confirmations',
  {
    id: text().primaryKey(),
    callerId: text().notNull(),
    personId: text(),
    byGroups: text().array().notNull(),
    /** Keyed, and of all that is confirmed: the caller, the tool, the arguments and the rules. */
    digest: text().notNull(),
    status: text().$type<Schemas['Confirmation']['status']>().notNull(),
    details: json()
      .$type<Pick<Schemas['Confirmation'], 'caller' | 'serverId' | 'method' | 'name' | 'rules'>>()
      .notNull(),
    /** The arguments, until it is decided. */
    sealed: text(),
    decidedBy: json().$type<Schemas['Actor']>(),
    requestedAt: bigint(NUMBER).notNull(),
    expiresAt: bigint(NUMBER).notNull(),
  },
  (table) => [index('gateway_confirmations_caller').on(table.callerId)],
);

export const accessRequests = pgTable(
  'gateway_access_requests',
  {
    id: bigserial(NUMBER).primaryKey(),
    callerId: text().notNull(),
    callerName: text().notNull(),
    personId: text(),
    name: ordered().notNull(),
    reason: text().notNull(),
    status: text().$type<Schemas['AccessRequestStatus']>().notNull(),
    requestedAt: bigint(NUMBER).notNull(),
    decidedBy: json().$type<Schemas['Actor']>(),
    answer: text(),
    until: bigint(NUMBER),
  },
  (table) => [
    index('gateway_access_requests_caller').on(table.callerId),
    index('gateway_access_requests_granted').on(table.until).where(sql`status = 'granted'`),
  ],
);
