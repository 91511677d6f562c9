// Builds the registry's parts from the settings.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Database, Opening } from '../db/database.js';
import { latestEntryLoader, stampLoader } from '../db/entries.js';
import { readPosition } from '../db/events.js';
import type { Issuer } from '../domain/access/claims.js';
import { sha256 } from '../domain/digest.js';
import type { Policy } from '../domain/policy.js';
import { refusalOfTemplate } from '../outbound/allow-list.js';
import type { Reach } from '../outbound/guarded-fetch.js';
import { createTokenVerifier } from '../outbound/issuers.js';
import { Prober } from '../outbound/probe/prober.js';
import { EntryBytes } from '../registry/catalogue/entry-bytes.js';
import { NameIndex } from '../registry/catalogue/name-index.js';
import { createGatewayParts, type GatewaySettings } from '../registry/gateway/parts.js';
import { PROVIDER_CALLBACK_PATH } from '../registry/identity/logins.js';
import { LogHead } from '../registry/log-head.js';
import { createMetrics } from '../registry/operations/metrics.js';
import { ReadLog } from '../registry/operations/read-log.js';
import { loggingEvents, RefusalLog } from '../registry/operations/security-log.js';
import type { Registry, ReplicaRole } from '../registry/registry.js';
import { GoalVectors } from '../registry/search/goal-vectors.js';
import { LiveCorpus } from '../registry/search/live-corpus.js';
import { LiveLessons } from '../registry/search/live-lessons.js';
import { MeilisearchIndex } from '../search/meilisearch.js';
import type { Config } from './config-schema.js';
import type { Settings } from './settings.js';

/** Each driver is loaded only if it is used: PGlite alone takes much memory. */
export async function openDatabase({ DATABASE_URL, LOOKOUT_DATA_DIR }: Settings, opening?: Opening): Promise<Database> {
  if (DATABASE_URL) return (await import('../db/postgres.js')).openPostgres(DATABASE_URL, opening);
  return (await import('../db/embedded.js')).openEmbedded(join(LOOKOUT_DATA_DIR, 'database'), opening);
}

const policyOf = ({ config, ...settings }: Settings): Policy => ({
  categories: config.categories,
  defaultAccess: config.defaultAccess,
  gatewayUrl: config.gatewayUrl,
  editorClient: config.snippets,
  consoleClient: config.console,
  search: { ...config.search, keepsGoals: config.readLog.keepQueries },
  quotas: config.quotas,
  approvalRules: config.review.rules,
  renewAfterDays: config.review.renewAfterDays,
  advisoryIntervalSeconds: config.advisories?.intervalSeconds,
  drift: config.probe.drift,
  probeIntervalSeconds: settings.LOOKOUT_PROBE_INTERVAL_SECONDS,
  probeRefusal: (url) => refusalOfTemplate(settings.LOOKOUT_PROBE_ALLOW, url),
});

/** How addresses are reached that the operator did not choose. */
export const reachOf = ({ LOOKOUT_PROBE_ALLOW: allowList, config }: Settings): Reach => ({
  allowList,
  ca: config.probe.caFile,
  egress: config.egress,
});

const gatewaySettingsOf = ({ config: { gateway }, LOOKOUT_RATE_LIMIT: rate }: Settings): GatewaySettings => ({
  ...gateway,
  limits: { callerCallsAMinute: rate, serverCallsAMinute: 10 * rate, ...gateway.limits },
});

function gatewayPartsOf(settings: Settings, database: Database, head: LogHead): Registry['gateway'] {
  const { LOOKOUT_GATEWAY_SECRET: secret, LOOKOUT_GATEWAY_FORMER_SECRET: former } = settings;
  if (!secret) return undefined;
  const secrets = former ? [secret, former] : [secret];
  return createGatewayParts(gatewaySettingsOf(settings), secrets, reachOf(settings), { database, head });
}

function issuersOf(
  { config }: Settings,
  { publicUrl, logger, issuerKeys }: Pick<Registry, 'publicUrl' | 'logger' | 'issuerKeys'>,
): Pick<Registry, 'issuers' | 'verifyToken'> {
  const issuers = config.issuers.map((issuer) => ({
    ...issuer,
    audiences: issuer.audiences ?? [publicUrl, `${publicUrl}/`, `${publicUrl}/mcp`],
  }));
  return { issuers, verifyToken: createTokenVerifier(issuers, logger, issuerKeys) };
}

