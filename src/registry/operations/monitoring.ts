// What a load balancer and Prometheus ask of a replica.

import { Registry as Collection, Gauge } from 'prom-client';
import { hasNewerSchema } from '../../db/migrations.js';
import { countTrouble, type TroubleCounts } from '../../db/oversight.js';
import { type Caller, MONITOR, requireRole } from '../../domain/access/caller.js';
import { RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { readStatus } from './status.js';

/** Anyone may ask for readiness, so the database is asked at most this often. */
const SCHEMA_CHECK_MS = 1000;
const schemaChecks = new WeakMap<object, { at: number; isNewer: Promise<boolean> }>();

/**
 * Meilisearch and the model are left out: without them a replica still answers everything. Reads need no search index,
 * so a replica is ready while that still loads. A search waits for it.
 */
export async function requireReady({ head, database, stopping }: Registry): Promise<void> {
  const unready = (reason: string): RegistryError => new RegistryError('unavailable', reason, { retryAfterSeconds: 1 });
  if (stopping.aborted) throw unready('The registry is stopping');
  if (head.generation === undefined) await head.confirm(database.db);
  const known = schemaChecks.get(database);
  const isFresh = known && performance.now() - known.at < SCHEMA_CHECK_MS;
  const check = isFresh ? known : { at: performance.now(), isNewer: hasNewerSchema(database.db) };
  schemaChecks.set(database, check);
  if (await check.isNewer) throw unready('A newer release has migrated the database');
}

type Figures = Schemas['RegistryStatus'] & TroubleCounts;

async function readFigures(registry: Registry): Promise<Figures> {
  return { ...(await readStatus(registry)), ...(await countTrouble(registry.database.db)) };
}

/** Made anew for each scrape, so that nothing stale is reported while the database is down. */
function gaugesOf({ config }: Registry, status: Figures | undefined): Collection {
  const collection = new Collection();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `lookout_${name}`, help, labelNames, registers: [collection] });
  gauge('database_up', 'Whether this replica reaches its database').set(Number(status !== undefined));
  gauge('config_valid', 'Whether the config file on disk is accepted').set(Number(config?.error === undefined));
  gauge('config_needs_restart', 'Changed settings that wait for a restart').set(config?.needsRestart.length ?? 0);
  if (!status) return collection;

  const { database, search, validator, upstreams, webhooks } = status;
  gauge('servers', 'Stored names').set(database.servers);
  gauge('versions', 'Stored versions').set(database.versions);
  gauge('awaiting_review', 'Versions, revisions and drift that wait for a reviewer').set(database.awaitingReview);
  gauge('jobs_replicas', 'Replicas that do background work').set(status.jobsReplicas ?? 0);
  gauge('search_pending', 'Changes that search does not show yet').set(search.pending);
  gauge('search_degraded', 'Whether Meilisearch or the model is set, but not in use').set(
    Number(Boolean(search.error ?? search.embeddings.error)),
  );
  gauge('probes_due', 'Remotes whose probe is due or under way').set(validator.due);
  const remotes = gauge('remotes', 'Remotes, by health', 'health');
  for (const [health, total] of Object.entries(validator.health)) remotes.set({ health }, total);
  const drifted = gauge('drifted_servers', 'Names in use that have drift, by its grade', 'grade');
  for (const [grade, total] of Object.entries(status.drifted)) drifted.set({ grade }, total);
  const holds = gauge('holds', 'Holds on names, by cause', 'cause');
  for (const [cause, total] of Object.entries(status.holds)) holds.set({ cause }, total);
  const failing = gauge('upstream_failing', "Whether an upstream's last sync failed", 'upstream');
  for (const { name, error } of upstreams) failing.set({ upstream: name }, Number(error !== undefined));
  const undelivered = gauge('webhook_pending', 'Events that a webhook has yet to receive', 'webhook');
  for (const { name, pending } of webhooks) undelivered.set({ webhook: name }, pending);
  const { pending = 0, failures = 0 } = status.collector ?? {};
  gauge('collector_pending', 'Records that the collector has yet to receive').set(pending);
  gauge('collector_failing', 'Whether the last batch for the collector failed').set(Number(failures > 0));
  const aside = gauge('set_aside', 'Items that a queue has passed over', 'queue');
  for (const { queue, count } of status.setAside ?? []) aside.set({ queue }, count);
  return collection;
}

export async function scrape(registry: Registry, caller: Caller): Promise<string> {
  if (caller !== MONITOR) requireRole(caller, 'admin');
  // A database that is known to be down is not waited for.
  const status =
    registry.head.generation === undefined ? undefined : await readFigures(registry).catch(() => undefined);
  return Collection.merge([registry.metrics.collection, gaugesOf(registry, status)]).metrics();
}
