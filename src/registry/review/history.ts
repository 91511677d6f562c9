// The earlier decisions that a review shows beside a version. The audit trail holds part of them, until it is pruned.
import type { Db } from '../../db/database.js';
import { firstEditSince, lastApproval } from '../../db/events.js';
import { loadSubmission } from '../../db/records.js';
import type { Decision, ServerRecord, VersionRecord } from '../../domain/catalogue/record.js';
import type { Submission } from '../../domain/document/check.js';
import { changesOfText, shownDecision } from '../../domain/trust/review.js';
import type { Schemas } from '../../generated/api.js';

type Review = Schemas['Review'];

async function lastDecision(
  db: Db,
  name: string,
  { version, decision, trust }: VersionRecord,
): Promise<Review['decision']> {
  const event = trust === 'approved' ? await lastApproval(db, name, version) : undefined;
  if (!event || (decision && Date.parse(decision.at) >= event.at) || !JSON.parse(event.change).after?.automatic)
    return shownDecision(decision);
  const by = { id: event.actorId, name: event.actorName };
  return { by, at: new Date(event.at).toISOString(), outcome: 'approved', automatic: true };
}

type Decided = VersionRecord & { decision: Decision };

/** The version whose rejection is the last that was decided of the waiting one, or else of its name. */
function rejectedBefore({ versions }: ServerRecord, waiting: VersionRecord): Decided | undefined {
  const [last] = versions
    .filter((version): version is Decided => Boolean(version.decision))
    .sort((a, b) => Number(b === waiting) - Number(a === waiting) || b.decision.number - a.decision.number);
  return last?.decision.outcome === 'rejected' ? last : undefined;
}

const textWaits = (kind: Review['kind']): boolean => kind === 'version' || kind === 'revision';

/** For the queue, so without the changes since. */
export function rejectionBefore(
  record: ServerRecord,
  waiting: VersionRecord,
  kind: Review['kind'],
): Review['earlierRejection'] {
  const last = textWaits(kind) ? rejectedBefore(record, waiting) : undefined;
  return last && { version: last.version, decision: shownDecision(last.decision) as Schemas['Decision'] };
}

async function earlierRejection(
  db: Db,
  record: ServerRecord,
  waiting: VersionRecord,
  text: Submission,
): Promise<Review['earlierRejection']> {
  const { name } = record.state;
  const last = rejectedBefore(record, waiting);
  if (!last) return undefined;
  const edit = await firstEditSince(db, name, last.version, Date.parse(last.decision.at));
  const unedited = last === waiting ? undefined : (last.revision?.submission ?? (await loadSubmission(db, name, last)));
  const rejected: Submission | undefined = edit ? JSON.parse(edit.change).before : unedited;
  const decision = shownDecision(last.decision) as Schemas['Decision'];
  return { version: last.version, decision, changes: rejected?.server && changesOfText(rejected, text) };
}

export async function historyOf(
  db: Db,
  record: ServerRecord,
  version: VersionRecord,
  { kind, server, synopsis }: Pick<Review, 'kind' | 'server' | 'synopsis'>,
): Promise<Pick<Review, 'decision' | 'earlierRejection' | 'rejectedEdit'>> {
  const shown = { server, declared: synopsis };
  const edit = version.revision?.trust === 'rejected' ? version.revision.submission : undefined;
  return {
    decision: await lastDecision(db, record.state.name, version),
    earlierRejection: textWaits(kind) ? await earlierRejection(db, record, version, shown) : undefined,
    rejectedEdit: edit && { server: edit.server, synopsis: edit.declared, changes: changesOfText(shown, edit) },
  };
}
