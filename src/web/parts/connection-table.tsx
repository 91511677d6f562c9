import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { describeRevocations } from '../../client/revocations.js';
import { useAction } from '../loading.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { Badge } from './badges.js';
import { Table } from './layout.js';
import { Failure } from './states.js';
import { Time } from './text.js';

export function ConnectionTable({
  connections,
  onDeleted,
}: {
  connections: Schemas['Connection'][];
  /** With what the issuer did, if anything is to be said. */
  onDeleted(outcome?: string): void;
}): JSX.Element {
  const { client, identity } = useSession();
  const { error, run } = useAction();
  const disconnect = (name: string, user: string): Promise<void> =>
    run(
      () =>
        client
          .deleteConnection(name, { user })
          .then((deleted) => onDeleted(describeRevocations(deleted.connections)[0])),
      `Disconnect ${name}? The gateway can then no longer call it for ${user === identity?.id ? 'you' : 'them'}.`,
    );
  const rowOf = ({
    serverId,
    user,
    kind,
    issuer,
    scopes = [],
    connectedAt,
    usable,
    reason,
  }: Schemas['Connection']): ComponentChildren[] => [
    user.id === identity?.id ? <a href={href(['connections', serverId])}>{serverId}</a> : serverId,
    kind === 'api_key' ? 'A key or other values' : [issuer, ...scopes].join(', '),
    usable ? (
      <Time at={connectedAt} />
    ) : (
      <>
        <Badge tone="bad">Connect it again</Badge> {reason}
      </>
    ),
    <button
      type="button"
      class="danger"
      aria-label={`Disconnect ${serverId}`}
      onClick={() => disconnect(serverId, user.id)}
    >
      Disconnect
    </button>,
  ];
  return (
    <>
      <Failure error={error} />
      <Table columns={['Server', 'Through', 'Since', 'Action']} rows={connections.map(rowOf)} />
    </>
  );
}
