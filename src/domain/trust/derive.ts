// After any change to a name, derives all that follows from it: the latest version, drift, holds and the counters.

import { hasExtensions } from '../../offers/extensions.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import { audiencesOf } from '../access/access.js';
import { VALIDATOR } from '../access/caller.js';
import {
  latestOf,
  note,
  type ServerRecord,
  type SourceRecord,
  timeOf,
  type VersionRecord,
} from '../catalogue/record.js';
import { compareVersions, highest } from '../catalogue/versions.js';
import { digestOf } from '../digest.js';
import { exactDigest, normalDigest } from '../observation/digests.js';
import { bestHealth } from '../observation/health.js';
import type { Policy } from '../policy.js';
import { deriveAdvisories } from './advisories.js';
import { type Difference, digestOfDrift, driftOf, gradeOf, openFindings, outsideBlocked } from './drift.js';
import { deferExtensions } from './extensions.js';
import { raiseAlarms } from './holds.js';
import { noteUriTemplates } from './offer-decisions.js';
import { approvedForms, type Tool } from './offers.js';
import { pinSharedForms, pinWithoutReview } from './pins.js';
import { outlineUnderReview, waitingRevision } from './publishing.js';
import { deriveRenewal } from './renewal.js';
import { addressesIn, isRemote, sourcesOf, trackSources } from './sources.js';

const SUMMARIES_AN_EVENT = 20;
const HEALTH_HISTORY_LENGTH = 100;

export function electLatest(record: ServerRecord): VersionRecord | undefined {
  const latest = highest(
    record.versions.filter(({ trust, status, block }) => trust === 'approved' && status !== 'deleted' && !block),
  );
  for (const version of record.versions) version.isLatest = version === latest;
  record.state.latestVersion = latest?.version ?? null;
  return latest;
}

function awaitedFor(version: VersionRecord): VersionRecord['awaits'] {
  if (version.status === 'deleted') return null;
  if (version.trust === 'pending') return 'version';
  return waitingRevision(version) ? 'revision' : null;
}

function deriveHealth(record: ServerRecord, remotes: SourceRecord[]): void {
  const { state } = record;
  const { status, reason } = bestHealth(remotes);
  if (status !== state.health) {
    const entry = { at: timeOf(record), status };
    state.healthHistory = [...state.healthHistory, entry].slice(-HEALTH_HISTORY_LENGTH);
    // A new name's first health status is not a change, so it gets no event.
    if (state.synopsisVersion > 0) {
      note(record, { type: 'health', actor: VALIDATOR, before: { status: state.health }, after: { status } });
    }
  }
  state.health = status;
  state.healthReason = reason ?? null;
  state.checkedAt = Math.max(0, ...remotes.map(({ checkedAt }) => checkedAt ?? 0)) || null;
  state.validatedAt = Math.max(0, ...remotes.map(({ validatedAt }) => validatedAt ?? 0)) || null;
}

/** Equal for two states of drift that mean the same. */
export const digestOfDrifts = (drifts: [SourceRecord, Difference[]][]): string =>
  digestOf(drifts.flatMap(([source, found]) => (found.length > 0 ? digestOfDrift(source, found) : [])).sort());

function deriveDrift(record: ServerRecord, sources: SourceRecord[], declared: Tool[], policy: Policy): void {
  const { state } = record;
  const standard = { declared, rules: state.offerRules };
  const drifts = sources.map((source): [SourceRecord, Difference[]] => {
    const findings = openFindings(record, source);
    // With an empty pin, everything in an unapproved report counts as drift, and so reaches a reviewer.
    if (source.reported) source.pin ??= {};
    // Search and the gateways follow the event log.
    if (pinSharedForms(source)) note(record, { type: 'observed', actor: VALIDATOR });
    pinWithoutReview(source, standard, outsideBlocked(findings, state.offerRules));
    deferExtensions(source, standard);
    const differences = driftOf(source, findings, standard);
    raiseAlarms(record, source, { findings, differences }, policy);
    return [source, differences];
  });
  const differences = drifts.flatMap(([, found]) => found);
  const drift = gradeOf(differences);
  const driftDigest = digestOfDrifts(drifts);
  if (drift !== state.drift || driftDigest !== state.driftDigest) {
    const changes = [...new Set(differences.map(({ summary }) => summary))].slice(0, SUMMARIES_AN_EVENT);
    const after = { drift, changes: changes.length > 0 ? changes : undefined };
    note(record, {
      type: 'drift',
      actor: VALIDATOR,
      version: state.latestVersion ?? undefined,
      before: { drift: state.drift },
      after,
    });
  }
  Object.assign(state, { drift, driftDigest });
}

