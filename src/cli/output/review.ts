import type { Schemas } from '../../client/index.js';
import { changeLines, findingLines, jsonLines, remoteSection } from './changes.js';
import { accessText, holdText, sharedRemoteLine } from './entry.js';
import { count, fields, indent, section, table, yesNo } from './text.js';

type Review = Schemas['Review'];

export const findingsOf = (review: Review): Schemas['Finding'][] => [
  ...review.findings,
  ...review.remotes.flatMap(({ findings }) => findings),
];

export function queueLines(reviews: Review[]): string[] {
  if (reviews.length === 0) return ['Nothing waits for review.'];
  const rows = reviews.map((review) => {
    const findings = findingsOf(review).length;
    const notes = [
      findings > 0 && count(findings, 'finding'),
      review.warnings.length > 0 && count(review.warnings.length, 'warning'),
      review.sharedRemotes.length > 0 && 'shared URL',
      review.hold?.status,
    ];
    const { name, version, kind, submittedAt, authors } = review;
    return [name, version, kind, submittedAt, authors.join(', '), notes.filter(Boolean).join(', ')];
  });
  return table([['NAME', 'VERSION', 'KIND', 'SUBMITTED', 'BY', 'NOTES'], ...rows]);
}

/** A first approval pins all that a remote shows, so all of it is printed. Later ones have the differences. */
function remoteLines(remote: Schemas['RemoteReport']): string[] {
  const unpinned = remote.pinned ? [] : jsonLines(remote.observation);
  return remoteSection(remote, unpinned.length > 0 ? ['Approval pins:', ...indent(unpinned)] : []);
}

export function reviewLines(review: Review): string[] {
  return [
    ...fields({
      Name: review.name,
      Version: review.version,
      Waiting: review.kind === 'settled' ? 'nothing' : review.kind,
      Trust: review.trust,
      Reason: review.reason,
      Production: yesNo(review.productionApproved),
      Hold: holdText(review.hold),
      Access: accessText(review.access),
      Submitted: review.submittedAt,
      By: review.authors,
      'Mirrored from': review.upstream,
    }),
    ...section('Findings', review.findings.flatMap(findingLines)),
    ...section('Warnings', [...review.warnings, ...review.sharedRemotes.map(sharedRemoteLine)]),
    ...(review.baseVersion && review.kind !== 'settled'
      ? section(`Changes since ${review.baseVersion}`, review.changes.flatMap(changeLines))
      : [...section('server.json', jsonLines(review.server)), ...section('Synopsis', jsonLines(review.synopsis))]),
    ...review.remotes.flatMap(remoteLines),
    '',
    `To decide on exactly this, pass --digest ${review.digest}`,
  ];
}
