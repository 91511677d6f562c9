// Reads a second, beside the baseline and a peer.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { createDatabase, runSql } from '../test/support/services.js';
import type { Stocked } from './catalogue.js';
import { heading, median, row } from './figures.js';
import { type Load, lookupPath, pagePaths, throughputs, unseen } from './load.js';
import type { Peer } from './peer.js';

type Contender = Omit<Load, 'paths'> & { pages: string[] };

/**
 * The baseline holds each entry as Lookout serves it, so both send the same bytes. Its rows lie in the order of their
 * incoming, as in any registry, and not in the order in which a page reads them.
 */
async function stockBaseline(databaseUrl: string, lookout: Stocked): Promise<void> {
  await runSql(databaseUrl, 'create table listed (entry jsonb)');
  const insert = 'insert into listed select jsonb_array_elements($1)';
  await pagePaths(lookout, (entries) => runSql(databaseUrl, insert, [JSON.stringify(entries)]));
  const official = `entry #> '{_meta,io.modelcontextprotocol.registry/official}'`;
  await runSql(
    databaseUrl,
    `create table entries (name text collate "C", version text collate "C", is_latest boolean, entry jsonb, primary key (name, version));
     create index on entries (name) where is_latest;
     insert into entries
       select entry #>> '{server,name}', entry #>> '{server,version}', (${official} -> 'isLatest')::boolean, entry
       from listed order by ${official} ->> 'updatedAt';
     drop table listed`,
  );
  await runSql(databaseUrl, 'vacuum analyze');
}

/** The other's rate, and the median and the range of the rounds' ratios. */
function cellsOf(ours: number[], theirs: number[]): string[] {
  if (ours.length === 0 || theirs.length === 0) return ['', 'None: requests failed'];
  const ratios = ours.map((rate, round) => rate / theirs[round]);
  const [middle, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((one) => one.toFixed(2));
  return [median(theirs).toFixed(0), `${middle} (${least} to ${most})`];
}

export async function measureThroughput(
  lookout: Stocked,
  postgresUrl: string,
  other?: Pick<Peer, 'url' | 'version'>,
): Promise<void> {
  const databaseUrl = await createDatabase(postgresUrl);
  await stockBaseline(databaseUrl, lookout);
  const server = fork(fileURLToPath(new URL('baseline-server.ts', import.meta.url)), [databaseUrl]);
  try {
    const [{ port }] = await once(server, 'message');
    const contender = async (url: string, key?: string): Promise<Contender> => {
      const pages = await pagePaths({ url, key });
      // Lookout ends a page early at 1 MiB, so it may have fewer full ones.
      if (pages.length < lookout.pages.length) throw new Error(`${url} does not hold the same catalogue`);
      return { url, key, pages };
    };
    const ours = await contender(lookout.url, lookout.key);
    const baseline = await contender(`http://127.0.0.1:${port}`);
    const peer = other ? await contender(other.url) : undefined;

    async function compare(
      work: string,
      pathsOf: (one: Contender) => string[],
      others = [baseline, peer],
    ): Promise<void> {
      const running = [ours, ...others.flatMap((one) => one ?? [])];
      const rates = await throughputs(running.map((one) => ({ ...one, paths: pathsOf(one) })));
      const cells = others.flatMap((one) => (one ? cellsOf(rates[0], rates[running.indexOf(one)]) : ['', '']));
      row(work, median(rates[0]).toFixed(0), ...cells);
    }
    const parts = [...new Set(lookout.names.map((name) => name.slice(name.indexOf('/') + 1)))];
    const searches = parts.map((part) => unseen(`/v0.1/servers?search=${part}`));
    heading('Requests a second', 'Work', 'Lookout', 'Baseline', 'Ratio', `Peer ${other?.version ?? ''}`, 'Ratio');
    await compare('A repeated page of 100', ({ pages }) => pages.slice(0, 1));
    await compare('Pages of 100 never seen before', ({ pages }) => pages.map(unseen));
    await compare('`latest` by random name', () => lookout.names.map(lookupPath).map(unseen));
    await compare('`search=` on names', () => searches, [undefined, peer]);

    heading('`search=` beside pages, in turns', 'Work', 'Requests a second', 'Pages', 'Ratio');
    for (const [work, paths] of [
      ['Up to 30 entries, the default', searches],
      ['Up to 100 entries', searches.map((path) => path.replace('?', '?limit=100&'))],
    ] as const) {
      const [found, pages] = await throughputs([paths, ours.pages.map(unseen)].map((paths) => ({ ...ours, paths })));
      row(work, median(found).toFixed(0), ...cellsOf(found, pages));
    }
  } finally {
    server.kill();
  }
}
