// What an overseer is shown of a version and of its remotes.
import type { Schemas } from '../../generated/api.js';
import { timestamp } from '../access/disclosure.js';
import { changesBetween } from '../catalogue/changes.js';
import type { Declared } from '../catalogue/content.js';
import {
  latestOf,
  type RemoteRecord,
  remotesAt,
  type ServerRecord,
  type ServerState,
  unaccepted,
  type VersionRecord,
} from '../catalogue/record.js';
import type { Submission } from '../document/check.js';
import { outlineUnderReview, reviewDigest, waitingRevision } from './decisions.js';
import { driftOf, gradeOf } from './drift.js';
import { mayWrite, type Tool } from './offers.js';

export const healthOfName = ({ health, healthReason, checkedAt }: ServerState): Schemas['Health'] => ({
  status: health,
  reason: healthReason ?? undefined,
  checkedAt: timestamp(checkedAt),
});

export function reportOn(record: ServerRecord, remote: RemoteRecord, declared: Tool[]): Schemas['RemoteReport'] {
  const findings = unaccepted(record, remote.findings);
  const differences = driftOf(remote, declared, findings);
  return {
    type: remote.type,
    url: remote.url,
    health: { status: remote.health, reason: remote.reason ?? undefined, checkedAt: timestamp(remote.checkedAt) },
    observation: remote.observation ?? undefined,
    pinned: remote.pin !== null,
    drift: gradeOf(differences),
    differences,
    findings,
    history: remote.history,
  };
}

/** The approved text that a review compares with. */
export function baseOf(record: ServerRecord, version: VersionRecord): VersionRecord | undefined {
  if (waitingRevision(version)) return version;
  return version.isLatest ? undefined : latestOf(record);
}

function warningsAbout({ capabilities = [], tools = [] }: Declared, remotes: RemoteRecord[]): string[] {
  const warnings = remotes
    .filter(({ observation, health }) => !observation && health !== 'not_probed')
    .map(({ url }) => `${url} has shown nothing yet, so after a reviewer's approval the first that it shows is drift`);
  const onlyReads = capabilities.length > 0 && capabilities.every(({ operationType }) => operationType === 'read');
  const shown = [
    ...tools.filter(({ annotations }) => annotations),
    ...remotes.flatMap(({ observation }) => observation?.tools ?? []),
  ];
  const writers = [...new Set(shown.filter(mayWrite).map(({ name }) => name))];
  if (onlyReads && writers.length > 0)
    warnings.push(`It declares only reads, but these tools may write: ${writers.join(', ')}`);
  return warnings;
}

const comparable = ({ server, declared = {} }: Submission): object => ({ server, synopsis: declared });

export function reviewOf(
  record: ServerRecord,
  version: VersionRecord,
  { stored, base, declared }: { stored: Submission; base: Submission | undefined; declared: Tool[] },
): Omit<Schemas['Review'], 'sharedRemotes'> {
  const { state } = record;
  const revision = waitingRevision(version);
  const submission = revision?.submission ?? stored;
  const { authors, submittedAt, findings } = (revision ?? version).provenance;
  const outline = outlineUnderReview(version);
  const remotes = remotesAt(record, outline.remotes);
  // A revision that moves elsewhere must not hide the drift of what is served meanwhile.
  const stillServed = version.isLatest && state.drift !== 'none' ? remotesAt(record, version.outline.remotes) : [];
  return {
    kind: version.awaits ?? 'settled',
    name: state.name,
    version: version.version,
    trust: version.trust,
    reason: version.trustReason ?? undefined,
    submittedAt,
    authors: authors.map(({ name }) => name),
    upstream: state.upstream ?? undefined,
    digest: reviewDigest(record, version),
    server: submission.server,
    synopsis: submission.declared,
    baseVersion: base?.server.version,
    changes: base ? changesBetween(comparable(base), comparable(submission)) : [],
    findings: unaccepted(record, findings),
    remotes: [...new Set([...remotes, ...stillServed])].map((remote) => reportOn(record, remote, declared)),
    warnings: warningsAbout(submission.declared ?? {}, remotes),
    access: state.access,
    hold: state.hold ?? undefined,
    productionApproved: state.productionBases.includes(outline.productionBasis),
  };
}
