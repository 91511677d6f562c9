// What a reviewer decides: the trust of a version, and the hold and access of a name.
import type { Schemas } from '../../generated/api.js';
import type { Access } from '../access/access.js';
import { type Actor, type Caller, hasRole } from '../access/caller.js';
import { type Outline, outlineOf } from '../catalogue/content.js';
import { type Hold, note, remotesAt, type ServerRecord, type VersionRecord } from '../catalogue/record.js';
import { digestOf, sameJson } from '../digest.js';
import { RegistryError } from '../errors.js';
import { replaceContent } from './publishing.js';

const MAX_ACCEPTED_FINDINGS = 2000;
const EVENT_OF = { approved: 'approved', rejected: 'rejected', revoked: 'revoked', pending: 'reopened' } as const;

/** The revision that a decision on this version would be about. */
export const waitingRevision = ({ revision }: Pick<VersionRecord, 'revision'>): VersionRecord['revision'] =>
  revision?.trust === 'pending' ? revision : null;

export function outlineUnderReview(version: VersionRecord): Outline {
  const revision = waitingRevision(version);
  return revision ? outlineOf(revision.submission) : version.outline;
}

/** Covers the document and the observations that a reviewer is shown. */
export function reviewDigest(record: ServerRecord, version: VersionRecord): string {
  const { digest, remotes } = outlineUnderReview(version);
  // Approval accepts the findings, and one can be in a field that the fingerprint leaves out.
  const observed = remotesAt(record, remotes).map(({ fingerprint, findings }) => [
    fingerprint,
    findings.map(({ id }) => id),
  ]);
  return digestOf([digest, observed]);
}

export function acceptFindings({ state }: ServerRecord, findings: Schemas['Finding'][]): void {
  const accepted = new Set([...state.acceptedFindings, ...findings.map(({ id }) => id)]);
  state.acceptedFindings = [...accepted].slice(-MAX_ACCEPTED_FINDINGS);
}

export function setProductionApproval({ state }: ServerRecord, { outline }: VersionRecord, granted: boolean): void {
  const others = state.productionBases.filter((basis) => basis !== outline.productionBasis);
  state.productionBases = granted ? [...others, outline.productionBasis] : others;
}

function approve(record: ServerRecord, version: VersionRecord, reviewer: Caller): void {
  const revision = waitingRevision(version);
  const { authors } = (revision ?? version).provenance;
  if (authors.some(({ id }) => id === reviewer.id) && !hasRole(reviewer, 'admin')) {
    throw new RegistryError('forbidden', 'You wrote this version, so another reviewer must approve it');
  }
  if (revision) {
    replaceContent(version, revision.submission);
    version.provenance = revision.provenance;
    version.revision = null;
  }
  if (version.trust !== 'approved') version.provenance.followsRejection = undefined;
  version.trust = 'approved';
  acceptFindings(record, version.provenance.findings);
  for (const remote of remotesAt(record, version.outline.remotes)) {
    remote.pin = remote.observation ?? {};
    acceptFindings(record, remote.findings);
  }
}

export function decideTrust(
  record: ServerRecord,
  version: VersionRecord,
  { status, digest, productionApproved, reason }: Schemas['TrustDecision'],
  reviewer: Caller,
): void {
  if (productionApproved && status !== 'approved') {
    throw new RegistryError('invalid', 'productionApproved: can be true only with the status approved');
  }
  const seen = reviewDigest(record, version);
  if (digest !== undefined && digest !== seen) {
    throw new RegistryError('conflict', 'The document or what its server shows has changed since that review');
  }
  const describe = (): object => ({
    trust: version.trust,
    revision: version.revision?.trust,
    productionApproved: record.state.productionBases.includes(version.outline.productionBasis),
  });
  const before = describe();

  if (status === 'approved') approve(record, version, reviewer);
  // Also when the revision is rejected already: a repeated rejection must not fall on the text that is being served.
  else if (status === 'rejected' && version.revision) version.revision.trust = 'rejected';
  else Object.assign(version, { trust: status, revision: null });

  version.trustReason = reason ?? null;
  if (productionApproved !== undefined) setProductionApproval(record, version, productionApproved);
  const after = { ...describe(), reason, digest: seen };
  note(record, { type: EVENT_OF[status], actor: reviewer, version: version.version, before, after });
}

export function changeHold(record: ServerRecord, hold: Hold | null, actor: Actor): void {
  if (sameJson(record.state.hold, hold)) return;
  note(record, { type: 'hold', actor, before: record.state.hold, after: hold });
  record.state.hold = hold;
}

export function requestHold(
  record: ServerRecord,
  { status, reason = '' }: Schemas['HoldRequest'],
  caller: Caller,
): void {
  const present = record.state.hold?.status;
  if (!hasRole(caller, 'reviewer')) {
    if (status === 'none' || (present === 'revoked' && status === 'suspended')) {
      throw new RegistryError('forbidden', 'Only a reviewer can lift or soften a hold');
    }
    // An owner must not be able to rewrite the reason that a reviewer or the validator gave.
    if (status === present) return;
  }
  changeHold(record, status === 'none' ? null : { status, reason }, caller);
}

export function changeAccess(record: ServerRecord, access: Access, actor: Actor): void {
  if (sameJson(record.state.access, access)) return;
  note(record, { type: 'access', actor, before: record.state.access, after: access });
  record.state.access = access;
}
