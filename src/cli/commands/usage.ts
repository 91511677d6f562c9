import { type Command, Option } from 'commander';
import type { Query, Schemas } from '../../client/index.js';
import { pastTime, positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { judgementText } from '../output/rules.js';
import { count, type Format, section, show, table, warn } from '../output/text.js';
import { collect } from '../paging.js';

type Options = Format & Query<'getUsage'> & { rule?: string; limit: number; calls?: boolean; unused?: boolean };

const COLUMNS = ['CALLS', 'FAILED', 'REFUSED', 'MEAN MS', 'LAST'];

const more = (shown: unknown[], total: number): string[] =>
  total > shown.length ? [`And ${total - shown.length} more. Pass --limit to see them.`] : [];

function tallies<Row extends Schemas['UsageTally']>(
  title: string,
  rows: Row[],
  total: number,
  labels: (row: Row) => string[],
): string[] {
  const cells = rows.map((row) => [row.calls, row.failed, row.refused, row.meanMs, row.lastAt, ...labels(row)]);
  return rows.length > 0 ? section(title, [...table([COLUMNS, ...cells]), ...more(rows, total)]) : [];
}

function usageLines({ total, since, servers, tools, callers, counts }: Schemas['Usage']): string[] {
  return [
    `${count(total.calls, 'call')} by ${count(total.callers, 'caller')} since ${since}.`,
    ...tallies('By server', servers, counts.servers, ({ serverId }) => [serverId]),
    ...tallies('By tool', tools, counts.tools, ({ serverId, tool }) => [serverId, tool]),
    ...tallies('By caller', callers, counts.callers, ({ caller }) => [caller.name, caller.id]),
  ];
}

const unusedLines = ({ since, unused, counts }: Schemas['Usage']): string[] => [
  ...(unused.length === 0
    ? [`Nothing that the gateway serves has gone unused since ${since}.`]
    : [
        `Not called since ${since}:`,
        ...table(unused.map(({ serverId, tool = '(all of it)' }) => [serverId, tool])),
        ...more(unused, counts.unused),
      ]),
  ...(counts.notAdmitted
    ? [`Left out: ${count(counts.notAdmitted, 'server')} that no rule of gateway.allow names.`]
    : []),
];

const callLines = ({ calls }: { calls: Schemas['Call'][] }): string[] =>
  calls.length === 0
    ? ['No calls match.']
    : table([
        ['TIME', 'CALLER', 'CLIENT', 'SERVER', 'USED', 'OUTCOME', 'MS', 'RULES'],
        ...calls.map(
          ({ at, caller, client, serverId, method, tool, uri, outcome, reason, ms, judgement, reported }) => [
            at,
            caller.name,
            reported ? `${client?.name ?? 'unnamed'} (own word)` : client?.name,
            serverId,
            tool ?? uri ?? method,
            reason ? `${outcome}: ${reason}` : outcome,
            ms,
            judgement && judgementText(judgement),
          ],
        ),
      ]);

export function usageCommand(program: Command): void {
  program
    .command('usage')
    .description('count the calls through the gateways')
    .option('--server <name>', 'only this server; * stands for anything')
    .option('--tool <name>', 'likewise')
    .option('--caller <caller>', "a key's id or name, or a token's subject")
    .option('--since <time>', 'a date, a time, or a span such as 24h; 30d unless given', pastTime)
    .option('--until <time>', 'likewise', pastTime)
    .option('--unused', 'list what nobody has called')
    .addOption(new Option('--calls', 'list each call, newest first').conflicts('unused'))
    .addOption(
      new Option('--rule <id>', "list the calls that it matched; '*' for all that a rule matched or found anything in")
        .implies({ calls: true })
        .conflicts('unused'),
    )
    .option('-n, --limit <number>', 'rows in each list', positiveInteger, 20)
    .action(async ({ json, calls, unused, ...query }: Options) => {
      const client = connect();
      if (calls) {
        const found = await collect(client.iterateCalls(query), query.limit + 1);
        if (found.length > query.limit && !json) warn([`These are the newest ${query.limit}. Pass --limit for more.`]);
        return show({ json }, { calls: found.slice(0, query.limit) }, callLines);
      }
      const usage = await client.getUsage(query);
      if (!usage.gatewayOn && !json) warn(['The hosted gateway is off on this replica.']);
      show({ json }, usage, unused && usage.gatewayOn ? unusedLines : usageLines);
    });
}
