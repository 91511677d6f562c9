// Which page a route shows, and to whom it is offered.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Schemas } from '../client/index.js';
import { useChanges } from './changes.js';
import { Changes } from './loading.js';
import { Access } from './pages/access.js';
import { Account, Accounts } from './pages/accounts.js';
import { Audit } from './pages/audit.js';
import { Catalogue } from './pages/catalogue.js';
import { Collections } from './pages/collections.js';
import { ConfirmationPage } from './pages/confirmation.js';
import { Entries } from './pages/entries.js';
import { KeyPage } from './pages/key.js';
import { Keys } from './pages/keys.js';
import { Overview } from './pages/overview.js';
import { OwnAccess } from './pages/own-access.js';
import { PackageBlocks } from './pages/package-blocks.js';
import { People, PersonPage } from './pages/people.js';
import { PublishPage } from './pages/publish.js';
import { Requests } from './pages/requests.js';
import { ReviewPage } from './pages/review.js';
import { ReviewQueue } from './pages/review-queue.js';
import { RulePage } from './pages/rule.js';
import { RuleCalls, Rules } from './pages/rules.js';
import { Server } from './pages/server.js';
import { Usage } from './pages/usage.js';
import { Heading } from './parts/layout.js';
import { focusMain, Shell } from './parts/shell.js';
import { Empty } from './parts/states.js';
import type { Route } from './route.js';
import { returnToPlace } from './scroll.js';
import { hasRole, type Session, useSession } from './session.js';

interface Page {
  /** `*` stands for any one segment. */
  path: string[];
  view(route: Route): JSX.Element;
  /** The menu leads to the first page of each section. */
  section: string;
  roles?: Schemas['Role'][];
  /** Whether it is in the menu, for those who have the role. */
  isListed?(session: Session): unknown;
  /** It does not follow changes, which would move what the person is working on. */
  still?: true;
}

const OVERSEERS: Schemas['Role'][] = ['publisher', 'reviewer'];
const READERS: Schemas['Role'][] = ['reader', 'inspector', ...OVERSEERS];

const hasGateway = ({ settings }: Session): unknown => settings.gateway;

const PAGES: Page[] = [
  { path: [], view: Catalogue, section: 'Catalogue', still: true },
  { path: ['servers', '*'], view: Server, section: 'Catalogue' },
  { path: ['servers', '*', '*'], view: Server, section: 'Catalogue' },
  { path: ['collections'], view: Collections, section: 'Collections', roles: READERS },
  { path: ['connections'], view: Accounts, section: 'Accounts', roles: READERS, isListed: hasGateway },
  { path: ['connections', '*'], view: Account, section: 'Accounts', roles: READERS },
  { path: ['requests'], view: Requests, section: 'Requests', roles: READERS, isListed: hasGateway },
  { path: ['confirmations', '*'], view: ConfirmationPage, section: 'Requests', roles: READERS },
  { path: ['access', '*'], view: Access, section: 'Requests', roles: READERS },
  {
    path: ['me'],
    view: OwnAccess,
    section: 'Your access',
    roles: READERS,
    isListed: ({ identity }) => identity?.credential,
  },
  { path: ['publish'], view: PublishPage, section: 'Publish', roles: ['publisher'], still: true },
  { path: ['publish', '*', '*', '*'], view: PublishPage, section: 'Publish', roles: ['publisher'], still: true },
  { path: ['entries'], view: Entries, section: 'Entries', roles: OVERSEERS },
  { path: ['review'], view: ReviewQueue, section: 'Review', roles: OVERSEERS },
  { path: ['review', 'blocks'], view: PackageBlocks, section: 'Review', roles: ['reviewer'] },
  { path: ['review', '*', '*'], view: ReviewPage, section: 'Review', roles: OVERSEERS },
  { path: ['rules'], view: Rules, section: 'Rules', roles: ['reviewer'] },
  { path: ['rules', 'new'], view: RulePage, section: 'Rules', roles: ['reviewer'] },
  { path: ['rules', 'edit', '*'], view: RulePage, section: 'Rules', roles: ['reviewer'] },
  { path: ['rules', 'calls'], view: RuleCalls, section: 'Rules', roles: ['reviewer'] },
  { path: ['usage'], view: Usage, section: 'Usage', roles: OVERSEERS, isListed: hasGateway },
  { path: ['admin'], view: Overview, section: 'Overview', roles: ['admin'] },
  { path: ['admin', 'keys'], view: Keys, section: 'Keys', roles: ['admin'] },
  { path: ['admin', 'keys', '*'], view: KeyPage, section: 'Keys', roles: ['admin'] },
  { path: ['admin', 'people'], view: People, section: 'People', roles: ['admin'] },
  { path: ['admin', 'people', '*'], view: PersonPage, section: 'People', roles: ['admin'] },
  { path: ['admin', 'audit'], view: Audit, section: 'Audit', roles: ['reviewer'] },
];

function Unavailable({ page }: { page?: Page }): JSX.Element {
  const lack = useSession().identity ? `This needs the role ${page?.roles?.join(' or ')}` : 'Sign in to see this page';
  return (
    <>
      <Heading title={page?.section ?? 'No such page'} />
      <Empty title={page ? lack : 'Nothing is at this address'}>
        <a href="#/">Go to the catalogue</a>
      </Empty>
    </>
  );
}

export function Pages({ route, account }: { route: Route; account: ComponentChildren }): JSX.Element {
  const session = useSession();
  const offered = PAGES.filter(({ roles }) => !roles || hasRole(session, ...roles));
  const page = PAGES.find(
    ({ path }) =>
      path.length === route.path.length && path.every((step, index) => step === '*' || step === route.path[index]),
  );
  const changes = useChanges(session, Boolean(page && !page.still));
  const place = JSON.stringify(route.path);
  useEffect(() => {
    focusMain();
    return returnToPlace(!page?.path.includes('*'));
  }, [place]);
  const items = offered
    .filter((one) => one === PAGES.find(({ section }) => section === one.section))
    .filter(({ isListed }) => !isListed || isListed(session))
    .map(({ path, section }) => ({ label: section, path, current: section === page?.section }));
  return (
    <Shell items={items} account={account}>
      <Changes.Provider value={changes}>
        {page && offered.includes(page) ? <page.view key={place} {...route} /> : <Unavailable page={page} />}
      </Changes.Provider>
    </Shell>
  );
}
