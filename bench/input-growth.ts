// How the time and memory of the scan, the document rules, the word splitter and the diff grow with their input.
import { GCProfiler, getHeapStatistics } from 'node:v8';
import fc from 'fast-check';
import { PIECES, repeated, SUBJECTS } from '../test/faults/odd-input.js';
import { heading, machine, median, ratio, row } from './figures.js';

const [LENGTH, FACTOR, PATTERNS, ROUNDS] = [20_000, 10, 40, 7];
/** Below these a cost is mostly noise, so a ratio is taken against them instead. */
const FLOOR = { ms: 1, bytes: 256 * 1024 };

/** The processor time of one call, and what it allocates, averaged over `calls`. */
function costOf(work: () => unknown, calls: number): typeof FLOOR {
  const profiler = new GCProfiler();
  profiler.start();
  const [heap, start] = [getHeapStatistics().used_heap_size, process.cpuUsage()];
  for (let call = 0; call < calls; call++) work();
  const [{ user, system }, grown] = [process.cpuUsage(start), getHeapStatistics().used_heap_size - heap];
  const freed = profiler
    .stop()
    .statistics.map(
      ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
    );
  return { ms: (user + system) / 1000 / calls, bytes: freed.reduce((sum, bytes) => sum + bytes, grown) / calls };
}

/** The two sizes take turns of equal length, so that a busy moment weighs on both alike. */
function growthOf(subject: (text: string) => unknown, pieces: string[]): Record<'time' | 'memory' | 'ms', number> {
  const [small, large] = [repeated(pieces, LENGTH), repeated(pieces, FACTOR * LENGTH)];
  const rounds = Array.from({ length: ROUNDS }, () => [
    costOf(() => subject(small), FACTOR),
    costOf(() => subject(large), 1),
  ]);
  const growth = (cost: keyof typeof FLOOR): number =>
    median(rounds.map(([before, after]) => after[cost] / Math.max(before[cost], FLOOR[cost])));
  return { time: growth('ms'), memory: growth('bytes'), ms: median(rounds.map(([, { ms }]) => ms)) };
}

const patterns = [
  ['when', ' '.repeat(30), 'is used '],
  ...PIECES.map((piece) => [piece]),
  ...fc.sample(fc.array(fc.constantFrom(...PIECES), { minLength: 2, maxLength: 5 }), { seed: 1, numRuns: PATTERNS }),
];

heading(
  `Ten times the input, worst of ${patterns.length} patterns, on ${machine()}`,
  'Subject',
  'Time',
  'Memory',
  'Longest, ms',
  'Worst pattern',
);
for (const [name, subject] of Object.entries(SUBJECTS)) {
  const results = (name === 'diff' ? patterns.slice(0, 3) : patterns).map((pieces) => ({
    pieces,
    ...growthOf(subject, pieces),
  }));
  const [worst] = results.toSorted((a, b) => b.time - a.time);
  const most = (field: 'memory' | 'ms'): number => Math.max(...results.map((result) => result[field]));
  row(
    name,
    ratio(worst.time, { atMost: 15 }),
    ratio(most('memory'), { atMost: 15 }),
    most('ms').toFixed(0),
    JSON.stringify(worst.pieces),
  );
}
