// People, and what Lookout keeps as their authorization server.
import { sql } from 'drizzle-orm';
import { bigint, boolean, index, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { JWK } from 'jose';
import type { Claims } from '../domain/access/claims.js';
import type { Schemas } from '../generated/api.js';
import { json, NUMBER, ordered } from './columns.js';

export const people = pgTable(
  'people',
  {
    id: ordered().primaryKey(),
    name: ordered().notNull(),
    fullName: text(),
    email: text(),
    /** The same for the ids under which one issuer knows one person. */
    account: text(),
    seenAt: bigint(NUMBER),
    block: json().$type<NonNullable<Schemas['Person']['block']>>(),
    /** Of the last block. A provider's token from before it stays refused after the block is lifted. */
    blockedAt: bigint(NUMBER),
  },
  (table) => [index('people_name').on(table.name, table.id), index('people_account').on(table.account)],
);

/** A person's sign-in at the company's provider. All their clients and personal keys rest on it. */
export const logins = pgTable('logins', {
  /** The person's. */
  id: text().primaryKey(),
  /** Of the last ID token. */
  claims: json().$type<Claims>().notNull(),
  claimsAt: bigint(NUMBER).notNull(),
  /** When the provider last vouched for the person. Null where it gave no means to ask it again. */
  confirmedAt: bigint(NUMBER),
  /** The provider's tokens. */
  sealed: text().notNull(),
  /** Until then one replica is asking the provider. */
  leasedUntil: bigint(NUMBER).notNull().default(0),
});

interface ConsentDetails {
  name: string;
  allowedAt: string;
  /** By the redirect that they were allowed for, which is empty for a device. */
  permissions: Record<string, Schemas['Permission'][]>;
}

export const consents = pgTable(
  'consents',
  {
    personId: text().notNull(),
    clientId: text().notNull(),
    details: json().$type<ConsentDetails>().notNull(),
    usedAt: bigint(NUMBER),
  },
  (table) => [primaryKey({ columns: [table.personId, table.clientId] })],
);

/** Registered clients, grants, codes, refresh tokens and browsers' sessions. */
export const oauthRecords = pgTable(
  'oauth_records',
  {
    /** A hash of its kind and its own id, which may be a secret. */
    id: text().primaryKey(),
    kind: text().notNull(),
    sealed: text().notNull(),
    personId: text(),
    clientId: text(),
    grantId: text(),
    /** The hash of a device's user code. */
    userCode: text(),
    /** Made with no credential, so only the newest of its kind are kept. */
    anonymous: boolean().notNull(),
    consumedAt: bigint(NUMBER),
    expiresAt: bigint(NUMBER).notNull(),
  },
  (table) => [
    index('oauth_records_person').on(table.personId, table.clientId),
    index('oauth_records_grant').on(table.grantId),
    index('oauth_records_user_code').on(table.userCode).where(sql`user_code is not null`),
    index('oauth_records_anonymous').on(table.kind, table.expiresAt).where(sql`anonymous`),
    index('oauth_records_expiry').on(table.expiresAt),
  ],
);

export const signingKeys = pgTable('signing_keys', {
  id: text().primaryKey(),
  publicKey: json().$type<JWK>().notNull(),
  /** The private key. */
  sealed: text().notNull(),
  signsFrom: bigint(NUMBER).notNull(),
  /** Set once a newer key has taken over. */
  expiresAt: bigint(NUMBER),
});
