import { type Command, Option } from 'commander';
import type { Query, Schemas } from '../../client/index.js';
import { pastTime, positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { changeLines } from '../output/changes.js';
import { type Format, indent, show, table, warn } from '../output/text.js';
import { collect } from '../paging.js';

type Options = Format & Query<'listAudit'> & { limit: number; reads?: boolean; all?: boolean; verbose?: boolean };

export function auditCommand(program: Command): void {
  program
    .command('audit')
    .description('list who changed what, newest first')
    .option('--reads', 'list who searched or read what instead')
    .option('--actor <actor>', "a key's id or name, or a token's subject")
    .option('--name <name>', 'only this server; * stands for anything')
    .option('--since <time>', 'a date, a time, or a span such as 24h', pastTime)
    .option('--until <time>', 'likewise', pastTime)
    .option('-n, --limit <number>', 'stop after this many', positiveInteger, 50)
    .addOption(new Option('--all', 'do not stop').conflicts('limit'))
    .option('-v, --verbose', 'show each change, before and after')
    .action(async ({ json, reads, all, verbose, limit, ...filter }: Options) => {
      const client = connect();
      async function newest<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
        const found = await collect(items, all ? undefined : limit + 1);
        if (all || found.length <= limit) return found;
        if (!json) warn([`These are the newest ${limit}. Pass --limit or --all for more.`]);
        return found.slice(0, limit);
      }
      if (reads) show({ json }, { reads: await newest(client.iterateReads(filter)) }, (page) => readLines(page.reads));
      else {
        const events = await newest(client.iterateAudit(filter));
        show({ json }, { events }, () => eventLines(events, verbose));
      }
    });
}

function eventLines(events: Schemas['AuditEvent'][], verbose = false): string[] {
  if (events.length === 0) return ['No changes match.'];
  const rows = events.map(({ at, actor, type, name, version }) => [at, actor.name, type, name, version]);
  return table([['TIME', 'ACTOR', 'EVENT', 'NAME', 'VERSION'], ...rows]).flatMap((line, index) => {
    const event = verbose ? events[index - 1] : undefined;
    return event ? [line, ...indent(changeLines({ path: '', before: event.before, after: event.after }))] : [line];
  });
}

function readLines(reads: Schemas['Read'][]): string[] {
  if (reads.length === 0) return ['No searches or discoveries match.'];
  const rows = reads.map(({ at, actor, type, query, servers }) => {
    const asked = query === undefined ? '' : `${JSON.stringify(query)}: `;
    return [at, actor.name, type, asked + (servers.join(', ') || 'nothing')];
  });
  return table([['TIME', 'ACTOR', 'READ', 'RETURNED'], ...rows]);
}
