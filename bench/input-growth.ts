// How the time and memory of the scan, the document rules, the word splitter and the diff grow with their input.
import { GCProfiler, getHeapStatistics } from 'node:v8';
import fc from 'fast-check';
import { PIECES, repeated, SUBJECTS } from '../test/faults/odd-input.js';
import { heading, machine, ratio, row } from './figures.js';

const [SMALL, LARGE, PATTERNS, TRIES] = [20_000, 200_000, 40, 5];
/** Below these a cost is mostly noise, so a ratio is taken against them instead. */
const FLOOR = { ms: 1, bytes: 256 * 1024 };

/** The least processor time of a few tries, and the least that one allocated. */
function costOf(work: () => unknown): typeof FLOOR {
  const tries = Array.from({ length: TRIES }, () => {
    const profiler = new GCProfiler();
    profiler.start();
    const [heap, start] = [getHeapStatistics().used_heap_size, process.cpuUsage()];
    work();
    const [{ user, system }, grown] = [process.cpuUsage(start), getHeapStatistics().used_heap_size - heap];
    const freed = profiler
      .stop()
      .statistics.map(
        ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
      );
    return { ms: (user + system) / 1000, bytes: freed.reduce((sum, bytes) => sum + bytes, grown) };
  });
  return { ms: Math.min(...tries.map(({ ms }) => ms)), bytes: Math.min(...tries.map(({ bytes }) => bytes)) };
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
  const results = (name === 'diff' ? patterns.slice(0, 3) : patterns).map((pieces) => {
    const [small, large] = [SMALL, LARGE]
      .map((length) => repeated(pieces, length))
      .map((text) => costOf(() => subject(text)));
    return {
      pieces,
      ms: large.ms,
      time: large.ms / Math.max(small.ms, FLOOR.ms),
      memory: large.bytes / Math.max(small.bytes, FLOOR.bytes),
    };
  });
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
