// Rule 6: approving a version accepts what its reviewer was shown and did not block, and nothing of another version's.
import type { Schemas } from '../../generated/api.js';
import type { Access } from '../access/access.js';
import { type Actor, type Caller, hasRole } from '../access/caller.js';
import {
  acceptFindings,
  latestOf,
  note,
  type ServerRecord,
  type SourceRecord,
  unaccepted,
  type VersionRecord,
} from '../catalogue/record.js';
import { compareVersions } from '../catalogue/versions.js';
import { sameJson } from '../digest.js';
import { RegistryError } from '../errors.js';
import { openFindings } from './drift.js';
import { blockOn } from './package-blocks.js';
import { pinObservation } from './pins.js';
import { joinReasons, newDecision, requireNoUnseenFindings, requireUnmoved, viewDigest } from './preconditions.js';
import { keepsProduction, setProductionApproval } from './production.js';
import { approveText, outlineUnderReview, waitingRevision } from './publishing.js';
import { addressesIn, isRemote, keep, sourcesOf } from './sources.js';

const EVENT_OF = { approved: 'approved', rejected: 'rejected', revoked: 'revoked', pending: 'reopened' } as const;

/** While an edit that moves elsewhere waits, tools are still decided at the sources that are served. */
export const urlsReviewedWith = (version: VersionRecord): string[] => [
  ...addressesIn([outlineUnderReview(version), ...(version.isLatest ? [version.outline] : [])]).keys(),
];

/** What a review shows of a version, and a decision on it therefore rests on. */
export function shownOf(
  record: ServerRecord,
  version: VersionRecord,
  decided = sourcesDecidedBy(record, version),
): unknown {
  const outline = outlineUnderReview(version);
  const stored = new Map(record.sources.map((source) => [source.url, source]));
  // Approval accepts the findings, and one can be in a field that the fingerprint leaves out.
  const observed = urlsReviewedWith(version).map((url) => [
    stored.get(url)?.fingerprint ?? null,
    stored.get(url)?.findings.map(({ id }) => id) ?? [],
  ]);
  return [version.version, outline.digest, waitingRevision(version) !== null, observed, decided.map(({ url }) => url)];
}

/** The sources that approving this version would pin: all of its own, but those that a higher version is served from. */
export function sourcesDecidedBy(record: ServerRecord, version: VersionRecord): SourceRecord[] {
  const above = record.versions.filter(
    (other) =>
      other.trust === 'approved' &&
      other.status !== 'deleted' &&
      (version.status === 'deleted' || compareVersions(other, version) > 0),
  );
  const taken = addressesIn(above.map(({ outline }) => outline));
  return sourcesOf(record, outlineUnderReview(version)).filter(({ url }) => !taken.has(url));
}

function acceptSource(record: ServerRecord, source: SourceRecord): void {
  // A package that nobody has looked at keeps the pin that it inherited, or stands on what it declares.
  if (!source.observation && !isRemote(source)) return;
  pinObservation(keep(record, source), record.state.offerRules);
  acceptFindings(source, source.findings);
  acceptFindings(record.state, source.findings);
}

function approve(record: ServerRecord, version: VersionRecord, reviewer: Caller): void {
  const revision = waitingRevision(version);
  const { authors } = (revision ?? version).provenance;
  if (authors.some(({ id }) => id === reviewer.id) && !hasRole(reviewer, 'admin')) {
    throw new RegistryError('forbidden', 'You wrote this version, so another reviewer must approve it');
  }
  if (revision) Object.assign(version, { provenance: revision.provenance, revision: null });
  if (version.trust !== 'approved') version.provenance.followsRejection = undefined;
  approveText(record, version, revision?.submission);
  acceptFindings(record.state, version.provenance.findings);
  const latest = latestOf(record);
  if (!latest || compareVersions(version, latest) >= 0) record.state.reviewedAt = record.now;
  for (const source of sourcesDecidedBy(record, version)) acceptSource(record, source);
}

