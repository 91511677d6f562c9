// How any search index follows the event log.

import type { Db } from '../../db/database.js';
import { namesChangedAfter } from '../../db/events.js';
import { listingsOf, servedNamesAfter } from '../../db/listings.js';
import type { Listing } from '../../domain/catalogue/listing.js';
import type { Policy } from '../../domain/policy.js';
import { putAside, type SetAside, takeBack } from '../../domain/set-aside.js';
import { documentsOf, type SearchDocument } from '../../search/document.js';
import type { Registry } from '../registry.js';
import { onEachPart, yieldToRequests } from '../workload.js';

export const INDEX_JOBS = { database: 'index:database', meilisearch: 'index:meilisearch' } as const;

export const indexJobsOf = ({ meilisearch }: Registry): string[] =>
  meilisearch ? [INDEX_JOBS.database, INDEX_JOBS.meilisearch] : [INDEX_JOBS.database];

const BATCH = 50;

async function analyse(listings: Listing[], policy: Policy, aside: SetAside): Promise<SearchDocument[]> {
  const documents = [];
  for (const listing of listings) {
    await yieldToRequests();
    try {
      documents.push(...documentsOf(listing, policy));
    } catch (error) {
      putAside(aside, listing.entry.name, error);
    }
  }
  return documents;
}

const documentsOfNames = (db: Db, policy: Policy, aside: SetAside, names: string[]): AsyncGenerator<SearchDocument[]> =>
  onEachPart(db, names, async (part) => analyse(await listingsOf(db, part), policy, aside));

export async function* allDocuments(
  db: Db,
  policy: Policy,
  aside: SetAside,
  signal: AbortSignal,
): AsyncGenerator<SearchDocument[]> {
  for (let after = ''; ; ) {
    signal.throwIfAborted();
    const names = await servedNamesAfter(db, after, BATCH);
    if (names.length === 0) return;
    after = names.at(-1) as string;
    yield* documentsOfNames(db, policy, aside, names);
  }
}

export interface DocumentChanges {
  names: string[];
  /** The present documents of those names. A name that is no longer served has none. */
  documents: SearchDocument[];
  seq: number;
}

export async function documentsChangedAfter(
  db: Db,
  policy: Policy,
  aside: SetAside,
  after: number,
  events: number,
): Promise<DocumentChanges> {
  const { names, seq } = await namesChangedAfter(db, after, events);
  takeBack(aside, names);
  const documents = [];
  for (let start = 0; start < names.length; start += BATCH) {
    for await (const part of documentsOfNames(db, policy, aside, names.slice(start, start + BATCH)))
      documents.push(...part);
  }
  return { names, documents, seq };
}
