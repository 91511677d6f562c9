// How much background work slows the reads that go on beside it.
import type { LookoutClient } from '../src/client/index.js';
import { until } from '../test/support/services.js';
import { importAll, type Stocked, versionsOf } from './catalogue.js';
import { heading, median, row } from './figures.js';
import { FLEET, type Fleet, HANGING } from './fleet.js';
import { drive, lookupPath, pagePaths, shuffled, unseen } from './load.js';

const TURNS = 3;
const TURN_SECONDS = 2;
const CONNECTIONS = [1, 32];

export interface Layout {
  /** Also tells its servers from those of another layout. */
  name: string;
  /** Where the work is asked for. */
  admin: LookoutClient;
  fleet: Fleet;
}

export async function measureInterference(reader: Stocked, { name, admin, fleet }: Layout): Promise<void> {
  let paths: string[] = [];

  async function p99s(): Promise<number[]> {
    const figures = CONNECTIONS.map((): number[] => []);
    for (let turn = 0; turn < TURNS; turn++)
      for (const [index, connections] of CONNECTIONS.entries())
        figures[index].push((await drive({ ...reader, paths, connections }, TURN_SECONDS)).p99);
    return figures.map(median);
  }

  /** The quiet figures are taken just before, since the machine's speed moves. */
  async function compare(work: string, measure: () => Promise<number[]>): Promise<void> {
    await reader.indexed();
    const pages = await pagePaths(reader);
    const lookups = shuffled(reader.names).slice(0, 4 * pages.length);
    paths = [...pages, ...lookups.map(lookupPath)].map(unseen);
    await drive({ ...reader, paths }, 2 * TURN_SECONDS);
    const quiet = await p99s();
    const busy = await measure();
    const cells = busy.flatMap((ms, index) => [quiet[index], ms, ms / quiet[index]].map((one) => one.toFixed(1)));
    row(work, ...cells, (await reader.megabytes()).toFixed(0));
  }

  heading(
    `p99 of reads in milliseconds, with the work on the ${name} replica`,
    'During',
    ...CONNECTIONS.flatMap((count) => [`Quiet, ${count} at a time`, 'Busy', 'Ratio']),
    'MB after',
  );
  await compare('A reindex', async () => {
    await admin.reindex();
    const busy = await p99s();
    if (!(await admin.getStatus()).search.rebuilding) throw new Error('The reindex ended too soon');
    return busy;
  });

  await compare('An import', async () => {
    const more = versionsOf(Infinity, name);
    let isMeasuring = true;
    async function keepImporting(): Promise<void> {
      while (isMeasuring)
        await importAll(
          admin,
          Array.from({ length: 200 }, () => more.next().value),
        );
    }
    const [busy] = await Promise.all([p99s().finally(() => (isMeasuring = false)), keepImporting()]);
    return busy;
  });

  const documents = fleet.documents.map((server) => ({ ...server, name: `${server.name}-${name}` }));
  const validator = async () => (await admin.getStatus()).validator;
  // A replica starts its probing thread once, which is no part of a sweep.
  const { ok = 0 } = (await validator()).health;
  await importAll(admin, documents.slice(1, 2));
  await until(async () => ((await validator()).health.ok ?? 0) > ok);
  await compare(`The first sweep of ${FLEET.size} servers`, async () => {
    await importAll(admin, documents);
    const busy = await p99s();
    if ((await validator()).due <= HANGING) throw new Error('The sweep ended too soon');
    return busy;
  });
}
