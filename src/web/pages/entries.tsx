import type { JSX } from 'preact';
import { usePages } from '../loading.js';
import { containing, Filters, NoMatch } from '../parts/filters.js';
import { Heading } from '../parts/layout.js';
import { Names } from '../parts/names.js';
import { Empty, Loaded } from '../parts/states.js';
import type { Route } from '../route.js';
import { useSession } from '../session.js';

const SHOWN = {
  '': 'All',
  attention: 'Those that need attention',
  failing: 'Those with a failing remote',
  unchecked: 'Those with an unchecked remote',
};
const FILTERS = { name: { label: 'Server' }, show: { label: 'Show', options: SHOWN } };

export function Entries(route: Route): JSX.Element {
  const { client } = useSession();
  const { query } = route;
  const entries = usePages(`entries ${query}`, async (cursor, signal) => {
    const [attention, failing, unchecked] = ['attention', 'failing', 'unchecked'].map(
      (kind) => query.get('show') === kind,
    );
    const filter = { pattern: containing(query.get('name')), attention, failing, unchecked };
    const { names, metadata } = await client.listNames({ ...filter, cursor, limit: 50 }, { signal });
    return [names, metadata.nextCursor];
  });
  const nothing =
    query.size > 0 ? <NoMatch route={route} /> : <Empty title="Nothing is published under your namespaces yet" />;
  return (
    <>
      <Heading title="Entries">
        <span class="muted">The servers that you look after, served or not</span>
      </Heading>
      <div class="panel">
        <Filters route={route} filters={FILTERS} reload={entries.reload} />
        <Loaded from={entries}>{(names) => (names.length > 0 ? <Names names={names} /> : nothing)}</Loaded>
      </div>
    </>
  );
}
