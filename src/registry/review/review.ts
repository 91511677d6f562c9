// What reviewers and owners read: the queue, and one version's review.

import { z } from 'zod';
import { readClock } from '../../db/clock.js';
import type { Db } from '../../db/database.js';
import { latestEntries } from '../../db/entries.js';
import { awaitingReview, countAwaitingReview, namesUsing } from '../../db/oversight.js';
import { allBlocks } from '../../db/package-blocks.js';
import { loadRecords, loadSubmission } from '../../db/records.js';
import { reachOf } from '../../domain/access/access.js';
import { type Caller, oversees, requireOverseer, requireRole } from '../../domain/access/caller.js';
import { disclose } from '../../domain/access/disclosure.js';
import { latestOf, requireVersion, type ServerRecord, type VersionRecord } from '../../domain/catalogue/record.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { notFound } from '../../domain/errors.js';
import type { Policy } from '../../domain/policy.js';
import { waitingRevision } from '../../domain/trust/publishing.js';
import { baseOf, reviewOf } from '../../domain/trust/review.js';
import type { operations, Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { digestAhead, observationsIn, onNames, partsOf, takeTurn } from '../workload.js';
import { declaredTools } from '../write.js';
import { historyOf, rejectionBefore } from './history.js';

type QueryOf<Id extends keyof operations> = NonNullable<operations[Id]['parameters']['query']>;

const REVIEW_PAGE_BYTES = 2 * 2 ** 20;

export const versionCursor = z.tuple([z.string(), z.string()]);

/** The other names that use each URL, as far as the caller may see that they do. */
export async function sharedRemotes(
  { database, policy }: Registry,
  caller: Caller,
  name: string,
  urls: string[],
): Promise<Schemas['SharedRemote'][]> {
  const others = urls.length > 0 ? (await namesUsing(database.db, urls)).filter((other) => other.name !== name) : [];
  if (others.length === 0) return [];
  const shown: Pick<Schemas['ServerJson'], 'name' | 'remotes'>[] = [];
  const foreign = others.map((other) => other.name).filter((other) => !oversees(caller, other));
  for await (const entries of latestEntries(database.db, foreign)) {
    await takeTurn();
    for (const entry of entries) {
      const { remotes }: Schemas['ServerJson'] = JSON.parse(disclose(entry, caller, policy)?.server ?? '{}');
      shown.push({ name: entry.name, remotes });
    }
  }
  const visible = others.filter(
    (other) =>
      oversees(caller, other.name) ||
      shown.some((server) => server.name === other.name && server.remotes?.some(({ url }) => url === other.url)),
  );
  return [...new Set(urls)]
    .map((url) => ({ url, names: visible.filter((other) => other.url === url).map((other) => other.name) }))
    .filter(({ names }) => names.length > 0);
}

export async function loadRecord(db: Db, name: string): Promise<ServerRecord> {
  const record = (await loadRecords(db, [name], await readClock(db))).get(name);
  if (!record) throw notFound();
  return record;
}

type Draft = Omit<Schemas['Review'], 'sharedRemotes'>;

/** Call this within a snapshot, or the digest could cover another document than the one shown. */
async function draftReview(
  tx: Db,
  policy: Policy,
  caller: Caller,
  record: ServerRecord,
  version: VersionRecord,
  heavy: boolean,
): Promise<Draft> {
  const { name } = record.state;
  const base = baseOf(record, version);
  await digestAhead(observationsIn(record));
  const stored = await loadSubmission(tx, name, version);
  const texts = { stored, base: base === version ? stored : base && (await loadSubmission(tx, name, base)) };
  const declared = await declaredTools(tx, record);
  if (heavy) await takeTurn();
  const blocks = waitingRevision(version)?.outline.packages.length ? await allBlocks(tx) : [];
  const draft = reviewOf(record, version, { ...texts, declared }, policy, blocks, caller);
  if (heavy) await takeTurn();
  return draft;
}

const complete = async (registry: Registry, caller: Caller, draft: Draft): Promise<Schemas['Review']> => ({
  ...draft,
  sharedRemotes: await sharedRemotes(
    registry,
    caller,
    draft.name,
    draft.remotes.map(({ url }) => url),
  ),
});

export async function getReview(
  registry: Registry,
  caller: Caller,
  name: string,
  version: string,
): Promise<Schemas['Review']> {
  requireOverseer(caller, name);
  const { database } = registry;
  const read = async (tx: Db, heavy: boolean): Promise<Draft> => {
    const record = await loadRecord(tx, name);
    const wanted = version === 'latest' ? latestOf(record) : requireVersion(record, version);
    if (!wanted) throw notFound();
    const draft = await draftReview(tx, registry.policy, caller, record, wanted, heavy);
    return { ...draft, ...(await historyOf(tx, record, wanted, draft)) };
  };
  const review = await onNames(database.db, [name], async (heavy) =>
    complete(registry, caller, await database.transaction((tx) => read(tx, heavy), 'snapshot')),
  );
  registry.readLog.add('tools', caller, [name]);
  return review;
}

function keyOf(text: string | undefined): [name: string, version: string] | undefined {
  const [name, ...version] = text?.split('@') ?? [];
  return name === undefined ? undefined : [name, version.join('@')];
}

export async function listReviews(
  registry: Registry,
  caller: Caller,
  query: QueryOf<'listReviews'>,
): Promise<Schemas['ReviewPage']> {
  requireRole(caller, 'overseer');
  const size = pageSize(query.limit);
  const filter = {
    ...query,
    reach: reachOf(caller),
    after: decodeCursor(query.cursor, versionCursor) ?? keyOf(query.after),
    limit: size + 1,
  };
  const { database } = registry;
  const waiting = await awaitingReview(database.db, filter);
  // A name counts once for each of its versions here, as each review repeats what its sources show.
  const [{ names = [] } = {}] = await partsOf(
    database.db,
    waiting.map(({ name }) => name),
    REVIEW_PAGE_BYTES,
  );
  const fitting = Object.assign(waiting.slice(0, names.length), { cut: names.length < waiting.length });
  const { items, metadata } = pageOf(fitting, size, ({ name, version }) => [name, version]);
  const read = async (tx: Db, heavy: boolean): Promise<Draft[]> => {
    const records = await loadRecords(tx, names, await readClock(tx));
    const drafts = [];
    for (const { name, version } of items) {
      const record = records.get(name);
      if (!record || !oversees(caller, name)) continue;
      const stored = requireVersion(record, version);
      const draft = await draftReview(tx, registry.policy, caller, record, stored, heavy);
      drafts.push({ ...draft, earlierRejection: rejectionBefore(record, stored, draft.kind) });
    }
    return drafts;
  };
  return onNames(database.db, names, async (heavy) => {
    const reviews = [];
    for (const draft of await database.transaction((tx) => read(tx, heavy), 'snapshot'))
      reviews.push(await complete(registry, caller, draft));
    if (reviews.length > 0) registry.readLog.add('tools', caller, [...new Set(reviews.map(({ name }) => name))]);
    return { reviews, total: await countAwaitingReview(database.db, filter), metadata };
  });
}
