import type { JSX } from 'preact';
import { usePages } from '../loading.js';
import { AlsoWaiting } from '../parts/also-waiting.js';
import { Filters, NoMatch, serverIn } from '../parts/filters.js';
import { FirstSteps } from '../parts/first-steps.js';
import { Heading } from '../parts/layout.js';
import { Names } from '../parts/names.js';
import { Loaded } from '../parts/states.js';
import type { Route } from '../route.js';
import { hasRole, useSession } from '../session.js';

const SHOWN = {
  '': 'All',
  attention: 'Those that need attention',
  failing: 'Those with a failing remote',
  unchecked: 'Those with an unchecked remote',
};
const FILTERS = { name: { label: 'Server' }, show: { label: 'Show', options: SHOWN } };

export function Entries(route: Route): JSX.Element {
  const session = useSession();
  const { client } = session;
  const { query } = route;
  const entries = usePages(`entries ${query}`, async (cursor, signal) => {
    const [attention, failing, unchecked] = ['attention', 'failing', 'unchecked'].map(
      (kind) => query.get('show') === kind,
    );
    const filter = { pattern: serverIn(query), attention, failing, unchecked };
    const { names, metadata } = await client.listNames({ ...filter, cursor, limit: 50 }, { signal });
    return [names, metadata.nextCursor];
  });
  const nothing = query.size > 0 ? <NoMatch route={route} /> : <FirstSteps />;
  return (
    <>
      <Heading title={hasRole(session, 'reviewer') ? 'Entries' : 'Your servers'}>
        <span class="muted">The servers that you look after, served or not</span>
      </Heading>
      {!hasRole(session, 'reviewer') && <AlsoWaiting />}
      <div class="panel">
        <Filters route={route} filters={FILTERS} reload={entries.reload} />
        <Loaded from={entries}>{(names) => (names.length > 0 ? <Names names={names} /> : nothing)}</Loaded>
      </div>
    </>
  );
}
