// Rule 5: a decision carries a digest of what the reviewer saw, and fails if that has changed since.
// A digest is the count of the name's decisions at the time of the view, a hash of the name, and one of what was shown.
import { type Actor, actorOf } from '../access/caller.js';
import { type Decision, type ServerRecord, type ServerState, timeOf } from '../catalogue/record.js';
import { digestOf } from '../digest.js';
import { quote } from '../document/json.js';
import { RegistryError } from '../errors.js';

type Counted = Pick<ServerState, 'decisionCount' | 'name'>;

const hashOfName = ({ name }: Counted): string => digestOf(name).slice(0, 8);

export const viewDigest = (state: Counted, shown: unknown): string =>
  `${state.decisionCount}-${hashOfName(state)}${digestOf(shown).slice(0, 32)}`;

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

export const isDigestOf = (digest: string, views: unknown[]): boolean =>
  views.some((view) => digest.endsWith(digestOf(view).slice(0, 32)));

/** A caller that sends no digest decides on whatever there is now. */
export function requireUnmoved({ state }: ServerRecord, digest: string | undefined, subject: Subject): void {
  if (digest === undefined) return;
  const { label, last, shown } = subject;
  const [, count, name] = /^(\d{1,15})-([0-9a-f]{8})[0-9a-f]{32}$/.exec(digest) ?? [];
  if (name !== hashOfName(state) || Number(count) > state.decisionCount) {
    throw new RegistryError('conflict', 'That digest is not from a review of this server as it is now');
  }
  if (last && last.number > Number(count)) throw overtakenBy(last, label);
  if (shown && !isDigestOf(digest, shown)) {
    throw new RegistryError('conflict', 'The document or what its server shows has changed since that review');
  }
}
