// What a decision rests on: the document, what its sources show, and what the scan and the advisories say.
import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { capitalised } from '../words.js';
import { Badge, HealthLine } from './badges.js';
import { Diff, findingMarks } from './diff.js';
import { Panel } from './layout.js';
import { Revealed, Time, Who } from './text.js';

type Review = Schemas['Review'];

export const Findings = ({ findings }: { findings: Schemas['Finding'][] }): JSX.Element => (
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

export const Advisories = ({ checks }: { checks: Schemas['AdvisoryCheck'][] }): JSX.Element => (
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

export function Source({ remote }: { remote: Schemas['RemoteReport'] }): JSX.Element {
  const { url, health, differences, findings, observation, pinned, reported } = remote;
  const summaries = [...new Set(differences.map(({ grade, summary }) => `${capitalised(grade)}: ${summary}`))];
  // Each finding counts as a difference too, but has its own panel.
  const changes = differences.filter(
    ({ path, before, after }) =>
      before !== undefined || !findings.some((found) => found.path === path && found.excerpt === after),
  );
  return (
    <Panel title={url} aside={remote.type === 'package' ? <Badge>Package</Badge> : <HealthLine health={health} />}>
      {health.reason && <p class="muted">{health.reason}</p>}
      {!observation && (
        <p class="muted">
          Nobody has seen what it offers, so only its declared tools are known. <code>lookout inspect</code> reports
          them.
        </p>
      )}
      {observation && remote.toolsSeen === false && (
        <p class="muted">The last probe did not see its tools, so they may have changed.</p>
      )}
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
      {changes.length > 0 && <Diff changes={changes} findings={findings} sides={['Approved', 'Last seen']} />}
      {observation && (
        <details open={!pinned}>
          <summary>{pinned ? 'All that was last seen' : 'What approval pins'}</summary>
          <Diff changes={[{ path: '', after: observation }]} findings={findings} />
        </details>
      )}
    </Panel>
  );
}

export function Document({ review }: { review: Review }): JSX.Element {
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

export function EarlierRejection({
  rejection: { version, decision, changes },
}: {
  rejection: NonNullable<Review['earlierRejection']>;
}): JSX.Element {
  return (
    <Panel title={`Since the rejection of ${decision.ofEdit ? 'an edit of ' : ''}${version}`}>
      <Decided decision={decision} />
      {changes?.length ? (
        <Diff changes={changes} sides={['Rejected', 'Waiting']} />
      ) : (
        <p class="muted">{changes ? 'The text is the same.' : 'The rejected text is no longer on record.'}</p>
      )}
    </Panel>
  );
}

export const RejectedEdit = ({ changes }: { changes: Schemas['Change'][] }): JSX.Element => (
  <Panel title="The rejected edit">
    <Diff changes={changes} sides={['Approved', 'Rejected']} />
  </Panel>
);

function whatWasDecided({ outcome, ofEdit }: Schemas['Decision']): string {
  if (ofEdit) return 'Edit rejected';
  return outcome.startsWith('withdrew production') ? 'Production approval withdrawn' : capitalised(outcome);
}

export function Decided({ decision }: { decision: Schemas['Decision'] }): JSX.Element {
  const { by, at, reason, automatic } = decision;
  return (
    <p>
      {whatWasDecided(decision)} {automatic && !by.id.startsWith('rule:') ? 'without a review, as it came from' : 'by'}{' '}
      <Who is={by} />, <Time at={at} />
      {reason ? [': ', <Revealed text={reason} />] : '.'}
    </p>
  );
}
