// How much background work slows the reads that go on beside it.
import { until } from '../test/support/services.js';
import { importAll, type Stocked, versionsOf } from './catalogue.js';
import { heading, median, ratio, row } from './figures.js';
import { FLEET, HANGING, startFleet } from './fleet.js';
import { drive, lookupPath, shuffled, unseen } from './load.js';

const SECONDS = 10;
const CONNECTIONS = [32, 1];

export async function measureInterference(lookout: Stocked): Promise<void> {
  const { admin, names, pages } = lookout;
  const paths = [
    ...pages,
    ...shuffled(names)
      .slice(0, 4 * pages.length)
      .map(lookupPath),
  ].map(unseen);
  const p99 = async (connections: number): Promise<number> =>
    (await drive({ ...lookout, paths, connections }, SECONDS)).p99;
  async function p99s(measure = p99): Promise<number[]> {
    const figures = [];
    for (const connections of CONNECTIONS) figures.push(await measure(connections));
    return figures;
  }
  await p99s();
  const rounds = [await p99s(), await p99s(), await p99s()];
  const quiet = CONNECTIONS.map((_, index) => median(rounds.map((round) => round[index])));
  const report = async (work: string, busy: number[]): Promise<void> =>
    row(
      work,
      ...busy.flatMap((ms, index) => [ms.toFixed(1), ratio(ms / quiet[index], { atMost: 3 })]),
      (await lookout.megabytes()).toFixed(0),
    );
  /** Repeats the work for as long as the reads are measured. */
  async function during(work: (signal: AbortSignal) => Promise<unknown>): Promise<number[]> {
    const measured = new AbortController();
    const working = async (): Promise<void> => {
      while (!measured.signal.aborted) await work(measured.signal);
    };
    const [busy] = await Promise.all([p99s().finally(() => measured.abort()), working()]);
    await lookout.indexed();
    return busy;
  }

  heading(
    'p99 of reads, in milliseconds',
    'During',
    ...CONNECTIONS.flatMap((count) => [`${count} at a time`, 'Ratio (target)']),
    'MB after',
  );
  row('Nothing', ...quiet.flatMap((ms) => [ms.toFixed(1), '']), (await lookout.megabytes()).toFixed(0));
  await report('A reindex', await during(() => admin.reindex().then(lookout.indexed)));
  const more = versionsOf(Infinity, 'more');
  await report(
    'An import',
    await during(() =>
      importAll(
        admin,
        Array.from({ length: 200 }, () => more.next().value),
      ),
    ),
  );

  const due = async (): Promise<number> => (await admin.getStatus()).validator.due;
  /** One sweep is too short for both measurements, so each has its own. */
  async function duringSweep(connections: number): Promise<number> {
    const fleet = await startFleet();
    const documents = fleet.documents.map((server) => ({ ...server, name: `${server.name}-${connections}` }));
    try {
      await until(async () => (await due()) === 0, 120_000);
      // A replica starts its probing thread once, which is no part of a sweep.
      await importAll(admin, documents.slice(1, 2));
      await until(async () => (await admin.getStatus()).validator.health.ok);
      await importAll(admin, documents);
      const busy = await p99(connections);
      if ((await due()) <= HANGING) throw new Error('The sweep ended too soon');
      return busy;
    } finally {
      fleet.stop();
    }
  }
  await report(`A sweep of ${FLEET.size} servers`, await p99s(duringSweep));
}
