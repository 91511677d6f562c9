import type { Command } from 'commander';
import { inertJson } from '../../domain/text.js';
import { connect } from '../connection.js';
import { count, type Format, show, stream } from '../output/text.js';
import { writeWhole } from '../whole-file.js';

export function exportCommand(program: Command): void {
  program
    .command('export')
    .description(
      'write every version, with its synopsis, trust, access and pins, and the package blocks, as JSON Lines',
    )
    .argument('[file]', 'standard output for - or none', '-')
    .action(async (file: string, options: Format) => {
      const client = connect();
      let versions = 0;
      let blocks = 0;
      async function* lines(): AsyncGenerator<string> {
        let cursor: string | undefined;
        do {
          const { packageBlocks = [], servers, metadata } = await client.exportEntries({ limit: 100, cursor });
          for (const packageBlock of packageBlocks) yield `${inertJson({ packageBlock })}\n`;
          for (const entry of servers) yield `${inertJson(entry)}\n`;
          blocks += packageBlocks.length;
          versions += servers.length;
          cursor = metadata.nextCursor;
        } while (cursor);
      }
      if (file === '-') {
        for await (const line of lines()) if (!(await stream(line))) break;
        return;
      }
      await writeWhole(file, lines());
      const also = blocks > 0 ? ` and ${count(blocks, 'package block')}` : '';
      show(options, { file, versions, packageBlocks: blocks }, () => [
        `Exported ${count(versions, 'version')}${also} to ${file}.`,
      ]);
    });
}
