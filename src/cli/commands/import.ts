import type { Command } from 'commander';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { importBatch, inBatches } from '../import/batches.js';
import { EARLIER_EXPORT_NOTICE, withEarlierBlocks } from '../import/earlier-exports.js';
import { type Found, findFiles, readEntries } from '../import/files.js';
import { type ImportOptions, ImportReport } from '../import/report.js';
import { labelOf } from '../json-text.js';
import { startProgress } from '../output/progress.js';
import { count, warn } from '../output/text.js';

export function importCommand(program: Command): void {
  program
    .command('import')
    .description('load server.json files, arrays, JSON Lines, saved API pages or an export')
    .argument('[paths...]', 'files and folders; standard input for - or none')
    .option('--dry-run', 'report what would happen, and store nothing')
    .option('-v, --verbose', 'list each repair, and each entry that waits for review')
    .action(runImport);
}

async function runImport(paths: string[], options: ImportOptions): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY) throw new Failure('Name a file or a folder, or pipe entries in');
  const client = connect();
  const files = await findFiles(paths.length > 0 ? paths : ['-']);
  const totalBytes = files.reduce((sum, { bytes }) => sum + (bytes ?? Number.NaN), 0);
  const progress = await startProgress(totalBytes || undefined, !options.json);
  const report = new ImportReport(options);

  let isEarlierExport = false;
  const noteEarlier = (): void => {
    isEarlierExport = true;
  };
  let bytesRead = 0;
  async function* entries(): AsyncGenerator<Found> {
    for (const { file } of files) {
      yield* readEntries(file, (bytes) => {
        bytesRead += bytes;
      });
    }
  }

  try {
    for await (const batch of inBatches(withEarlierBlocks(entries(), noteEarlier))) {
      const outcomes = await importBatch(client, batch, options.dryRun ?? false);
      progress.print(outcomes.flatMap((outcome) => report.add(outcome)));
      progress.update(bytesRead, report.totals.read);
    }
  } finally {
    progress.stop();
    await report.finish();
    if (isEarlierExport) warn(EARLIER_EXPORT_NOTICE);
  }

  const { read, refused } = report.totals;
  if (refused > 0) throw new Failure(`${count(refused, 'entry was', 'entries were')} refused`);
  if (report.conflicts > 0)
    throw new Failure(`The access of ${count(report.conflicts, 'entry', 'entries')} was not applied`);
  if (read === 0) throw new Failure(`Found no entries in ${paths.map(labelOf).join(', ') || labelOf('-')}`);
}
