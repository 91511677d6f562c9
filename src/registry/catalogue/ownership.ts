// A name's contact, its deprecation, and its move to another team.

import { loadNeighbours, loadSubmission } from '../../db/records.js';
import { type Caller, requireOverseer, requireOwner, requireWriter } from '../../domain/access/caller.js';
import { disclose } from '../../domain/access/disclosure.js';
import { changeContact, deprecateName, moveName } from '../../domain/catalogue/ownership.js';
import { latestOf, requireStored } from '../../domain/catalogue/record.js';
import { checkSchema } from '../../domain/contract.js';
import { fault } from '../../domain/document/issues.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import { scanText } from '../../domain/scan/scan.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { examine } from '../scan.js';
import { moveGoals } from '../search/learning.js';
import { changeName, changeNames } from '../write.js';
import { requireValid } from './intake.js';
import { checkStatusChange, requireLocal } from './publish.js';
import { requireRoom } from './quotas.js';

/** Readers get it at once, with no review. */
export function requireValidContact(contact: string | undefined): void {
  requireValid(checkSchema('Contact', { contact }));
  requireValid(
    scanText(contact ?? '', 'contact').map(({ rule }) => fault(rule, 'contact', `the scan reports ${rule}`)),
  );
}

export async function setContact(
  registry: Registry,
  caller: Caller,
  name: string,
  { contact }: Schemas['Contact'],
): Promise<Schemas['Contact']> {
  requireWriter(caller, 'overseer');
  requireOverseer(caller, name);
  requireValidContact(contact);
  await changeName(registry, name, async (record, tx) => {
    requireStored(record);
    await requireRoom(tx, registry, caller, false);
    changeContact(record, contact ?? null, caller);
  });
  return { contact };
}

export async function deprecate(
  registry: Registry,
  caller: Caller,
  name: string,
  request: Schemas['Deprecation'],
): Promise<Schemas['Succession']> {
  requireOwner(caller, name);
  const { successor, statusMessage } = request;
  await checkStatusChange(registry, name, { status: 'deprecated', statusMessage });
  if (successor !== undefined) {
    const entry = successor !== name && (await registry.latestEntry(successor));
    if (!entry || !disclose(entry, caller, registry.policy))
      throw new RegistryError('invalid', 'successor: must be another name that is served to you');
  }
  await changeName(registry, name, async (record, tx) => {
    requireStored(record);
    requireLocal(record);
    await requireRoom(tx, registry, caller, false);
    deprecateName(record, request, caller);
  });
  return { serverId: name, successor };
}

export async function moveServer(
  registry: Registry,
  caller: Caller,
  name: string,
  { to }: Schemas['Move'],
): Promise<Schemas['Succession']> {
  requireWriter(caller, 'reviewer');
  const { issues, valid } = await examine(registry, { name: to, description: 'Moved', version: '1.0.0' });
  if (!valid) throw invalid(issues.map((issue) => ({ ...issue, path: 'to' })));
  await changeNames(registry, [name, to], async (recordOf, tx) => {
    const [from, target] = [recordOf(name), recordOf(to)];
    requireStored(from);
    requireLocal(from);
    const latest = latestOf(from);
    if (!latest?.served)
      throw new RegistryError('conflict', `${name} is on hold or has no approved version, and cannot move`);
    if ((await loadNeighbours(tx, [target], [])).similarNames.length > 0)
      throw new RegistryError('conflict', `to: ${to} is taken`);
    const { server, declared } = await loadSubmission(tx, name, latest);
    moveName(from, target, { server: { ...server, name: to }, declared }, caller);
  });
  await moveGoals(registry, name, to);
  return { serverId: name, successor: to };
}
