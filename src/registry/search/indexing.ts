// How any search index follows the event log.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Db } from '../../db/database.js';
import { namesChangedAfter } from '../../db/events.js';
import { listingsAfter, listingsOf } from '../../db/listings.js';
import type { Listing } from '../../domain/catalogue/listing.js';
import type { Policy } from '../../domain/policy.js';
import { documentsOf, type SearchDocument } from '../../search/document.js';

export const INDEX_JOBS = { database: 'index:database', meilisearch: 'index:meilisearch' } as const;

const BATCH = 100;
const SLICE_MS = 1;

/** Analysis is all computation, so requests get a turn between its slices. */
async function analyse(listings: Listing[], policy: Policy): Promise<SearchDocument[]> {
  const documents = [];
  let sliceEnd = 0;
  for (const listing of listings) {
    if (performance.now() > sliceEnd) {
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MS;
    }
    documents.push(...documentsOf(listing, policy));
  }
  return documents;
}

export async function* allDocuments(db: Db, policy: Policy, signal: AbortSignal): AsyncGenerator<SearchDocument[]> {
  for (let after = ''; ; ) {
    signal.throwIfAborted();
    const listings = await listingsAfter(db, after, BATCH);
    const last = listings.at(-1);
    if (!last) return;
    after = last.entry.name;
    yield await analyse(listings, policy);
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
  after: number,
  events: number,
): Promise<DocumentChanges> {
  const { names, seq } = await namesChangedAfter(db, after, events);
  const documents = [];
  for (let start = 0; start < names.length; start += BATCH) {
    const listings = await listingsOf(db, names.slice(start, start + BATCH));
    documents.push(...(await analyse(listings, policy)));
  }
  return { names, documents, seq };
}
