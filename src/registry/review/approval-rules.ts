import type { Db } from '../../db/database.js';
import { blocksInForce } from '../../db/package-blocks.js';
import { loadSubmission } from '../../db/records.js';
import { findVersion, type ServerRecord } from '../../domain/catalogue/record.js';
import { applyRules, approvedBefore } from '../../domain/trust/approval-rules.js';
import { waitingRevision } from '../../domain/trust/publishing.js';
import type { Registry } from '../registry.js';
/** Tries the operator's rules on the version's text, if this write has just left that waiting. */
export async function approveByRule(tx: Db, { policy }: Registry, record: ServerRecord, label: string): Promise<void> {
  const version = findVersion(record, label);
  const isFresh = record.events.some(
    (event) => event.version === label && ['published', 'edited'].includes(event.type),
  );
  if (!version || !isFresh || version.status === 'deleted' || policy.approvalRules.length === 0) return;
  const revision = waitingRevision(version);
  if (!revision && version.trust !== 'pending') return;
  const [{ name }, base] = [record.state, approvedBefore(record, version)];
  const texts = {
    proposed: revision?.submission ?? (await loadSubmission(tx, name, version)),
    approved: base && (await loadSubmission(tx, name, base)),
  };
  applyRules(record, version, texts, policy.approvalRules, await blocksInForce(tx));
}
