// What a publisher does to a name: add a version, edit one, change its status.
import type { Schemas } from '../../generated/api.js';
import { type Actor, actorOf } from '../access/caller.js';
import { contentOf, outlineOf } from '../catalogue/content.js';
import {
  findVersion,
  note,
  type Provenance,
  type ServerRecord,
  unaccepted,
  type VersionRecord,
} from '../catalogue/record.js';
import type { Submission } from '../document/check.js';
import { RegistryError } from '../errors.js';

const MAX_VERSIONS = 10_000;

export interface Proposal {
  submission: Submission;
  findings: Schemas['Finding'][];
  author: Actor;
  /** Whether the author's text is approved without review when the scan finds nothing new. */
  autoApprove: boolean;
}

const passesUnreviewed = (record: ServerRecord, { autoApprove, findings }: Proposal): boolean =>
  autoApprove && unaccepted(record, findings).length === 0;

function provenanceOf({ author, findings }: Proposal, earlier?: Provenance): Provenance {
  // An edit builds on the text before it, so that text's authors cannot approve the result either.
  const others = earlier?.authors.filter(({ id }) => id !== author.id) ?? [];
  return { authors: [...others, actorOf(author)], submittedAt: new Date().toISOString(), findings };
}

export function replaceContent(version: VersionRecord, submission: Submission): void {
  version.newContent = contentOf(submission);
  version.outline = outlineOf(submission);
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
  const provenance = provenanceOf(proposal);
  const publishedAt = origin.publishedAt ?? provenance.submittedAt;
  const version: VersionRecord = {
    version: submission.server.version,
    status: origin.status ?? 'active',
    statusMessage: origin.statusMessage ?? null,
    statusChangedAt: origin.statusChangedAt ?? publishedAt,
    publishedAt,
    updatedAt: 0,
    trust: origin.trust ?? (passesUnreviewed(record, proposal) ? 'approved' : 'pending'),
    trustReason: origin.trustReason ?? null,
    provenance,
    revision: null,
    outline,
    upstreamDigest: null,
    isLatest: false,
    served: false,
    awaits: null,
    pastAudiences: [],
    newContent: contentOf(submission),
  };
  record.versions.push(version);
  const after = { status: version.status, trust: version.trust, digest: outline.digest };
  note(record, { type: 'published', actor: author, version: version.version, after });
  if (version.trust === 'approved') noteAutomaticApproval(record, version, author);
  return version;
}

function noteAutomaticApproval(record: ServerRecord, { version }: VersionRecord, actor: Actor): void {
  note(record, { type: 'approved', actor, version, after: { trust: 'approved', automatic: true } });
}

/** `stored` is the version's present text, for the audit trail. */
export function editVersion(
  record: ServerRecord,
  version: VersionRecord,
  stored: Submission,
  proposal: Proposal,
): void {
  if (version.trust === 'revoked') throw new RegistryError('conflict', 'A revoked version cannot be edited');
  const { submission, author } = proposal;
  const unchanged = outlineOf(submission).digest === version.outline.digest;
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
  const provenance = provenanceOf(proposal, wasApproved ? version.revision?.provenance : version.provenance);
  const { followsRejection } = version.provenance;
  const approved = !followsRejection && passesUnreviewed(record, proposal);
  if (wasApproved && !approved) {
    version.revision = { trust: 'pending', submission, provenance };
    return;
  }
  replaceContent(version, submission);
  version.provenance = { ...provenance, followsRejection };
  Object.assign(version, { revision: null, trustReason: null, trust: approved ? 'approved' : 'pending' });
  if (approved) noteAutomaticApproval(record, version, author);
}

/** Returns whether anything changed. */
export function changeStatus(
  record: ServerRecord,
  version: VersionRecord,
  { status, statusMessage }: Schemas['StatusChange'],
  actor: Actor,
): boolean {
  const before = { status: version.status, statusMessage: version.statusMessage };
  const after = { status, statusMessage: statusMessage || null };
  if (before.status === after.status && before.statusMessage === after.statusMessage) return false;
  if (before.status !== after.status) version.statusChangedAt = new Date().toISOString();
  Object.assign(version, after);
  note(record, { type: 'status', actor, version: version.version, before, after });
  return true;
}