function proberOf(settings: Settings, stopping: AbortSignal): Prober {
  const timeoutMs = settings.LOOKOUT_PROBE_TIMEOUT_SECONDS * 1000;
  return new Prober({ ...reachOf(settings), timeoutMs, credentials: settings.config.probe.credentials }, stopping);
}

const servicesOf = (
  config: Config,
): Pick<Registry, 'scanner' | 'advisoryService' | 'upstreams' | 'webhooks' | 'collector'> => ({
  scanner: config.scanner,
  advisoryService: config.advisories,
  upstreams: config.upstreams,
  webhooks: config.webhooks,
  collector: config.collector,
});

async function loginOf({ login }: Config, issuers: Issuer[], publicUrl: string): Promise<Registry['login']> {
  const issuer = issuers.find((one) => one.issuer === login?.issuer);
  if (!login || !issuer) return undefined;
  const { Provider } = await import('../outbound/provider.js');
  return {
    issuer,
    provider: new Provider(login, publicUrl + PROVIDER_CALLBACK_PATH),
    clientDocuments: login.clientDocuments,
    confirmations: new Map(),
  };
}

interface Surroundings {
  database: Database;
  logger: Logger;
  role: ReplicaRole;
  stopping: AbortSignal;
  publicUrl: string;
  adminKey: string;
}

export async function createRegistry(
  settings: Settings,
  { database, logger, role, stopping, publicUrl, adminKey }: Surroundings,
): Promise<Registry> {
  const { config, MEILI_URL, MEILI_KEY } = settings;
  const policy = policyOf(settings);
  const head = new LogHead(await readPosition(database.db));
  const issuerKeys = new Map();
  const { issuers, verifyToken } = issuersOf(settings, { publicUrl, logger, issuerKeys });
  return {
    replicaId: randomUUID(),
    role,
    database: loggingEvents(database, logger),
    latestEntry: latestEntryLoader(database.db),
    listStamps: stampLoader(database.db),
    entryBytes: new EntryBytes(policy, settings.LOOKOUT_ENTRY_CACHE_MIB),
    nameIndex: new NameIndex(database.db),
    policy,
    head,
    logger,
    stopping,
    metrics: createMetrics(),
    readLog: new ReadLog(database.db, config.readLog.keepQueries),
    refusalLog: new RefusalLog(database.db),
    failingJobs: new Map(),
    adminKeyHash: sha256(adminKey),
    issuers,
    issuerKeys,
    verifyToken,
    login: await loginOf(config, issuers, publicUrl),
    callers: new LRUCache({
      maxSize: 4 * 2 ** 20,
      sizeCalculation: ({ caller }) => 4 * JSON.stringify(caller).length,
      ttl: 60_000,
    }),
    corpus: new LiveCorpus(database.db, policy, head, stopping),
    lessons: new LiveLessons(database.db, policy.search),
    goalVectors: new GoalVectors(),
    meilisearch: MEILI_URL ? new MeilisearchIndex({ url: MEILI_URL, key: MEILI_KEY }, head.databaseId) : undefined,
    prober: proberOf(settings, stopping),
    probesOnDemand: new Map(),
    gateway: gatewayPartsOf(settings, database, head),
    publicUrl,
    ...servicesOf(config),
  };
}

/** What holds keys or a thread is made anew only if its own settings have changed. */
export function reconfigure(registry: Registry, next: Settings, { config: former }: Settings): void {
  const { config } = next;
  const { policy, gateway, login } = registry;
  Object.assign(policy, policyOf(next));
  Object.assign(registry, servicesOf(config));
  registry.entryBytes = new EntryBytes(policy, next.LOOKOUT_ENTRY_CACHE_MIB);
  if (!isDeepStrictEqual(config.issuers, former.issuers)) {
    Object.assign(registry, issuersOf(next, registry));
    if (login) login.issuer = registry.issuers.find(({ issuer }) => issuer === login.issuer.issuer) as Issuer;
    registry.callers.clear();
  }
  if (!isDeepStrictEqual(config.probe.credentials, former.probe.credentials)) {
    registry.prober.retire();
    registry.prober = proberOf(next, registry.stopping);
  }
  if (!gateway) return;
  const { limits, ...rest } = gatewaySettingsOf(next);
  Object.assign(gateway, rest);
  Object.assign(gateway.limits, limits);
}
