import { cpus } from 'node:os';

export const machine = (): string => `${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}`;

export const mean = (values: number[]): number => values.reduce((total, value) => total + value, 0) / values.length;

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))] ?? Number.NaN;

export const median = (values: number[]): number => quantile(values, 0.5);

export async function timed<Value>(work: () => Promise<Value>): Promise<{ value: Value; ms: number }> {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

/** Prints a row of a Markdown table. */
export const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

export function heading(title: string, ...columns: string[]): void {
  console.log(`\n${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

/** A ratio beside its target. */
export function ratio(value: number, { atLeast, atMost }: { atLeast?: number; atMost?: number }): string {
  if (Number.isNaN(value)) return 'None: requests failed';
  const met = value >= (atLeast ?? 0) && value <= (atMost ?? Infinity);
  return `${value.toFixed(2)} (${atLeast ?? atMost}${met ? '' : ', missed'})`;
}
