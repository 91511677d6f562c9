// Which page a route shows, and to whom it is offered.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Schemas } from '../client/index.js';
import { useChanges } from './changes.js';
import { Changes } from './loading.js';
import { homeOf, menuFor } from './menu.js';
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
import { Start } from './pages/start.js';
import { Usage } from './pages/usage.js';
import { Heading } from './parts/layout.js';
import { focusMain, Shell } from './parts/shell.js';
import { Empty } from './parts/states.js';
import { href, type Route, replaceRoute } from './route.js';
import { countReturns, returnToPlace } from './scroll.js';
import { hasRole, useSession } from './session.js';

interface Page {
  /** `*` stands for any one segment. */
  path: string;
  view(route: Route): JSX.Element;
  /** The path of the menu's item that it belongs to, where that is not its own. */
  under?: string;
  roles?: Schemas['Role'][];
  /** It does not follow changes, which would move what the person is working on. */
  still?: true;
}

const OVERSEERS: Schemas['Role'][] = ['publisher', 'reviewer'];
const READERS: Schemas['Role'][] = ['reader', 'inspector', ...OVERSEERS];

const PAGES: Page[] = [
  { path: 'start', view: Start, roles: READERS },
  { path: '', view: Catalogue, still: true },
  { path: 'servers/*', view: Server, under: '' },
  { path: 'servers/*/*', view: Server, under: '' },
  { path: 'collections', view: Collections, roles: READERS },
  { path: 'connections', view: Accounts, roles: READERS },
  { path: 'connections/*', view: Account, under: 'connections', roles: READERS },
  { path: 'requests', view: Requests, roles: READERS },
  { path: 'confirmations/*', view: ConfirmationPage, under: 'requests', roles: READERS },
  { path: 'access/*', view: Access, under: 'requests', roles: READERS },
  { path: 'me', view: OwnAccess, roles: READERS },
  { path: 'publish', view: PublishPage, roles: ['publisher'], still: true },
  { path: 'publish/*/*/*', view: PublishPage, under: 'entries', roles: ['publisher'], still: true },
  { path: 'entries', view: Entries, roles: OVERSEERS },
  { path: 'review', view: ReviewQueue, roles: OVERSEERS },
  { path: 'review/blocks', view: PackageBlocks, roles: ['reviewer'] },
  { path: 'review/*/*', view: ReviewPage, under: 'review', roles: OVERSEERS },
  { path: 'rules', view: Rules, roles: ['reviewer'] },
  { path: 'rules/new', view: RulePage, under: 'rules', roles: ['reviewer'] },
  { path: 'rules/edit/*', view: RulePage, under: 'rules', roles: ['reviewer'] },
  { path: 'rules/calls', view: RuleCalls, under: 'rules', roles: ['reviewer'] },
  { path: 'usage', view: Usage, roles: OVERSEERS },
  { path: 'admin', view: Overview, roles: ['admin'] },
  { path: 'admin/keys', view: Keys, roles: ['admin'] },
  { path: 'admin/keys/*', view: KeyPage, under: 'admin/keys', roles: ['admin'] },
  { path: 'admin/people', view: People, roles: ['admin'] },
  { path: 'admin/people/*', view: PersonPage, under: 'admin/people', roles: ['admin'] },
  { path: 'admin/audit', view: Audit, roles: ['reviewer'] },
];

const pageAt = (path: string[]): Page | undefined =>
  PAGES.find((page) => {
    const steps = page.path.split('/').filter(Boolean);
    return steps.length === path.length && steps.every((step, index) => step === '*' || step === path[index]);
  });

function Unavailable({ page }: { page?: Page }): JSX.Element {
  const session = useSession();
  const lack = session.identity ? `This needs the role ${page?.roles?.join(' or ')}` : 'Sign in to see this page';
  return (
    <>
      <Heading title={page ? 'This page is not for you' : 'No such page'} />
      <Empty title={page ? lack : 'Nothing is at this address'}>
        <a href={href(homeOf(session))}>Go to your first page</a>
      </Empty>
    </>
  );
}

export function Pages({ route: asked, account }: { route: Route; account: ComponentChildren }): JSX.Element {
  const session = useSession();
  // A visitor's address stays bare, so that they too land on their own page once they sign in.
  const lands = location.hash === '' && session.identity !== undefined;
  const route = lands ? { ...asked, path: homeOf(session) } : asked;
  useEffect(() => {
    if (lands) replaceRoute(href(route.path));
  }, [lands]);
  const page = pageAt(route.path);
  // Also on a still page, since this is how the console learns that its key has been deleted.
  const changes = useChanges(session);
  const place = JSON.stringify(route.path);
  useEffect(focusMain, [place]);
  const number = route.query.get('page');
  useEffect(() => returnToPlace(!number && !page?.path.includes('*')), [place, number, countReturns()]);
  const isOffered = page && (!page.roles || hasRole(session, ...page.roles));
  return (
    <Shell menu={menuFor(session)} current={page && (page.under ?? page.path)} account={account}>
      <Changes.Provider value={page?.still ? 0 : changes}>
        {isOffered ? <page.view key={place} {...route} /> : <Unavailable page={page} />}
      </Changes.Provider>
    </Shell>
  );
}
