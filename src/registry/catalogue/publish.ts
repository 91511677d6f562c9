// Publishing, editing and changing status.

import { entryAt } from '../../db/entries.js';
import { loadNeighbours, loadSubmission } from '../../db/records.js';
import { approvesItself, type Caller, requireOwner, requireWriter } from '../../domain/access/caller.js';
import { type Disclosure, disclose, type Entry } from '../../domain/access/disclosure.js';
import { contentOf } from '../../domain/catalogue/content.js';
import { requireVersion, type ServerRecord } from '../../domain/catalogue/record.js';
import { changeStatus } from '../../domain/catalogue/status.js';
import { fault, MAX_ISSUES, warning } from '../../domain/document/issues.js';
import { isObject } from '../../domain/document/json.js';
import { invalid, notFound, RegistryError } from '../../domain/errors.js';
import { blockOn } from '../../domain/trust/package-blocks.js';
import { addVersion, editVersion, type Proposal } from '../../domain/trust/publishing.js';
import type { Schemas } from '../../generated/api.js';
import { waysOf } from '../../launch/ways.js';
import type { Registry } from '../registry.js';
import { approveByRule } from '../review/approval-rules.js';
import { examine, findingsInStatusMessage, findingsInSubmission } from '../scan.js';
import { changeName } from '../write.js';
import { type VersionList, versionList } from './browse.js';
import { requireRoom, requireRoomInName } from './quotas.js';

export function requireLocal({ state }: ServerRecord): void {
  if (state.upstream === null) return;
  throw new RegistryError('conflict', `${state.name} is mirrored from ${state.upstream}, and can change only there`);
}

export function requireExactVersion(version: string): void {
  if (version === 'latest') throw new RegistryError('bad_request', 'version: give an exact version, not "latest"');
}

/** A version as its owner or a reviewer sees it after a write. */
export async function writtenVersion(
  { database, policy }: Registry,
  caller: Caller,
  name: string,
  version: string,
  overlay: Partial<Entry> = {},
): Promise<Disclosure> {
  const entry = await entryAt(database.db, name, version);
  const disclosure = entry && disclose({ ...entry, ...overlay }, caller, policy, 'all');
  if (!disclosure) throw notFound();
  return disclosure;
}

export async function propose(
  registry: Registry,
  caller: Caller,
  document: unknown,
): Promise<Omit<Proposal, 'neighbours'>> {
  const { issues, valid } = await examine(registry, document);
  if (!valid) throw invalid(issues);
  const [{ submission }, findings] = [valid, await findingsInSubmission(registry, valid)];
  return { submission, findings, author: caller, autoApprove: approvesItself(caller) };
}

/** Anyone may call this, so it reads nothing stored and asks no outside scanner. */
export async function validateDocument(registry: Registry, document: unknown): Promise<Schemas['Validation']> {
  const { issues, valid } = await examine(registry, document);
  const warnings = (valid?.findings ?? []).map(({ rule, path }) =>
    warning(rule, path, `the scan found ${rule}, so this would wait for a reviewer`),
  );
  const { refusals } = waysOf(valid?.submission.server ?? {});
  const unlaunchable = refusals
    .slice(0, MAX_ISSUES)
    .map(({ path, reason }) => warning('unlaunchable', path, `gets no snippet for editors. ${reason}`));
  return { valid: valid !== undefined, issues: [...issues, ...warnings, ...unlaunchable] };
}

export async function publish(registry: Registry, caller: Caller, document: unknown): Promise<Disclosure> {
  requireWriter(caller, 'publisher');
  // A publisher hears that a name is not its own before it hears what else is wrong.
  if (isObject(document) && typeof document.name === 'string' && document.name.includes('/')) {
    requireOwner(caller, document.name);
  }
  const proposal = await propose(registry, caller, document);
  const { name, version } = proposal.submission.server;
  requireOwner(caller, name);
  await changeName(registry, name, async (record, tx) => {
    requireLocal(record);
    const version = addVersion(record, {
      ...proposal,
      neighbours: await loadNeighbours(tx, [record], [proposal.submission]),
    });
    await approveByRule(tx, registry, record, version.version);
    await requireRoom(tx, registry, caller, version.trust === 'pending');
    requireRoomInName(record);
  });
  return writtenVersion(registry, caller, name, version);
}