/** A version below the latest is served too, so what is reported of its own packages must reach a reviewer. */
function deriveEarlierDrift(record: ServerRecord, policy: Policy): void {
  const reported = new Set(record.sources.filter((source) => source.reported && !source.active).map(({ url }) => url));
  if (reported.size === 0) return;
  const served = record.versions.filter(({ trust, status }) => trust === 'approved' && status !== 'deleted');
  // Each source is decided with the highest version that uses it.
  for (const version of served.sort((a, b) => compareVersions(b, a))) {
    for (const url of [...addressesIn([version.outline]).keys()].filter((url) => reported.delete(url))) {
      const source = record.sources.find((one) => one.url === url) as SourceRecord;
      source.pin ??= {};
      const findings = openFindings(record, source);
      const differences = driftOf(source, findings, { declared: [], rules: record.state.offerRules });
      raiseAlarms(record, source, { findings, differences }, policy);
      if (differences.length > 0) version.awaits ??= 'drift';
    }
  }
}

/** Leaves an empty list out of a digest, so that adding such a list does not change the digest of names without one. */
const orNothing = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function approvedAt(source: SourceRecord, declared: Tool[]): object {
  const digests = OFFER_KINDS.map((kind) => {
    const all = [
      ...new Set(
        approvedForms(source, kind, declared).map((form) =>
          (hasExtensions(form) ? normalDigest : exactDigest)(kind, form),
        ),
      ),
    ];
    return [kind, kind === 'tools' || all.length > 0 ? all.sort() : undefined];
  });
  return { ...source.pin, ...Object.fromEntries(digests) };
}

function advanceCounters(record: ServerRecord, sources: SourceRecord[], declared: Tool[]): void {
  const { state } = record;
  const latest = latestOf(record);
  if (!latest && state.synopsisVersion === 0) return;
  const capabilityDigest = digestOf({
    declared: latest?.outline.capabilityDigest,
    remotes: sources.filter(isRemote).map((source) => [source.fingerprint, approvedAt(source, declared)]),
    packages: orNothing(
      sources.filter((source) => !isRemote(source)).map((source) => [source.url, approvedAt(source, declared)]),
    ),
    rules: orNothing(
      state.offerRules.map(({ kind, name, status, groups, uriTemplates = [] }) => [
        kind,
        name,
        status,
        groups,
        ...uriTemplates,
      ]),
    ),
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
    ...[state.contact, state.successor, state.advisories].filter((fact) => fact !== null),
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
  const wasDue = record.versions.some(({ awaits }) => awaits === 'renewal');
  for (const version of record.versions) version.awaits = awaitedFor(version);
  const waiting = record.versions.filter(({ awaits }) => awaits !== null).map(outlineUnderReview);
  trackSources(record, latest ? [latest.outline, ...waiting] : waiting, policy);

  noteUriTemplates(record);
  const sources = sourcesOf(record, latest?.outline);
  deriveDrift(record, sources, declared, policy);
  if (latest && state.drift !== 'none') latest.awaits ??= 'drift';
  deriveEarlierDrift(record, policy);
  deriveRenewal(record, policy, wasDue);
  deriveAdvisories(record, policy);
  if (latest?.status !== 'deprecated') state.successor = null;
  if (latest) deriveHealth(record, sources.filter(isRemote));
  state.productionApproved =
    latest?.approvedForProduction === true && (state.drift !== 'major' || policy.drift === 'report');
  advanceCounters(record, sources, declared);

  state.audiences = audiencesOf(state.access);
  for (const version of record.versions) {
    version.served = version.trust === 'approved' && !version.block && !state.hold;
    if (version.served) version.pastAudiences = [...new Set([...version.pastAudiences, ...state.audiences])];
  }
}

/** Changes exactly when a mirror has to fetch the version again, which is when its `updatedAt` must move. */
export function appearanceOf({ state }: ServerRecord, version: VersionRecord): string {
  const { served, isLatest, status, statusMessage, statusChangedAt, trust, outline, pastAudiences } = version;
  // A withdrawn version always looks the same, so that its tombstone does not reveal changes to it.
  if (!served && pastAudiences.length > 0) return 'withdrawn';
  const shown = [served, isLatest, status, statusMessage, statusChangedAt, trust, outline.digest, state.access];
  return JSON.stringify([shown, isLatest && state.synopsisVersion]);
}
