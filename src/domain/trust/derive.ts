// After any change to a name, derives all that follows from it: the latest version, health, drift and the counters.
import { audiencesOf } from '../access/access.js';
import { VALIDATOR } from '../access/caller.js';
import {
  latestOf,
  note,
  type RemoteRecord,
  remotesAt,
  type ServerRecord,
  type VersionRecord,
} from '../catalogue/record.js';
import { compareVersions } from '../catalogue/versions.js';
import { digestOf } from '../digest.js';
import { bestHealth } from '../observation/health.js';
import type { Policy } from '../policy.js';
import { waitingRevision } from './decisions.js';
import { approvedDigests, type Tool } from './offers.js';
import { enforcePins, trackRemotes } from './sources.js';

const HEALTH_HISTORY_LENGTH = 100;

export const highest = <T extends { version: string; publishedAt: string }>(versions: T[]): T | undefined =>
  versions.reduce<T | undefined>((best, next) => (best && compareVersions(best, next) >= 0 ? best : next), undefined);

export function electLatest(record: ServerRecord): VersionRecord | undefined {
  const latest = highest(record.versions.filter(({ trust, status }) => trust === 'approved' && status !== 'deleted'));
  for (const version of record.versions) version.isLatest = version === latest;
  record.state.latestVersion = latest?.version ?? null;
  return latest;
}

function awaitedFor(version: VersionRecord): VersionRecord['awaits'] {
  if (version.status === 'deleted') return null;
  if (version.trust === 'pending') return 'version';
  return waitingRevision(version) ? 'revision' : null;
}

function deriveHealth(record: ServerRecord, remotes: RemoteRecord[]): void {
  const { state } = record;
  const { status, reason } = bestHealth(remotes);
  if (status !== state.health) {
    const entry = { at: new Date().toISOString(), status };
    state.healthHistory = [...state.healthHistory, entry].slice(-HEALTH_HISTORY_LENGTH);
    // The health that a name starts with is no news.
    if (state.synopsisVersion > 0) {
      note(record, { type: 'health', actor: VALIDATOR, before: { status: state.health }, after: { status } });
    }
  }
  state.health = status;
  state.healthReason = reason ?? null;
  state.checkedAt = Math.max(0, ...remotes.map(({ checkedAt }) => checkedAt ?? 0)) || null;
  state.validatedAt = Math.max(0, ...remotes.map(({ validatedAt }) => validatedAt ?? 0)) || null;
}

function advanceCounters(record: ServerRecord, remotes: RemoteRecord[], declared: Tool[]): void {
  const { state } = record;
  const latest = latestOf(record);
  if (!latest && state.synopsisVersion === 0) return;
  const capabilityDigest = digestOf({
    declared: latest?.outline.capabilityDigest,
    remotes: remotes.map((remote) => [remote.fingerprint, { ...remote.pin, tools: approvedDigests(remote, declared) }]),
    trust: [state.hold?.status, state.productionApproved, state.drift],
  });
  // Revoking the latest version is a change of trust, even where the one before it offers the same.
  const withdrawn = record.events.some(
    ({ type, version }) => type === 'revoked' && latest && isAbove(record, version, latest),
  );
  if (capabilityDigest !== state.capabilityDigest || withdrawn) state.capabilityVersion += 1;
  state.capabilityDigest = capabilityDigest;

  const synopsisDigest = digestOf([
    [latest?.outline.digest, latest?.status, latest?.statusMessage],
    [state.capabilityVersion, state.health, state.healthReason, state.access],
  ]);
  if (synopsisDigest !== state.synopsisDigest) state.synopsisVersion += 1;
  state.synopsisDigest = synopsisDigest;
}

const isAbove = (record: ServerRecord, version: string | undefined, latest: VersionRecord): boolean =>
  record.versions.some((other) => other.version === version && other.served && compareVersions(other, latest) > 0);

/** Call `electLatest` first: `declared` are the tools that the latest version declares. */
export function derive(record: ServerRecord, declared: Tool[], policy: Policy): void {
  const { state } = record;
  const latest = latestOf(record);
  for (const version of record.versions) version.awaits = awaitedFor(version);
  trackRemotes(record, policy);

  const remotes = remotesAt(record, latest?.outline.remotes);
  const drift = enforcePins(record, remotes, declared, policy);
  if (drift !== state.drift) {
    note(record, {
      type: 'drift',
      actor: VALIDATOR,
      version: latest?.version,
      before: { drift: state.drift },
      after: { drift },
    });
  }
  state.drift = drift;
  if (latest && drift !== 'none') latest.awaits ??= 'drift';
  if (latest) deriveHealth(record, remotes);
  state.productionApproved =
    latest !== undefined &&
    state.productionBases.includes(latest.outline.productionBasis) &&
    (drift !== 'major' || policy.drift === 'report');
  advanceCounters(record, remotes, declared);

  state.audiences = audiencesOf(state.access);
  for (const version of record.versions) {
    version.served = version.trust === 'approved' && !state.hold;
    if (version.served) version.pastAudiences = [...new Set([...version.pastAudiences, ...state.audiences])];
  }
}

/** Changes exactly when a mirror has to fetch the version again, which is when its `updatedAt` must move. */
export function appearanceOf({ state }: ServerRecord, version: VersionRecord): string {
  const { served, isLatest, status, statusMessage, statusChangedAt, trust, outline, pastAudiences } = version;
  // A tombstone tells nothing of what happens behind it.
  if (!served && pastAudiences.length > 0) return 'withdrawn';
  const shown = [served, isLatest, status, statusMessage, statusChangedAt, trust, outline.digest, state.access];
  return JSON.stringify([shown, isLatest && state.synopsisVersion]);
}
