// What a request costs in the whole catalogue, beside the same in a tenth of it.
import { releaseOf, type Stocked } from './catalogue.js';
import { heading, median, ratio, row, timed } from './figures.js';
import { lookupPath, shuffled, throughputs, unseen } from './load.js';

const PUBLISHES = 300;

export async function measureGrowth(whole: Stocked, tenth: Stocked): Promise<void> {
  const both = [whole, tenth];
  const report = (work: string, [large, small]: number[]): void =>
    row(work, large.toFixed(2), small.toFixed(2), ratio(large / small, { atMost: 1.5 }));
  async function compare(work: string, pathsOf: (one: Stocked) => string[]): Promise<void> {
    const rates = await throughputs(both.map((one) => ({ ...one, paths: pathsOf(one).map(unseen), connections: 1 })));
    report(
      work,
      rates.map((rate) => 1000 / median(rate)),
    );
  }
  heading('Milliseconds a request, one at a time', 'Work', 'Whole', 'A tenth', 'Ratio (target)');
  await compare('The last page', ({ pages }) => pages.slice(-1));
  await compare('A lookup', ({ names }) => names.map(lookupPath));
  await compare('An empty `updated_since` poll', () => [`/v0.1/servers?updated_since=${new Date().toISOString()}`]);

  const times = both.map((): number[] => []);
  for (const name of shuffled(tenth.names).slice(0, PUBLISHES)) {
    for (const [index, { admin }] of both.entries())
      times[index].push((await timed(() => admin.publish(releaseOf(name, '2.0.0')))).ms);
  }
  report('A publish', times.map(median));
}
