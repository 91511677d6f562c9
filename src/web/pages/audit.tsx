import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { containing, type Filter, Filters, nearMisses, serverIn } from '../parts/filters.js';
import { Heading } from '../parts/layout.js';
import { Empty } from '../parts/states.js';
import { Calls, Reads, Writes } from '../parts/trails.js';
import { href, type Route } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { endOfDay, startOfDay } from '../words.js';

const FILTERS: Record<string, Filter> = {
  log: { label: 'Log', options: { '': 'Changes', reads: 'Reads', calls: 'Calls' } },
  actor: { label: 'Who' },
  name: { label: 'Server' },
  since: { label: 'From', type: 'date' },
  until: { label: 'To', type: 'date' },
};

export function Audit(route: Route): JSX.Element {
  const { log, actor, actorId, since, until } = Object.fromEntries(route.query);
  const isAdmin = hasRole(useSession(), 'admin');
  const [round, setRound] = useState(0);
  const filter = {
    actor: containing(actor),
    actorId,
    name: serverIn(route.query),
    since: startOfDay(since),
    until: endOfDay(until),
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
      <Heading title="Audit trail">
        {actorId && isAdmin && (
          <a href={href(['admin', 'keys', actorId])}>All that this caller did, and the keys that outlive it</a>
        )}
      </Heading>
      <div class="panel audit">
        <Filters route={route} filters={FILTERS} reload={() => setRound(round + 1)} />
        <Trail filter={filter} empty={empty} round={round} />
      </div>
    </>
  );
}
