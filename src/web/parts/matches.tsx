// The servers that a search found.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { categoryLabel } from '../words.js';
import { Badge, HealthLine, SynopsisBadges } from './badges.js';
import { Panel, Table } from './layout.js';
import { Failure } from './states.js';

function Helped({ goal, serverId }: { goal: string; serverId: string }): JSX.Element {
  const { client } = useSession();
  const [sent, setSent] = useState<string>();
  const { busy, error, run } = useAction();
  const send = (): Promise<void> => client.sendFeedback({ query: goal, serverId }).then(() => setSent(goal));
  return (
    <div class="helped">
      <button type="button" class="link" disabled={busy || sent === goal} onClick={() => run(send)}>
        {sent === goal ? 'Thank you' : 'This one helped'}
      </button>
      <Failure error={error} />
    </div>
  );
}

export function Card({ match, goal }: { match: Schemas['Match']; goal?: string }): JSX.Element {
  const { categories, identity } = useSession();
  const labels = new Set(match.capabilityCategories?.map((id) => categoryLabel(categories, id)));
  return (
    <li class="card">
      <div>
        <h2>
          <a href={href(['servers', match.serverId])}>{match.displayName}</a>
        </h2>
        <code>{match.serverId}</code>
      </div>
      <p>{match.description}</p>
      <SynopsisBadges of={match} />
      {goal && identity && <Helped goal={goal} serverId={match.serverId} />}
      {match.health?.status !== 'not_probed' && match.health?.reason && <p class="muted">{match.health.reason}.</p>}
      <div class="card-foot">
        <span>{[...labels].join(', ')}</span>
        {match.health && <HealthLine health={match.health} />}
      </div>
    </li>
  );
}

export const Steps = ({ steps }: { steps: Schemas['SearchStep'][] }): JSX.Element => (
  <Panel title="Step by step">
    <Table
      columns={['Step', 'Fit', 'Nearest servers']}
      rows={steps.map(({ query, fit, matches }) => [
        <a href={href([], { q: query })}>{query}</a>,
        fit === 'weak' ? <Badge tone="warn">Probably none</Badge> : <Badge tone="good">Strong</Badge>,
        matches.map(({ serverId, displayName }, index) => [
          index > 0 && ', ',
          <a href={href(['servers', serverId])}>{displayName}</a>,
        ]),
      ])}
    />
  </Panel>
);
