// Load from wrk, which leaves more of the machine to the server than a client in Node would.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const SCRIPT = fileURLToPath(new URL('load.lua', import.meta.url));
const ROUNDS = 9;
const ROUND_SECONDS = 1;
const WARM_UP_SECONDS = 6;

export interface Load {
  url: string;
  key?: string;
  paths: string[];
  connections?: number;
}

/** A path that is new each time that it is sent. */
export const unseen = (path: string): string => `${path}${path.includes('?') ? '&' : '?'}once=%`;

export const lookupPath = (name: string): string => `/v0.1/servers/${encodeURIComponent(name)}/versions/latest`;

export const shuffled = <Item>(items: Item[]): Item[] =>
  items
    .map((item) => ({ item, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);

export async function drive(load: Load, seconds: number): Promise<{ perSecond: number; p99: number }> {
  const { url, key, paths, connections = 32 } = load;
  const folder = mkdtempSync(join(tmpdir(), 'lookout-load-'));
  try {
    writeFileSync(join(folder, 'paths'), shuffled(paths).join('\n'));
    const flags = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=30s', '-s', SCRIPT];
    const header = key ? ['-H', `Authorization: Bearer ${key}`] : [];
    const { stdout } = await promisify(execFile)('wrk', [...flags, ...header, url, '--', join(folder, 'paths')]);
    const { failed, ...figures } = JSON.parse(stdout.trimEnd().split('\n').at(-1) as string);
    if (failed > 0) throw new Error(`${failed} requests to ${url} failed, such as ${paths[0]}`);
    return figures;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each load's throughput in each round. They take turns, so that all meet the same machine. The first round warms up. */
export async function throughputs(loads: Load[]): Promise<number[][]> {
  const rates = loads.map((): number[] => []);
  // A load with any failed request has no throughput, and so no ratio.
  function refuse(error: Error): { perSecond: number } {
    console.error(error.message);
    return { perSecond: Number.NaN };
  }
  for (let round = 0; round <= ROUNDS; round += 1)
    for (const [index, load] of loads.entries())
      rates[index].push((await drive(load, round > 0 ? ROUND_SECONDS : WARM_UP_SECONDS).catch(refuse)).perSecond);
  return rates.map((all) => (all.some(Number.isNaN) ? [] : all.slice(1)));
}

/** Walks a registry's list, and returns the path of each page of 100. */
export async function pagePaths(
  { url, key }: Omit<Load, 'paths'>,
  onPage?: (entries: object[]) => Promise<unknown>,
): Promise<string[]> {
  const paths = [];
  for (let cursor: string | undefined = ''; cursor !== undefined; ) {
    const path = `/v0.1/servers?limit=100${cursor && `&cursor=${encodeURIComponent(cursor)}`}`;
    const response = await fetch(url + path, { headers: key ? { authorization: `Bearer ${key}` } : {} });
    if (!response.ok) throw new Error(`${url}${path} answered ${response.status}`);
    const { servers, metadata } = await response.json();
    if (servers.length === 100) paths.push(path);
    await onPage?.(servers);
    cursor = metadata.nextCursor || undefined;
  }
  return paths;
}
