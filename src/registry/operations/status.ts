import { type JobRow, readJobs, requestJobs } from '../../db/jobs.js';
import { countCatalogue } from '../../db/oversight.js';
import { allBlocks } from '../../db/package-blocks.js';
import { countProbes } from '../../db/probes.js';
import { type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import type { Schemas } from '../../generated/api.js';
import { federationStatus } from '../federation/progress.js';
import type { Registry } from '../registry.js';
import { INDEX_JOBS, indexJobsOf } from '../search/indexing.js';
import { engineInUse } from '../search/search.js';
import { collectorStatus } from './collector.js';
import { failingJobsOf, readReplicas } from './replicas.js';
import { setAsideIn } from './set-aside.js';

export const ADVISORIES_JOB = 'advisories';

/** It is stored, since the service is asked only when a name is due, which may be hours after a restart. */
function advisoryFailureIn({ advisoryService }: Registry, jobs: Map<string, JobRow>): { job: string; error: string }[] {
  const { error } = (jobs.get(ADVISORIES_JOB)?.progress ?? {}) as { error?: string };
  return advisoryService && error ? [{ job: `${ADVISORIES_JOB}:service`, error }] : [];
}

export async function getStatus(registry: Registry, caller: Caller): Promise<Schemas['RegistryStatus']> {
  requireRole(caller, 'admin');
  return readStatus(registry);
}

/** For use cases that have checked their caller. */
export async function readStatus(registry: Registry): Promise<Schemas['RegistryStatus']> {
  const { database, head, corpus, meilisearch, goalVectors } = registry;
  await head.confirm(database.db);
  const jobs = await readJobs(database.db);
  const indexes = indexJobsOf(registry).flatMap((name) => jobs.get(name) ?? []);
  const positions = [corpus.seq, ...indexes.map(({ progress }) => (progress as { seq?: number }).seq)];
  const { embedder } = goalVectors;
  const unembedded = embedder ? corpus.unembedded : 0;
  const replicas = await readReplicas(registry);
  const refusedAt = replicas.slice(1).flatMap(({ name, isRefusing }) => (isRefusing ? name : []));
  return {
    database: { kind: database.kind, ...(await countCatalogue(database.db)) },
    search: {
      engine: engineInUse(registry),
      semantic: embedder !== undefined,
      pending:
        Math.max(0, ...positions.map((seq = 0) => head.seq - seq)) + unembedded + (await registry.lessons.pending()),
      embeddings: { model: embedder?.model, pending: unembedded, error: goalVectors.error },
      rebuilding: positions.includes(undefined) || indexes.some(({ requests, answered }) => requests > answered),
      error: meilisearch?.problem,
    },
    config: registry.config && { ...registry.config, refusedAt: refusedAt.length > 0 ? refusedAt : undefined },
    jobsReplicas: replicas.filter(({ role }) => role !== 'api').length,
    validator: await countProbes(database.db),
    setAside: setAsideIn(registry, jobs),
    misreadBlocks: (await allBlocks(database.db)).filter(({ misread }) => misread),
    failingJobs: [...failingJobsOf(replicas), ...advisoryFailureIn(registry, jobs)],
    collector: registry.collector && (await collectorStatus(database.db, jobs)),
    ...(await federationStatus(registry)),
  };
}

export async function reindex(registry: Registry, caller: Caller): Promise<Schemas['RegistryStatus']> {
  requireWriter(caller, 'admin');
  await requestJobs(registry.database.db, Object.values(INDEX_JOBS));
  return readStatus(registry);
}
