import type { Command } from 'commander';
import { positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { type Format, show, table } from '../output/text.js';

export function unmetCommand(program: Command): void {
  program
    .command('unmet')
    .description('list the goals that most often found nothing')
    .option('--days <number>', 'how far back to look: 30 unless given', positiveInteger)
    .option('-n, --limit <number>', 'how many goals: 20 unless given, 100 at most', positiveInteger)
    .action(async (options: Format & { days?: number; limit?: number }) => {
      show(options, await connect().listUnmetGoals({ days: options.days, limit: options.limit }), ({ goals }) =>
        goals.length > 0
          ? table([['TIMES', 'CALLERS', 'GOAL'], ...goals.map(({ count, callers, query }) => [count, callers, query])])
          : ['No goal that found nothing is on record.'],
      );
    });
}
