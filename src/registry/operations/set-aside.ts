// What each queue has passed over, for `status` and `doctor`.
import type { JobRow } from '../../db/jobs.js';
import type { SetAside } from '../../domain/set-aside.js';
import type { Schemas } from '../../generated/api.js';
import { upstreamJob, webhookJob } from '../federation/progress.js';
import type { Registry } from '../registry.js';
import { indexJobsOf } from '../search/indexing.js';
import { type Check, failure, judge, warning } from './checks.js';

const LOSS_SHOWN_FOR_MS = 7 * 86_400_000;

const REMEDIES: Record<string, string> = {
  index: 'Search by keywords may miss these. Mend the cause and run `lookout reindex`, or publish a new version.',
  ranking: 'Look for a publisher whose texts are full of random words, revoke those entries, and restart.',
  embed: 'The model refused some of their text, which keywords still find. A restart tries again.',
  upstream: 'Have them mended upstream, or `exclude` them. A change of the patterns reads everything again.',
  webhook: 'The receiver refused these and took a later event. Apply them there from `lookout audit`.',
  'usage-log': 'These calls are missing from `lookout usage`. Check the database.',
  'read-log': 'These reads are missing from the audit trail. Check the database.',
  refusals: 'These did not go to the collector. The log has them, with the address that sent so many.',
};

/** Nothing brings a lost event or read back, so the notice of it has to lapse. */
const ifRecent = (aside: SetAside | undefined): SetAside | undefined =>
  aside?.items.some(({ at }) => Date.now() - Date.parse(at) < LOSS_SHOWN_FOR_MS) ? aside : undefined;

export function setAsideIn(registry: Registry, jobs: Map<string, JobRow>): Schemas['SetAside'][] {
  const { upstreams, webhooks, corpus, readLog, refusalLog } = registry;
  const of = (job: string): SetAside | undefined =>
    (jobs.get(job)?.progress as { aside?: SetAside } | undefined)?.aside;
  const retried = [...indexJobsOf(registry), ...upstreams.map(upstreamJob)];
  const queues: Record<string, SetAside | undefined> = {
    'index:memory': corpus.aside,
    ranking: corpus.asideFromRanking,
    embed: corpus.asideFromEmbedding,
    'usage-log': registry.gateway && ifRecent(registry.gateway.usageLog.aside),
    'read-log': ifRecent(readLog.aside),
    refusals: ifRecent(refusalLog.aside),
    ...Object.fromEntries(retried.map((job) => [job, of(job)])),
    ...Object.fromEntries(webhooks.map(webhookJob).map((job) => [job, ifRecent(of(job))])),
  };
  return Object.entries(queues).flatMap(([queue, aside]) => (aside?.count ? { queue, ...aside } : []));
}

export const checkQueues = ({ search, setAside = [], failingJobs = [] }: Schemas['RegistryStatus']): Check[] =>
  judge(
    'Queues',
    'Nothing is set aside',
    ...failingJobs
      // The checks of search and of the embeddings have told of these.
      .filter(({ job, error, replica }) => (job !== 'embed' || replica) && error !== search.error)
      .map(({ job, error, replica }) =>
        failure(`${job} is failing${replica ? ` at ${replica}` : ''}: ${error}`, 'Mend the cause. It keeps trying.'),
      ),
    ...setAside.map(({ queue, count, items }) => {
      const newest = items.slice(-3).map(({ item, reason }) => `${item} (${reason})`);
      return warning(`${queue} has set aside ${count}: ${newest.join('; ')}`, REMEDIES[queue.replace(/:.*/, '')] ?? '');
    }),
  );
