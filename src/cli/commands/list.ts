import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { pastTime, positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { officialOf, synopsisOf } from '../output/entry.js';
import { type Format, show, table } from '../output/text.js';
import { collect } from '../paging.js';

interface Options extends Format {
  allVersions?: boolean;
  includeDeleted?: boolean;
  updatedSince?: string;
  limit?: number;
}

export function listCommand(program: Command): void {
  program
    .command('list')
    .description('list the approved servers')
    .argument('[text]', 'a part of the name')
    .option('--all-versions', 'not only the latest of each')
    .option('--include-deleted', 'deleted versions too')
    .option('--updated-since <time>', 'a date, a time, or a span such as 7d', pastTime)
    .option('-n, --limit <number>', 'stop after this many', positiveInteger)
    .action(async (search: string | undefined, options: Options) => {
      const entries = connect().iterateServers({
        search,
        version: options.allVersions ? undefined : 'latest',
        include_deleted: options.includeDeleted,
        updated_since: options.updatedSince,
      });
      show(options, { servers: await collect(entries, options.limit) }, ({ servers }) =>
        servers.length > 0
          ? table([['NAME', 'VERSION', 'STATUS', 'HEALTH', 'DESCRIPTION'], ...servers.map(row)])
          : ['No servers.'],
      );
    });
}

function row(entry: Schemas['Entry']): (string | undefined)[] {
  const { name, version, description } = entry.server;
  return [name, version, officialOf(entry).status, synopsisOf(entry)?.health?.status, description];
}
