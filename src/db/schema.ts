import { sql } from 'drizzle-orm';
import { bigint, bigserial, boolean, index, integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Collection } from '../domain/catalogue/collection.js';
import type { ServerState, SourceRecord, VersionRecord } from '../domain/catalogue/record.js';
import type { LearnedGoal } from '../domain/learning.js';
import type { SecurityRecord } from '../domain/security-record.js';
import type { Schemas } from '../generated/api.js';
import { json, NUMBER, ordered } from './columns.js';

export * from './gateway-schema.js';
export * from './identity-schema.js';
export * from './rules-schema.js';

/** One row. A write locks it last and holds it to the commit, so `seq` and `clock` rise in commit order. */
export const registry = pgTable('registry', {
  id: text().primaryKey(),
  seq: bigint(NUMBER).notNull(),
  clock: bigint(NUMBER).notNull(),
});

export const servers = pgTable(
  'servers',
  {
    name: ordered().primaryKey(),
    access: json().$type<ServerState['access']>().notNull(),
    audiences: text().array().notNull(),
    hold: json().$type<ServerState['hold']>(),
    holds: json().$type<ServerState['holds']>().notNull().default(sql`'[]'`),
    heldSources: text().array().notNull().default([]),
    offerRules: json().$type<ServerState['offerRules']>().notNull().default(sql`'[]'`),
    decisionCount: integer().notNull().default(0),
    lastDecisions: json().$type<ServerState['lastDecisions']>().notNull().default(sql`'{}'`),
    driftDigest: text().notNull().default(''),
    upstream: text(),
    attached: json().$type<ServerState['attached']>(),
    contact: text(),
    successor: text(),
    reviewedAt: bigint(NUMBER),
    advisoryChecks: json().$type<ServerState['advisoryChecks']>().notNull().default(sql`'[]'`),
    advisories: json().$type<ServerState['advisories']>(),
    advisoriesDueAt: bigint(NUMBER).default(0),
    latestVersion: text(),
    productionApproved: boolean().notNull(),
    acceptedFindings: text().array().notNull(),
    health: text().$type<ServerState['health']>().notNull(),
    healthReason: text(),
    healthHistory: json().$type<ServerState['healthHistory']>().notNull(),
    drift: text().$type<ServerState['drift']>().notNull(),
    checkedAt: bigint(NUMBER),
    validatedAt: bigint(NUMBER),
    synopsisVersion: integer().notNull(),
    synopsisDigest: text().notNull(),
    capabilityVersion: integer().notNull(),
    capabilityDigest: text().notNull(),
  },
  (table) => [
    index('servers_folded').on(sql`lower(name)`),
    index('servers_advisories_due').on(table.advisoriesDueAt).where(sql`advisories_due_at is not null`),
    index('servers_held').on(table.name).where(sql`hold is not null`),
  ],
);

export const versions = pgTable(
  'versions',
  {
    name: ordered().notNull(),
    version: ordered().notNull(),
    status: text().$type<VersionRecord['status']>().notNull(),
    statusMessage: text(),
    statusChangedAt: text().notNull(),
    // Text, to keep an upstream's dates to their last digit.
    publishedAt: text().notNull(),
    updatedAt: bigint(NUMBER).notNull(),
    trust: text().$type<VersionRecord['trust']>().notNull(),
    trustReason: text(),
    /** The id of whoever last wrote its text or an edit of it, whose quota it counts against. */
    submittedBy: text(),
    decision: json().$type<VersionRecord['decision']>(),
    approvedForProduction: boolean().notNull().default(false),
    isLatest: boolean().notNull(),
    block: json().$type<VersionRecord['block']>(),
    appliedSet: text(),
    served: boolean().notNull(),
    awaits: text().$type<NonNullable<VersionRecord['awaits']>>(),
    pastAudiences: text().array().notNull(),
    upstreamDigest: text(),
    provenance: json().$type<VersionRecord['provenance']>().notNull(),
    outline: json('traits').$type<VersionRecord['outline']>().notNull(),
    revision: json().$type<VersionRecord['revision']>(),
    ownSynopsis: text('profile').notNull(),
    document: text().notNull(),
    declared: text(),
  },
  (table) => [
    primaryKey({ columns: [table.name, table.version] }),
    index('versions_latest').on(table.name, table.version).where(sql`is_latest`),
    index('versions_listed')
      .on(table.name, table.version, table.updatedAt, table.status, table.isLatest)
      .where(sql`served`),
    index('versions_awaiting').on(table.name, table.version).where(sql`awaits is not null`),
    index('versions_blocked').on(table.name).where(sql`block is not null`),
    index('versions_submitted').on(table.submittedBy),
    index('versions_updated').on(table.updatedAt, table.name, table.version),
  ],
);

