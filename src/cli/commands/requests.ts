import { type Command, Option } from 'commander';
import type { Query, Schemas } from '../../client/index.js';
import { futureTime, positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { type Format, show, table } from '../output/text.js';
import { collect } from '../paging.js';

type Decision = Format & Omit<Schemas['AccessRequestDecision'], 'status'>;

const lines = (requests: Schemas['ServerAccessRequest'][]): string[] =>
  requests.length > 0
    ? table([
        ['ID', 'STATUS', 'UNTIL', 'CALLER', 'SERVER', 'REASON', 'ANSWER'],
        ...requests.map((one) => [
          one.id,
          one.status,
          one.until,
          one.caller.name,
          one.serverId,
          one.reason,
          one.answer,
        ]),
      ])
    : ['No requests.'];

export function requestsCommand(program: Command): void {
  const requests = program.command('requests').description('ask for access to a server, and answer those who ask');

  requests
    .command('list')
    .description('list your own requests, and those for the servers that you look after')
    .addOption(new Option('--status <status>').choices(['waiting', 'granted', 'declined', 'ended']))
    .option('--server <name>', 'only this server; * stands for anything')
    .action(async ({ json, ...query }: Format & Query<'listAccessRequests'>) => {
      const found = await collect(connect().iterateAccessRequests(query));
      show({ json }, { requests: found }, () => lines(found));
    });

  requests
    .command('ask')
    .description('ask to call a server through the hosted gateway')
    .argument('<server>')
    .requiredOption('--reason <text>')
    .action(async (server: string, { json, reason }: Format & { reason: string }) =>
      show({ json }, await connect().requestAccess(server, { reason }), (request) => lines([request])),
    );

  const decision = (verb: string, status: Schemas['AccessRequestDecision']['status'], description: string): Command =>
    requests
      .command(verb)
      .description(description)
      .argument('<id>', 'from the list', positiveInteger)
      .option('--answer <text>', 'for whoever asked')
      .action(async (id: number, { json, ...rest }: Decision) =>
        show({ json }, await connect().decideAccessRequest(id, { status, ...rest }), (request) => lines([request])),
      );
  decision('grant', 'granted', 'give access for a time').option(
    '--until <time>',
    'a date, a time or a span; 7d unless given',
    futureTime,
  );
  decision('decline', 'declined', 'say no');
  decision('end', 'ended', 'end a grant early, or take a request back');
}
