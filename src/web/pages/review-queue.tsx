import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { usePages } from '../loading.js';
import { Badge, DriftBadge, HoldBadge } from '../parts/badges.js';
import { Heading, Table } from '../parts/layout.js';
import { Empty, Loaded } from '../parts/states.js';
import { Time } from '../parts/text.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { counted } from '../words.js';

type Review = Schemas['Review'];

export const sourcesOf = ({ remotes, packages }: Review): Schemas['RemoteReport'][] => [...remotes, ...packages];

export const findingsOf = (review: Review): Schemas['Finding'][] => [
  ...review.findings,
  ...sourcesOf(review).flatMap(({ findings }) => findings),
];

export function ReviewBadges({ of: review }: { of: Review }): JSX.Element {
  const findings = findingsOf(review).length;
  const drifts = sourcesOf(review).map(({ drift }) => drift);
  return (
    <>
      {review.kind === 'version' && <Badge>{review.baseVersion ? 'New version' : 'New server'}</Badge>}
      {review.kind === 'revision' && <Badge>Edit</Badge>}
      {review.kind === 'renewal' && <Badge>Due for review again</Badge>}
      {review.block && <Badge tone="bad">Blocked package</Badge>}
      <DriftBadge drift={drifts.includes('major') ? 'major' : drifts.find((drift) => drift === 'minor')} />
      <HoldBadge hold={review.hold} />
      {findings > 0 && <Badge tone="bad">{counted(findings, 'finding')}</Badge>}
      {review.sharedRemotes.length > 0 && <Badge tone="warn">Shared URL</Badge>}
    </>
  );
}

const rowOf = (review: Review): JSX.Element[] => [
  <a href={href(['review', review.name, review.version])}>
    {review.name} {review.version}
  </a>,
  <div class="badges">
    <ReviewBadges of={review} />
  </div>,
  <bdi>{review.upstream ?? review.authors.join(', ')}</bdi>,
  <Time at={review.submittedAt} />,
];

export function ReviewQueue(): JSX.Element {
  const { client } = useSession();
  const queue = usePages('', async (cursor, signal) => {
    const { reviews, metadata } = await client.listReviews({ cursor, limit: 50 }, { signal });
    return [reviews, metadata.nextCursor];
  });
  return (
    <>
      <Heading title="Review" />
      <div class="panel">
        <Loaded from={queue}>
          {(reviews) =>
            reviews.length > 0 ? (
              <Table columns={['Server', 'What waits', 'From', 'Submitted']} rows={reviews.map(rowOf)} />
            ) : (
              <Empty title="Nothing waits for review">New versions, edits and drifted tools appear here.</Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
