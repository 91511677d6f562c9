import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { LookoutError } from '../../client/index.js';
import { connect } from '../connection.js';
import { count, type Format, show } from '../output/text.js';
import { writeWhole } from '../whole-file.js';

/** The registry writes the whole backup before it sends the first byte. */
const TIMEOUT_MS = 300_000;

export function backupCommand(program: Command): void {
  program
    .command('backup')
    .description('write the whole database, as of one moment, to a file for `restore`')
    .argument('<file>', 'gzipped JSON Lines')
    .action(async (file: string, options: Format) => {
      const client = connect({ timeoutMs: TIMEOUT_MS });
      async function* content(): AsyncGenerator<Uint8Array> {
        const download = await client.getBackup();
        try {
          yield* download;
        } catch (error) {
          throw new LookoutError('unreachable', `The download from ${client.url} broke off`, { cause: error });
        }
      }
      await writeWhole(file, content());
      const { size: bytes } = statSync(file);
      show(options, { file, bytes }, () => [`Wrote ${count(bytes, 'byte')} to ${file}.`]);
    });
}
