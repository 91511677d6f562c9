// A replica's background work: what its role has it do, started anew when the settings that it follows change.

import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { checkAdvisories } from '../jobs/advisories.js';
import { announce } from '../jobs/announce.js';
import { collect } from '../jobs/collect.js';
import { deliver } from '../jobs/deliver.js';
import { embed } from '../jobs/embed.js';
import { indexSearch } from '../jobs/index-search.js';
import { eraseLoggedGoals, keepLessons } from '../jobs/learn.js';
import { mirror } from '../jobs/mirror.js';
import { keepToPolicy } from '../jobs/policy.js';
import { flushLogs, prune, watchLog } from '../jobs/upkeep.js';
import { probeDueRemotes } from '../jobs/validator.js';
import type { Registry } from '../registry/registry.js';
import type { Config } from './config-schema.js';
import { openEmbedder } from './embedder.js';
import type { Settings } from './settings.js';

interface Job {
  run(registry: Registry, settings: Settings): Promise<void>;
  /** It keeps this replica's own memory current, so the role `api` runs it too. */
  isLocal?: true;
  /** What it reads only when it starts. */
  follows?(config: Config): unknown;
}

const JOBS = {
  log: { run: watchLog, isLocal: true },
  reads: { run: flushLogs, isLocal: true },
  announce: { run: announce, isLocal: true },
  index: { run: indexSearch, isLocal: true },
  embed: {
    async run(registry, settings) {
      if (settings.LOOKOUT_EMBEDDINGS !== 'off') await embed(registry, () => openEmbedder(settings, registry.stopping));
    },
    isLocal: true,
  },
  learn: { run: keepLessons, isLocal: true },
  erase: { run: eraseLoggedGoals },
  validator: { run: probeDueRemotes },
  prune: { run: (registry, { config }) => prune(registry, config), follows: (config) => config },
  mirror: { run: mirror, follows: ({ upstreams }) => upstreams },
  deliver: { run: deliver, follows: ({ webhooks }) => webhooks },
  collect: { run: collect, follows: ({ collector }) => collector },
  policy: { run: keepToPolicy, follows: ({ review }) => review.renewAfterDays },
  advisories: { run: checkAdvisories, follows: ({ advisories }) => advisories },
} satisfies Record<string, Job>;

export type JobName = keyof typeof JOBS;

export interface Jobs {
  /** Call it once the registry has these settings. */
  follow(settings: Settings): void;
  /** Resolves when all have ended, which they do once the replica is stopping. */
  ended(): Promise<unknown>;
}

function start(job: Job, registry: Registry, settings: Settings): Jobs {
  if (!job.follows) {
    const running = job.run(registry, settings);
    return { follow() {}, ended: () => running };
  }
  let current: { followed: unknown; stop: AbortController; running: Promise<void> } | undefined;
  registry.stopping.addEventListener('abort', () => current?.stop.abort());

  function follow(latest: Settings): void {
    const followed = job.follows?.(latest.config);
    if (registry.stopping.aborted || (current && isDeepStrictEqual(followed, current.followed))) return;
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    // Not a copy, which would miss what a later reload replaces.
    const run = (): Promise<void> => job.run(Object.create(registry, { stopping: { value: stop.signal } }), latest);
    current?.stop.abort();
    current = { followed, stop, running: current ? current.running.then(run) : run() };
  }

  follow(settings);
  return { follow, ended: async () => current?.running };
}

export function startJobs(registry: Registry, settings: Settings, without: JobName[]): Jobs {
  const jobs = (Object.entries(JOBS) as [JobName, Job][])
    .filter(([name, { isLocal }]) => !without.includes(name) && (isLocal || registry.role !== 'api'))
    .map(([, job]) => start(job, registry, settings));
  return {
    follow(latest) {
      for (const job of jobs) job.follow(latest);
    },
    ended: () => Promise.all(jobs.map((job) => job.ended())),
  };
}
