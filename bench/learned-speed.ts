// What 100,000 learned goals cost a short goal's search among 30,000 servers. A tenant with none takes turns with theirs.
import pg from 'pg';
import { createClient } from '../src/client/index.js';
import { openLocalModel } from '../src/search/local-model.js';
import { stepsOf } from '../src/search/steps.js';
import { quantise, unit } from '../src/search/vectors.js';
import { modelFolder } from '../test/support/model.js';
import { createDatabase, startPostgres } from '../test/support/services.js';
import { importAll, versionsOf } from './catalogue.js';
import { heading, machine, median, ratio, row, timed } from './figures.js';
import { readCatalogues } from './relevance-sets.js';
import { startReplica } from './replica.js';

const [SERVERS, GOALS] = [30_000, 100_000];
const goals = readCatalogues()[0].sets.ToolE.flatMap(({ query }) => (stepsOf(query).length === 0 ? query : []));
const [postgres, folder] = await Promise.all([startPostgres(), modelFolder()]);
const [model, url] = [await openLocalModel(folder), await createDatabase(postgres.url)];
const replica = await startReplica({ DATABASE_URL: url, LOOKOUT_EMBEDDINGS: folder });
const database = new pg.Client(url);
try {
  const versions = [...versionsOf(SERVERS)].filter(({ version }) => version === '1.0.0');
  await importAll(replica.admin, versions);
  // Written straight to the table, as real goals with noise, since the model would take half an hour over them.
  const seeds = (await model.embed(goals.slice(0, 300))).map(unit);
  const goalAt = (index: number): object => ({
    by: { id: `caller-${index % 1000}`, name: 'benchmark' },
    byOwner: false,
    plausible: true,
    model: model.model,
    vector: Buffer.from(
      quantise(seeds[index % seeds.length].map((value) => value + 0.1 * (Math.random() - 0.5))),
    ).toString('base64'),
  });
  await database.connect();
  for (const [index, { name }] of versions.entries()) {
    const [first, end] = [index, index + 1].map((place) => Math.floor((place * GOALS) / SERVERS));
    const own = Array.from({ length: end - first }, (_, step) => goalAt(first + step));
    await database.query(`insert into learned_goals values ('taught', $1, $2, '{}', $3)`, [
      name,
      index + 1,
      JSON.stringify(own),
    ]);
  }
  await replica.indexed();
  const times: number[][] = [[], []];
  const keys = await Promise.all(
    ['untaught', 'taught'].map((tenant) => replica.admin.createKey({ name: tenant, roles: ['reader'], tenant })),
  );
  const readers = keys.map(({ key }) => createClient({ url: replica.url, token: key }));
  for (const query of goals.slice(300, 600))
    for (const [index, reader] of readers.entries())
      times[index].push((await timed(() => reader.search({ query }))).ms);
  const [none, some] = times.map((all) => median(all.slice(50)));
  heading(`On ${machine()}`, 'Learned goals', 'Median ms', 'Ratio (target)');
  row(0, none.toFixed(1), '');
  row((await replica.admin.getLearned()).counts.goals, some.toFixed(1), ratio(some / none, { atMost: 1.3 }));
} finally {
  await Promise.all([database.end(), model.close(), replica.stop()]);
  await postgres.close();
}
