// How well search finds the right server, through HTTP with a reader's key. Arguments choose among its parts.
import { readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { modelFolder } from '../test/support/model.js';
import { createDatabase, startMeilisearch, startPostgres } from '../test/support/services.js';
import { hasSharedData } from '../test/support/shared-data.js';
import { startCachedModel } from './cached-model.js';
import { importAll, latest } from './catalogue.js';
import { heading, mean, row } from './figures.js';
import { DEPTH, type Finder, plainBm25, plainMeilisearch } from './relevance-baselines.js';
import { measureLearning } from './relevance-learning.js';
import * as data from './relevance-sets.js';
import { type Replica, readerOf, startReplica } from './replica.js';

if (!hasSharedData) {
  console.log('Skipped: ../shared, which holds the labelled goals, is absent.');
  process.exit();
}

const share = (values: number[]): string => mean(values).toFixed(3);
const emptiness = (lists: string[][]): string => share(lists.map((found) => Number(found.length === 0)));

const askAll = (find: Finder, queries: string[]): Promise<string[][]> => pLimit(2).map(queries, (query) => find(query));

const recalls = (count: number, lists: string[][], goals: data.LabelledGoal[]): number[] =>
  goals.map((goal, index) => data.recallAt(count, lists[index], goal));

async function measure(method: string, find: Finder, sets: data.Catalogue['sets']): Promise<void> {
  for (const [set, goals] of Object.entries(sets)) {
    const lists = await askAll(
      find,
      goals.map(({ query }) => query),
    );
    const atFive = recalls(5, lists, goals);
    const halves = [0, 1].map((half) => share(atFive.filter((_, index) => index % 2 === half)));
    const ranks = goals.map((goal, index) => data.reciprocalRank(lists[index], goal));
    row(set, method, share(recalls(1, lists, goals)), share(atFive), halves.join(', '), share(ranks));
  }
}

async function withLookout(
  env: Record<string, string>,
  config: object,
  work: (find: Finder, replica: Replica) => Promise<void>,
): Promise<void> {
  const replica = await startReplica(env, config);
  try {
    await replica.indexed();
    const { reader } = await readerOf(replica);
    const expected = `${env.MEILI_URL ? 'meilisearch' : 'database'} ${env.LOOKOUT_EMBEDDINGS !== undefined}`;
    await work(async (query) => {
      const { engine, semantic, matches } = await reader.search({ query, limit: DEPTH });
      if (`${engine} ${semantic}` !== expected) throw new Error(`It answered by ${engine}, semantic: ${semantic}`);
      return matches.map(({ serverId }) => serverId);
    }, replica);
  } finally {
    await replica.stop();
  }
}

/** Each goal is asked while its servers are held. */
async function askWithoutTheirServers<Answer>(
  find: (query: string) => Promise<Answer>,
  { admin }: Replica,
  goals: data.LabelledGoal[],
): Promise<Answer[]> {
  const lists: Answer[] = [];
  for (const names of new Set(goals.map(({ relevant }) => relevant.join()))) {
    for (const name of names.split(',')) await admin.setHold(name, { status: 'suspended' });
    for (const { query, relevant } of goals) if (relevant.join() === names) lists.push(await find(query));
    for (const name of names.split(',')) await admin.setHold(name, { status: 'none' });
  }
  return lists;
}

const mistyped = (sets: data.Catalogue['sets']): data.Catalogue['sets'] =>
  Object.fromEntries(
    Object.entries(sets).map(([set, goals]) => [set, goals.map((goal) => ({ ...goal, query: data.withTypo(goal) }))]),
  );

const fitRows: string[][] = [];

async function measureFit(find: Finder, replica: Replica, sets: data.Catalogue['sets']): Promise<void> {
  const { reader } = await readerOf(replica);
  const isWeak = async (query: string): Promise<number> => Number((await reader.search({ query })).fit === 'weak');
  for (const [set, all] of Object.entries(sets)) {
    const goals = all.length > 1000 ? all.filter((_, index) => index % 4 === 1) : all;
    const nonsense = emptiness(await askAll(find, data.nonsense(200)));
    const served = share(await pLimit(2).map(goals, ({ query }) => isWeak(query)));
    fitRows.push([set, nonsense, served, share(await askWithoutTheirServers(isWeak, replica, goals))]);
    await replica.indexed();
  }
}

async function measureTranslations(servers: data.Server[]): Promise<void> {
  const lines = readFileSync(new URL('translations.tsv', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .slice(1);
  const rows = lines.map((line) => line.split('\t'));
  const goalsAt = (start: number, end?: number): data.LabelledGoal[] =>
    rows.flatMap((cells) =>
      cells.slice(start, end).map((query) => ({ id: query, query, relevant: [data.nameOf(cells[0])] })),
    );
  const database = { DATABASE_URL: await createDatabase(postgres.url) };
  await withLookout(database, {}, (_, { admin }) => data.publishAll(admin, servers));
  for (const choice of ['local', 'multilingual'])
    await withLookout({ ...database, LOOKOUT_EMBEDDINGS: await modelFolder(choice) }, {}, (find) =>
      measure(choice, find, { English: goalsAt(1, 2), Translated: goalsAt(2) }),
    );
}

const runs = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);
const [postgres, meilisearch, model] = await Promise.all([startPostgres(), startMeilisearch(), startCachedModel()]);
try {
  heading('Relevance', 'Set', 'Method', 'Recall@1', 'Recall@5', 'Even, odd goals', `MRR@${DEPTH}`);
  const catalogues = data.readCatalogues();
  for (const { servers, sets } of catalogues) {
    const database = { DATABASE_URL: await createDatabase(postgres.url) };
    const both = { ...database, MEILI_URL: meilisearch.url, MEILI_KEY: meilisearch.key };
    await withLookout(database, {}, async (find, { admin, indexed }) => {
      await data.publishAll(admin, servers).then(indexed);
      if (runs('keywords')) await measure('Keywords', find, sets);
    });
    if (runs('baselines')) {
      await measure("Meilisearch's defaults", await plainMeilisearch(servers, meilisearch), sets);
      await measure('Plain BM25', plainBm25(servers), sets);
    }
    if (runs('meilisearch'))
      await withLookout({ ...both, ...model.env }, {}, (find) => measure('Hybrid, Meilisearch', find, sets));
    await withLookout({ ...database, ...model.env }, {}, async (find, replica) => {
      if (sets.ToolE && runs('learning'))
        await measureLearning(
          replica,
          servers.map(({ id }) => data.nameOf(id)),
          sets.ToolE,
        );
      if (runs('hybrid')) await measure('Hybrid', find, sets);
      if (runs('typos')) await measure('Hybrid, with a typo', find, mistyped(sets));
      if (sets['ToolE + examples']) return;
      if (runs('fit')) await measureFit(find, replica, sets);
      if (!runs('crowded')) return;
      await importAll(replica.admin, latest()).then(replica.indexed);
      await measure('Hybrid, among the snapshot', find, sets);
    });
  }
  if (runs('languages')) await measureTranslations(catalogues[0].servers);
  heading('Hybrid', 'Set', 'Empty for nonsense', 'Weak though served', 'Weak with its servers held');
  for (const cells of fitRows) row(...cells);
} finally {
  await Promise.all([postgres.close(), meilisearch.close(), model.close()]);
}
