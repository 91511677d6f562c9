import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useLoad } from '../loading.js';
import { Badge, HealthLine, TrustBadge } from '../parts/badges.js';
import { AccessForm, Decision } from '../parts/decisions.js';
import { Diff, findingMarks } from '../parts/diff.js';
import { Heading, Panel } from '../parts/layout.js';
import { focusMain } from '../parts/shell.js';
import { Loaded, Notice } from '../parts/states.js';
import { Revealed, Time } from '../parts/text.js';
import { href, type Route } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { capitalised } from '../words.js';
import { findingsOf, ReviewBadges, sourcesOf } from './review-queue.js';

type Review = Schemas['Review'];

const Findings = ({ findings }: { findings: Schemas['Finding'][] }): JSX.Element => (
  <Panel title="Scan findings">
    {findings.map((finding) => (
      <div class="stack tight">
        <div class="badges">
          <Badge tone={finding.certainty === 'sure' ? 'bad' : 'warn'}>{capitalised(finding.certainty)}</Badge>
          <strong>{capitalised(finding.rule.replaceAll('-', ' '))}</strong>
          <code>
            <Revealed isPath text={finding.path} />
          </code>
        </div>
        <Revealed text={finding.excerpt} marks={findingMarks(finding.excerpt, [finding])} />
      </div>
    ))}
  </Panel>
);

const Advisories = ({ checks }: { checks: Schemas['AdvisoryCheck'][] }): JSX.Element => (
  <Panel title="Advisories">
    {checks.map(({ package: url, status, reason, advisories }) => (
      <div class="stack tight">
        <div class="badges">
          <Badge tone={status === 'none_known' ? undefined : 'warn'}>{capitalised(status.replace('_', ' '))}</Badge>
          <Revealed text={[url, reason].filter(Boolean).join(': ')} />
        </div>
        {advisories.map(({ id, summary = '', malicious }) => (
          <Revealed text={`${id}${malicious ? ' (malicious)' : ''} ${summary}`} />
        ))}
      </div>
    ))}
  </Panel>
);

function Remote({ remote }: { remote: Schemas['RemoteReport'] }): JSX.Element {
  const { url, health, differences, findings, observation, pinned, reported } = remote;
  const summaries = [...new Set(differences.map(({ grade, summary }) => `${capitalised(grade)}: ${summary}`))];
  // Each finding counts as a difference too, but has its own panel.
  const changes = differences.filter(
    ({ path, before, after }) =>
      before !== undefined || !findings.some((found) => found.path === path && found.excerpt === after),
  );
  return (
    <Panel title={url} aside={<HealthLine health={health} />}>
      {health.reason && <p class="muted">{health.reason}</p>}
      {reported && (
        <p>
          Reported by <bdi>{reported.by}</bdi>, <Time at={reported.at} />
        </p>
      )}
      {summaries.length > 0 && (
        <ul>
          {summaries.map((summary) => (
            <li>
              <Revealed text={summary} />
            </li>
          ))}
        </ul>
      )}
      {changes.length > 0 && <Diff changes={changes} findings={findings} sides={['Approved', 'Live now']} />}
      {observation && (
        <details open={!pinned}>
          <summary>{pinned ? 'All that it shows now' : 'What approval pins'}</summary>
          <Diff changes={[{ path: '', after: observation }]} findings={findings} />
        </details>
      )}
    </Panel>
  );
}

function Document({ review }: { review: Review }): JSX.Element {
  const { server, synopsis, changes, findings, baseVersion, version, kind } = review;
  const compares = baseVersion && (kind === 'version' || kind === 'revision');
  return (
    <Panel title={compares ? `Changes since ${baseVersion}` : 'What the publisher declares'}>
      {compares && (
        <Diff changes={changes} findings={findings} sides={[`${baseVersion}, approved`, `${version}, waiting`]} />
      )}
      <details open={kind === 'version' && !compares}>
        <summary>The whole document</summary>
        <Diff
          changes={[
            { path: '', after: server },
            { path: 'synopsis', after: synopsis },
          ]}
          findings={findings}
        />
      </details>
    </Panel>
  );
}

export function ReviewPage({ path: [, name = '', version = ''] }: Route): JSX.Element {
  const session = useSession();
  const loading = useLoad(`${name} ${version}`, (signal) => session.client.getReview(name, version, { signal }));
  const [outcome, setOutcome] = useState<string>();
  function done(next: string): void {
    setOutcome(next);
    loading.reload();
    scrollTo(0, 0);
    focusMain();
  }
  return (
    <>
      <Heading title={`${name} ${version}`}>
        <a class="button end" href={href(['servers', name, version])}>
          Server page
        </a>
      </Heading>
      {outcome && (
        <Notice tone="good">
          <span>{outcome}</span>
          <a href={href(['review'])}>Back to the queue</a>
        </Notice>
      )}
      <Loaded from={loading}>
        {(review) => (
          <>
            <div class="badges">
              <TrustBadge status={review.trust} />
              <ReviewBadges of={review} />
              <span class="muted">
                From <bdi>{review.upstream ?? review.authors.join(', ')}</bdi>, <Time at={review.submittedAt} />
                {review.contact && `. Contact: ${review.contact}`}
              </span>
            </div>
            {[
              review.hold?.reason && `On hold: ${review.hold.reason}`,
              review.reason && `Last decision: ${review.reason}`,
              review.block && `Blocked with the package ${review.block.identifier}. ${review.block.reason ?? ''}`,
              ...review.cautions,
              ...(review.unmetRules ?? []).map((why) => `No rule approved it. ${why}`),
              ...review.warnings,
              ...review.sharedRemotes.map(({ url, names }) => `${url} is also used by ${names.join(', ')}.`),
            ].map(
              (warning) =>
                warning && (
                  <Notice tone="warn">
                    <Revealed text={warning} />
                  </Notice>
                ),
            )}
            {findingsOf(review).length > 0 && <Findings findings={findingsOf(review)} />}
            {review.advisories?.length ? <Advisories checks={review.advisories} /> : undefined}
            <Document review={review} />
            {sourcesOf(review).map((remote) => (
              <Remote key={remote.url} remote={remote} />
            ))}
            <div class="columns even">
              <Decision key={review.digest} review={review} onDone={done} onStale={loading.reload} />
              {hasRole(session, 'reviewer') && <AccessForm review={review} onDone={done} />}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