/** Remotes and packages. */
export const sources = pgTable(
  'remotes',
  {
    name: ordered().notNull(),
    // A URL can be longer than an index entry may be.
    urlDigest: text().notNull(),
    url: text().notNull(),
    type: text().$type<SourceRecord['type']>().notNull(),
    active: boolean().notNull(),
    health: text().$type<SourceRecord['health']>().notNull(),
    reason: text(),
    failures: integer().notNull(),
    dueAt: bigint(NUMBER),
    leasedUntil: bigint(NUMBER).notNull().default(0),
    checkedAt: bigint(NUMBER),
    validatedAt: bigint(NUMBER),
    outcome: text(),
    observation: json().$type<SourceRecord['observation']>(),
    reported: json().$type<SourceRecord['reported']>(),
    userForms: json().$type<SourceRecord['userForms']>().notNull().default(sql`'[]'`),
    fingerprint: text(),
    findings: json().$type<SourceRecord['findings']>().notNull(),
    scanned: boolean().notNull(),
    acceptedFindings: text().array().notNull().default([]),
    pin: json().$type<SourceRecord['pin']>(),
    personalForms: json().$type<SourceRecord['personalForms']>().notNull().default(sql`'[]'`),
    announced: json().$type<SourceRecord['announced']>().notNull(),
    alarms: text().array().notNull(),
    history: json().$type<SourceRecord['history']>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.name, table.urlDigest] }),
    index('remotes_due').on(table.dueAt).where(sql`due_at is not null`),
    index('remotes_url').on(table.urlDigest),
  ],
);

export const packageBlocks = pgTable('package_blocks', {
  id: text().primaryKey(),
  details: json().$type<Schemas['PackageBlock']>().notNull(),
  /** False until it has reached every version that was stored before it. */
  enforced: boolean().notNull(),
});

export const collections = pgTable('collections', {
  id: ordered().primaryKey(),
  details: json().$type<Collection>().notNull(),
});

export const events = pgTable(
  'events',
  {
    seq: bigint(NUMBER).primaryKey(),
    at: bigint(NUMBER).notNull(),
    type: text().$type<Schemas['EventType']>().notNull(),
    actorId: text().notNull(),
    actorName: text().notNull(),
    name: text(),
    version: text(),
    change: json().$type<{ before?: unknown; after?: unknown }>().notNull(),
  },
  (table) => [
    index('events_at').on(table.at),
    index('events_name').on(table.name, table.seq),
    index('events_actor').on(table.actorId, table.seq),
  ],
);

/** Searches and discoveries. They change nothing, so they stay outside the event log. */
export const reads = pgTable(
  'reads',
  {
    id: bigserial(NUMBER).primaryKey(),
    at: bigint(NUMBER).notNull(),
    type: text().$type<Schemas['Read']['type']>().notNull(),
    actorId: text().notNull(),
    actorName: text().notNull(),
    query: text(),
    servers: text().array().notNull(),
    weak: boolean().notNull().default(false),
  },
  (table) => [index('reads_at').on(table.at)],
);

/** Refusals that the collector has yet to get. Each is deleted once it has. */
export const pendingRefusals = pgTable('pending_refusals', {
  id: bigserial(NUMBER).primaryKey(),
  record: json().$type<SecurityRecord>().notNull(),
});

/** The goals that a server has served in one tenant. An emptied row stays, so that other replicas hear of it. */
export const learnedGoals = pgTable(
  'learned_goals',
  {
    tenant: text().notNull(),
    name: ordered().notNull(),
    /** Rises in commit order. */
    seq: bigint(NUMBER).notNull(),
    userIds: text().array().notNull(),
    goals: json().$type<LearnedGoal[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.tenant, table.name] }), index('learned_goals_seq').on(table.seq)],
);

/** How much feedback each caller has sent on the last day on which it sent any. */
export const feedbackCounts = pgTable('feedback_counts', {
  userId: text().primaryKey(),
  day: integer().notNull(),
  count: integer().notNull(),
});

export const keys = pgTable(
  'keys',
  {
    id: text().primaryKey(),
    hash: text().notNull().unique(),
    formerHash: text().unique(),
    details: json().$type<Schemas['Key']>().notNull(),
    lastUsedAt: bigint(NUMBER),
    personId: text(),
  },
  (table) => [index('keys_person').on(table.personId)],
);

/** An exchanged token points at its source, a key or an issuer's claims, and has no rights of its own. */
export const tokens = pgTable('tokens', {
  hash: text().primaryKey(),
  source: json().$type<{ keyHash: string } | { claims: Record<string, unknown> }>().notNull(),
  expiresAt: bigint(NUMBER).notNull(),
});

/** Background work that one replica at a time may do, and how far it has come. */
export const jobs = pgTable('jobs', {
  name: text().primaryKey(),
  progress: json().notNull(),
  dueAt: bigint(NUMBER).notNull().default(0),
  /** Work on demand is wanted while `requests` is above `answered`. */
  requests: integer().notNull().default(0),
  answered: integer().notNull().default(0),
  leasedUntil: bigint(NUMBER).notNull().default(0),
  leasedBy: text(),
});

/** The database's own search index, derived from the tables above. */
export const searchDocuments = pgTable(
  'search_documents',
  {
    id: text().primaryKey(),
    name: ordered().notNull(),
    terms: text().array().notNull(),
    labels: text().array().notNull(),
  },
  (table) => [index('search_documents_terms').using('gin', table.terms)],
);

/** Sentence vectors, by model and by the digest of their text. Derived: what is deleted here is computed again. */
export const embeddings = pgTable(
  'embeddings',
  {
    model: text().notNull(),
    digest: text().notNull(),
    /** One signed byte a dimension, in base64. */
    vector: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.model, table.digest] })],
);

/** The mirrored versions that a full read of their upstream has not met so far. */
export const unlistedVersions = pgTable(
  'unlisted_versions',
  { upstream: text().notNull(), name: ordered().notNull(), version: ordered().notNull() },
  (table) => [primaryKey({ columns: [table.upstream, table.name, table.version] })],
);
