// Rules 1 and 2: a new version or an edit waits for a reviewer, and the approved text is served meanwhile.
import type { Schemas } from '../../generated/api.js';
import { type Actor, actorOf } from '../access/caller.js';
import { contentOf, type Outline, outlineOf } from '../catalogue/content.js';
import {
  findVersion,
  note,
  type Provenance,
  type ServerRecord,
  timeOf,
  unaccepted,
  type VersionRecord,
} from '../catalogue/record.js';
import type { Submission } from '../document/check.js';
import { RegistryError } from '../errors.js';
import { cautionsAbout, type Neighbours } from './neighbours.js';
import { blockOn } from './package-blocks.js';
import { haveSameBasis, keepsProduction, predecessorOf } from './production.js';
import { inheritPackagePins, isRemote } from './sources.js';

const MAX_VERSIONS = 10_000;

export interface Proposal {
  submission: Submission;
  findings: Schemas['Finding'][];
  author: Actor;
  /** Whether the author's text is approved without review when nothing speaks against it. */
  autoApprove: boolean;
  neighbours: Neighbours;
}

/** The revision that a decision on this version would be about. */
export const waitingRevision = ({ revision }: Pick<VersionRecord, 'revision'>): VersionRecord['revision'] =>
  revision?.trust === 'pending' ? revision : null;

export const outlineUnderReview = (version: VersionRecord): Outline => (waitingRevision(version) ?? version).outline;

function provenanceOf(record: ServerRecord, proposal: Proposal, outline: Outline, earlier?: Provenance): Provenance {
  const { author, findings, neighbours } = proposal;
  // An edit builds on the text before it, so that text's authors cannot approve the result either.
  const others = earlier?.authors.filter(({ id }) => id !== author.id) ?? [];
  const cautions = cautionsAbout(record, outline, neighbours);
  return {
    authors: [...others, actorOf(author)],
    submittedAt: timeOf(record),
    findings,
    cautions: cautions.length > 0 ? cautions : undefined,
  };
}

const passesUnreviewed = ({ state }: ServerRecord, { autoApprove }: Proposal, provenance: Provenance): boolean =>
  autoApprove && !provenance.cautions && unaccepted(provenance.findings, state.acceptedFindings).length === 0;

export function replaceContent(version: VersionRecord, submission: Submission): void {
  const outline = outlineOf(submission);
  version.approvedForProduction &&= haveSameBasis(version.outline, outline);
  version.newContent = contentOf(submission);
  version.outline = outline;
}

/** Every approval of a text ends here. With `edit`, that takes the place of the version's text. */
export function approveText(record: ServerRecord, version: VersionRecord, edit?: Submission): void {
  const earlier = version.outline;
  if (edit) replaceContent(version, edit);
  version.approvedForProduction = keepsProduction(record, version, version.outline);
  if (!record.sources.every(isRemote)) {
    const from = version.trust === 'approved' ? earlier : predecessorOf(record, version)?.outline;
    if (from) inheritPackagePins(record, version.outline, from);
  }
  version.trust = 'approved';
}

export function approveAutomatically(
  record: ServerRecord,
  version: VersionRecord,
  author: Actor,
  edit?: Submission,
): void {
  approveText(record, version, edit);
  // Major drift keeps production approval off. Otherwise a publisher could regain it without a reviewer, by declaring
  // the drifted tool or by moving to a package that nobody has inspected.
  if (record.state.drift === 'major' && !record.state.productionApproved) version.approvedForProduction = false;
  note(record, {
    type: 'approved',
    actor: author,
    version: version.version,
    after: { trust: 'approved', automatic: true },
  });
}

function duplicateOf(existing: VersionRecord, identical: boolean): RegistryError {
  const comparison = identical ? 'the same document' : 'a different document';
  const message = `cannot publish duplicate version: ${existing.version} exists with ${comparison} (status ${existing.status}, trust ${existing.trust})`;
  const reference = identical ? 'identical' : 'different';
  return new RegistryError('duplicate_version', message, {
    issues: [{ type: 'semantic', path: 'version', message, severity: 'error', reference }],
  });
}

