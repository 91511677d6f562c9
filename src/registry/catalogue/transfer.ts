import type { Db } from '../../db/database.js';
import { everyVersion } from '../../db/oversight.js';
import { loadNeighbours } from '../../db/records.js';
import { isWithin } from '../../domain/access/access.js';
import { actorOf, type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import { officialMeta } from '../../domain/access/disclosure.js';
import { outlineOf, submissionOf } from '../../domain/catalogue/content.js';
import {
  acceptFindings,
  findVersion,
  type OfferRule,
  requireVersion,
  type ServerRecord,
  unaccepted,
  type VersionRecord,
} from '../../domain/catalogue/record.js';
import { changeStatus } from '../../domain/catalogue/status.js';
import { checkSchema } from '../../domain/contract.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { sameJson } from '../../domain/digest.js';
import { type Submission, SYNOPSIS_KEY } from '../../domain/document/check.js';
import { OFFICIAL_KEY } from '../../domain/document/declared.js';
import { fault, warning } from '../../domain/document/issues.js';
import { isObject } from '../../domain/document/json.js';
import { checkUnfilled } from '../../domain/document/unfilled.js';
import { type Issue, invalid, RegistryError } from '../../domain/errors.js';
import { fromJson } from '../../domain/json-text.js';
import { changeAccess } from '../../domain/trust/decisions.js';
import { narrowName, narrowVersion } from '../../domain/trust/importing.js';
import type { Neighbours } from '../../domain/trust/neighbours.js';
import { addVersion, editVersion, waitingRevision } from '../../domain/trust/publishing.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { versionCursor } from '../review/review.js';
import { breathe, partsOf, takeTurn } from '../workload.js';
import { changeNames, noteEvent } from '../write.js';
import {
  documentIn,
  type IncomingEntry,
  isTombstone,
  objectAt,
  requireValid,
  servedSynopsisIn,
  takeIn,
} from './intake.js';
import { requireLocal } from './publish.js';

const EXPORT_KEY = 'internal.lookout/export';

type Result = Schemas['ImportResult'];
type Importable = IncomingEntry & { exported?: Schemas['ExportedState']; revision?: IncomingEntry };

function refusal(entry: unknown, error: unknown): Result {
  if (!(error instanceof RegistryError)) throw error;
  const document = documentIn(entry);
  const text = (key: string): string | undefined =>
    isObject(document) && typeof document[key] === 'string' ? document[key] : undefined;
  const issues = error.details.issues ?? [fault(error.code, '', error.message)];
  return { outcome: 'refused', name: text('name'), version: text('version'), repairs: [], issues };
}

/** An import approves, so what another Lookout's page shows as withdrawn or unapproved must stay out. */
function requireServed(entry: unknown): void {
  if (isTombstone(entry) && objectAt(entry, 'server')?.description === 'Removed')
    throw invalid([fault('tombstone', '', 'This only says that the version was removed, and holds no document')]);
  const { status = 'approved', hold, block } = objectAt(servedSynopsisIn(entry), 'trust') ?? {};
  if (status === 'approved' && !hold && !block) return;
  const message = 'is on hold or not approved where it was saved; `lookout export` moves an entry with its trust';
  throw invalid([fault('not-served', `_meta["${SYNOPSIS_KEY}"].trust`, message)]);
}

async function read(registry: Registry, entry: unknown): Promise<Importable> {
  requireServed(entry);
  const incoming = await takeIn(registry, entry);
  const exported = objectAt(objectAt(entry, '_meta'), EXPORT_KEY) as Schemas['ExportedState'] | undefined;
  if (!exported) return incoming;
  const path = `_meta["${EXPORT_KEY}"]`;
  requireValid(checkSchema('ExportedState', exported, path));
  const revision = exported.revision && (await takeIn(registry, exported.revision));
  const identify = ({ submission: { server } }: IncomingEntry): string[] => [server.name, server.version];
  if (revision && (exported.trust !== 'approved' || !sameJson(identify(revision), identify(incoming)))) {
    throw invalid([
      fault('revision', `${path}.revision`, 'must be an edit of this same version, which must be approved'),
    ]);
  }
  return { ...incoming, exported, revision };
}

/** A stored version takes a status only if that is newer than its own, so that a repeated import undoes nothing. */
function revisit(record: ServerRecord, stored: VersionRecord, item: Importable, caller: Caller): Issue[] {
  const { submission, official, exported } = item;
  if (stored.outline.digest !== outlineOf(submission).digest) {
    throw invalid([fault('different', 'version', `${stored.version} is already stored with a different document`)]);
  }
  const changedAt = official.statusChangedAt ?? official.updatedAt;
  if (official.status && changedAt && Date.parse(changedAt) > Date.parse(stored.statusChangedAt)) {
    if (changeStatus(record, stored, { ...official, status: official.status }, caller))
      stored.statusChangedAt = changedAt;
  }
  const isOlderDeletion = official.status === 'deleted' && stored.status !== 'deleted';
  return [
    ...(isOlderDeletion
      ? [warning('not-applied', 'status', 'was not applied: the status here is newer than that deletion')]
      : []),
    ...(exported ? [...narrowVersion(record, stored, exported, caller), ...narrowName(record, exported, caller)] : []),
  ];
}

function add(record: ServerRecord, item: Importable, caller: Caller, neighbours: Neighbours): Issue[] {
  const { exported, revision, ...incoming } = item;
  const isNewName = record.versions.length === 0;
  if (exported && !isNewName && !isWithin(exported.access, record.state.access)) {
    throw invalid([
      fault('access', `_meta["${EXPORT_KEY}"].access`, 'differs from the access that this name already has'),
    ]);
  }
  const origin = { ...incoming.official, trust: exported?.trust, trustReason: exported?.reason };
  const by = { author: caller, neighbours };
  const version = addVersion(record, { ...incoming, ...by, autoApprove: true }, origin);
  if (!exported) return [];
  if (isNewName) changeAccess(record, exported.access, caller);
  if (exported.trust === 'approved') acceptFindings(record.state, incoming.findings);
  if (exported.trust === 'approved' || exported.trust === 'revoked') {
    version.approvedForProduction = exported.productionApproved ?? version.approvedForProduction;
  }
  if (revision) editVersion(record, version, incoming.submission, { ...revision, ...by, autoApprove: false });
  // The export holds a person's approval, which stands. Whoever imports it is still told.
  const cautions = version.trust === 'approved' ? (version.provenance.cautions ?? []) : [];
  return [...cautions.map((caution) => warning('caution', 'name', caution)), ...narrowName(record, exported, caller)];
}

function store(record: ServerRecord, item: Importable, caller: Caller, neighbours: Neighbours): Result {
  requireLocal(record);
  const { name, version } = item.submission.server;
  const [stored, eventsBefore] = [findVersion(record, version), record.events.length];
  const notApplied = stored ? revisit(record, stored, item, caller) : add(record, item, caller, neighbours);
  const { trust, provenance } = requireVersion(record, version);
  const unfilled = checkUnfilled({ path: '', node: item.submission.server }).map(
    (issue): Issue => ({ ...issue, severity: 'warning' }),
  );
  const whyItWaits = [
    ...unaccepted(provenance.findings, record.state.acceptedFindings).map(({ rule, path }) =>
      warning(rule, path, `the scan found ${rule}`),
    ),
    ...(provenance.cautions ?? []).map((caution) => warning('caution', 'name', caution)),
  ];
  return {
    outcome: stored ? (record.events.length > eventsBefore ? 'updated' : 'unchanged') : 'imported',
    name,
    version,
    trust,
    repairs: item.repairs,
    issues: [...(trust === 'pending' ? whyItWaits : []), ...notApplied, ...unfilled],
  };
}

export async function importEntries(
  registry: Registry,
  caller: Caller,
  { entries, dryRun }: Schemas['ImportRequest'],
): Promise<Result[]> {
  requireWriter(caller, 'admin');
  const items: (Importable | Result)[] = [];
  for (const entry of entries) {
    items.push(await read(registry, entry).catch((error) => refusal(entry, error)));
    await breathe();
  }
  const names = new Set(items.flatMap((item) => ('outcome' in item ? [] : item.submission.server.name)));
  for (const part of await partsOf(registry.database.db, [...names])) {
    const storePart = async (recordOf: (name: string) => ServerRecord, tx: Db): Promise<void> => {
      const proposed = items.flatMap((item) =>
        'outcome' in item ? [] : [item.submission, item.revision?.submission ?? []].flat(),
      );
      const neighbours = await loadNeighbours(tx, part.names.map(recordOf), proposed);
      for (const [index, item] of items.entries()) {
        if ('outcome' in item || !part.names.includes(item.submission.server.name)) continue;
        await breathe();
        try {
          items[index] = store(recordOf(item.submission.server.name), item, caller, neighbours);
        } catch (error) {
          items[index] = refusal(item.submission.server, error);
        }
      }
    };
    await changeNames(registry, part.names, storePart, { dryRun });
  }
  return items as Result[];
}

const asPublished = ({ server, declared }: Submission): Schemas['ServerJson'] =>
  declared ? { ...server, _meta: { ...server._meta, [SYNOPSIS_KEY]: declared } } : server;

export async function exportEntries(
  registry: Registry,
  caller: Caller,
  query: { cursor?: string; limit?: number },
): Promise<Schemas['ExportPage']> {
  requireRole(caller, 'admin');
  const size = pageSize(query.limit);
  if (query.cursor === undefined) await noteEvent(registry, { type: 'export', actor: actorOf(caller) });
  const rows = await everyVersion(registry.database.db, decodeCursor(query.cursor, versionCursor), size + 1);
  const { items, metadata } = pageOf(rows, size, ({ name, version }) => [name, version]);
  registry.readLog.add('export', caller, [...new Set(items.map(({ name }) => name))]);
  await takeTurn();
  const servers = items.map((row) => {
    const revision = waitingRevision({ revision: JSON.parse(row.revision ?? 'null') });
    const offers = (JSON.parse(row.offerRules) as OfferRule[])
      .filter(({ status, groups }) => status === 'blocked' || groups)
      .map(({ decision, ...rule }) => ({ ...rule, reason: decision.reason }));
    const state = {
      trust: row.trust,
      reason: row.trustReason ?? undefined,
      access: row.access,
      hold: row.hold ?? undefined,
      holds: row.holds.some(({ cause }) => cause !== 'person') ? row.holds : undefined,
      offers: offers.length > 0 ? offers : undefined,
      productionApproved: row.approvedForProduction,
      revision: revision ? asPublished(revision.submission) : undefined,
    };
    return {
      server: asPublished(submissionOf(row)),
      _meta: { [OFFICIAL_KEY]: fromJson(officialMeta(row)), [EXPORT_KEY]: state },
    };
  });
  return { servers, metadata };
}
