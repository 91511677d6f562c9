// Rule 5: a decision carries a digest of what the reviewer saw, and fails if that has changed since.
// A digest is the count of the name's decisions at the time of the view, and hashes of the name, of the version if it is
// from that one's review, and of what was shown.
import type { Schemas } from '../../generated/api.js';
import { type Actor, actorOf } from '../access/caller.js';
import { type Decision, type ServerRecord, type ServerState, timeOf, type VersionRecord } from '../catalogue/record.js';
import { digestOf } from '../digest.js';
import { quote } from '../document/json.js';
import { RegistryError } from '../errors.js';

type Counted = Pick<ServerState, 'decisionCount' | 'name'>;

const shortHash = (text: string): string => digestOf(text).slice(0, 8);

const DIGEST = /^(?<count>\d{1,15})-(?<name>[0-9a-f]{8})(?<version>[0-9a-f]{8})?[0-9a-f]{32}$/;

export const viewDigest = (state: Counted, shown: unknown, version?: string): string =>
  `${state.decisionCount}-${shortHash(state.name)}${version ? shortHash(version) : ''}${digestOf(shown).slice(0, 32)}`;

/** The version from whose review a digest comes. */
export function versionReviewed({ versions }: ServerRecord, digest = ''): VersionRecord | undefined {
  const hash = DIGEST.exec(digest)?.groups?.version;
  return hash ? versions.find(({ version }) => shortHash(version) === hash) : undefined;
}

export const nameDigest = (state: Counted): string => viewDigest(state, state.name);

export const newDecision = (record: ServerRecord, by: Actor, outcome: string, reason?: string): Decision => ({
  number: ++record.state.decisionCount,
  by: actorOf(by),
  at: timeOf(record),
  outcome,
  reason: reason || undefined,
});

interface Subject {
  /** Such as "version 1.0.0". */
  label: string;
  last: Decision | null | undefined;
  /** The views that a valid digest may be from. Omitted for a subject that only decisions can change. */
  shown?: unknown[];
}

export function overtakenBy({ by, outcome, at, reason, ofEdit }: Decision, label: string): RegistryError {
  const because = reason ? `, with the reason ${quote(reason)}` : '';
  const subject = ofEdit ? `an edit of ${label}` : label;
  return new RegistryError('conflict', `Since that review, ${by.name} ${outcome} ${subject} at ${at}${because}`);
}

const isDigestOf = (digest: string, views: unknown[]): boolean =>
  views.some((view) => digest.endsWith(digestOf(view).slice(0, 32)));

/** A caller that sends no digest decides on whatever there is now. */
export function requireUnmoved({ state }: ServerRecord, digest: string | undefined, subject: Subject): void {
  if (digest === undefined) return;
  const { label, last, shown } = subject;
  const { count, name } = DIGEST.exec(digest)?.groups ?? {};
  if (name !== shortHash(state.name) || Number(count) > state.decisionCount) {
    throw new RegistryError('conflict', 'That digest is not from a review of this server as it is now');
  }
  if (last && last.number > Number(count)) throw overtakenBy(last, label);
  if (shown && !isDigestOf(digest, shown)) {
    throw new RegistryError('conflict', 'The document or what its server shows has changed since that review');
  }
}

/** A finding is accepted only by a decision that was shown it, and only a review's digest proves that. */
export function requireNoUnseenFindings(findings: Schemas['Finding'][], label: string): void {
  const [first] = findings;
  if (!first) return;
  const others = findings.length > 1 ? `, and ${findings.length - 1} more` : '';
  throw new RegistryError(
    'conflict',
    `Approving ${label} would accept what the scan found: ${first.rule} at ${first.path}${others}. Read the review, and send its digest with the decision`,
  );
}

const LONGEST_REASONS = 8000;

/** A second decision to the same effect adds its reason to the first one's. */
export function joinReasons(earlier?: string | null, later?: string): string {
  if (!earlier || !later) return earlier || later || '';
  if (`; ${earlier}; `.includes(`; ${later}; `)) return earlier;
  // Past the limit the middle goes, which the audit trail still has.
  const room = LONGEST_REASONS - later.length;
  return `${earlier.length > room ? `${earlier.slice(0, Math.max(room, 0)).toWellFormed()}…` : earlier}; ${later}`;
}
