// Which page a route shows, and to whom it is offered.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Schemas } from '../client/index.js';
import { Audit } from './pages/audit.js';
import { Catalogue } from './pages/catalogue.js';
import { Keys } from './pages/keys.js';
import { Overview } from './pages/overview.js';
import { Publish } from './pages/publish.js';
import { ReviewPage } from './pages/review.js';
import { ReviewQueue } from './pages/review-queue.js';
import { Server } from './pages/server.js';
import { Heading } from './parts/layout.js';
import { focusMain, Shell } from './parts/shell.js';
import { Empty } from './parts/states.js';
import type { Route } from './route.js';
import { hasRole, useSession } from './session.js';

interface Page {
  /** `*` stands for any one segment. */
  path: string[];
  view(route: Route): JSX.Element;
  section: string;
  roles?: Schemas['Role'][];
}

const OVERSEERS: Schemas['Role'][] = ['publisher', 'reviewer'];

const PAGES: Page[] = [
  { path: [], view: Catalogue, section: 'Catalogue' },
  { path: ['servers', '*'], view: Server, section: 'Catalogue' },
  { path: ['servers', '*', '*'], view: Server, section: 'Catalogue' },
  { path: ['publish'], view: Publish, section: 'Publish', roles: ['publisher'] },
  { path: ['review'], view: ReviewQueue, section: 'Review', roles: OVERSEERS },
  { path: ['review', '*', '*'], view: ReviewPage, section: 'Review', roles: OVERSEERS },
  { path: ['admin'], view: Overview, section: 'Overview', roles: ['admin'] },
  { path: ['admin', 'keys'], view: Keys, section: 'Keys', roles: ['admin'] },
  { path: ['admin', 'audit'], view: Audit, section: 'Audit', roles: ['reviewer'] },
];

const Unavailable = ({ page }: { page?: Page }): JSX.Element => (
  <>
    <Heading title={page?.section ?? 'No such page'} />
    <Empty title={page ? `This needs the role ${page.roles?.join(' or ')}` : 'Nothing is at this address'}>
      <a href="#/">Go to the catalogue</a>
    </Empty>
  </>
);

export function Pages({ route, account }: { route: Route; account: ComponentChildren }): JSX.Element {
  const session = useSession();
  const offered = PAGES.filter(({ roles }) => !roles || hasRole(session, ...roles));
  const page = PAGES.find(
    ({ path }) =>
      path.length === route.path.length && path.every((step, index) => step === '*' || step === route.path[index]),
  );
  const place = JSON.stringify(route.path);
  useEffect(() => {
    scrollTo(0, 0);
    focusMain();
  }, [place]);
  const items = offered
    .filter(({ path }) => !path.includes('*'))
    .map(({ path, section }) => ({ label: section, path, current: section === page?.section }));
  return (
    <Shell items={items} account={account}>
      {page && offered.includes(page) ? <page.view key={place} {...route} /> : <Unavailable page={page} />}
    </Shell>
  );
}