export async function edit(
  registry: Registry,
  caller: Caller,
  name: string,
  version: string,
  document: unknown,
): Promise<Disclosure> {
  requireOwner(caller, name);
  requireExactVersion(version);
  const proposal = await propose(registry, caller, document);
  const { server } = proposal.submission;
  if (server.name !== name || server.version !== version) {
    const field = server.name === name ? 'version' : 'name';
    throw new RegistryError('bad_request', `${field}: must be the one in the URL, because an edit cannot rename`);
  }
  const waiting = await changeName(registry, name, async (record, tx) => {
    const stored = requireVersion(record, version);
    requireLocal(record);
    const neighbours = await loadNeighbours(tx, [record], [proposal.submission]);
    editVersion(record, stored, await loadSubmission(tx, name, stored), { ...proposal, neighbours });
    await approveByRule(tx, registry, record, version);
    if (record.events.length > 0) {
      await requireRoom(tx, registry, caller, stored.revision !== null || stored.trust === 'pending');
      requireRoomInName(record);
    }
    return stored.revision && { block: blockOn(stored.revision.outline, neighbours.blocks) };
  });
  const revision = { ...contentOf(proposal.submission), trust: 'pending', isLatest: false } as const;
  return writtenVersion(registry, caller, name, version, waiting ? { ...revision, ...waiting } : {});
}

/** A message is served at once and has no review to wait in, so one that the scan doubts is refused. */
export async function checkStatusChange(
  registry: Registry,
  name: string,
  { status, statusMessage }: Schemas['StatusChange'],
): Promise<void> {
  if (!statusMessage) return;
  if (status === 'active')
    throw new RegistryError('bad_request', 'statusMessage: cannot be given with the status active');
  const findings = await findingsInStatusMessage(registry, name, statusMessage);
  if (findings.length === 0) return;
  throw invalid(
    findings.map(({ rule }) =>
      fault(rule, 'statusMessage', `the scan reports ${rule}; reword the message or leave it out`),
    ),
  );
}

/** Changes one version, or all of them. Answers with those that changed. */
async function changeStatuses(
  registry: Registry,
  caller: Caller,
  { name, version }: { name: string; version?: string },
  change: Schemas['StatusChange'],
): Promise<string[]> {
  requireOwner(caller, name);
  if (version !== undefined) requireExactVersion(version);
  await checkStatusChange(registry, name, change);
  const changed = await changeName(registry, name, async (record, tx) => {
    // A publisher can always withdraw what it has published.
    if (change.status !== 'deleted' || change.statusMessage) await requireRoom(tx, registry, caller, false);
    const targets = version === undefined ? record.versions : [requireVersion(record, version)];
    if (targets.length === 0) throw notFound();
    requireLocal(record);
    return targets.filter((target) => changeStatus(record, target, change, caller)).map((target) => target.version);
  });
  if (changed.length === 0)
    throw new RegistryError('bad_request', `No changes to apply: the status is already ${change.status}`);
  return changed;
}

export async function setVersionStatus(
  registry: Registry,
  caller: Caller,
  name: string,
  version: string,
  change: Schemas['StatusChange'],
): Promise<Disclosure> {
  await changeStatuses(registry, caller, { name, version }, change);
  return writtenVersion(registry, caller, name, version);
}

export async function setServerStatus(
  registry: Registry,
  caller: Caller,
  name: string,
  change: Schemas['StatusChange'],
): Promise<VersionList> {
  return versionList(registry, caller, name, await changeStatuses(registry, caller, { name }, change));
}
