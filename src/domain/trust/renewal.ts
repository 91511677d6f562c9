// An approval comes up for review again after a set time. The server is served meanwhile.
import { VALIDATOR } from '../access/caller.js';
import { timestamp } from '../access/disclosure.js';
import { latestOf, note, type ServerRecord } from '../catalogue/record.js';
import type { Policy } from '../policy.js';

const DAY_MS = 86_400_000;

/** A name that was last reviewed at this time or earlier is due. */
export const renewalThreshold = ({ renewAfterDays }: Policy, now: number): number | undefined =>
  renewAfterDays && Math.floor(now - renewAfterDays * DAY_MS);

/** Automatic approvals do not start the time again, or no person might ever look. `wasDue` is from before this write. */
export function deriveRenewal(record: ServerRecord, policy: Policy, wasDue: boolean): void {
  const [{ state, versions, now }, latest] = [record, latestOf(record)];
  if (!latest) return;
  const approved = versions.filter(({ trust }) => trust === 'approved');
  state.reviewedAt ??= Math.min(...approved.map(({ provenance }) => Date.parse(provenance.submittedAt)));
  if (latest.awaits !== null || state.reviewedAt > (renewalThreshold(policy, now) ?? -1)) return;
  latest.awaits = 'renewal';
  const after = { reviewedAt: timestamp(state.reviewedAt) };
  if (!wasDue) note(record, { type: 'renewal', actor: VALIDATOR, version: latest.version, after });
}
