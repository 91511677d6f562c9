import type { Command } from 'commander';
import { positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { type Format, show, table } from '../output/text.js';

export function unmetCommand(program: Command): void {
  program
    .command('unmet')
    .description('list the goals that most often found no server that fits')
    .option('--days <number>', 'how far back to look: 30 unless given', positiveInteger)
    .option('-n, --limit <number>', 'how many goals: 20 unless given, 100 at most', positiveInteger)
    .action(async (options: Format & { days?: number; limit?: number }) => {
      const { keepsGoals } = await connect().getLearned({ limit: 1 });
      show(options, await connect().listUnmetGoals({ days: options.days, limit: options.limit }), ({ goals, more }) => {
        if (goals.length === 0)
          return [
            !keepsGoals
              ? 'Goals are not recorded, since readLog.keepQueries is off.'
              : 'No goal that found nothing is on record.',
          ];
        const rows = goals.flatMap(({ count, callers, query, otherWordings = [] }) => [
          [count, callers, query],
          ...otherWordings.map((text) => ['', '', `  ${text}`]),
        ]);
        return [
          ...table([['TIMES', 'CALLERS', 'GOAL'], ...rows]),
          ...(more ? ['There are more. Pass --limit to see them.'] : []),
        ];
      });
    });
}
