// Meilisearch as a source of candidates. It uses only what release 1.5 and current ones both have.
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type Config, type EnqueuedTask, type Index, type IndexSwap, Meilisearch, type Settings } from 'meilisearch';
import { rootMessageOf } from '../domain/errors.js';
import { inHalves, putAside, type SetAside } from '../domain/set-aside.js';
import {
  type CandidateQuery,
  documentId,
  INDEX_FORMAT,
  type SearchDocument,
  TIERS,
  tokenOf,
  tokensOf,
} from './document.js';
import { MeilisearchRefusal, refusalIn, transport } from './meilisearch-http.js';

const SEARCH_TIMEOUT_MS = 1000;
const REQUEST_TIMEOUT_MS = 10_000;
const TASK_TIMEOUT_MS = 600_000;
const DOCUMENTS_A_TASK = 5000;
const DOCUMENTS_A_TURN = 10;
const HITS_A_QUERY = 100;
const MOST_KEYWORDS = 32;
/** Meilisearch ignores the words of a query after this many. */
const WORDS_A_QUERY = 10;

const BEING_BUILT = 'The index is being built';

/** This document holds the index's place in the event log, so that a wiped or restored index knows what it lacks. */
const MARKER = 'position';

interface Marker {
  id: typeof MARKER;
  seq?: number;
  /** This and `build` are written once, before any document. An index that a later write made anew lacks them. */
  format?: number;
  build?: string;
}

const SETTINGS: Settings = {
  searchableAttributes: ['terms'],
  filterableAttributes: ['tokens'],
  displayedAttributes: ['id'],
  // Among documents with the same words, BM25 prefers the shorter.
  rankingRules: ['words', 'length:asc'],
  typoTolerance: { enabled: false },
};

/** Terms are already analysed. Hashed, none is split, folded or joined to its neighbour a second time. */
const wordOf = (term: string): string => `t${tokenOf('term', term).slice(0, 11)}`;

/** A document or the marker, ready to send. */
interface Stored {
  id: string;
  name?: string;
  json: string;
}

const storedMarker = (marker: Marker): Stored => ({ id: MARKER, json: JSON.stringify(marker) });

/** Hashing the terms of a whole task would keep requests waiting for half a second, so they get turns in between. */
async function toStored(documents: SearchDocument[]): Promise<Stored[]> {
  const stored: Stored[] = [];
  for (const document of documents) {
    if (stored.length % DOCUMENTS_A_TURN === 0) await nextTurn();
    const { id, name, terms } = document;
    const fields = { id, terms: [...terms.keys()].map(wordOf), tokens: tokensOf(document), length: terms.size };
    stored.push({ id, name, json: JSON.stringify(fields) });
  }
  return stored;
}

/** Not the client's own wait, which ignores the client's signal and leaves a timer running when a request fails. */
async function finish(
  client: Meilisearch,
  enqueued: Promise<EnqueuedTask> | EnqueuedTask,
  tolerated?: string,
): Promise<void> {
  const { taskUid } = await enqueued;
  for (const deadline = Date.now() + TASK_TIMEOUT_MS; Date.now() < deadline; await sleep(25)) {
    const { status, error } = await client.tasks.getTask(taskUid);
    if (status === 'enqueued' || status === 'processing') continue;
    if (status === 'succeeded' || (error && error.code === tolerated)) return;
    throw new MeilisearchRefusal(`Meilisearch failed a task: ${error?.message ?? status}`, undefined, error?.code);
  }
  throw new Error(`Meilisearch did not finish task ${taskUid} in ${TASK_TIMEOUT_MS / 60_000} minutes`);
}

function isFaultOfDocuments(error: unknown): boolean {
  const { status, code = '' } = refusalIn(error) ?? {};
  return status === 413 || /^(?:invalid_document|document_fields_limit)/.test(code);
}

function rethrow(_: unknown, error: unknown): never {
  throw error;
}

/** Merges the items into an index in order, and returns the ids of the documents that it refused. */
async function write(client: Meilisearch, index: Index, items: Stored[], aside: SetAside): Promise<string[]> {
  const refused: string[] = [];
  await inHalves(
    items,
    (part) => {
      const json = `[${part.map((item) => item.json).join()}]`;
      return finish(client, index.updateDocumentsFromString(json, 'application/json', { primaryKey: 'id' }));
    },
    (item, error) => {
      if (item.name === undefined) throw error;
      putAside(aside, item.name, error);
      refused.push(item.id);
    },
    isFaultOfDocuments,
  );
  return refused;
}

async function requireBuild(index: Index, build: string, documents: number): Promise<void> {
  const [marker, { total }] = await Promise.all([index.getDocument<Marker>(MARKER), index.getDocuments({ limit: 1 })]);
  if (marker.build !== build || total !== documents + 1)
    throw new Error(`Meilisearch's index ${index.uid} does not hold what was just built`);
}

export class MeilisearchIndex {
  readonly uid: string;
  /** Why searches go to the database instead. A look at the index's position clears it. */
  problem: string | undefined = 'The index has not been checked yet';
  /** After a problem, how far the index has to come before it is searched again. */
  private catchUpTo: number | undefined;
  private readonly config: Config;
  private readonly hurried: Meilisearch;

  constructor({ url, key }: { url: string; key?: string }, databaseId: string) {
    this.uid = `lookout-${databaseId}`;
    // A compressed answer stalls each search for about 40 ms.
    this.config = { host: url, apiKey: key, requestInit: { headers: { 'Accept-Encoding': 'identity' } } };
    this.hurried = new Meilisearch({ ...this.config, httpClient: transport(SEARCH_TIMEOUT_MS) });
  }

