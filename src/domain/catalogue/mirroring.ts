// What an upstream's entry does to a name.

import type { Schemas } from '../../generated/api.js';
import type { Actor } from '../access/caller.js';
import { sameJson } from '../digest.js';
import type { Submission } from '../document/check.js';
import { RegistryError } from '../errors.js';
import type { Neighbours } from '../trust/neighbours.js';
import { newDecision } from '../trust/preconditions.js';
import { addVersion, editVersion, type Origin, replaceContent } from '../trust/publishing.js';
import { type Outline, outlineOf } from './content.js';
import { packageIdentity } from './packages.js';
import { findVersion, latestOf, note, type ServerRecord, type VersionRecord } from './record.js';
import { sameButForStatistics } from './statistics.js';
import { changeStatus } from './status.js';

export interface UpstreamRules {
  name: string;
  access?: Schemas['Access'];
  approve: boolean;
}

export interface Copy {
  submission: Submission;
  findings: Schemas['Finding'][];
  official: Omit<Origin, 'trust' | 'trustReason'>;
  /** An upstream Lookout shows us its names alone. */
  isStub: boolean;
  neighbours: Neighbours;
}

export type Outcome = 'added' | 'updated' | 'unchanged';

const actorFor = ({ name }: UpstreamRules): Actor => ({ id: `upstream:${name}`, name: `upstream:${name}` });

function requireSameUpstream({ state, versions }: ServerRecord, upstream: UpstreamRules): void {
  if (versions.length === 0 || state.upstream === upstream.name) return;
  throw new RegistryError(
    'conflict',
    `the name belongs to ${state.upstream ? `the upstream ${state.upstream}` : 'this registry'}`,
  );
}

const withAttached = ({ state }: ServerRecord, submission: Submission): Submission =>
  state.attached ? { ...submission, declared: state.attached } : submission;

function add(record: ServerRecord, copy: Copy, upstream: UpstreamRules): VersionRecord {
  const { state } = record;
  if (record.versions.length === 0)
    Object.assign(state, { upstream: upstream.name, access: upstream.access ?? state.access });
  const submission = withAttached(record, copy.submission);
  // A reviewer's synopsis vouches for the server at these sources, and not for one elsewhere.
  const identities = (outline?: Outline): unknown =>
    outline && [outline.remotes, outline.packages.map(packageIdentity)];
  const vouchedFor =
    !state.attached || sameJson(identities(outlineOf(submission)), identities(latestOf(record)?.outline));
  return addVersion(
    record,
    { ...copy, submission, author: actorFor(upstream), autoApprove: upstream.approve && vouchedFor },
    copy.official,
  );
}

/** The approved text is one that the upstream has withdrawn, so it is not served while the new one waits. */
function dropApprovedText(record: ServerRecord, stored: VersionRecord, actor: Actor): void {
  if (!stored.revision) return;
  const { submission, provenance, trust } = stored.revision;
  note(record, { type: 'reopened', actor, version: stored.version, before: { trust: stored.trust }, after: { trust } });
  replaceContent(stored, submission);
  Object.assign(stored, { provenance, trust, revision: null, decision: newDecision(record, actor, 'reopened') });
}

/** New statistics are taken over as they are, and anything else is an edit. Returns whether the version changed. */
function rewrite(record: ServerRecord, stored: VersionRecord, text: Submission, copy: Copy, author: Actor): boolean {
  const submission = withAttached(record, copy.submission);
  const refreshed = stored.trust === 'approved' && sameButForStatistics(text, submission);
  if (refreshed) replaceContent(stored, submission);
  const edited = !sameButForStatistics(stored.revision?.submission ?? text, submission);
  if (edited) editVersion(record, stored, text, { ...copy, submission, author, autoApprove: false });
  if (copy.isStub) dropApprovedText(record, stored, author);
  return refreshed || edited;
}

/** `load` gives a stored version's text. */
export async function applyCopy(
  record: ServerRecord,
  copy: Copy,
  upstream: UpstreamRules,
  load: (version: VersionRecord) => Promise<Submission>,
): Promise<Outcome> {
  requireSameUpstream(record, upstream);
  const { digest } = outlineOf(copy.submission);
  const stored = findVersion(record, copy.submission.server.version);
  if (!stored) {
    add(record, copy, upstream).upstreamDigest = digest;
    return 'added';
  }
  const author = actorFor(upstream);
  let rewritten = false;
  if (stored.upstreamDigest !== digest && stored.trust !== 'revoked') {
    rewritten = rewrite(record, stored, await load(stored), copy, author);
    stored.upstreamDigest = digest;
  }
  const status = { status: copy.official.status ?? 'active', statusMessage: copy.official.statusMessage ?? undefined };
  const returns = stored.status === 'deleted' && status.status !== 'deleted';
  if (returns) dropApprovedText(record, stored, author);
  return changeStatus(record, stored, status, author) || rewritten ? 'updated' : 'unchanged';
}

/** For a tombstone, a deleted entry whose document cannot be read, and a version that has vanished. */
export function applyRemoval(
  record: ServerRecord,
  version: string,
  upstream: UpstreamRules,
  statusMessage?: string,
): Outcome {
  const stored = record.state.upstream === upstream.name ? findVersion(record, version) : undefined;
  return stored && changeStatus(record, stored, { status: 'deleted', statusMessage }, actorFor(upstream))
    ? 'updated'
    : 'unchanged';
}
