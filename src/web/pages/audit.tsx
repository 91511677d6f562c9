import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { containing, type Filter, Filters, nearMisses } from '../parts/filters.js';
import { Heading } from '../parts/layout.js';
import { Empty } from '../parts/states.js';
import { Calls, Reads, Writes } from '../parts/trails.js';
import { href, type Route } from '../route.js';

const FILTERS: Record<string, Filter> = {
  log: { label: 'Log', options: { '': 'Changes', reads: 'Reads', calls: 'Calls' } },
  actor: { label: 'Who' },
  name: { label: 'Server' },
  since: { label: 'From', type: 'date' },
  until: { label: 'To', type: 'date' },
};

const instant = (day: string | undefined, time: string): string | undefined =>
  day && (new Date(`${day}T${time}`).toJSON() ?? day);

export function Audit(route: Route): JSX.Element {
  const { log, actor, actorId, name, since, until } = Object.fromEntries(route.query);
  const [round, setRound] = useState(0);
  const filter = {
    actor,
    actorId,
    name: containing(name ?? null),
    since: instant(since, '00:00'),
    until: instant(until, '23:59:59.999'),
  };
  const Trail = log === 'reads' ? Reads : log === 'calls' ? Calls : Writes;
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty title="Nothing in this log matches these filters">
      {nearMisses(route.query)}Old records are pruned.{' '}
      <a href={href(route.path, log ? { log } : {})}>Clear the filters</a>
    </Empty>
  ) : (
    <Empty title="This log is empty" />
  );
  return (
    <>
      <Heading title="Audit trail" />
      <div class="panel audit">
        <Filters
          route={route}
          filters={actorId ? { ...FILTERS, actorId: { label: 'Actor id' } } : FILTERS}
          reload={() => setRound(round + 1)}
        />
        <Trail filter={filter} empty={empty} round={round} />
      </div>
    </>
  );
}
