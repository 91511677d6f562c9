import type { Command } from 'commander';
import { count, type Format, show } from '../output/text.js';

export function restoreCommand(program: Command): void {
  program
    .command('restore')
    .description('load a backup into the empty database that `serve` would use, while nothing runs on it')
    .argument('<file>', 'from `lookout backup`')
    .action(async (file: string, options: Format) => {
      const [{ restoreBackup }, { readSettings }] = await Promise.all([
        import('../../server/restore.js'),
        import('../../server/settings.js'),
      ]);
      show(options, await restoreBackup(readSettings(), file), ({ database, takenAt, servers, versions }) => [
        `Restored ${count(servers, 'server')} in ${count(versions, 'version')}, as of ${takenAt}, into the ${database} database.`,
      ]);
    });
}
