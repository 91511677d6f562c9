// For admins: finding a person, seeing all that is theirs, and blocking them.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { describeRevocations } from '../../client/revocations.js';
import { useDraft } from '../kept.js';
import { useAction, useLoad, usePages } from '../loading.js';
import { Badge } from '../parts/badges.js';
import { Clients } from '../parts/clients.js';
import { ConnectionTable } from '../parts/connection-table.js';
import { submitted, TextField } from '../parts/fields.js';
import { KeyTable } from '../parts/key-table.js';
import { Facts, Heading, Panel, Table } from '../parts/layout.js';
import { Empty, Failure, Loaded, Notice, Outcome } from '../parts/states.js';
import { Revealed, Time, Who } from '../parts/text.js';
import { Calls, Writes } from '../parts/trails.js';
import { href, type Route, replaceRoute } from '../route.js';
import { useSession } from '../session.js';
import { counted } from '../words.js';
import { AdminKeyForm } from './keys.js';

const rowOf = (person: Schemas['Person']): ComponentChildren[] => [
  <a href={href(['admin', 'people', person.id])}>
    <Who is={person} />
  </a>,
  person.fullName && <Revealed text={person.fullName} />,
  person.email && <Revealed text={person.email} />,
  person.lastSeenAt ? <Time at={person.lastSeenAt} /> : 'Never',
  person.block && <Badge tone="bad">Blocked</Badge>,
];

export function People({ query }: Route): JSX.Element {
  const { client } = useSession();
  const typed = query.get('search') ?? '';
  const search = typed.trim() || undefined;
  const list = usePages(`people ${search}`, async (cursor, signal) => {
    const { people, metadata } = await client.listPeople({ search, cursor, limit: 50 }, { signal });
    return [people, metadata.nextCursor];
  });
  return (
    <>
      <Heading title="People" />
      <div class="panel">
        <TextField
          label="Name or email"
          value={typed}
          onChange={(text) => replaceRoute(href(['admin', 'people'], { search: text }))}
        />
        <Loaded from={list}>
          {(people) =>
            people.length > 0 ? (
              <Table columns={['Name', 'Full name', 'Email', 'Last seen', 'State']} rows={people.map(rowOf)} />
            ) : (
              <Empty title={search ? 'Nobody fits' : 'Nobody yet'}>
                People appear here once they sign in or send a token.
              </Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function Block({
  person: { id, name, block },
  onChanged,
}: {
  person: Schemas['Person'];
  onChanged(): void;
}): JSX.Element {
  const { client } = useSession();
  const [reason, setReason] = useDraft(`block ${id}`, '');
  const [outcome, setOutcome] = useState<string>();
  const { busy, error, run } = useAction();
  async function impose(): Promise<void> {
    const blocked = await client.blockPerson(id, { reason: reason.trim() });
    const { clients, keys, connections } = blocked.ended;
    const ended = `Ended ${counted(clients, 'client')}, ${counted(keys, 'key')} and ${counted(connections, 'account')}.`;
    setOutcome([ended, ...describeRevocations(blocked.connections)].join(' '));
    setReason('');
    onChanged();
  }
  const question = `Block ${name}? Their clients, keys and accounts end at once, and lifting the block does not bring them back.`;
  return (
    <Panel title={block ? 'Blocked' : 'Block'}>
      <Failure error={error} />
      {block ? (
        <>
          <Outcome text={outcome} />
          <Notice tone="warn">
            <span>
              Blocked <Time at={block.at} /> by <Who is={block.by} />: <Revealed text={block.reason} />
            </span>
            <button type="button" disabled={busy} onClick={() => run(() => client.unblockPerson(id).then(onChanged))}>
              Lift the block
            </button>
          </Notice>
        </>
      ) : (
        <form class="row" onSubmit={submitted(() => run(impose, question))}>
          <TextField required label="Reason" value={reason} onChange={setReason} />
          <button type="submit" class="danger" disabled={busy}>
            Block this person
          </button>
        </form>
      )}
    </Panel>
  );
}

export function PersonPage({ path: [, , id = ''] }: Route): JSX.Element {
  const { client } = useSession();
  const found = useLoad(id, (signal) => client.getPerson(id, { signal }));
  const { reload } = found;
  const [ended, setEnded] = useState<string>();
  const trail = { filter: { actorId: id }, empty: <p>Nothing is in this log. Old records are pruned.</p> };
  return (
    <>
      <Heading title={found.value?.name ?? 'Person'} />
      <Loaded from={found}>
        {(person) => (
          <>
            <div class="panel">
              <Facts
                of={{
                  'Full name': person.fullName && <Revealed text={person.fullName} />,
                  Email: person.email && <Revealed text={person.email} />,
                  Id: <Revealed isPath text={person.id} />,
                  'Last seen': person.lastSeenAt && <Time at={person.lastSeenAt} />,
                  Roles: person.rights && (person.rights.roles.join(', ') || 'None'),
                  Groups: person.rights?.groups.join(', '),
                }}
              />
            </div>
            <Block person={person} onChanged={reload} />
            <Clients person={person} onEnded={reload} />
            <Panel title="Keys">
              {person.keys.length > 0 ? <KeyTable keys={person.keys} onDeleted={reload} /> : <p>No key is theirs.</p>}
            </Panel>
            <Panel title="Accounts at servers">
              {ended && <Outcome text={ended} />}
              {person.connections.length > 0 ? (
                <ConnectionTable
                  connections={person.connections}
                  onDeleted={(outcome) => {
                    setEnded(outcome);
                    reload();
                  }}
                />
              ) : (
                <p>No account is connected.</p>
              )}
            </Panel>
            <Panel title="What they called">
              <Calls {...trail} />
            </Panel>
            <Panel
              title="What they changed"
              aside={<a href={href(['admin', 'keys', id])}>What they read, and the keys that they made</a>}
            >
              <Writes {...trail} />
            </Panel>
            {!person.block && <AdminKeyForm person={id} onCreated={reload} />}
          </>
        )}
      </Loaded>
    </>
  );
}
