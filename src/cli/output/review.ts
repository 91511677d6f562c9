import type { Schemas } from '../../client/index.js';
import { NOUNS } from '../../offers/forms.js';
import { changeLines, findingLines, jsonLines, remoteSection } from './changes.js';
import { accessText, advisoriesText, blockText, holdsText, sharedRemoteLine } from './entry.js';
import { count, fields, indent, section, table, yesNo } from './text.js';

type Review = Schemas['Review'];

export const sourcesOf = ({ remotes, packages }: Review): Schemas['RemoteReport'][] => [...remotes, ...packages];

export const findingsOf = (review: Review): Schemas['Finding'][] => [
  ...review.findings,
  ...sourcesOf(review).flatMap(({ findings }) => findings),
];

/** Accepted with the version, while their tools were blocked. An unblock would let that text through. */
function findingsInBlocked(review: Review): Schemas['Finding'][] {
  const open = new Set(findingsOf(review).map(({ id }) => id));
  return review.offers.flatMap(({ findings = [] }) => findings.filter(({ id }) => !open.has(id)));
}

export function queueLines(reviews: Review[]): string[] {
  if (reviews.length === 0) return ['Nothing waits for review.'];
  const rows = reviews.map((review) => {
    const findings = findingsOf(review).length;
    const warnings = review.warnings.length + review.cautions.length;
    const notes = [
      findings > 0 && count(findings, 'finding'),
      warnings > 0 && count(warnings, 'warning'),
      review.sharedRemotes.length > 0 && 'shared URL',
      review.block && 'blocked',
      review.advisories?.some(({ advisories }) => advisories.length > 0) && 'advisories',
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

function offerRow(offer: Schemas['OfferReview']): string[] {
  const { kind, name, status, seen, drift, findings, personal, groups, decidedBy, reason } = offer;
  const notes = [
    drift !== 'none' && `${drift} drift`,
    !seen && 'not seen',
    personal && 'shown to personal accounts only',
    findings && count(findings.length, 'finding'),
    groups && `for ${groups.join(', ')} only`,
    decidedBy && `by ${decidedBy}${reason ? ` (${reason})` : ''}`,
  ];
  return [name, NOUNS[kind], status, notes.filter(Boolean).join('; ')];
}

const advisoryLines = ({ package: url, status, reason, advisories }: Schemas['AdvisoryCheck']): string[] => [
  `${url}: ${advisoriesText(
    status,
    advisories.map(({ id }) => id),
  )}${reason ? ` (${reason})` : ''}`,
  ...indent(advisories.map(({ id, summary = '', malicious }) => `${id}${malicious ? ', malicious' : ''}: ${summary}`)),
];

export function reviewLines(review: Review): string[] {
  return [
    ...fields({
      Name: review.name,
      Version: review.version,
      Waiting: review.kind === 'settled' ? 'nothing' : review.kind,
      Trust: review.trust,
      Reason: review.reason,
      Production: yesNo(review.productionApproved),
      Hold: holdsText(review.holds),
      Blocked: review.block && blockText(review.block),
      Contact: review.contact,
      Access: accessText(review.access),
      Submitted: review.submittedAt,
      By: review.authors,
      'Mirrored from': review.upstream,
    }),
    ...section('Findings', [...review.findings, ...findingsInBlocked(review)].flatMap(findingLines)),
    ...section('Warnings', [...review.cautions, ...review.warnings, ...review.sharedRemotes.map(sharedRemoteLine)]),
    ...section('Why no rule approved it', review.unmetRules ?? []),
    ...section('Advisories', (review.advisories ?? []).flatMap(advisoryLines)),
    ...(review.baseVersion && review.kind !== 'settled'
      ? section(`Changes since ${review.baseVersion}`, review.changes.flatMap(changeLines))
      : [...section('server.json', jsonLines(review.server)), ...section('Synopsis', jsonLines(review.synopsis))]),
    ...sourcesOf(review).flatMap(remoteLines),
    ...section('Tools, prompts and resource templates', table(review.offers.map(offerRow))),
    '',
    `To decide on exactly this, pass --digest ${review.digest}`,
  ];
}
