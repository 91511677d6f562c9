// Starts one replica, and stops it.

import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Logger } from 'pino';
import { withItsReason } from '../db/database.js';
import type { Schemas } from '../generated/api.js';
import { createApp, GATEWAY_PATH } from '../http/app.js';
import type { McpEndpoint } from '../http/mcp-route.js';
import type { HttpSettings } from '../http/settings.js';
import type { Registry, ReplicaRole } from '../registry/registry.js';
import { resumeBlocks } from '../registry/review/package-blocks.js';
import { startTracing } from '../tracing/start.js';
import { type AdminKey, adminKeyFor } from './admin-key.js';
import { type JobName, startJobs } from './jobs.js';
import { listen } from './listener.js';
import { createLogger } from './logger.js';
import { followConfig } from './reload.js';
import type { Settings } from './settings.js';
import { readText } from './values.js';
import { createRegistry, openDatabase, reachOf, reconfigure } from './wiring.js';

export const DRAIN_MS = 25_000;

/** All that the role `jobs` answers. */
const MONITORING_PATH = /^\/(?:ready|metrics|v0\.1\/health)(?:\?|$)/;

export interface StartOptions {
  /** The embedded database starts empty, and the search index goes when the process stops. */
  temporary?: boolean;
  /** Background work that this replica leaves out. */
  without?: JobName[];
  role?: ReplicaRole;
  logger?: Logger;
  /** Gives up a start that is waiting for the database. */
  signal?: AbortSignal;
}

export interface Running {
  url: string;
  publicUrl: string;
  adminKey: AdminKey;
  registry: Registry;
  /** Reads the config file again now. */
  reload(): void;
  stop(): Promise<void>;
}

/** The build script writes this file. Run from source, there is none. */
function readBuild(): Schemas['Build'] {
  const file = fileURLToPath(new URL('../build.json', import.meta.url));
  return existsSync(file)
    ? JSON.parse(readText(file))
    : { version: 'source', git_commit: 'unknown', build_time: 'unknown' };
}

const httpSettingsOf = ({ config, ...settings }: Settings, publicUrl: string): HttpSettings => ({
  publicUrl,
  build: readBuild(),
  rateLimit: settings.LOOKOUT_RATE_LIMIT,
  adminKeyIsGenerated: settings.LOOKOUT_ADMIN_KEY === undefined,
  metricsKey: settings.LOOKOUT_METRICS_KEY,
  trustedProxies: settings.LOOKOUT_TRUSTED_PROXIES,
  mcpOrigins: config.mcp.origins,
  console: config.console,
  anonymous: settings.LOOKOUT_ANONYMOUS ? config.anonymous : undefined,
});

/** On Node 20 the library prints that it is unsupported, and the tests run it there. That belongs in the log. */
async function loadOAuth(logger: Logger): Promise<typeof import('../oauth/server.js')> {
  const { warn } = console;
  console.warn = (message) => logger.info(String(message));
  return import('../oauth/server.js').finally(() => Object.assign(console, { warn }));
}

export async function startLookout(
  settings: Settings,
  { temporary, without = [], role = 'all', logger: given, signal }: StartOptions = {},
): Promise<Running> {
  if (role !== 'all' && !settings.DATABASE_URL)
    throw new Error(`--role ${role} needs DATABASE_URL, since only one process can open the embedded database`);
  // The port comes first: if it is taken, nothing has been touched yet.
  const listener = await listen(settings);
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  let database: Registry['database'] | undefined;
  try {
    const logger = given ?? (await createLogger(settings));
    const stopTracing = temporary ? undefined : await startTracing(readBuild().version, logger);
    database = await openDatabase(settings, { fresh: temporary, logger, signal });
    const publicUrl = settings.LOOKOUT_PUBLIC_URL ?? listener.url;
    const adminKey = adminKeyFor(settings);
    const surroundings = { database, logger, role, publicUrl, adminKey: adminKey.key, stopping: shutdown.signal };
    const registry = await createRegistry(settings, surroundings);
    const http = httpSettingsOf(settings, publicUrl);
    // The MCP SDK is loaded at the first request for it.
    const mcp: McpEndpoint = async (...request) =>
      (await import('../mcp/endpoint.js')).answerMcp(registry, http.build.version, ...request);
    // So that nothing is served that a stored block should cover. The policy job repeats it, and reports a failure.
    await resumeBlocks(registry).catch((err) => logger.warn({ err }, 'Package blocks are not yet enforced'));
    const gateway =
      registry.gateway && (await import('./hosted-gateway.js')).startHostedGateway(registry, http.build.version);
    const reach = reachOf(settings);
    const oauth = registry.login && (await loadOAuth(logger)).authorizationServer(registry, reach);
    listener.serve(createApp(registry, http, { mcp, oauth, gatewayFor: gateway?.routeFor }, listener.classes));
    if (role === 'jobs')
      listener.refuseAllBut(MONITORING_PATH, 'This replica does only background work. Ask one with the role api');
    let present = settings;
    const { reload, ended } = followConfig(registry, settings, (next) => {
      reconfigure(registry, next, present);
      Object.assign(http, httpSettingsOf(next, publicUrl));
      gateway?.followSettings();
      jobs.follow(next);
      present = next;
    });
    const jobs = startJobs(registry, settings, without);

    const stop = async (): Promise<void> => {
      shutdown.abort();
      const deadline = AbortSignal.timeout(DRAIN_MS);
      // The port stays open while calls are under way, since their clients may have answers to give.
      if (gateway) listener.refuseAllBut(GATEWAY_PATH, 'The replica is stopping');
      await gateway?.drain(deadline);
      await Promise.all([listener.drain(deadline), jobs.ended(), ended]);
      await Promise.allSettled([
        gateway?.close(),
        registry.readLog.flush(),
        registry.refusalLog.flush(),
        temporary && registry.meilisearch?.drop(),
      ]);
      await Promise.all([registry.database.close(), stopTracing?.()]);
    };
    return { url: listener.url, publicUrl, adminKey, registry, reload, stop };
  } catch (error) {
    await Promise.all([listener.drain(AbortSignal.timeout(DRAIN_MS)), database?.close()]);
    throw withItsReason(error);
  }
}
