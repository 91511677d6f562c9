// A remote's health, and when it is next probed.
import type { Schemas } from '../../generated/api.js';
import type { Health, SourceRecord } from '../catalogue/record.js';
import type { ScannedProbe } from './observe.js';

const FAILURES_UNTIL_UNREACHABLE = 3;
const RETRY_SECONDS = 30;
const LONGEST_BACK_OFF = 8;
const BEST_FIRST: Schemas['HealthStatus'][] = [
  'ok',
  'auth_required',
  'unknown',
  'unreachable',
  'not_mcp',
  'not_probed',
];

/** A first failure is soon confirmed; a lasting one backs off. Jitter spreads the probes and only ever makes one earlier. */
export function waitBeforeProbeMs(failures: number, intervalSeconds: number): number {
  const confirming = failures > 0 && failures < FAILURES_UNTIL_UNREACHABLE;
  const backOff = Math.min(2 ** Math.max(0, failures - FAILURES_UNTIL_UNREACHABLE), LONGEST_BACK_OFF);
  const seconds = confirming ? Math.min(intervalSeconds, RETRY_SECONDS) : intervalSeconds * backOff;
  return Math.round(seconds * 1000 * (0.8 + 0.15 * Math.random()));
}

export function countOutcome(remote: SourceRecord, probe: ScannedProbe, intervalSeconds: number, now: number): void {
  const { startedAt, health, reason } = probe;
  remote.failures = health === 'unreachable' || health === 'not_mcp' ? remote.failures + 1 : 0;
  remote.checkedAt = startedAt;
  remote.reason = reason ?? null;
  if (remote.dueAt !== null) remote.dueAt = now + waitBeforeProbeMs(remote.failures, intervalSeconds);
  if (health !== 'unreachable' || remote.failures >= FAILURES_UNTIL_UNREACHABLE) remote.health = health;
}

/** Readers get a reason only where nothing is probed: a failure's details change often, and are for the owner. */
export const publicHealth = ({ health, reason }: Pick<SourceRecord, 'health' | 'reason'>): Health => ({
  status: health,
  reason: (health === 'not_probed' && reason) || undefined,
});

export function bestHealth(remotes: SourceRecord[]): Health {
  const [best] = remotes.toSorted((a, b) => BEST_FIRST.indexOf(a.health) - BEST_FIRST.indexOf(b.health));
  return best ? publicHealth(best) : { status: 'not_probed', reason: 'It has no remote, and packages are never run' };
}
