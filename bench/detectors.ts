// What the detectors catch, their false alarms on real text, and their speed.
import { readdirSync, readFileSync } from 'node:fs';
import { inspect, redact } from '../src/domain/detect/inspect.js';
import { HOSTILE, KINDS, LABELLED, realTexts, textResult } from '../test/rules/detectors-data.js';
import { hasSharedData } from '../test/support/shared-data.js';
import { heading, machine, median, quantile, row, timed } from './figures.js';

const SIZE = 100_000;
const RUNS = 300;

const filesIn = (folder: string, name: RegExp): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => name.test(file))
    .sort()
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8'));

async function countFound(values: unknown[], kind: (typeof KINDS)[number]): Promise<number> {
  let count = 0;
  for (const value of values) count += (await inspect(value, [kind], 'result')).found.length;
  return count;
}

console.log(machine());
heading('The model-labelled set', 'Kind', 'Caught', 'False alarms on look-alikes');
for (const kind of KINDS) {
  const { caught, missed, passed, mistaken } = LABELLED[kind];
  const share = async (texts: string[]) => `${await countFound(texts.map(textResult), kind)} of ${texts.length}`;
  row(kind, await share([...caught, ...missed]), await share([...passed, ...mistaken]));
}

heading('Real text in which something is found', 'Text', 'Count', ...KINDS);
if (!hasSharedData) console.log('Skipped: ../shared, which holds the snapshot and the tools, is absent.');
const readmes = { "Dependencies' READMEs": filesIn('node_modules', /\/readme\.md$/i).map(textResult) };
for (const [name, values] of Object.entries({ ...(hasSharedData ? realTexts() : {}), ...readmes })) {
  const counts: number[] = [];
  for (const kind of KINDS) counts.push(await countFound(values, kind));
  row(name, values.length, ...counts);
}

const rows = Array.from({ length: 900 }, (_, index) => ({
  id: 100_000 + index,
  name: `Item ${index}`,
  state: 'open',
  tags: ['a', 'b'],
  price: index / 4,
  updated: '2026-03-01T10:00:00Z',
}));
const source = filesIn('src/gateway', /\.ts$/).join('\n');
const results = {
  Prose: textResult(
    filesIn('docs', /^(?!rules).*\.md$/)
      .join('\n')
      .slice(0, SIZE),
  ),
  'Prose in Russian': textResult('Съешь ещё этих мягких французских булок, да выпей чаю. '.repeat(1000)),
  'JSON with many small members': { content: [], structuredContent: { rows } },
  'The same JSON as text': textResult(JSON.stringify(rows)),
  'Source code': textResult(source.slice(0, SIZE)),
  'Source code in JSON text': textResult(JSON.stringify({ source: source.slice(0, SIZE) })),
};

heading(
  'Looking for all three kinds, in ms (target: 5)',
  'Result',
  'KB',
  'Fastest',
  'Median',
  '95th percentile',
  'CPU, all threads',
);
for (const [name, result] of Object.entries(results)) {
  // Parsed, as a real one is.
  const value = JSON.parse(JSON.stringify(result));
  const look = () => timed(() => inspect(value, KINDS, 'result'));
  for (let run = 0; run < 50; run++) await look();
  const before = process.cpuUsage();
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push((await look()).ms);
  const { user, system } = process.cpuUsage(before);
  const figures = [Math.min(...times), median(times), quantile(times, 0.95), (user + system) / 1000 / RUNS];
  row(name, Math.round(Buffer.byteLength(JSON.stringify(value)) / 1000), ...figures.map((ms) => ms.toFixed(1)));
}

heading('Redacting hostile text, in ms of CPU', 'Repeated', '0.25 MB', '1 MB');
for (const unit of HOSTILE) {
  const times: string[] = [];
  for (const size of [250_000, 1_000_000]) {
    const before = process.cpuUsage();
    await redact(textResult(unit.repeat(size / unit.length)), KINDS, 'result');
    const { user, system } = process.cpuUsage(before);
    times.push(((user + system) / 1000).toFixed(0));
  }
  row(JSON.stringify(unit.slice(0, 30)), ...times);
}
