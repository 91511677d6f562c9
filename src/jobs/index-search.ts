// Keeps the search indexes in step with the event log, and rebuilds one that is missing, outdated or asked for.

import { oldestEvent } from '../db/events.js';
import { readJobs, registerJob } from '../db/jobs.js';
import { deleteUnservedSearchDocuments, replaceSearchDocuments } from '../db/search-documents.js';
import { inHalves, nothingAside, putAside, type SetAside } from '../domain/set-aside.js';
import type { Registry } from '../registry/registry.js';
import { allDocuments, type DocumentChanges, documentsChangedAfter, INDEX_JOBS } from '../registry/search/indexing.js';
import { documentId, INDEX_FORMAT, type SearchDocument, TIERS, tokensOf } from '../search/document.js';
import type { MeilisearchIndex } from '../search/meilisearch.js';
import { type Lease, withLease } from './lease.js';
import { pause, repeat } from './loop.js';

const LOOK_EVERY_MS = 1000;
/** Lets a burst of writes gather into one update. */
const GATHER_MS = 100;
/** An update of a large index is costly however small it is, so a trickle of writes gathers for longer. */
const LONGEST_GATHER_MS = 700;

interface Progress {
  seq?: number;
  format?: number;
  aside?: SetAside;
}

interface Index {
  job: string;
  eventsAStep: number;
  /** Undefined where it has to be rebuilt. */
  position(saved: Progress): Promise<number | undefined>;
  replace(changes: DocumentChanges, aside: SetAside, signal: AbortSignal): Promise<void>;
  rebuild(batches: AsyncIterable<SearchDocument[]>, seq: number, aside: SetAside, signal: AbortSignal): Promise<void>;
}

function databaseIndex({ database }: Registry): Index {
  function store(names: string[], documents: SearchDocument[]): Promise<void> {
    const ids = names.flatMap((name) => TIERS.map((tier) => documentId(name, tier)));
    const rows = documents.map((document) => ({
      id: document.id,
      name: document.name,
      terms: [...document.terms.keys()],
      labels: tokensOf(document),
    }));
    return database.transaction((tx) => replaceSearchDocuments(tx, ids, rows));
  }
  const replace = ({ names, documents }: Omit<DocumentChanges, 'seq'>, aside: SetAside): Promise<void> =>
    inHalves(
      names,
      (part) =>
        store(
          part,
          documents.filter(({ name }) => part.includes(name)),
        ),
      (name, error) => {
        putAside(aside, name, error);
        return store([name], []);
      },
    );
  return {
    job: INDEX_JOBS.database,
    eventsAStep: 400,
    position: async ({ seq, format }) => (format === INDEX_FORMAT ? seq : undefined),
    replace,
    async rebuild(batches, _seq, aside) {
      for await (const documents of batches)
        await replace({ names: [...new Set(documents.map(({ name }) => name))], documents }, aside);
      await deleteUnservedSearchDocuments(database.db);
    },
  };
}

const meilisearchIndex = (meilisearch: MeilisearchIndex, { head }: Registry): Index => ({
  job: INDEX_JOBS.meilisearch,
  eventsAStep: 5000,
  position: () => meilisearch.position(head),
  replace: (...args) => meilisearch.replace(...args),
  rebuild: (...args) => meilisearch.rebuild(...args),
});

const forEveryone = (documents: SearchDocument[]): SearchDocument[] =>
  documents.filter(({ group }) => group === undefined);

async function* inEngine(batches: AsyncIterable<SearchDocument[]>): AsyncGenerator<SearchDocument[]> {
  for await (const documents of batches) yield forEveryone(documents);
}

async function bringUpToDate(
  { database: { db }, policy, head }: Registry,
  index: Index,
  lease: Lease<Progress>,
): Promise<undefined> {
  await head.confirm(db);
  let seq = await index.position(lease.progress);
  let { aside = nothingAside() } = lease.progress;
  const firstKept = (await oldestEvent(db))?.seq ?? head.seq + 1;
  // An index that is ahead of the log was made before a restore. One that is behind its start has missed pruned events.
  if (seq === undefined || seq > head.seq || seq + 1 < firstKept || lease.requested) {
    if (!lease.requested) await lease.save({});
    [seq, aside] = [head.seq, nothingAside()];
    await index.rebuild(inEngine(allDocuments(db, policy, aside, lease.signal)), seq, aside, lease.signal);
  } else if (seq < head.seq) {
    const changes = await documentsChangedAfter(db, policy, aside, seq, index.eventsAStep);
    await index.replace({ ...changes, documents: forEveryone(changes.documents) }, aside, lease.signal);
    seq = changes.seq;
  }
  const progress = { seq, format: INDEX_FORMAT, aside };
  await index.position(progress);
  await lease.save(progress);
}

async function follow(registry: Registry, index: Index): Promise<void> {
  const { database, head, stopping } = registry;
  await repeat(registry, index.job, async () => {
    const job = (await readJobs(database.db)).get(index.job);
    if (!job) return registerJob(database.db, index.job, {});
    const [progress, seq] = [job.progress as Progress, head.seq];
    const current = (await index.position(progress)) === seq && progress.seq === seq && job.requests === job.answered;
    const began = performance.now();
    if (current) await head.movedFrom(seq, LOOK_EVERY_MS, stopping);
    else await withLease<Progress>(registry, index.job, (lease) => bringUpToDate(registry, index, lease));
    const wasTrickle = !current && seq - (progress.seq ?? 0) < index.eventsAStep;
    const rest = wasTrickle ? Math.min(3 * (performance.now() - began), LONGEST_GATHER_MS) : 0;
    await pause(Math.max(GATHER_MS, rest), stopping);
  });
}

function followInMemory(registry: Registry): Promise<void> {
  const { corpus, head, stopping } = registry;
  return repeat(registry, 'index:memory', async () => {
    await corpus.step();
    if (corpus.seq !== head.seq) return;
    await head.movedFrom(head.seq, LOOK_EVERY_MS, stopping);
    await pause(GATHER_MS, stopping);
  });
}

export async function indexSearch(registry: Registry): Promise<void> {
  const indexes = [
    databaseIndex(registry),
    ...(registry.meilisearch ? [meilisearchIndex(registry.meilisearch, registry)] : []),
  ];
  await Promise.all([followInMemory(registry), ...indexes.map((index) => follow(registry, index))]);
}
