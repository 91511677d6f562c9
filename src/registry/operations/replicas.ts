// What replicas tell each other of themselves, and the audit trail of their config files.
import { hostname } from 'node:os';
import { deleteState, readState, setState } from '../../db/gateway-state.js';
import type { Actor } from '../../domain/access/caller.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry, ReplicaRole } from '../registry.js';
import { noteEvent } from '../write.js';
import { type Check, failure, judge, warning } from './checks.js';

export interface ConfigChange {
  replica: string;
  changed?: string[];
  needsRestart?: string[];
  isRefused?: true;
}

type FailingJobs = NonNullable<Schemas['RegistryStatus']['failingJobs']>;

export interface Replica {
  id: string;
  name: string;
  role: ReplicaRole;
  configDigest?: string;
  isRefusing: boolean;
  failingJobs: FailingJobs;
}

export const REPLICA_NAME = `${hostname()}:${process.pid}`;

const OPERATOR: Actor = { id: 'config', name: 'config file' };
/** No caller's id or session's has a space at its start. */
const OWNER = ' replica states';
const MOST_REPLICAS = 1000;

export const noteReload = (registry: Registry, after: ConfigChange): Promise<void> =>
  noteEvent(registry, { type: 'config', actor: OPERATOR, after });

export const describeReplica = ({ replicaId, role, config, configDigest, failingJobs }: Registry): Replica => ({
  id: replicaId,
  name: REPLICA_NAME,
  role,
  configDigest,
  isRefusing: config?.error !== undefined,
  failingJobs: [...failingJobs].map(([job, error]) => ({ job, error })),
});

/** A database that takes no writes is reported by its own check. */
export const announceReplica = ({ database }: Registry, replica: Replica, keptMs: number): Promise<void> =>
  setState(database.db, OWNER, replica.id, replica, keptMs).catch(() => {});

export async function withdrawReplica({ database, head, replicaId }: Registry): Promise<void> {
  if (head.generation !== undefined) await deleteState(database.db, OWNER, replicaId).catch(() => {});
}

/** This one first, as it is now. */
export async function readReplicas(registry: Registry): Promise<Replica[]> {
  const announced = (await readState(registry.database.db, OWNER, MOST_REPLICAS)).map(({ value }) => value as Replica);
  return [describeReplica(registry), ...announced.filter(({ id }) => id !== registry.replicaId)];
}

export const failingJobsOf = (replicas: Replica[]): FailingJobs =>
  replicas.flatMap(({ name, failingJobs }, index) =>
    failingJobs.map((failing) => ({ ...failing, replica: index === 0 ? undefined : name })),
  );

export const checkRoles = (replicas: Replica[]): Check[] =>
  replicas.every(({ role }) => role === 'all')
    ? []
    : judge(
        'Replicas',
        replicas.map(({ name, role }) => `${name} (${role})`).join(', '),
        replicas.every(({ role }) => role === 'api') &&
          failure(
            'None does background work, so nothing is probed, indexed or delivered',
            'Start one with `--role jobs`.',
          ),
      );

export function checkConfig({ config }: Registry, replicas: Replica[]): Check[] {
  if (!config) return [];
  const namesOf = (some: Replica[]): string => some.map(({ name }) => name).join(', ');
  const digests = [...new Set(replicas.map(({ configDigest }) => configDigest))];
  const groups = digests.map((one) => namesOf(replicas.filter(({ configDigest }) => configDigest === one)));
  const refusing = namesOf(replicas.filter(({ isRefusing }) => isRefusing));
  return judge(
    'Config file',
    `In force since ${config.loadedAt}${replicas.length > 1 ? `, and alike on ${replicas.length} replicas` : ''}`,
    config.error && failure(config.error, 'The earlier settings are still in force. Mend the file.'),
    !config.error && refusing && failure(`It is refused at ${refusing}`, 'The log there says why.'),
    config.needsRestart.length > 0 &&
      warning(
        `Its ${config.needsRestart.join(' and ')} changed, and the earlier value is in force`,
        'Restart the replicas.',
      ),
    groups.length > 1 &&
      warning(
        `Replicas differ: ${groups.join(' | ')}`,
        'Unless a change is on its way, give each the same file and secrets.',
      ),
  );
}
