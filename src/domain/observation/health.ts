// A remote's health, and when it is next probed.
import type { Schemas } from '../../generated/api.js';
import type { Health, SourceRecord } from '../catalogue/record.js';
import type { ScannedProbe } from './observe.js';

const FAILURES_UNTIL_UNREACHABLE = 3;
const RETRY_SECONDS = 30;
const LONGEST_RETRY_AFTER_MS = 3_600_000;
const BEST_FIRST: Schemas['HealthStatus'][] = [
  'ok',
  'auth_required',
  'unknown',
  'unreachable',
  'not_mcp',
  'not_probed',
];

const isFailure = (status: Schemas['HealthStatus']): boolean => status === 'unreachable' || status === 'not_mcp';

export const longestWaitMs = (intervalSeconds: number): number =>
  Math.max(intervalSeconds * 1000, LONGEST_RETRY_AFTER_MS);

/**
 * A failure is soon confirmed, and then backs off to the usual interval and no further, so that a recovery is seen.
 * Jitter spreads the probes and only ever makes one earlier.
 */
export function waitBeforeProbeMs(failures: number, intervalSeconds: number): number {
  const retrySeconds = RETRY_SECONDS * 2 ** Math.max(0, failures - FAILURES_UNTIL_UNREACHABLE);
  const seconds = failures > 0 ? Math.min(intervalSeconds, retrySeconds) : intervalSeconds;
  return Math.round(seconds * 1000 * (0.8 + 0.15 * Math.random()));
}

export function countOutcome(remote: SourceRecord, probe: ScannedProbe, intervalSeconds: number, now: number): void {
  const { startedAt, health, reason, waitMs = 0 } = probe;
  remote.failures = isFailure(health) ? remote.failures + 1 : 0;
  remote.checkedAt = startedAt;
  remote.reason = reason ?? null;
  if (remote.dueAt !== null)
    remote.dueAt =
      now + Math.max(waitBeforeProbeMs(remote.failures, intervalSeconds), Math.min(waitMs, LONGEST_RETRY_AFTER_MS));
  // A 429 shows that the server is running, but nothing else about its health.
  if (health === 'unknown' && remote.health !== 'unreachable') return;
  if (health !== 'unreachable' || remote.failures >= FAILURES_UNTIL_UNREACHABLE) remote.health = health;
}

/** Readers get a reason only where nothing is probed: a failure's details change often, and are for the owner. */
export const publicHealth = ({ health, reason }: Pick<SourceRecord, 'health' | 'reason'>): Health => ({
  status: health,
  reason: (health === 'not_probed' && reason) || undefined,
});

export function bestHealth(remotes: SourceRecord[]): Health {
  const [best] = remotes.toSorted((a, b) => BEST_FIRST.indexOf(a.health) - BEST_FIRST.indexOf(b.health));
  if (!best) return { status: 'not_probed', reason: 'It has no remote, and packages are never run' };
  const failing = remotes.filter(({ health }) => isFailure(health)).length;
  if (failing === 0 || isFailure(best.health)) return publicHealth(best);
  return {
    status: best.health,
    reason: `${failing} of its ${remotes.length} remotes ${failing > 1 ? 'are' : 'is'} failing`,
  };
}
