import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { isEditable } from '../draft.js';
import { useLimits } from '../limits.js';
import { useAction, useLoad } from '../loading.js';
import { TrustBadge } from '../parts/badges.js';
import { BlockNotice } from '../parts/block-notice.js';
import { Decision, type DecisionProps } from '../parts/decisions.js';
import { Advisories, Decided, Document, EarlierRejection, Findings, RejectedEdit, Source } from '../parts/evidence.js';
import { Heading } from '../parts/layout.js';
import { Offers } from '../parts/offers.js';
import { Retirement } from '../parts/retirement.js';
import { Authors, findingsOf, ReviewBadges, sourcesOf } from '../parts/review-badges.js';
import { Failure, Loaded, Notice } from '../parts/states.js';
import { Revealed, Time, Who } from '../parts/text.js';
import { href, type Route } from '../route.js';
import { hasRole, owns, useSession } from '../session.js';
import { whoSees } from '../words.js';
import { queueFilter } from './review-queue.js';

type Review = Schemas['Review'];

function sourceOfReason({ editRejected, decision, reason }: Review): string {
  if (editRejected) return 'Why the edit was rejected';
  return decision && decision.reason !== reason ? 'An earlier decision' : 'Last decision';
}

const warningsOf = (review: Review): string[] => [
  ...review.holds.map(({ status, reason }) => `On hold, ${status}: ${reason || 'no reason was given'}`),
  ...(review.reason ? [`${sourceOfReason(review)}: ${review.reason}`] : []),
  ...(review.followsRevocation
    ? [
        `Version ${review.followsRevocation.version} was revoked: ${review.followsRevocation.reason ?? 'no reason was given'}`,
      ]
    : []),
  ...review.cautions,
  ...(review.unmetRules ?? []).map((why) => `No rule approved it. ${why}`),
  ...review.warnings,
  ...review.sharedRemotes.map(({ url, names }) => `${url} is also used by ${names.join(', ')}.`),
];

function Overtaken({ seen, now, onShow }: { seen: Review; now: Review; onShow(): void }): JSX.Element {
  const access = now.accessDecision?.at === seen.accessDecision?.at ? undefined : now.accessDecision;
  return (
    <Notice tone="warn">
      <div>
        <p>This has changed since you opened it.</p>
        {now.decision && now.decision.at !== seen.decision?.at && <Decided decision={now.decision} />}
        {now.hold?.status !== seen.hold?.status && (
          <p>{now.hold ? `It is ${now.hold.status} now.` : 'Its hold is lifted.'}</p>
        )}
        {access && (
          <p>
            <Who is={access.by} /> made it visible to {whoSees(now.access)}.
          </p>
        )}
      </div>
      <button type="button" onClick={onShow}>
        Show it as it is now
      </button>
    </Notice>
  );
}

function Details({ review, decide }: Omit<DecisionProps, 'limits'>): JSX.Element {
  const limits = useLimits(review.name);
  return (
    <>
      <div class="badges">
        <TrustBadge status={review.trust} />
        <ReviewBadges of={review} />
        <span class="muted">
          From <Authors of={review} />, <Time at={review.submittedAt} />
          {review.contact && `. Contact: ${review.contact}`}
        </span>
      </div>
      {review.decision && !review.earlierRejection && <Decided decision={{ ...review.decision, reason: undefined }} />}
      <div class="stack">
        <BlockNotice block={review.block} />
        {warningsOf(review).map((warning) => (
          <Notice tone="warn">
            <Revealed text={warning} />
          </Notice>
        ))}
      </div>
      {review.earlierRejection && <EarlierRejection rejection={review.earlierRejection} />}
      {review.rejectedEdit && <RejectedEdit changes={review.rejectedEdit.changes} />}
      {findingsOf(review).length > 0 && <Findings findings={findingsOf(review)} />}
      {review.advisories?.length ? <Advisories checks={review.advisories} /> : undefined}
      <Document review={review} />
      {sourcesOf(review).map((source) => (
        <Source key={source.url} remote={source} />
      ))}
      {review.offers.length > 0 && <Offers key="offers" review={review} decide={decide} limits={limits} />}
      <Decision key="decision" review={review} decide={decide} limits={limits} />
      {!review.upstream && <Retirement key="retirement" review={review} decide={decide} />}
    </>
  );
}

export function ReviewPage({ path: [, name = '', version = ''], query }: Route): JSX.Element {
  const session = useSession();
  const { client } = session;
  const live = useLoad(`${name} ${version}`, (signal) => client.getReview(name, version, { signal }));
  // A decision must rest on what was read, so the page changes only when its reader asks or decides.
  const [seen, setSeen] = useState<Review>();
  if (live.value && live.value !== seen && !live.busy && (!seen || seen.digest === live.value.digest))
    setSeen(live.value);
  // Worded anew from what is on screen, because a block can come without a change of the digest.
  const [decided, setDecided] = useState<{ say(now: Review): string }>();
  const outcome = seen && decided?.say(seen);
  const moving = useAction();

  async function decide(work: () => Promise<unknown>, say: (now: Review) => string): Promise<void> {
    setDecided(undefined);
    try {
      await work();
      setSeen(await client.getReview(name, version));
      setDecided({ say });
    } finally {
      live.reload();
    }
  }
  async function goOn(): Promise<void> {
    const after = async (place?: string): Promise<Review | undefined> =>
      (await client.listReviews({ ...queueFilter(query), after: place, limit: 1 })).reviews[0];
    const next = (await after(`${name}@${version}`)) ?? (await after());
    const isOther = next && (next.name !== name || next.version !== version);
    location.assign(href(isOther ? ['review', next.name, next.version] : ['review'], query));
  }
  const now = !live.busy && live.value?.digest !== seen?.digest ? live.value : undefined;
  function showNow(): void {
    setSeen(now);
    setDecided(undefined);
  }
  const next = hasRole(session, 'reviewer') && (
    <button type="button" disabled={moving.busy} onClick={() => moving.run(goOn)}>
      {outcome ? 'Next in the queue' : 'Skip'}
    </button>
  );
  return (
    <>
      <Heading title={`${name} ${version}`}>
        <div class="actions end">
          {seen && owns(session, name) && !seen.upstream && (
            <>
              {isEditable(seen) && (
                <a class="button" href={href(['publish', 'edit', name, version])}>
                  Edit
                </a>
              )}
              <a class="button" href={href(['publish', 'next', name, version])}>
                New version
              </a>
            </>
          )}
          <a class="button" href={href(['servers', name, version])}>
            Server page
          </a>
          {!outcome && next}
        </div>
      </Heading>
      <Failure error={moving.error} />
      <div class="stack tight pinned">
        {seen && now && <Overtaken seen={seen} now={now} onShow={showNow} />}
        {outcome && !now && (
          <Notice tone="good">
            <span>{outcome}</span>
            <span class="actions">
              <a href={href(['review'], query)}>Back to the queue</a>
              {next}
            </span>
          </Notice>
        )}
      </div>
      <Loaded from={{ ...live, value: live.error && !live.stale ? undefined : seen }}>
        {(review) => <Details review={review} decide={decide} />}
      </Loaded>
    </>
  );
}
