import type { Db } from '../../db/database.js';
import { blocksInForce } from '../../db/package-blocks.js';
import { loadSubmission } from '../../db/records.js';
import { findVersion, type ServerRecord, type VersionRecord } from '../../domain/catalogue/record.js';
import { compareVersions } from '../../domain/catalogue/versions.js';
import { applyRules, nearestApproved, UNCHECKED } from '../../domain/trust/approval-rules.js';
import { waitingRevision } from '../../domain/trust/publishing.js';
import type { Registry } from '../registry.js';

async function tryRules(tx: Db, { policy }: Registry, record: ServerRecord, version: VersionRecord): Promise<void> {
  const revision = waitingRevision(version);
  if (policy.approvalRules.length === 0 || version.status === 'deleted' || (!revision && version.trust !== 'pending'))
    return;
  const [{ name }, base] = [record.state, nearestApproved(record, version)];
  const texts = {
    proposed: revision?.submission ?? (await loadSubmission(tx, name, version)),
    approved: base && (await loadSubmission(tx, name, base)),
  };
  applyRules(record, version, texts, policy, await blocksInForce(tx));
}

/** Tries the operator's rules on the version's text, if this write has just left that waiting. */
export async function approveByRule(tx: Db, registry: Registry, record: ServerRecord, label: string): Promise<void> {
  const version = findVersion(record, label);
  const isFresh = record.events.some(
    (event) => event.version === label && ['published', 'edited'].includes(event.type),
  );
  if (version && isFresh) await tryRules(tx, registry, record, version);
}

/** Tries them again on the texts that have waited for their advisories. */
export async function approveOnceChecked(tx: Db, registry: Registry, record: ServerRecord): Promise<void> {
  for (const version of record.versions.toSorted(compareVersions)) {
    const { unmetRules } = (version.revision ?? version).provenance;
    if (unmetRules?.some((why) => why.includes(UNCHECKED))) await tryRules(tx, registry, record, version);
  }
}
