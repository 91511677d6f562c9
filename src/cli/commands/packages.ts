import { Argument, type Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { blockText } from '../output/entry.js';
import { count, type Format, indent, show, table } from '../output/text.js';

type Request = Schemas['PackageBlockRequest'];

const coverageLines = ({ block, names, releases }: Schemas['PackageBlockResult']): string[] => [
  `Blocked ${blockText(block)} as ${block.id}. It is used by ${count(names.length, 'name')}.`,
  ...indent(names),
  ...(block.readAs ? [`Read as: ${block.readAs}`] : []),
  ...(releases
    ? [
        `Known releases that it covers: ${releases.covered.join(', ') || 'none'}`,
        `Known releases that it leaves: ${releases.others.join(', ') || 'none'}`,
      ]
    : []),
];

export function packagesCommand(program: Command): void {
  const packages = program.command('packages').description('block packages, and lift blocks');

  packages
    .command('block')
    .description('stop serving every version that uses a package, now or later')
    .addArgument(new Argument('<registry>').choices(['npm', 'pypi', 'nuget', 'oci', 'mcpb', 'cargo']))
    .argument('<name>')
    .argument('[versions]', "such as '1.4.0, 1.4.1', '>=1.2.0, <1.4.1' or '[1.2,1.4.1)'; all unless given")
    .option('--reason <text>', 'for the owners and the audit trail')
    .action(
      async (
        registryType: Request['registryType'],
        identifier: string,
        versions: string | undefined,
        { json, reason }: Format & { reason?: string },
      ) => {
        show({ json }, await connect().blockPackage({ registryType, identifier, versions, reason }), coverageLines);
      },
    );

  packages
    .command('list')
    .description('list the blocks')
    .action(async (options: Format) => {
      show(options, await connect().listPackageBlocks(), ({ blocks }) =>
        blocks.length > 0
          ? [
              ...table([
                ['ID', 'PACKAGE', 'READ AS', 'BY', 'SINCE'],
                ...blocks.map((block) => [
                  block.id,
                  blockText(block),
                  block.readAs ?? block.versions ?? '*',
                  block.by,
                  block.at,
                ]),
              ]),
              ...blocks.flatMap(({ id, misread }) => (misread ? `${id}: ${misread}` : [])),
            ]
          : ['No package is blocked.'],
      );
    });

  packages
    .command('show')
    .description('list the names and releases that a block covers')
    .argument('<id>', 'from `lookout packages list`')
    .action(async (id: string, options: Format) => show(options, await connect().getPackageBlock(id), coverageLines));

  packages
    .command('lift')
    .description('lift a block')
    .argument('<id>', 'from `lookout packages list`')
    .action(async (id: string, options: Format) => {
      show(options, await connect().liftPackageBlock(id), ({ block, names }) => [
        `Lifted the block on ${blockText(block)}.`,
        ...indent(names),
      ]);
    });
}
