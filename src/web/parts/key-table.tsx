import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { href } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { Badge } from './badges.js';
import { Table } from './layout.js';
import { Failure } from './states.js';
import { Time, Who } from './text.js';

type Key = Schemas['Key'];

function Expiry({ at }: { at?: string }): JSX.Element {
  if (!at) return <span>Never</span>;
  return Date.parse(at) > Date.now() ? (
    <Time at={at} />
  ) : (
    <Badge tone="bad">
      Expired <Time at={at} />
    </Badge>
  );
}

interface KeyTableProps {
  keys: Key[];
  /** By a key's id, a line under its name. */
  notes?: Map<string, ComponentChildren>;
  onDeleted(): void;
}

export function KeyTable({ keys, notes, onDeleted }: KeyTableProps): JSX.Element {
  const session = useSession();
  const { client } = session;
  const isAdmin = hasRole(session, 'admin');
  const pageOf = (actor: Schemas['Actor']): JSX.Element =>
    isAdmin ? (
      <a href={href(['admin', actor.id.includes('#') ? 'people' : 'keys', actor.id])}>
        <Who is={actor} />
      </a>
    ) : (
      <Who is={actor} />
    );
  const { error, run } = useAction();
  const remove = ({ id, name, ...key }: Key): Promise<void> =>
    run(
      () => (isAdmin ? client.deleteKey(id) : client.deletePersonalKey(id)).then(onDeleted),
      `Delete the key ${name} (${id})? It stops working at once${key.personal ? '' : ', and search forgets its feedback'}.`,
    );
  const rowOf = (key: Key): ComponentChildren[] => [
    <span>
      {pageOf(key)}
      {key.person && [key.personal ? ', acts as ' : ', for ', pageOf(key.person)]}
      {notes && <div class="muted small">{notes.get(key.id)}</div>}
    </span>,
    key.roles.join(', ') + (key.autoApprove ? ', no review' : ''),
    [
      ...key.namespaces,
      ...(key.servers ?? []).map((server) => `calls ${server}`),
      ...key.groups.map((group) => `group ${group}`),
      ...(key.tenant ? [`tenant ${key.tenant}`] : []),
    ].join(', '),
    <span>
      <Time at={key.createdAt} />
      {key.createdBy ? [', by ', pageOf(key.createdBy)] : ', by whom is in the audit trail'}
    </span>,
    key.lastUsedAt ? <Time at={key.lastUsedAt} /> : key.createdBy ? 'Never' : 'Not since the upgrade',
    <>
      <Expiry at={key.expiresAt} />
      {Date.parse(key.formerSecretExpiresAt ?? '') > Date.now() && (
        <p class="muted small">
          Its former secret works until {new Date(key.formerSecretExpiresAt ?? '').toLocaleString()}
        </p>
      )}
    </>,
    <button type="button" class="danger" aria-label={`Delete ${key.name}`} onClick={() => remove(key)}>
      Delete
    </button>,
  ];
  return (
    <>
      <Failure error={error} />
      <Table columns={['Name', 'Roles', 'Scope', 'Created', 'Last used', 'Expires', 'Action']} rows={keys.map(rowOf)} />
    </>
  );
}
