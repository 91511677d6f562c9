import type { Command } from 'commander';
import { type LookoutClient, LookoutError, type Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { count, type Format, show } from '../output/text.js';

type Check = Schemas['Check'];

const REMEDIES: Partial<Record<LookoutError['code'], string>> = {
  unreachable: 'Start it with `lookout serve`, which names any bad setting, or set LOOKOUT_URL.',
  timeout: 'Look at its log, and at any proxy in between.',
  bad_response: 'Set LOOKOUT_URL to the registry itself, and let any proxy pass its answers unchanged.',
  unavailable:
    'If this lasts and no cause is named, check that PostgreSQL is running and that DATABASE_URL reaches it.',
  unauthenticated: 'Set LOOKOUT_KEY to an admin key.',
  forbidden: 'Set LOOKOUT_KEY to an admin key.',
};

async function examine(client: LookoutClient): Promise<Check[]> {
  try {
    await client.getReadiness();
    const { checks } = await client.diagnose();
    return [{ subject: 'Registry', result: 'ok', finding: `Ready at ${client.url}` }, ...checks];
  } catch (error) {
    if (!(error instanceof LookoutError)) throw error;
    return [{ subject: 'Registry', result: 'failure', finding: error.message, remedy: REMEDIES[error.code] }];
  }
}

export function doctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check a deployment, and say what to mend')
    .option('--strict', 'fail on warnings too')
    .action(async (options: Format & { strict?: boolean }) => {
      const checks = await examine(connect({ timeoutMs: 20_000 }));
      const tally = (result: Check['result']): number => checks.filter((check) => check.result === result).length;
      show(options, { checks }, () => [
        ...checks.flatMap(({ subject, result, finding, remedy }) => [
          `${result.padEnd(8)} ${subject}: ${finding}`,
          ...(remedy ? [`${''.padEnd(8)} ${remedy}`] : []),
        ]),
        '',
        `${count(tally('failure'), 'failure')}, ${count(tally('warning'), 'warning')}.`,
      ]);
      if (tally('failure') > 0 || (options.strict && tally('warning') > 0)) process.exitCode = 1;
    });
}
