import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { differenceLines, findingLines } from '../output/changes.js';
import { holdText } from '../output/entry.js';
import { type Format, indent, show } from '../output/text.js';
import { collect } from '../paging.js';

const hasDrifted = ({ drift }: Schemas['RemoteReport']): boolean => drift !== 'none';

export function driftCommand(program: Command): void {
  program
    .command('drift')
    .description('show how live servers differ from what was approved')
    .argument('[pattern]', 'a name in which * stands for anything')
    .action(async (pattern: string | undefined, options: Format) => {
      // Not only the kind `drift`: a version whose revision waits can have drifted too.
      const waiting = await collect(connect().iterateReviews({ pattern }));
      const reviews = waiting.filter(({ trust, remotes }) => trust === 'approved' && remotes.some(hasDrifted));
      show(options, { reviews }, () => (reviews.length > 0 ? reviews.flatMap(driftLines).slice(1) : ['No drift.']));
    });
}

function driftLines({ name, version, kind, digest, hold, remotes }: Schemas['Review']): string[] {
  const remoteLines = remotes
    .filter(hasDrifted)
    .flatMap(({ url, drift, differences, findings }) => [
      `${url}: ${drift} drift`,
      ...indent([...differences.flatMap(differenceLines), ...findings.flatMap(findingLines)]),
    ]);
  return [
    '',
    `${name} ${version}${hold ? `, on hold: ${holdText(hold)}` : ''}`,
    ...indent([
      ...remoteLines,
      kind === 'drift'
        ? `To accept exactly this, pass --digest ${digest} to \`lookout review approve\`.`
        : 'A revision waits as well: see `lookout review show`.',
    ]),
  ];
}
