import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { useSession } from '../session.js';
import { Panel, Table } from './layout.js';
import { Failure } from './states.js';
import { Revealed, Time } from './text.js';

type Client = Schemas['AllowedClient'];

const PERMISSIONS: Record<Schemas['Permission'], string> = {
  mcp: 'find and call tools',
  read: 'read the registry',
  write: 'change the registry',
};

export function Clients({ person, onEnded }: { person: Schemas['PersonDetails']; onEnded(): void }): JSX.Element {
  const { client } = useSession();
  const { error, run } = useAction();
  const end = ({ id, name }: Client): Promise<void> =>
    run(
      () => client.endClient(person.id, id).then(onEnded),
      `End ${name}? It is signed out at once, and must ask again.`,
    );
  const rowOf = (one: Client): ComponentChildren[] => [
    <span title={one.id}>
      <Revealed text={one.name} />
    </span>,
    one.permissions.map((permission) => PERMISSIONS[permission]).join(', '),
    <Revealed isPath text={one.redirects.join(', ') || 'A device'} />,
    <Time at={one.allowedAt} />,
    one.lastUsedAt ? <Time at={one.lastUsedAt} /> : 'Never',
    <button type="button" class="danger" aria-label={`End ${one.name}`} onClick={() => end(one)}>
      End
    </button>,
  ];
  return (
    <Panel title="Clients">
      <Failure error={error} />
      {person.clients.length > 0 ? (
        <Table
          columns={['Name', 'May', 'Answers go to', 'Allowed', 'Last token', 'Action']}
          rows={person.clients.map(rowOf)}
        />
      ) : (
        <p>No editor or agent has been allowed.</p>
      )}
    </Panel>
  );
}
