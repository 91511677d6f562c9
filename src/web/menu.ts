// The console by what people come for. Each sees only their own part, and lands where their work is.
import { hasRole, type Session } from './session.js';

export interface MenuGroup {
  title: string;
  items: { label: string; path: string[] }[];
}

type Item = [label: string, path: string, isOffered: unknown];

export function menuFor(session: Session): MenuGroup[] {
  const { identity, settings } = session;
  const reviews = hasRole(session, 'reviewer');
  const publishes = hasRole(session, 'publisher');
  const runs = hasRole(session, 'admin');
  // A reviewer has these pages for all servers, and a publisher for their own.
  const onlyPublishes = publishes && !reviews;
  const groups: Record<string, Item[]> = {
    Use: [
      ['Start', 'start', identity],
      ['Catalogue', '', true],
      ['Collections', 'collections', identity],
      ['Accounts', 'connections', identity && settings.gateway],
      ['Requests', 'requests', identity && settings.gateway],
      ['Your access', 'me', identity?.credential],
    ],
    Publish: [
      ['Your servers', 'entries', onlyPublishes],
      ['New server', 'publish', publishes],
      ['In review', 'review', onlyPublishes],
      ['Usage', 'usage', onlyPublishes && settings.gateway],
    ],
    Govern: [
      ['Review', 'review', reviews],
      ['Entries', 'entries', reviews],
      ['Blocked packages', 'review/blocks', reviews],
      ['Rules', 'rules', reviews],
      ['Usage', 'usage', reviews && settings.gateway],
      ['Audit', 'admin/audit', reviews],
    ],
    Run: [
      ['Overview', 'admin', runs],
      ['Keys', 'admin/keys', runs],
      ['People', 'admin/people', runs],
    ],
  };
  return Object.entries(groups)
    .map(([title, all]) => ({
      title,
      items: all
        .filter(([, , isOffered]) => isOffered)
        .map(([label, path]) => ({ label, path: path.split('/').filter(Boolean) })),
    }))
    .filter(({ items }) => items.length > 0);
}

export function homeOf(session: Session): string[] {
  if (hasRole(session, 'admin')) return ['admin'];
  if (hasRole(session, 'reviewer')) return ['review'];
  if (hasRole(session, 'publisher')) return ['entries'];
  return session.identity ? ['start'] : [];
}
