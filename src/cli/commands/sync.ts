import { type Command, Option } from 'commander';
import type { Schemas } from '../../client/index.js';
import { timeout } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { type Format, show } from '../output/text.js';
import { waitFor } from '../waiting.js';

export function describeSync({ syncing, error, lastSync }: Schemas['UpstreamStatus']): string {
  const { added = 0, updated = 0, unchanged = 0, refused = 0, removed } = lastSync ?? {};
  const outcome = `${added} added, ${updated} updated, ${unchanged} unchanged, ${refused} refused${removed ? `, ${removed} removed` : ''}`;
  return `${syncing ? 'syncing' : outcome}${error && !syncing ? `; it did not finish: ${error}` : ''}`;
}

const reportLines = (title: string, state: Schemas['UpstreamStatus']): string[] => [
  `${title}: ${describeSync(state)}`,
  ...(state.lastSync?.problems ?? []).map((problem) => `  ${problem}`),
];

export function syncCommand(program: Command): void {
  program
    .command('sync')
    .description('mirror the upstreams now and wait for them')
    .argument('[upstream]', 'only the one of this name')
    .option('--full', 'read everything, and stop serving what has vanished')
    .addOption(new Option('--timeout <span>', 'how long to wait').argParser(timeout).default(1_800_000, '30m'))
    .action(async (upstream: string | undefined, options: Format & { timeout: number; full?: boolean }) => {
      const client = connect();
      const chosen = ({ upstreams }: Schemas['RegistryStatus']): Schemas['UpstreamStatus'][] =>
        upstreams.filter(({ name }) => upstream === undefined || name === upstream);
      const deadline = Date.now() + options.timeout;
      async function finished(): Promise<Schemas['UpstreamStatus'][]> {
        const status = await waitFor(
          (call) => client.getStatus(call),
          (now) => chosen(now).every(({ syncing }) => !syncing),
          Math.max(1, deadline - Date.now()),
        );
        if (status) return chosen(status);
        throw new Failure(`The sync is still running after ${options.timeout / 1000} s: see \`lookout status\``);
      }

      // After a start one is under way, and does the work. Its report would be lost to the next.
      const running = chosen(await client.getStatus()).flatMap(({ name, syncing }) => (syncing ? name : []));
      const earlier = running.length > 0 ? (await finished()).filter(({ name }) => running.includes(name)) : [];
      if (chosen(await client.sync({ upstream, full: options.full })).length === 0)
        throw new Failure('The config file lists no upstreams');
      const upstreams = await finished();
      show(options, { earlier, upstreams }, () => [
        ...earlier.flatMap((state) => reportLines(`${state.name}, already under way`, state)),
        ...upstreams.flatMap((state) => reportLines(state.name, state)),
      ]);
      if (upstreams.some(({ error }) => error)) process.exitCode = 1;
    });
}
