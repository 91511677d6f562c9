// Writes out every version with all that approves or withholds something, for another registry to import.
import type { Db } from '../../db/database.js';
import { type ExportRow, everyVersion } from '../../db/oversight.js';
import { allBlocks } from '../../db/package-blocks.js';
import { loadSources } from '../../db/records.js';
import { actorOf, type Caller, requireRole } from '../../domain/access/caller.js';
import { officialMeta, timestamp } from '../../domain/access/disclosure.js';
import { submissionOf } from '../../domain/catalogue/content.js';
import type { OfferRule, SourceRecord, VersionRecord } from '../../domain/catalogue/record.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { type Submission, SYNOPSIS_KEY } from '../../domain/document/check.js';
import { EXPORT_KEY, OFFICIAL_KEY } from '../../domain/document/declared.js';
import { fromJson } from '../../domain/json-text.js';
import { exportedSource } from '../../domain/trust/exported-sources.js';
import { waitingRevision } from '../../domain/trust/publishing.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { versionCursor } from '../review/review.js';
import { partsOf, takeTurn } from '../workload.js';
import { noteEvent } from '../write.js';

const asPublished = ({ server, declared }: Submission): Schemas['ServerJson'] =>
  declared ? { ...server, _meta: { ...server._meta, [SYNOPSIS_KEY]: declared } } : server;

function exportedEntry(row: ExportRow, sources: SourceRecord[]): Schemas['ExportedEntry'] {
  const revision: VersionRecord['revision'] = JSON.parse(row.revision ?? 'null');
  const provenance: VersionRecord['provenance'] = JSON.parse(row.provenance);
  const decision: VersionRecord['decision'] = JSON.parse(row.decision ?? 'null');
  const waiting = waitingRevision({ revision });
  const offers = (JSON.parse(row.offerRules) as OfferRule[])
    .filter(({ status, groups }) => status === 'blocked' || groups)
    .map(({ decision, ...rule }) => ({ ...rule, reason: decision.reason }));
  const state: Schemas['ExportedState'] = {
    trust: row.trust,
    reason: row.trustReason ?? undefined,
    access: row.access,
    hold: row.hold ?? undefined,
    holds: row.holds.some(({ cause }) => cause !== 'person') ? row.holds : undefined,
    offers: offers.length > 0 ? offers : undefined,
    productionApproved: row.approvedForProduction,
    followsRejection:
      provenance.followsRejection || revision?.trust === 'rejected' || decision?.outcome === 'reopened' || undefined,
    authors: waiting?.provenance.authors ?? (row.trust === 'approved' ? undefined : provenance.authors),
    reviewedAt: timestamp(row.reviewedAt),
    block: row.block ?? undefined,
    revision: waiting ? asPublished(waiting.submission) : undefined,
    sources: sources.toSorted((a, b) => (a.url < b.url ? -1 : 1)).map(exportedSource),
  };
  return {
    server: asPublished(submissionOf(row)),
    _meta: { [OFFICIAL_KEY]: fromJson(officialMeta(row)), [EXPORT_KEY]: state },
  };
}

/** Cuts the rows so that their names' pins fit the page too. `begun` is a name that an earlier page began. */
async function withRoomForPins(db: Db, rows: ExportRow[] & { cut?: boolean }, begun?: string): Promise<typeof rows> {
  const names = [...new Set(rows.map(({ name }) => name))].filter((name) => name !== begun);
  const [, next] = await partsOf(db, names);
  const end = rows.findIndex(({ name }) => name === next?.names[0]);
  return end < 0 ? rows : Object.assign(rows.slice(0, end), { cut: true });
}

export async function exportEntries(
  registry: Registry,
  caller: Caller,
  query: { cursor?: string; limit?: number },
): Promise<Schemas['ExportPage']> {
  requireRole(caller, 'admin');
  const { db } = registry.database;
  const size = pageSize(query.limit);
  const after = decodeCursor(query.cursor, versionCursor);
  if (!after) await noteEvent(registry, { type: 'export', actor: actorOf(caller) });
  const rows = await withRoomForPins(db, await everyVersion(db, after, size + 1), after?.[0]);
  const { items, metadata } = pageOf(rows, size, ({ name, version }) => [name, version]);
  const names = [...new Set(items.map(({ name }) => name))];
  registry.readLog.add('export', caller, names);
  // They go with a name's first version, so that an import never stores the name without them.
  const sources = await loadSources(
    db,
    names.filter((name) => name !== after?.[0]),
  );
  await takeTurn();
  const servers = items.map((row, index) =>
    exportedEntry(row, (row.name !== items[index - 1]?.name && sources.get(row.name)) || []),
  );
  return { servers, packageBlocks: after ? undefined : await allBlocks(db), metadata };
}
