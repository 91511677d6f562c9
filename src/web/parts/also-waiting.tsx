// What waits for this person on other pages, so that the page on which they land has all their work.
import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useLoad } from '../loading.js';
import { href } from '../route.js';
import { hasRole, type Session, useSession } from '../session.js';
import { counted } from '../words.js';
import { Notice } from './states.js';

const MOST = 100;

export const waitsFor = ({ identity }: Session, { status, by, caller }: Schemas['Confirmation']): boolean =>
  status === 'waiting' && !(by && caller.id === identity?.id);

async function linksFor(session: Session, signal: AbortSignal): Promise<JSX.Element[]> {
  const { client, identity, settings } = session;
  const isOverseer = hasRole(session, 'publisher', 'reviewer');
  const [calls, access, names] = await Promise.all([
    client.listConfirmations({ signal }),
    isOverseer && settings.gateway
      ? client.listAccessRequests({ status: 'waiting', limit: MOST }, { signal })
      : undefined,
    isOverseer ? client.listNames({ attention: true, limit: MOST }, { signal }) : undefined,
  ]);
  function link(
    target: string,
    noun: string,
    rest: string,
    items: unknown[] = [],
    page?: Schemas['Page'],
  ): JSX.Element[] {
    return items.length > 0
      ? [<a href={target}>{`${page?.nextCursor ? 'Over ' : ''}${counted(items.length, noun)} ${rest}`}</a>]
      : [];
  }
  const ofOthers = access?.requests.filter(({ caller }) => caller.id !== identity?.id);
  return [
    ...link(
      href(['requests']),
      'call',
      'to confirm',
      calls.confirmations.filter((call) => waitsFor(session, call)),
    ),
    ...link(href(['requests']), 'request', 'for access', ofOthers, access?.metadata),
    ...link(href(['entries'], { show: 'attention' }), 'server', 'in need of attention', names?.names, names?.metadata),
  ];
}

export function AlsoWaiting(): JSX.Element | null {
  const session = useSession();
  const { value: links = [], error } = useLoad('', (signal) => linksFor(session, signal));
  if (error) return <Notice tone="warn">Whether more waits for you is not known. {error.message}</Notice>;
  if (links.length === 0) return null;
  return (
    <Notice tone="warn">
      <span class="actions">Waiting for you: {links}</span>
    </Notice>
  );
}
