import type { Command } from 'commander';
import type { Query } from '../../client/index.js';
import { positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { count, type Format, section, show, table } from '../output/text.js';

export function learnedCommand(program: Command): void {
  const learned = program.command('learned').description('see or forget what search has learned from feedback');

  learned
    .command('show', { isDefault: true })
    .description('count the learned goals, by server and by caller')
    .option('-n, --limit <number>', 'rows in each list: 20 unless given', positiveInteger)
    .action(async ({ json, limit }: Format & { limit?: number }) => {
      show({ json }, await connect().getLearned({ limit }), ({ on, counts, servers, callers }) => [
        `${count(counts.goals, 'goal')} for ${count(counts.servers, 'server')}, from ${count(counts.callers, 'caller')}.`,
        ...(on ? [] : ['Learning is off, so none of them is used.']),
        ...section('Servers with the most', table(servers.map(({ serverId, goals }) => [goals, serverId]))),
        ...section(
          'Callers with the most',
          table(callers.map(({ caller, goals, weight }) => [goals, caller.name, caller.id, `weight ${weight}`])),
        ),
      ]);
    });

  learned
    .command('forget')
    .description('forget the goals of a server, of a caller, or of both together')
    .option('--server <name>', '* stands for anything')
    .option('--caller <id>')
    .action(async ({ json, ...query }: Format & Query<'forgetLearned'>) => {
      show({ json }, await connect().forgetLearned(query), ({ forgotten }) => [`Forgot ${count(forgotten, 'goal')}.`]);
    });
}
