// Rule 10: a sure finding places a hold, and only a reviewer lifts one. Each cause has a hold of its own.
import type { Schemas } from '../../generated/api.js';
import { type Actor, type Caller, hasRole, VALIDATOR } from '../access/caller.js';
import { type CausedHold, note, type ServerRecord, type SourceRecord } from '../catalogue/record.js';
import { sameJson } from '../digest.js';
import { RegistryError } from '../errors.js';
import type { Policy } from '../policy.js';
import type { Difference } from './drift.js';
import { joinReasons, newDecision, requireUnmoved } from './preconditions.js';

type Cause = CausedHold['cause'];

/** The order in which holds are shown, and lifted. */
const CAUSES: Cause[] = ['person', 'advisory', 'finding', 'drift'];

export const holdFor = ({ state }: ServerRecord, cause: Cause): CausedHold | undefined =>
  state.holds.find((hold) => hold.cause === cause);

function replaceHold(
  record: ServerRecord,
  cause: Cause,
  placed: CausedHold | undefined,
  actor: Actor,
  liftedBecause?: string,
): void {
  const { state } = record;
  const former = holdFor(record, cause);
  // A second finding can have the same reason, and must still make an earlier view out of date.
  if (sameJson(former, placed) && actor !== VALIDATOR) return;
  const plain = (hold: CausedHold | undefined): Schemas['Hold'] | null =>
    hold ? { status: hold.status, reason: hold.reason } : null;
  const standing = plain(former) ?? state.hold;
  const before = liftedBecause ? { ...standing, liftedBecause } : standing;
  state.holds = CAUSES.flatMap((each) => (each === cause ? placed : holdFor(record, each)) ?? []);
  state.hold = plain(state.holds[0]);
  state.lastDecisions = {
    ...state.lastDecisions,
    hold: newDecision(record, actor, placed ? 'placed' : 'lifted', placed?.reason ?? liftedBecause),
  };
  // `after` is null only when the name is served again.
  note(record, { type: 'hold', actor, before, after: plain(placed) ?? state.hold });
}

/** Adds to the cause's present hold, if there is one: the stricter status and both reasons stay. */
export function placeHold(record: ServerRecord, hold: CausedHold, actor: Actor): void {
  const present = holdFor(record, hold.cause);
  const status = present?.status === 'revoked' ? present.status : hold.status;
  replaceHold(record, hold.cause, { ...hold, status, reason: joinReasons(present?.reason, hold.reason) }, actor);
}

export function requestHold(record: ServerRecord, request: Schemas['HoldRequest'], caller: Caller): void {
  const { status, reason = '', replace, cause = record.state.holds[0]?.cause ?? 'person' } = request;
  if (request.cause && status !== 'none') throw new RegistryError('invalid', 'cause: goes only with the status none');
  if (replace && status === 'none') throw new RegistryError('invalid', 'replace: does not go with the status none');
  const softens = holdFor(record, 'person')?.status === 'revoked' && status === 'suspended';
  if (!hasRole(caller, 'reviewer') && (status === 'none' || softens || replace)) {
    throw new RegistryError('forbidden', 'Only a reviewer can lift or soften a hold');
  }
  requireUnmoved(record, request.digest, { label: 'a hold', last: record.state.lastDecisions.hold });
  if (status === 'none') replaceHold(record, cause, undefined, caller, reason);
  else if (replace) replaceHold(record, 'person', { cause: 'person', status, reason }, caller);
  else placeHold(record, { cause: 'person', status, reason }, caller);
}

/**
 * Places holds for sure findings and, if the policy says so, major drift. Each does so only once while it lasts, so a
 * hold that a reviewer has lifted does not come straight back.
 */
export function raiseAlarms(
  record: ServerRecord,
  source: SourceRecord,
  { findings, differences }: { findings: Schemas['Finding'][]; differences: Difference[] },
  policy: Policy,
): void {
  const alarms: [key: string, Cause, reason: string][] = findings
    .filter(({ certainty }) => certainty === 'sure' && policy.drift !== 'report')
    .map(({ id, rule, path }) => [id, 'finding', `The scan found ${rule} at ${path}`]);
  // A sure finding is major drift too, and needs no second hold.
  const major = differences.find(
    ({ grade, path }) =>
      grade === 'major' && !findings.some((found) => found.certainty === 'sure' && found.path === path),
  );
  if (major && policy.drift === 'suspend')
    alarms.push([`drift:${source.fingerprint}`, 'drift', `Major drift: ${major.summary}`]);
  for (const cause of CAUSES) {
    const [, , reason] = alarms.find(([key, of]) => of === cause && !source.alarms.includes(key)) ?? [];
    if (reason) placeHold(record, { cause, status: 'suspended', reason }, VALIDATOR);
  }
  source.alarms = alarms.map(([key]) => key);
}
