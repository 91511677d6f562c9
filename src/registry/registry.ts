import type { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Database } from '../db/database.js';
import type { ListFilter } from '../db/entries.js';
import type { Stamp } from '../db/entry-rows.js';
import type { Caller } from '../domain/access/caller.js';
import type { Issuer } from '../domain/access/claims.js';
import type { Entry } from '../domain/access/disclosure.js';
import type { Policy } from '../domain/policy.js';
import type { Schemas } from '../generated/api.js';
import type { Collector } from '../outbound/collector.js';
import type { IssuerKeys, TokenVerifier } from '../outbound/issuers.js';
import type { AdvisoryService } from '../outbound/osv.js';
import type { Prober } from '../outbound/probe/prober.js';
import type { ScannerSettings } from '../outbound/scanner.js';
import type { Upstream } from '../outbound/upstream.js';
import type { Webhook } from '../outbound/webhook.js';
import type { MeilisearchIndex } from '../search/meilisearch.js';
import type { EntryBytes } from './catalogue/entry-bytes.js';
import type { NameIndex } from './catalogue/name-index.js';
import type { GatewayParts } from './gateway/parts.js';
import type { Login } from './identity/logins.js';
import type { LogHead } from './log-head.js';
import type { Metrics } from './operations/metrics.js';
import type { ReadLog } from './operations/read-log.js';
import type { RefusalLog } from './operations/security-log.js';
import type { GoalVectors } from './search/goal-vectors.js';
import type { LiveCorpus } from './search/live-corpus.js';
import type { LiveLessons } from './search/live-lessons.js';

/** `api` answers requests, and `jobs` does the work that replicas share. */
export type ReplicaRole = 'all' | 'api' | 'jobs';

/** The parts that the use cases work with. A reload of the config file replaces some, so they are read at each use. */
export interface Registry {
  replicaId: string;
  role: ReplicaRole;
  /** Undefined where there is no config file. */
  config?: Schemas['ConfigStatus'];
  /** Of the settings in force. It covers secrets, so it is compared and never shown. */
  configDigest?: string;
  database: Database;
  latestEntry: (name: string) => Promise<Entry | undefined>;
  listStamps: (filter: ListFilter) => Promise<Stamp[] | undefined>;
  entryBytes: EntryBytes;
  nameIndex: NameIndex;
  policy: Policy;
  head: LogHead;
  logger: Logger;
  metrics: Metrics;
  readLog: ReadLog;
  refusalLog: RefusalLog;
  /** The jobs whose last round on this replica failed, and why. */
  failingJobs: Map<string, string>;
  /** Aborted when the process begins to shut down. */
  stopping: AbortSignal;

  adminKeyHash: string;
  issuers: Issuer[];
  issuerKeys: IssuerKeys;
  verifyToken: TokenVerifier;
  /** Undefined where Lookout signs nobody in. */
  login: Login | undefined;
  /** By the hash of the credential. An item holds only while the log is known to say nothing new of its key. */
  callers: LRUCache<
    string,
    { caller: Caller; expiresAt: number; generation: number; seq: number; trustedUntil: number }
  >;

  corpus: LiveCorpus;
  lessons: LiveLessons;
  goalVectors: GoalVectors;
  meilisearch: MeilisearchIndex | undefined;

  prober: Prober;
  /** The probes that readers are waiting for, by name. */
  probesOnDemand: Map<string, Promise<boolean>>;
  scanner: ScannerSettings | undefined;

  advisoryService: AdvisoryService | undefined;

  /** Undefined where the hosted gateway is off. */
  gateway: GatewayParts | undefined;

  publicUrl: string;
  upstreams: Upstream[];
  webhooks: Webhook[];
  collector: Collector | undefined;
}
