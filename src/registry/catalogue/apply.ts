// Makes the registry match a batch of entries from files.

import type { Db } from '../../db/database.js';
import { allBlocks } from '../../db/package-blocks.js';
import { loadNeighbours, loadSubmission } from '../../db/records.js';
import { type Caller, requireOverseer, requireWriter } from '../../domain/access/caller.js';
import { findVersion, requireVersion, type ServerRecord, type VersionRecord } from '../../domain/catalogue/record.js';
import { checkSchema } from '../../domain/contract.js';
import { fault, warning } from '../../domain/document/issues.js';
import { childPath } from '../../domain/document/json.js';
import { type Issue, RegistryError } from '../../domain/errors.js';
import { type Application, applyEntry, pruneName } from '../../domain/trust/applying.js';
import type { Neighbours } from '../../domain/trust/neighbours.js';
import { offersSeenOrPinned } from '../../domain/trust/offer-decisions.js';
import { byName } from '../../domain/trust/offers.js';
import { blockOn } from '../../domain/trust/package-blocks.js';
import type { Proposal } from '../../domain/trust/publishing.js';
import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import type { Registry } from '../registry.js';
import { approveByRule } from '../review/approval-rules.js';
import { partsOf, takeTurn } from '../workload.js';
import { changeNames } from '../write.js';
import { requireValid } from './intake.js';
import { requireValidContact } from './ownership.js';
import { propose, requireLocal } from './publish.js';
import { requireRoom, requireRoomInName } from './quotas.js';

type Result = Schemas['ApplyResult'];

/** One with no entry is a removal. */
interface Item {
  name: string;
  file?: { entry: Schemas['AppliedEntry']; proposal: Omit<Proposal, 'neighbours'> };
}

function refusal(error: unknown): Result {
  if (!(error instanceof RegistryError) || error.code === 'unavailable') throw error;
  return { outcome: 'refused', changes: [], issues: error.details.issues ?? [fault(error.code, '', error.message)] };
}

async function read(registry: Registry, caller: Caller, given: unknown): Promise<Item> {
  requireValid(checkSchema('AppliedEntry', given));
  const entry = given as Schemas['AppliedEntry'];
  requireValidContact(entry.contact);
  const proposal = await propose(registry, caller, entry.server);
  return { name: proposal.submission.server.name, file: { entry, proposal } };
}

/** What the files cannot bring about by themselves. */
function remarksOn(
  record: ServerRecord,
  version: VersionRecord,
  { entry, proposal }: NonNullable<Item['file']>,
): Issue[] {
  const { trust } = version.revision ?? version;
  const unknownOffers = OFFER_KINDS.flatMap((kind) => {
    const known = byName([
      ...offersSeenOrPinned(record, kind),
      ...((kind === 'tools' && proposal.submission.declared?.tools) || []),
    ]);
    return Object.keys(entry[kind] ?? {})
      .filter((name) => !known.has(name))
      .map((name) =>
        warning('unknown', childPath(kind, name), 'has not been seen or declared yet; check its spelling'),
      );
  });
  const state = trust === 'pending' ? 'waits for review' : `is ${trust}`;
  return [
    ...(trust === 'approved' ? [] : [warning(trust, '', `${version.revision ? 'The edit' : 'It'} ${state}`)]),
    ...(record.state.hold ? [warning('hold', '', 'The name is on hold')] : []),
    ...unknownOffers,
  ];
}

async function store(
  tx: Db,
  registry: Registry,
  record: ServerRecord,
  { name, file }: Item,
  application: Application,
  neighbours: Neighbours,
): Promise<Result> {
  requireOverseer(application.caller, name);
  requireLocal(record);
  const resultOf = (changes: string[], issues: Issue[]): Result => ({
    outcome: changes.length > 0 ? 'changed' : 'unchanged',
    changes,
    issues,
  });
  if (!file) return resultOf(pruneName(record, application), []);
  const { version: label } = file.proposal.submission.server;
  const present = findVersion(record, label);
  const stored = present && (await loadSubmission(tx, name, present));
  const changes = applyEntry(record, { ...file, proposal: { ...file.proposal, neighbours }, stored }, application);
  await approveByRule(tx, registry, record, label);
  const version = requireVersion(record, label);
  const isBlocked = version.outline.packages.length > 0 && blockOn(version.outline, await allBlocks(tx));
  return resultOf(changes, [
    ...remarksOn(record, version, file),
    ...(isBlocked ? [warning('blocked', '', 'It uses a blocked package')] : []),
  ]);
}

export async function applyEntries(
  registry: Registry,
  caller: Caller,
  { set, entries = [], remove = [], prune = false, dryRun }: Schemas['ApplyRequest'],
): Promise<Result[]> {
  requireWriter(caller, 'overseer');
  const items: (Item | Result)[] = [];
  for (const entry of entries) {
    items.push(await read(registry, caller, entry).catch(refusal));
    await takeTurn();
  }
  items.push(...remove.map((name) => ({ name })));
  const names = new Set(items.flatMap((item) => ('outcome' in item ? [] : item.name)));
  for (const part of await partsOf(registry.database.db, [...names])) {
    const own = [...items.entries()].filter(
      (pair): pair is [number, Item] => !('outcome' in pair[1]) && part.names.includes(pair[1].name),
    );
    const storePart = async (recordOf: (name: string) => ServerRecord, tx: Db): Promise<Result[]> => {
      const records = part.names.map(recordOf);
      const neighbours = await loadNeighbours(
        tx,
        records,
        own.flatMap(([, { file }]) => file?.proposal.submission ?? []),
      );
      const results: Result[] = [];
      for (const [, item] of own) {
        results.push(
          await store(tx, registry, recordOf(item.name), item, { caller, set, prune }, neighbours).catch(refusal),
        );
      }
      const grown = records.filter(({ events }) => events.some(({ type }) => type !== 'status'));
      const waits = grown.some(({ versions }) =>
        versions.some((version) => (version.revision ?? version).trust === 'pending'),
      );
      if (grown.length > 0) await requireRoom(tx, registry, caller, waits);
      for (const record of grown) requireRoomInName(record);
      return results;
    };
    // A quota undoes the whole part, whose entries are then all refused.
    const results = await changeNames(registry, part.names, storePart, { dryRun }).catch((error) =>
      own.map(() => refusal(error)),
    );
    for (const [position, [index, { name, file }]] of own.entries()) {
      items[index] = { ...(results[position] as Result), name, version: file?.proposal.submission.server.version };
    }
  }
  return items as Result[];
}
