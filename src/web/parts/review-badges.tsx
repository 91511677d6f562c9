import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { counted } from '../words.js';
import { AdvisoryBadge, Badge, BlockBadge, DriftBadge, HoldBadge } from './badges.js';
import { Who } from './text.js';

type Review = Schemas['Review'];

export const sourcesOf = ({ remotes, packages }: Review): Schemas['RemoteReport'][] => [...remotes, ...packages];

export const findingsOf = (review: Review): Schemas['Finding'][] => [
  ...review.findings,
  ...sourcesOf(review).flatMap(({ findings }) => findings),
];

export const advisoriesOf = ({ advisories: checks = [] }: Review): string[] => [
  ...new Set(checks.flatMap(({ advisories }) => advisories.map(({ id }) => id))),
];

export const awaitsAdvisories = ({ advisories: checks = [] }: Review): boolean =>
  checks.some(({ status, lasting }) => status === 'not_checked' && !lasting);

export function ReviewBadges({ of: review }: { of: Review }): JSX.Element {
  const findings = findingsOf(review).length;
  const drifts = sourcesOf(review).map(({ drift }) => drift);
  return (
    <>
      {review.kind === 'version' && !review.earlierRejection && (
        <Badge>{review.baseVersion || review.followsRevocation ? 'New version' : 'New server'}</Badge>
      )}
      {review.earlierRejection && <Badge tone="warn">Sent again after a rejection</Badge>}
      {review.followsRevocation && <Badge tone="bad">Follows a revoked version</Badge>}
      {review.kind === 'revision' && <Badge>Edit</Badge>}
      {review.kind === 'renewal' && <Badge>Due for review again</Badge>}
      {review.status === 'deleted' && <Badge tone="bad">Deleted</Badge>}
      {review.status === 'deprecated' && <Badge tone="warn">Deprecated</Badge>}
      {review.editRejected && <Badge tone="bad">Edit rejected</Badge>}
      <BlockBadge block={review.block} />
      <AdvisoryBadge ids={advisoriesOf(review)} />
      {awaitsAdvisories(review) && <Badge tone="warn">Advisories not checked</Badge>}
      <DriftBadge drift={drifts.includes('major') ? 'major' : drifts.find((drift) => drift === 'minor')} />
      <HoldBadge hold={review.hold} />
      {findings > 0 && <Badge tone="bad">{counted(findings, 'finding')}</Badge>}
      {review.sharedRemotes.length > 0 && <Badge tone="warn">Shared URL</Badge>}
    </>
  );
}

export const Authors = ({ of: { upstream, writtenBy = [] } }: { of: Review }): JSX.Element =>
  upstream ? (
    <bdi>{upstream}</bdi>
  ) : (
    <span>{writtenBy.map((author, index) => [index > 0 && ', ', <Who is={author} />])}</span>
  );
