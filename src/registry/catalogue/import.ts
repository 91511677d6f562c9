import type { Db } from '../../db/database.js';
import { loadNeighbours } from '../../db/records.js';
import { isWithin } from '../../domain/access/access.js';
import { actorOf, type Caller, requireWriter } from '../../domain/access/caller.js';
import { outlineOf } from '../../domain/catalogue/content.js';
import {
  acceptFindings,
  findVersion,
  requireVersion,
  type ServerRecord,
  unaccepted,
  type VersionRecord,
} from '../../domain/catalogue/record.js';
import { changeStatus } from '../../domain/catalogue/status.js';
import { checkJsonSafety, checkSchema } from '../../domain/contract.js';
import { sameJson } from '../../domain/digest.js';
import { SYNOPSIS_KEY } from '../../domain/document/check.js';
import { EXPORT_KEY } from '../../domain/document/declared.js';
import { fault, warning } from '../../domain/document/issues.js';
import { isObject } from '../../domain/document/json.js';
import { checkUnfilled } from '../../domain/document/unfilled.js';
import { type Issue, invalid, RegistryError } from '../../domain/errors.js';
import { changeAccess } from '../../domain/trust/decisions.js';
import { electLatest } from '../../domain/trust/derive.js';
import { distrustUnnamedRemotes, takeSources } from '../../domain/trust/exported-sources.js';
import { narrowName, narrowVersion } from '../../domain/trust/importing.js';
import type { Neighbours } from '../../domain/trust/neighbours.js';
import { addVersion, editVersion } from '../../domain/trust/publishing.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { adoptBlocks } from '../review/package-blocks.js';
import { partsOf, yieldToRequests } from '../workload.js';
import { changeNames, declaredTools } from '../write.js';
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

const DOCUMENT_BYTES = 2 ** 20;
/** A pin holds lists as deep as a probe takes them. */
const SOURCE_BOUNDS = { maxDepth: 128, allowsNul: true };

const NO_BLOCKS = 'its export has no package blocks. Place them again with `lookout packages block`';

type Result = Schemas['ImportResult'];
type Importable = IncomingEntry & { exported?: Schemas['ExportedState']; revision?: IncomingEntry; hadDrift?: boolean };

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

function checkSources(sources: unknown, path: string): Issue[] {
  const columns = (Array.isArray(sources) ? sources : []).map((source) => ({
    url: source?.url,
    acceptedFindings: source?.acceptedFindings,
    alarms: source?.alarms,
  }));
  const issues = [...checkJsonSafety(sources, SOURCE_BOUNDS), ...checkJsonSafety(columns)];
  return issues.map((issue) => ({ ...issue, path: `${path}.sources${issue.path}` }));
}