  /** A task can wait for minutes in Meilisearch's queue, and a shutdown must not wait with it. */
  private clientUntil(signal: AbortSignal): Meilisearch {
    return new Meilisearch({ ...this.config, httpClient: transport(REQUEST_TIMEOUT_MS, signal) });
  }

  /** Undefined where the index is missing, incomplete or of another format. `log` is read after the answer, which may be late. */
  async position(log = { seq: 0 }): Promise<number | undefined> {
    try {
      const { seq, format } = await this.hurried.index(this.uid).getDocument<Marker>(MARKER);
      if (format !== INDEX_FORMAT || seq === undefined) return this.stopSearching(BEING_BUILT);
      if (!this.problem) return seq;
      const failure = await this.trySearch();
      // An index that has lost its settings has to be rebuilt. One that this key may not search is still kept up.
      if (failure) return refusalIn(failure)?.code === 'invalid_search_filter' ? undefined : seq;
      // The goal is fixed at the first look, or steady writes would keep it out of reach.
      this.catchUpTo = Math.min(this.catchUpTo ?? log.seq, log.seq);
      this.problem = seq < this.catchUpTo ? 'The index is catching up' : undefined;
      return seq;
    } catch (error) {
      // A proxy's own 404 says nothing of the index.
      if (/^(?:index|document)_not_found$/.test(refusalIn(error)?.code ?? '')) return this.stopSearching(BEING_BUILT);
      this.stopSearching(rootMessageOf(error));
      throw error;
    }
  }

  private stopSearching(problem: string): undefined {
    this.problem = problem;
    this.catchUpTo = undefined;
  }

  /** Only a search shows that the key may search and the index can filter. Returns the error, if there is one. */
  async trySearch(): Promise<unknown> {
    try {
      await this.search({ terms: [{ term: 'registry', weight: 1 }], filter: [['none']] });
      return undefined;
    } catch (error) {
      return error;
    }
  }

  async replace(
    { names, documents, seq }: { names: string[]; documents: SearchDocument[]; seq: number },
    aside: SetAside,
    signal: AbortSignal,
  ): Promise<void> {
    const kept = new Set(documents.map(({ id }) => id));
    const gone = names.flatMap((name) => TIERS.map((tier) => documentId(name, tier))).filter((id) => !kept.has(id));
    const client = this.clientUntil(signal);
    const index = client.index(this.uid);
    const remove = (ids: string[]): Promise<void> =>
      inHalves(ids, (part) => finish(client, index.deleteDocuments(part)), rethrow, isFaultOfDocuments);
    await remove(gone);
    await remove(
      await write(client, index, [...(await toStored(documents)), storedMarker({ id: MARKER, seq })], aside),
    );
  }

  /** Builds beside the live index and swaps, so that search goes on meanwhile. */
  async rebuild(
    batches: AsyncIterable<SearchDocument[]>,
    seq: number,
    aside: SetAside,
    signal: AbortSignal,
  ): Promise<void> {
    const [client, build] = [this.clientUntil(signal), randomUUID()];
    const draft = client.index(`${this.uid}-next`);
    await finish(client, client.deleteIndex(draft.uid), 'index_not_found');
    await write(client, draft, [storedMarker({ id: MARKER, seq, format: INDEX_FORMAT, build })], aside);
    await finish(client, draft.updateSettings(SETTINGS));
    let stored = 0;
    const gathered: Stored[] = [];
    async function store(): Promise<void> {
      const documents = gathered.splice(0);
      const refused = await write(client, draft, documents, aside);
      stored += documents.length - refused.length;
    }
    for await (const documents of batches)
      if (gathered.push(...(await toStored(documents))) >= DOCUMENTS_A_TASK) await store();
    await store();
    await requireBuild(draft, build, stored);
    await finish(client, client.createIndex(this.uid, { primaryKey: 'id' }), 'index_already_exists');
    // Release 1.5 refuses the `rename` that the client's type asks for.
    await client.swapIndexes([{ indexes: [this.uid, draft.uid] } as IndexSwap]);
    // A key that is limited to some indexes cannot see a swap's task, but it sees the one that is queued behind it.
    await finish(client, client.deleteIndex(draft.uid));
    await requireBuild(client.index(this.uid), build, stored);
  }

  async drop(): Promise<void> {
    await this.hurried.deleteIndex(this.uid);
  }

  /** Undefined if Meilisearch fails. */
  async find(query: CandidateQuery): Promise<string[] | undefined> {
    return this.problem ? undefined : this.search(query).catch(() => undefined);
  }

  /** A whole goal as one query finds almost nothing, so each keyword gets its own. */
  private async search({ terms, filter }: CandidateQuery): Promise<string[]> {
    const words = terms.slice(0, MOST_KEYWORDS).map(({ term }) => wordOf(term));
    const together = words.length > 1 ? [words.slice(0, WORDS_A_QUERY).join(' ')] : [];
    const queries = [...together, ...words].map((query) => ({
      indexUid: this.uid,
      // The space keeps the last word from being taken as a prefix.
      q: `${query} `,
      filter: filter.map((tokens) => `tokens IN ${JSON.stringify(tokens)}`),
      limit: HITS_A_QUERY,
    }));
    try {
      const { results } = await this.hurried.multiSearch({ queries });
      return results.flatMap(({ hits }) => hits.map(({ id }) => id));
    } catch (error) {
      this.stopSearching(rootMessageOf(error));
      throw error;
    }
  }
}
