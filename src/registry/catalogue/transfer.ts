// Import and export.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { everyVersion } from '../../db/oversight.js';
import type { Caller } from '../../domain/access/caller.js';
import { officialMeta } from '../../domain/access/disclosure.js';
import { outlineOf, submissionOf } from '../../domain/catalogue/content.js';
import { findVersion, type ServerRecord, unaccepted, type VersionRecord } from '../../domain/catalogue/record.js';
import { checkSchema } from '../../domain/contract.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { sameJson } from '../../domain/digest.js';
import { type Submission, SYNOPSIS_KEY } from '../../domain/document/check.js';
import { fault, warning } from '../../domain/document/issues.js';
import { isObject } from '../../domain/document/json.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import { fromJson } from '../../domain/json-text.js';
import {
  acceptFindings,
  changeAccess,
  changeHold,
  setProductionApproval,
  waitingRevision,
} from '../../domain/trust/decisions.js';
import { addVersion, changeStatus, editVersion } from '../../domain/trust/publishing.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { versionCursor } from '../review/review.js';
import { changeNames } from '../write.js';
import {
  documentIn,
  type IncomingEntry,
  isTombstone,
  OFFICIAL_KEY,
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
  const { status = 'approved', hold } = objectAt(servedSynopsisIn(entry), 'trust') ?? {};
  if (status === 'approved' && !hold) return;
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
function revisit(
  record: ServerRecord,
  stored: VersionRecord,
  { submission, official }: IncomingEntry,
  caller: Caller,
): Result['outcome'] {
  if (stored.outline.digest !== outlineOf(submission).digest) {
    throw invalid([fault('different', 'version', `${stored.version} is already stored with a different document`)]);
  }
  const changedAt = official.statusChangedAt ?? official.updatedAt;
  if (!official.status || !changedAt || Date.parse(changedAt) <= Date.parse(stored.statusChangedAt)) return 'unchanged';
  if (!changeStatus(record, stored, { ...official, status: official.status }, caller)) return 'unchanged';
  stored.statusChangedAt = changedAt;
  return 'updated';
}

function add(record: ServerRecord, { exported, revision, ...incoming }: Importable, caller: Caller): VersionRecord {
  const isNewName = record.versions.length === 0;
  if (exported && !isNewName && !sameJson(exported.access, record.state.access)) {
    throw invalid([
      fault('access', `_meta["${EXPORT_KEY}"].access`, 'differs from the access that this name already has'),
    ]);
  }
  const origin = { ...incoming.official, trust: exported?.trust, trustReason: exported?.reason };
  const version = addVersion(record, { ...incoming, author: caller, autoApprove: true }, origin);
  if (!exported) return version;
  changeAccess(record, exported.access, caller);
  if (exported.hold && isNewName) changeHold(record, exported.hold, caller);
  if (exported.trust === 'approved') acceptFindings(record, incoming.findings);
  if (exported.productionApproved) setProductionApproval(record, version, true);
  if (revision) editVersion(record, version, incoming.submission, { ...revision, author: caller, autoApprove: false });
  return version;
}

function store(record: ServerRecord, item: Importable, caller: Caller): Result {
  requireLocal(record);
  const { name, version } = item.submission.server;
  const stored = findVersion(record, version);
  const outcome = stored ? revisit(record, stored, item, caller) : 'imported';
  const { trust, provenance } = stored ?? add(record, item, caller);
  const findings = trust === 'pending' ? unaccepted(record, provenance.findings) : [];
  return {
    outcome,
    name,
    version,
    trust,
    repairs: item.repairs,
    issues: findings.map(({ rule, path }) => warning(rule, path, `the scan found ${rule}`)),
  };
}

export async function importEntries(
  registry: Registry,
  caller: Caller,
  { entries, dryRun }: Schemas['ImportRequest'],
): Promise<Result[]> {
  const items: (Importable | Result)[] = [];
  for (const entry of entries) {
    items.push(await read(registry, entry).catch((error) => refusal(entry, error)));
    // Checking is all computation, and other requests must get their turn.
    await nextTurn();
  }
  const names = items.flatMap((item) => ('outcome' in item ? [] : item.submission.server.name));
  const storeAll = (recordOf: (name: string) => ServerRecord): Result[] =>
    items.map((item) => {
      if ('outcome' in item) return item;
      try {
        return store(recordOf(item.submission.server.name), item, caller);
      } catch (error) {
        return refusal(item.submission.server, error);
      }
    });
  return changeNames(registry, names, storeAll, { dryRun });
}

const asPublished = ({ server, declared }: Submission): Schemas['ServerJson'] =>
  declared ? { ...server, _meta: { ...server._meta, [SYNOPSIS_KEY]: declared } } : server;

export async function exportEntries(
  { database }: Registry,
  query: { cursor?: string; limit?: number },
): Promise<Schemas['ExportPage']> {
  const size = pageSize(query.limit);
  const rows = await everyVersion(database.db, decodeCursor(query.cursor, versionCursor), size + 1);
  const { items, metadata } = pageOf(rows, size, ({ name, version }) => [name, version]);
  const servers = items.map((row) => {
    const revision = waitingRevision(row);
    const state = {
      trust: row.trust,
      reason: row.trustReason ?? undefined,
      access: row.access,
      hold: row.hold ?? undefined,
      productionApproved: row.productionBases.includes(row.outline.productionBasis),
      revision: revision ? asPublished(revision.submission) : undefined,
    };
    return {
      server: asPublished(submissionOf(row)),
      _meta: { [OFFICIAL_KEY]: fromJson(officialMeta(row)), [EXPORT_KEY]: state },
    };
  });
  return { servers, metadata };
}
