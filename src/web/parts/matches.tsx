// The servers and the tools that a search found.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { categoryLabel } from '../words.js';
import { Badge, HealthLine, SynopsisBadges } from './badges.js';
import { Fold } from './fold.js';
import { Panel, Snippet, Table } from './layout.js';
import { Failure } from './states.js';

function Helped({ goal, serverId, tool }: { goal: string; serverId: string; tool?: string }): JSX.Element {
  const { client } = useSession();
  const [sent, setSent] = useState<string>();
  const { busy, error, run } = useAction();
  const send = (): Promise<void> => client.sendFeedback({ query: goal, serverId, tool }).then(() => setSent(goal));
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

const LONGEST_DESCRIPTION = 240;

export function ToolCard({ match, goal }: { match: Schemas['ToolMatch']; goal?: string }): JSX.Element {
  const { serverId, tool, deprecated } = match;
  const { readOnlyHint } = (tool.annotations ?? {}) as { readOnlyHint?: unknown };
  const description = [...(tool.description ?? '')];
  return (
    <li class="card">
      <div>
        <h2>
          <a href={href(['servers', serverId])}>{tool.name}</a>
        </h2>
        <code>{serverId}</code>
      </div>
      <p>
        {description.slice(0, LONGEST_DESCRIPTION).join('')}
        {description.length > LONGEST_DESCRIPTION && '…'}
      </p>
      <div class="badges">
        {readOnlyHint === true ? <Badge>Read-only</Badge> : <Badge tone="warn">May write</Badge>}
        {deprecated && <Badge tone="warn">Deprecated</Badge>}
      </div>
      <Fold name={`definition ${serverId} ${tool.name}`} summary="Its definition">
        <Snippet label={`${tool.name}, as it is approved`} text={JSON.stringify(tool, null, 2)} />
      </Fold>
      {goal && <Helped goal={goal} serverId={serverId} tool={tool.name} />}
    </li>
  );
}

export type AnyMatch = Schemas['Match'] | Schemas['ToolMatch'];

export const isTool = (match: AnyMatch): match is Schemas['ToolMatch'] => 'tool' in match;

export const Steps = ({
  steps,
  noun,
  hrefOf,
}: {
  steps: { query: string; fit: Schemas['Fit']; matches: AnyMatch[] }[];
  noun: string;
  hrefOf(goal: string): string;
}): JSX.Element => (
  <Panel title="Step by step">
    <Table
      columns={['Step', 'Fit', `Nearest ${noun}s`]}
      rows={steps.map(({ query, fit, matches }) => [
        <a href={hrefOf(query)}>{query}</a>,
        fit === 'weak' ? <Badge tone="warn">Probably none</Badge> : <Badge tone="good">Strong</Badge>,
        matches.map((match, index) => [
          index > 0 && ', ',
          <a href={href(['servers', match.serverId])}>{isTool(match) ? match.tool.name : match.displayName}</a>,
        ]),
      ])}
    />
  </Panel>
);
