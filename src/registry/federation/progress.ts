// How far each upstream and each webhook has come.

import { countEventsAfter } from '../../db/events.js';
import { readJobs, registerJob, requestJobs } from '../../db/jobs.js';
import { type Caller, requireWriter } from '../../domain/access/caller.js';
import { timestamp } from '../../domain/access/disclosure.js';
import { suggest } from '../../domain/document/issues.js';
import { RegistryError } from '../../domain/errors.js';
import type { SetAside } from '../../domain/set-aside.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';

export const upstreamJob = ({ name }: { name: string }): string => `upstream:${name}`;
/** Never run: its row only counts the requests for a full read. */
export const fullReadJob = ({ name }: { name: string }): string => `full-read:${name}`;
export const webhookJob = ({ name }: { name: string }): string => `webhook:${name}`;

export interface SyncProgress extends Pick<Schemas['UpstreamStatus'], 'lastSuccessAt' | 'error' | 'lastSync'> {
  /** Of the settings that decide what is mirrored. When they change, everything is read again. */
  selection?: string;
  since?: string;
  /** Where an unfinished walk stands, and when it began. */
  walk?: { cursor: string; startedAt: number; isFull?: boolean };
  /** When the last full read reached its end. */
  fullReadAt?: number;
  /** How many requests for a full read have been taken up. */
  fullReadRequests?: number;
  /** A full read has reached its end, and the versions that it did not meet are yet to be settled. */
  hasUnlisted?: boolean;
  failures?: number;
  /** The refused entries. A later sync does not meet them again unless they change. */
  aside?: SetAside;
  /** The upstream asked not to be called before this, which holds for a sync on demand too. */
  quietUntil?: number;
}

export interface DeliveryProgress extends Omit<Schemas['WebhookStatus'], 'name' | 'pending'> {
  /** A later event that the receiver took while it refused the next one, and how far such a one has been looked for. */
  taken?: number;
  triedUpTo?: number;
  seq: number;
  aside?: SetAside;
}

export async function federationStatus({
  database: { db },
  upstreams,
  webhooks,
}: Registry): Promise<Pick<Schemas['RegistryStatus'], 'upstreams' | 'webhooks'>> {
  const jobs = await readJobs(db);
  const now = Date.now();
  return {
    upstreams: upstreams.map(({ name }) => {
      const job = jobs.get(upstreamJob({ name }));
      const { lastSuccessAt, error, lastSync, fullReadAt }: SyncProgress = job?.progress ?? {};
      const syncing = !job || job.requests > job.answered || job.dueAt <= now;
      return {
        name,
        syncing,
        lastSuccessAt,
        lastFullReadAt: fullReadAt === undefined ? undefined : timestamp(fullReadAt),
        nextSyncAt: job && !syncing ? timestamp(job.dueAt) : undefined,
        error,
        lastSync,
      };
    }),
    webhooks: await Promise.all(
      webhooks.map(async ({ name, events }) => {
        const {
          seq,
          aside: _,
          ...progress
        } = (jobs.get(webhookJob({ name }))?.progress ?? {
          failures: 0,
        }) as Partial<DeliveryProgress>;
        return {
          name,
          failures: 0,
          ...progress,
          pending: seq === undefined ? 0 : await countEventsAfter(db, seq, events),
        };
      }),
    ),
  };
}

export async function requestSync(
  { database, upstreams }: Registry,
  caller: Caller,
  { upstream: name, full }: { upstream?: string; full?: boolean },
): Promise<void> {
  requireWriter(caller, 'admin');
  const chosen = upstreams.filter((upstream) => name === undefined || upstream.name === name);
  if (upstreams.length === 0) return;
  if (chosen.length === 0) {
    throw new RegistryError(
      'bad_request',
      `upstream: none has that name; ${suggest(
        name ?? '',
        upstreams.map((upstream) => upstream.name),
      )}`,
    );
  }
  const fullReads = full ? chosen.map(fullReadJob) : [];
  for (const job of fullReads) await registerJob(database.db, job, {});
  await requestJobs(database.db, [...fullReads, ...chosen.map(upstreamJob)]);
}