export type Origin = Partial<
  Pick<VersionRecord, 'status' | 'statusMessage' | 'statusChangedAt' | 'publishedAt' | 'trust' | 'trustReason'>
>;

/** `origin` carries what an imported or mirrored version brings with it. */
export function addVersion(record: ServerRecord, proposal: Proposal, origin: Origin = {}): VersionRecord {
  const { submission, author } = proposal;
  const outline = outlineOf(submission);
  const existing = findVersion(record, submission.server.version);
  if (existing) throw duplicateOf(existing, existing.outline.digest === outline.digest);
  if (record.versions.length >= MAX_VERSIONS) {
    throw new RegistryError('bad_request', 'A name can have at most 10,000 versions');
  }
  const provenance = provenanceOf(record, proposal, outline);
  const publishedAt = origin.publishedAt ?? provenance.submittedAt;
  const trust = origin.trust ?? (passesUnreviewed(record, proposal, provenance) ? 'approved' : 'pending');
  const version: VersionRecord = {
    version: submission.server.version,
    status: origin.status ?? 'active',
    statusMessage: origin.statusMessage ?? null,
    statusChangedAt: origin.statusChangedAt ?? publishedAt,
    publishedAt,
    updatedAt: 0,
    trust: trust === 'approved' ? 'pending' : trust,
    trustReason: origin.trustReason ?? null,
    decision: null,
    approvedForProduction: false,
    provenance,
    revision: null,
    outline,
    upstreamDigest: null,
    isLatest: false,
    block: null,
    appliedSet: null,
    served: false,
    awaits: null,
    pastAudiences: [],
    newContent: contentOf(submission),
  };
  record.versions.push(version);
  const after = { status: version.status, trust, digest: outline.digest };
  note(record, { type: 'published', actor: author, version: version.version, after });
  if (trust === 'approved') approveAutomatically(record, version, author);
  return version;
}

export function requireEditable({ trust }: VersionRecord): void {
  if (trust !== 'revoked') return;
  throw new RegistryError(
    'conflict',
    'A revoked version cannot be edited. Publish the text under a new version number',
  );
}

/** `stored` is the version's present text, for the audit trail. */
export function editVersion(
  record: ServerRecord,
  version: VersionRecord,
  stored: Submission,
  proposal: Proposal,
): void {
  requireEditable(version);
  const { submission, author } = proposal;
  const outline = outlineOf(submission);
  const unchanged = outline.digest === version.outline.digest;
  if (unchanged && !version.revision) return;
  const before = version.revision?.submission ?? stored;
  note(record, { type: 'edited', actor: author, version: version.version, before, after: submission });

  // A rejection is a reviewer's decision, which no run of automatic approvals may undo.
  if ((version.revision ?? version).trust === 'rejected') version.provenance.followsRejection = true;
  if (unchanged) {
    version.revision = null;
    return;
  }
  const wasApproved = version.trust === 'approved';
  const provenance = provenanceOf(
    record,
    proposal,
    outline,
    wasApproved ? version.revision?.provenance : version.provenance,
  );
  const { followsRejection } = version.provenance;
  // Approved at once, an edit that moves to a blocked package would take the version out of service.
  const isBlocked = wasApproved && blockOn(outline, proposal.neighbours.blocks) !== null;
  const approved = !followsRejection && !isBlocked && passesUnreviewed(record, proposal, provenance);
  if (wasApproved && !approved) {
    version.revision = { trust: 'pending', submission, outline, provenance };
    return;
  }
  Object.assign(version, { provenance: { ...provenance, followsRejection }, revision: null, trustReason: null });
  if (approved) approveAutomatically(record, version, author, submission);
  else {
    replaceContent(version, submission);
    version.trust = 'pending';
  }
}
