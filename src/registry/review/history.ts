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

async function earlierRejection(
  db: Db,
  { state: { name }, versions }: ServerRecord,
  waiting: VersionRecord,
  text: Submission,
): Promise<Review['earlierRejection']> {
  const [last] = versions
    .filter((version): version is VersionRecord & { decision: Decision } => Boolean(version.decision))
    .sort((a, b) => Number(b === waiting) - Number(a === waiting) || b.decision.number - a.decision.number);
  if (last?.decision.outcome !== 'rejected') return undefined;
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
  const textWaits = kind === 'version' || kind === 'revision';
  const shown = { server, declared: synopsis };
  const edit = version.revision?.trust === 'rejected' ? version.revision.submission : undefined;
  return {
    decision: await lastDecision(db, record.state.name, version),
    earlierRejection: textWaits ? await earlierRejection(db, record, version, shown) : undefined,
    rejectedEdit: edit && { server: edit.server, synopsis: edit.declared, changes: changesOfText(shown, edit) },
  };
}