async function read(registry: Registry, entry: unknown): Promise<Importable> {
  requireServed(entry);
  const meta = objectAt(entry, '_meta');
  const exported = objectAt(meta, EXPORT_KEY) as Schemas['ExportedState'] | undefined;
  const rest = exported && { ...(entry as object), _meta: { ...meta, [EXPORT_KEY]: { ...exported, sources: [] } } };
  const incoming = await takeIn(registry, rest ?? entry, DOCUMENT_BYTES);
  const { drift = 'none' } = objectAt(servedSynopsisIn(entry), 'trust') ?? {};
  if (!exported) return { ...incoming, hadDrift: drift !== 'none' };
  const path = `_meta["${EXPORT_KEY}"]`;
  requireValid(checkSources(exported.sources, path));
  requireValid(checkSchema('ExportedState', exported, path));
  const revision = exported.revision && (await takeIn(registry, exported.revision, DOCUMENT_BYTES));
  const identify = ({ submission: { server } }: IncomingEntry): string[] => [server.name, server.version];
  if (
    revision &&
    (!['approved', 'pending'].includes(exported.trust) || !sameJson(identify(revision), identify(incoming)))
  ) {
    throw invalid([
      fault('revision', `${path}.revision`, 'must be an edit of this same version, which must be approved or wait'),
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
  const { exported, revision, hadDrift: _, ...incoming } = item;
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
  if (exported.reviewedAt) record.state.reviewedAt ??= Date.parse(exported.reviewedAt);
  if (exported.trust === 'approved') acceptFindings(record.state, incoming.findings);
  if (exported.trust === 'approved' || exported.trust === 'revoked') {
    version.approvedForProduction = exported.productionApproved ?? version.approvedForProduction;
  }
  if (revision) editVersion(record, version, incoming.submission, { ...revision, ...by, autoApprove: false });
  if (exported.followsRejection) version.provenance.followsRejection = true;
  if (exported.authors?.length) (version.revision ?? version).provenance.authors = exported.authors.map(actorOf);
  // The export holds a person's approval, which stands. Whoever imports it is still told.
  const cautions = version.trust === 'approved' ? (version.provenance.cautions ?? []) : [];
  return [
    ...cautions.map((caution) => warning('caution', 'name', caution)),
    ...narrowName(record, exported, caller),
    ...(!exported.sources && version.outline.packages.length > 0 ? [warning('no-blocks', 'packages', NO_BLOCKS)] : []),
  ];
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

type Stored = { record: ServerRecord; item: Importable; result: Result };

/** After all the versions, so that it does not matter which of a name's entries has its pins. */
async function storeSources(tx: Db, stored: Stored[], caller: Caller): Promise<void> {
  for (const { record, item, result } of stored) {
    if (!item.exported?.sources?.length) continue;
    await yieldToRequests();
    const eventsBefore = record.events.length;
    electLatest(record);
    const declared = await declaredTools(tx, record);
    result.issues.push(...takeSources(record, item.exported.sources, declared, caller));
    if (result.outcome === 'unchanged' && record.events.length > eventsBefore) result.outcome = 'updated';
  }
  for (const { record, item, result } of stored) {
    if (result.outcome !== 'imported' || !(item.exported ? result.trust === 'approved' : item.hadDrift)) continue;
    const version = requireVersion(record, item.submission.server.version);
    result.issues.push(...distrustUnnamedRemotes(record, version, item.exported?.sources));
  }
}

function readBlock(entry: unknown): Schemas['PackageBlock'] | undefined {
  if (!isObject(entry) || !('packageBlock' in entry)) return undefined;
  requireValid(checkJsonSafety(entry));
  requireValid(checkSchema('PackageBlock', entry.packageBlock, 'packageBlock'));
  return entry.packageBlock as Schemas['PackageBlock'];
}

const blockResult = (
  { registryType, identifier, versions }: Schemas['PackageBlock'],
  outcome: Result['outcome'],
): Result => ({
  outcome,
  name: `block of ${registryType} ${identifier}`,
  version: versions,
  repairs: [],
  issues: [],
});

export async function importEntries(
  registry: Registry,
  caller: Caller,
  { entries, dryRun }: Schemas['ImportRequest'],
): Promise<Result[]> {
  requireWriter(caller, 'admin');
  const items: (Importable | Result)[] = [];
  const blocks = new Map<number, Schemas['PackageBlock']>();
  for (const [index, entry] of entries.entries()) {
    try {
      const block = readBlock(entry);
      const item = block ? blockResult(block, 'unchanged') : await read(registry, entry);
      const covering = block ?? ('outcome' in item ? undefined : item.exported?.block);
      if (covering) blocks.set(index, covering);
      items.push(item);
    } catch (error) {
      items.push(refusal(entry, error));
    }
    await yieldToRequests();
  }
  // Blocks come first, so that no version is served for a moment without its own.
  const outcomes = blocks.size > 0 ? await adoptBlocks(registry, caller, [...blocks.values()], dryRun) : [];
  for (const [place, [index, block]] of [...blocks].entries()) {
    const outcome = outcomes[place] ?? 'unchanged';
    if (outcome instanceof RegistryError) items[index] = refusal(entries[index], outcome);
    else if (readBlock(entries[index])) items[index] = blockResult(block, outcome);
  }
  const names = new Set(items.flatMap((item) => ('outcome' in item ? [] : item.submission.server.name)));
  for (const part of await partsOf(registry.database.db, [...names])) {
    const storePart = async (recordOf: (name: string) => ServerRecord, tx: Db): Promise<void> => {
      const proposed = items.flatMap((item) =>
        'outcome' in item ? [] : [item.submission, item.revision?.submission ?? []].flat(),
      );
      const neighbours = await loadNeighbours(tx, part.names.map(recordOf), proposed);
      const stored: Stored[] = [];
      for (const [index, item] of items.entries()) {
        if ('outcome' in item || !part.names.includes(item.submission.server.name)) continue;
        await yieldToRequests();
        try {
          const record = recordOf(item.submission.server.name);
          const result = store(record, item, caller, neighbours);
          stored.push({ record, item, result });
          items[index] = result;
        } catch (error) {
          items[index] = refusal(item.submission.server, error);
        }
      }
      await storeSources(tx, stored, caller);
    };
    await changeNames(registry, part.names, storePart, { dryRun });
  }
  return items as Result[];
}
