import type { Command } from 'commander';
import { connect } from '../connection.js';
import { count, type Format, inertJson, show, stream } from '../output/text.js';
import { writeWhole } from '../whole-file.js';

export function exportCommand(program: Command): void {
  program
    .command('export')
    .description('write every version, with its synopsis, trust and access, as JSON Lines')
    .argument('[file]', 'standard output for - or none', '-')
    .action(async (file: string, options: Format) => {
      const client = connect();
      let versions = 0;
      async function* lines(): AsyncGenerator<string> {
        for await (const entry of client.iterateExport()) {
          versions++;
          yield `${inertJson(entry)}\n`;
        }
      }
      if (file === '-') {
        for await (const line of lines()) if (!(await stream(line))) break;
        return;
      }
      await writeWhole(file, lines());
      show(options, { file, versions }, () => [`Exported ${count(versions, 'version')} to ${file}.`]);
    });
}
