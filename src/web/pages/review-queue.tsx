import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LookoutError, type Schemas } from '../../client/index.js';
import { useDraft } from '../kept.js';
import { useAction, usePages } from '../loading.js';
import { AlsoWaiting } from '../parts/also-waiting.js';
import { TextField } from '../parts/fields.js';
import { Filters, NoMatch, serverIn } from '../parts/filters.js';
import { FirstStepsOr } from '../parts/first-steps.js';
import { Heading, Table } from '../parts/layout.js';
import { Authors, advisoriesOf, awaitsAdvisories, findingsOf, ReviewBadges } from '../parts/review-badges.js';
import { Empty, Failure, Loaded, Outcome } from '../parts/states.js';
import { Time } from '../parts/text.js';
import { href, type Route } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { counted, whoSees } from '../words.js';

type Review = Schemas['Review'];

const KINDS = { '': 'Anything', version: 'New versions', revision: 'Edits', drift: 'Drift', renewal: 'Due again' };
const FILTERS = { name: { label: 'Server' }, kind: { label: 'What waits', options: KINDS } };

export const queueFilter = (
  query: URLSearchParams,
): { pattern?: string; kind?: Exclude<Review['kind'], 'settled'> } => ({
  pattern: serverIn(query),
  kind: (query.get('kind') as 'version' | null) ?? undefined,
});

type Choice = Pick<Review, 'name' | 'version' | 'digest' | 'access'>;

const choiceOf = ({ name, version, digest, access }: Review): Choice => ({ name, version, digest, access });

const labelOf = ({ name, version }: Choice): string => `${name} ${version}`;

/** Drift, findings, advisories, holds, blocks and what follows a refusal are decided only on the page that shows them. */
const isRoutine = (review: Review): boolean =>
  (review.kind === 'version' || review.kind === 'revision') &&
  findingsOf(review).length === 0 &&
  advisoriesOf(review).length === 0 &&
  !awaitsAdvisories(review) &&
  !review.hold &&
  !review.block &&
  !review.followsRevocation &&
  !review.earlierRejection &&
  review.offers.every(({ drift }) => drift !== 'major' || !review.baseVersion);

/** `chosen` are the reviews as they were when ticked, so one that has changed since is refused. */
function BulkDecision({ chosen, onDone }: { chosen: Choice[]; onDone(undecided: Choice[]): void }): JSX.Element {
  const { client } = useSession();
  const [reason, setReason] = useDraft('reason for several', '');
  const [outcome, setOutcome] = useState<string>();
  const { busy, error, run } = useAction();
  async function decideAll(status: 'approved' | 'rejected'): Promise<void> {
    const refusals: Error[] = [];
    let [decided, left] = [0, [] as Choice[]];
    for (const [index, review] of chosen.entries()) {
      const { name, version, digest } = review;
      const access = status === 'approved' ? review.access : undefined;
      try {
        await client.setTrust(name, version, { status, access, digest, reason: reason.trim() || undefined });
        decided++;
      } catch (error) {
        const isOutage = !(error instanceof LookoutError && error.status && error.status < 500);
        if (isOutage) left = chosen.slice(index);
        const what = isOutage ? `${counted(left.length, 'item')}, still chosen` : labelOf(review);
        refusals.push(new Error(`Not ${status}: ${what}. ${(error as Error).message}.`));
        if (isOutage) break;
      }
    }
    setOutcome(decided > 0 ? `${decided} of ${chosen.length} ${status}.` : undefined);
    onDone(left);
    if (refusals.length > 0) throw new AggregateError(refusals);
    setReason('');
  }
  const audiences = [...new Set(chosen.map(({ access }) => whoSees(access)))].join('; or by ');
  const amount = counted(chosen.length, 'item');
  return (
    <>
      <Outcome text={outcome} />
      <Failure error={error} />
      {chosen.length > 0 && (
        <div class="row panel bulk">
          <TextField label="Reason, for the owners and the audit trail" value={reason} onChange={setReason} />
          <button
            type="button"
            class="primary"
            disabled={busy}
            onClick={() => run(() => decideAll('approved'), `Approve ${amount}, to be seen by ${audiences}?`)}
          >
            Approve {amount}
          </button>
          <button
            type="button"
            class="danger"
            disabled={busy}
            onClick={() =>
              run(
                () => decideAll('rejected'),
                `Reject ${amount}${reason.trim() ? '' : ', with no reason for the owners'}?`,
              )
            }
          >
            Reject {amount}
          </button>
        </div>
      )}
    </>
  );
}

export function ReviewQueue(route: Route): JSX.Element {
  const session = useSession();
  const { query } = route;
  const [ticked, setTicked] = useDraft<Choice[]>('chosen reviews', []);
  const queue = usePages(`queue ${query}`, async (cursor, signal) => {
    const { reviews, metadata, total } = await session.client.listReviews(
      { ...queueFilter(query), cursor, limit: 50 },
      { signal },
    );
    return [reviews, metadata.nextCursor, total];
  });
  const choosable = hasRole(session, 'reviewer') ? (queue.value ?? []).filter(isRoutine) : [];
  const chosen = ticked.filter((one) => choosable.some((other) => labelOf(one) === labelOf(other)));
  function rowOf(review: Review): JSX.Element[] {
    const others = chosen.filter((one) => labelOf(one) !== labelOf(review));
    const isChosen = others.length < chosen.length;
    return [
      <span class="choice">
        {choosable.includes(review) && (
          <input
            type="checkbox"
            aria-label={`Choose ${labelOf(review)}`}
            checked={isChosen}
            onChange={() => setTicked(isChosen ? others : [...others, choiceOf(review)])}
          />
        )}
        <a href={href(['review', review.name, review.version], query)}>{labelOf(review)}</a>
      </span>,
      <div class="badges">
        <ReviewBadges of={review} />
      </div>,
      <Authors of={review} />,
      <Time at={review.submittedAt} />,
    ];
  }
  function done(undecided: Choice[]): void {
    setTicked(undecided);
    queue.reload();
  }
  const nothing = (
    <>
      <Empty title="Nothing waits for review">New versions, edits and drifted tools appear here.</Empty>
      <FirstStepsOr />
    </>
  );
  return (
    <>
      <Heading title={hasRole(session, 'reviewer') ? 'Review' : 'In review'}>
        <span class="muted" role="status">
          {queue.total !== undefined &&
            `${queue.total.toLocaleString('en')} ${query.size > 0 ? 'matching' : 'waiting'}`}
        </span>
        {choosable.length > 1 && (
          <button type="button" class="end" onClick={() => setTicked(chosen.length > 0 ? [] : choosable.map(choiceOf))}>
            {chosen.length > 0 ? 'Choose none' : `Choose the ${choosable.length} routine ones shown`}
          </button>
        )}
      </Heading>
      <AlsoWaiting />
      <div class="panel">
        <Filters route={route} filters={FILTERS} reload={queue.reload} />
        <Loaded from={queue}>
          {(reviews) => {
            if (reviews.length === 0) return query.size > 0 ? <NoMatch route={route} /> : nothing;
            return <Table columns={['Server', 'What waits', 'From', 'Submitted']} rows={reviews.map(rowOf)} />;
          }}
        </Loaded>
      </div>
      <BulkDecision chosen={chosen} onDone={done} />
    </>
  );
}