export function requireUnmovedVersion(
  record: ServerRecord,
  version: VersionRecord,
  { status, digest }: Schemas['TrustDecision'],
  reviewer: Actor,
): void {
  const { decision } = version;
  // Reviewers know of their own last decision: they may repeat it, or think better of a rejection.
  const isKnown = decision?.by.id === reviewer.id && ['rejected', EVENT_OF[status]].includes(decision.outcome);
  requireUnmoved(record, digest, {
    label: `version ${version.version}`,
    last: isKnown ? decision?.overruled : decision,
    // It does no harm if the approval would now accept fewer sources than the review said.
    shown: [shownOf(record, version), shownOf(record, version, sourcesOf(record, outlineUnderReview(version)))],
  });
  if (status !== 'approved' || digest !== undefined) return;
  const findings = [
    ...unaccepted((waitingRevision(version) ?? version).provenance.findings, record.state.acceptedFindings),
    ...sourcesDecidedBy(record, version).flatMap((source) => openFindings(record, source)),
  ];
  requireNoUnseenFindings(findings, `version ${version.version}`);
}

/** A block can come after the review, and approving the edit would then take a served version out of service. */
export function requireUnblockedEdit(version: VersionRecord, blocks: Schemas['PackageBlock'][]): void {
  const revision = waitingRevision(version);
  const block = revision && !version.block && blockOn(revision.outline, blocks);
  if (!block) return;
  throw new RegistryError(
    'conflict',
    `The edit uses the blocked package ${block.identifier}, so approving it would take ${version.version} out of service. Reject the edit, or lift ${block.id}`,
  );
}

export function decideTrust(
  record: ServerRecord,
  version: VersionRecord,
  { status: asked, productionApproved, reason }: Omit<Schemas['TrustDecision'], 'digest' | 'block'>,
  reviewer: Caller,
): void {
  // A rejected version can be edited again, so a rejection would undo a part of the revocation.
  const status = asked === 'rejected' && version.trust === 'revoked' ? 'revoked' : asked;
  if (productionApproved && status !== 'approved') {
    throw new RegistryError('invalid', 'productionApproved: can be true only with the status approved');
  }
  const digest = viewDigest(record.state, shownOf(record, version), version.version);
  const describe = (): object => ({
    trust: version.trust,
    revision: version.revision?.trust,
    productionApproved: keepsProduction(record, version, version.outline),
  });
  const before = describe();
  const isRepeated =
    (status !== 'approved' && (version.revision ?? version).trust === status) ||
    (status === 'revoked' && version.trust === 'rejected');

  if (status === 'approved') approve(record, version, reviewer);
  // Also when the revision is rejected already: a repeated rejection must not fall on the text that is being served.
  else if (status === 'rejected' && version.revision) version.revision.trust = 'rejected';
  else Object.assign(version, { trust: status, revision: null });

  // A rejected edit keeps its reason through a later approval, which is about the text that is served.
  if (status !== 'approved' || !version.revision)
    version.trustReason = joinReasons(isRepeated ? version.trustReason : null, reason) || null;
  const last = version.decision;
  const overruled = last && last.by.id !== reviewer.id ? { ...last, overruled: undefined } : last?.overruled;
  const ofEdit = (status === 'rejected' && version.revision !== null) || undefined;
  version.decision = { ...newDecision(record, reviewer, EVENT_OF[status], reason), ofEdit, overruled };
  if (productionApproved !== undefined) setProductionApproval(record, version, productionApproved, reviewer);
  const after = { ...describe(), reason, digest };
  note(record, { type: EVENT_OF[status], actor: reviewer, version: version.version, before, after });
}

export function changeAccess(
  record: ServerRecord,
  { digest, reason, ...access }: Schemas['AccessRequest'],
  actor: Actor,
): Access {
  const { state } = record;
  requireUnmoved(record, digest, { label: 'the access', last: state.lastDecisions.access });
  if (sameJson(state.access, access)) return state.access;
  note(record, { type: 'access', actor, before: state.access, after: { ...access, reason } });
  state.access = access;
  state.lastDecisions = { ...state.lastDecisions, access: newDecision(record, actor, 'changed', reason) };
  return access;
}
