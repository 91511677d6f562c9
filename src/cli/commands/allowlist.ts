import { type Command, Option } from 'commander';
import { inertJson } from '../../domain/text.js';
import { PRODUCTS, type Product } from '../../launch/allow-lists.js';
import { connect } from '../connection.js';
import { type Format, show, warn } from '../output/text.js';

export function allowlistCommand(program: Command): void {
  program
    .command('allowlist')
    .description("print a product's managed list of the servers that are served to you")
    .addOption(new Option('--for <product>').choices(PRODUCTS).makeOptionMandatory())
    .option('--collection <id>', 'only the servers of this collection')
    .option('--direct', 'without the hosted gateway')
    .addOption(
      new Option('--gateway', 'leave out the remotes that the hosted gateway does not serve').conflicts('direct'),
    )
    .action(async (options: Format & { for: Product; collection?: string; direct?: boolean; gateway?: boolean }) => {
      const { collection, direct, gateway } = options;
      const { list, leftOut } = await connect().getAllowListReport(options.for, { collection, direct, gateway });
      // Standard output is the product's file, with --json too.
      show({ json: true }, list, () => []);
      if (options.json) process.stderr.write(`${inertJson({ leftOut })}\n`);
      else
        warn(
          leftOut.map(
            ({ name, version, source, reason }) => `Left out: ${[name, version, source].join(' ').trim()}. ${reason}.`,
          ),
        );
    });
}
