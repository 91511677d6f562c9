import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { list } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { decideOffers, type OfferChange, type OfferOptions, withOfferFlags } from '../offer-decisions.js';
import { differenceLines, findingLines, whyUnseen } from '../output/changes.js';
import { holdText } from '../output/entry.js';
import { sourcesOf } from '../output/review.js';
import { indent, section, show } from '../output/text.js';
import { collect } from '../paging.js';

type Options = OfferOptions & { accept?: string[]; block?: string[] };

const hasDrifted = ({ drift }: Schemas['RemoteReport']): boolean => drift !== 'none';

export function driftCommand(program: Command): void {
  withOfferFlags(program.command('drift'))
    .description('show how live servers differ from what was approved')
    .argument('[pattern]', 'a name in which * stands for anything')
    .option('--accept <tools>', 'with one name: approve these as they are now, and leave the rest', list)
    .option('--block <tools>', 'with one name: block these', list)
    .action(async (pattern: string | undefined, { accept = [], block = [], ...options }: Options) => {
      const changes: OfferChange[] = [
        ...block.map((name) => ({ name, status: 'blocked' as const })),
        ...accept.map((name) => ({ name, status: 'approved' as const })),
      ];
      if (changes.length > 0) {
        if (!pattern || pattern.includes('*')) throw new Failure('--accept and --block go with one name');
        const both = accept.find((name) => block.includes(name));
        if (both) throw new Failure(`${both} cannot be both accepted and blocked`);
        return decideOffers(connect(), pattern, changes, options);
      }
      // Not only the kind `drift`: a version whose revision waits can have drifted too.
      const waiting = await collect(connect().iterateReviews({ pattern }));
      const reviews = waiting.filter((review) => review.trust === 'approved' && sourcesOf(review).some(hasDrifted));
      const names = await collect(connect().iterateNames({ pattern }));
      const unseen = names.filter(({ latestVersion }) => latestVersion).flatMap(unseenIn);
      show(options, { reviews, unseen }, () => [
        ...(reviews.length > 0
          ? reviews.flatMap(driftLines).slice(1)
          : [unseen.length > 0 ? 'No drift in what has been seen.' : 'No drift.']),
        ...section('Not known', unseenLines(unseen)),
      ]);
    });
}

type Unseen = Pick<Schemas['NameState'], 'name' | 'health'> & { url?: string };

function unseenIn({ name, health, unseenRemotes = [] }: Schemas['NameState']): Unseen[] {
  if (unseenRemotes.length > 0) return unseenRemotes.map(({ url, status }) => ({ name, url, health: { status } }));
  return health.status === 'ok' ? [] : [{ name, health }];
}

const UNSEEN_SHOWN = 20;

const unseenLines = (unseen: Unseen[]): string[] => [
  ...unseen
    .slice(0, UNSEEN_SHOWN)
    .map(({ name, url, health }) => `${name}: ${whyUnseen(health)}${url ? ` (${url})` : ''}`),
  ...(unseen.length > UNSEEN_SHOWN ? [`and ${unseen.length - UNSEEN_SHOWN} more, which --json lists`] : []),
];

function driftLines(review: Schemas['Review']): string[] {
  const { name, version, kind, digest, hold } = review;
  const remoteLines = sourcesOf(review)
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
        ? `To accept exactly this, pass --digest ${digest} to \`lookout review approve\`, or for single tools with --accept or --block here.`
        : 'A revision waits as well: see `lookout review show`.',
    ]),
  ];
}
