import { type Command, Option } from 'commander';
import type { Schemas } from '../../client/index.js';
import { timeout } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { count, type Format, show } from '../output/text.js';
import { waitFor } from '../waiting.js';

const isRebuilt = ({ search }: Schemas['RegistryStatus']): boolean => !search.rebuilding;

export function reindexCommand(program: Command): void {
  program
    .command('reindex')
    .description('rebuild the search index and wait for it; search goes on meanwhile')
    .addOption(new Option('--timeout <span>', 'how long to wait').argParser(timeout).default(1_800_000, '30m'))
    .action(async (options: Format & { timeout: number }) => {
      const client = connect();
      await client.reindex();
      const status = await waitFor((call) => client.getStatus(call), isRebuilt, options.timeout);
      if (!status)
        throw new Failure(`The rebuild is still running after ${options.timeout / 1000} s: see \`lookout status\``);
      if (status.search.error) throw new Failure(`Meilisearch is not in use: ${status.search.error}`);
      show(options, status, ({ search, database }) => [
        `Rebuilt the search index (${search.engine}). The registry holds ${count(database.servers, 'server')}.`,
      ]);
    });
}
