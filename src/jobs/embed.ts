// Gives each document of this replica's corpus its vectors: from the database, or else from the model.

import { readVectors, storeVectors, type Vectors } from '../db/embeddings.js';
import { readJobs, registerJob } from '../db/jobs.js';
import { listingsOf } from '../db/listings.js';
import { sha256 } from '../domain/digest.js';
import { messageOf } from '../domain/errors.js';
import { inHalves } from '../domain/set-aside.js';
import type { Registry } from '../registry/registry.js';
import { requireWorking } from '../registry/search/goal-vectors.js';
import { partsOf } from '../registry/workload.js';
import type { Corpus } from '../search/corpus.js';
import { passagesDigest, passagesOf } from '../search/document.js';
import { type Embedder, passageVectorsOf, quantise } from '../search/vectors.js';
import { withLease } from './lease.js';
import { backOffMs, pause, repeat } from './loop.js';

const DOCUMENTS_A_STEP = 50;
/** After computing for this long, the job stores its results and moves on to the newest documents. */
const COMPUTE_FOR_MS = 500;
const LOOK_EVERY_MS = 100;
const SHARED_REFUSALS = 1000;

/** The texts that a working model has refused, and why. */
type Refused = Map<string, string>;

const jobOf = ({ model }: Embedder): string => `embed:${model}`;

/** One replica at a time computes, so that no text is embedded twice. */
async function computeSome(registry: Registry, embedder: Embedder, texts: string[], refused: Refused): Promise<void> {
  const [{ db }, { goalVectors }] = [registry.database, registry];
  const leased = await withLease(registry, jobOf(embedder), async ({ signal, save }) => {
    const stored = await readVectors(db, embedder.model, texts.map(sha256));
    const missing = texts.filter((text) => !stored.has(sha256(text)));
    const computed: Vectors = new Map();
    async function compute(batch: string[]): Promise<void> {
      const vectors = await embedder.embed(batch);
      goalVectors.answered();
      for (const [index, text] of batch.entries()) computed.set(sha256(text), quantise(vectors[index] as Float32Array));
    }
    const isFaultOfTexts = (error: unknown): Promise<boolean> => requireWorking(embedder, error);
    // Once more, because the model may have come back just between the failure and the check.
    const refuse = (text: string): Promise<void> =>
      inHalves([text], compute, (_, error) => refused.set(text, messageOf(error)), isFaultOfTexts);
    try {
      const end = performance.now() + COMPUTE_FOR_MS;
      while (missing.length > 0 && performance.now() < end && !signal.aborted && goalVectors.quietMs === 0)
        await inHalves(missing.splice(0, embedder.batch), compute, refuse, isFaultOfTexts);
    } catch (error) {
      goalVectors.fail(embedder, error);
    }
    await storeVectors(db, embedder.model, computed);
    if (refused.size > 0)
      await save([...refused].slice(-SHARED_REFUSALS).map(([text, reason]) => [sha256(text), reason]));
    registry.metrics.embedded.inc(computed.size);
    return undefined;
  });
  if (leased) return;
  await pause(LOOK_EVERY_MS, registry.stopping);
  // Another replica is computing, and has told which texts were refused. An `api` one has no other way to learn it.
  const progress = (await readJobs(db)).get(jobOf(embedder))?.progress;
  const reasons = new Map<string, string>(Array.isArray(progress) ? progress : []);
  for (const text of reasons.size > 0 ? texts : []) {
    const reason = reasons.get(sha256(text));
    if (reason !== undefined) refused.set(text, reason);
  }
}

/** A passage that the model refused keeps its row, by which the tools after it find theirs. */
const inRows = (passages: string[], stored: Vectors, [first]: Int8Array[]): Int8Array[] =>
  passages.map((text) => stored.get(sha256(text)) ?? new Int8Array(first?.length ?? 0));

async function embedNewest(registry: Registry, embedder: Embedder, corpus: Corpus, refused: Refused): Promise<void> {
  const { db } = registry.database;
  const newest = [...corpus.unembedded].slice(-DOCUMENTS_A_STEP).reverse();
  const [{ names = [] } = {}] = await partsOf(db, [...new Set(newest.map(({ name }) => name))]);
  const members = newest.filter(({ name }) => names.includes(name));
  const listings = await listingsOf(db, names);
  const wanted = members.flatMap((member) => {
    const listing = listings.find(({ entry }) => entry.name === member.name);
    const passages = listing ? passagesOf(listing, member.audience.tier, member.audience.group) : [];
    if (passagesDigest(passages) === member.passages) return [{ member, passages }];
    // The name has changed since, and its next document will take this one's place.
    corpus.unembedded.delete(member);
    return [];
  });
  const texts = [...new Set(wanted.flatMap(({ passages }) => passages))];
  const stored = await readVectors(db, embedder.model, texts.map(sha256));
  for (const { member, passages } of wanted) {
    const vectors = passages.flatMap((text) => stored.get(sha256(text)) ?? []);
    const reasons = passages.flatMap((text) => refused.get(text) ?? []);
    if (vectors.length + reasons.length < passages.length) continue;
    if (reasons[0] === undefined) registry.corpus.refusedByModel.delete(member.passages);
    else registry.corpus.refusedByModel.set(member.passages, reasons[0]);
    if (vectors.length > 0) corpus.give(member, passageVectorsOf(inRows(passages, stored, vectors)));
    else corpus.unembedded.delete(member);
  }
  const missing = texts.filter((text) => !stored.has(sha256(text)) && !refused.has(text));
  if (missing.length > 0) await computeSome(registry, embedder, missing, refused);
  else await pause(0, registry.stopping);
}

export async function embed(registry: Registry, open: () => Promise<Embedder>): Promise<void> {
  const { goalVectors, stopping } = registry;
  let [embedder, failures] = [undefined as Embedder | undefined, 0];
  const refused: Refused = new Map();
  goalVectors.problem = 'The model is being loaded';

  async function reopen(): Promise<void> {
    await embedder?.close();
    if (failures > 0) await pause(backOffMs(failures), stopping);
    stopping.throwIfAborted();
    failures += 1;
    refused.clear();
    try {
      embedder = await open();
      await registerJob(registry.database.db, jobOf(embedder), {});
      (await registry.corpus.current()).useModel(embedder.model);
      await registry.lessons.sync(embedder.model);
    } catch (error) {
      goalVectors.fail(undefined, error);
      throw error;
    }
    [goalVectors.embedder, goalVectors.problem] = [embedder, undefined];
  }

  await repeat(registry, 'embed', async () => {
    if (goalVectors.quietMs > 0) return pause(goalVectors.quietMs, stopping);
    if (!goalVectors.embedder) return reopen();
    const corpus = await registry.corpus.current();
    corpus.useModel(goalVectors.embedder.model);
    if (corpus.unembedded.size > 0) return embedNewest(registry, goalVectors.embedder, corpus, refused);
    failures = 0;
    await pause(LOOK_EVERY_MS, stopping);
  });
  await embedder?.close();
}
