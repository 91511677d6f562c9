// All that one key, or one person, did.
import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useAction, useLoad } from '../loading.js';
import { KeyTable } from '../parts/key-table.js';
import { Heading, Panel, Table } from '../parts/layout.js';
import { Failure, Loaded, Notice } from '../parts/states.js';
import { Revealed, Time, Who } from '../parts/text.js';
import { Calls, Reads, Writes } from '../parts/trails.js';
import { href, type Route } from '../route.js';
import { useSession } from '../session.js';

interface TraceProps {
  id: string;
  trace: Schemas['KeyTrace'];
  reload(): void;
}

function Standing({ id, trace: { key, deleted, person }, reload }: TraceProps): JSX.Element {
  if (deleted)
    return (
      <Notice>
        <span>
          This key was deleted <Time at={deleted.at} /> by <Who is={deleted.by} />. Its roles were{' '}
          {key?.roles.join(', ')}.
        </span>
      </Notice>
    );
  if (key)
    return (
      <div class="panel">
        <KeyTable keys={[key]} onDeleted={reload} />
      </div>
    );
  if (person) return <a href={href(['admin', 'people', id])}>This person's clients, keys and accounts</a>;
  return (
    <Notice>
      {id === 'admin' ? (
        'This is the admin key from the settings.'
      ) : (
        <span>
          No key or person is known to have had this id.{' '}
          <a href={href(['admin', 'keys'], { name: id })}>Look for it as a name</a>.
        </span>
      )}
    </Notice>
  );
}

function Learned({ id, trace: { learned, person }, reload }: TraceProps): JSX.Element {
  const { client } = useSession();
  const { error, run } = useAction();
  const forget = (): Promise<void> =>
    run(
      () => client.forgetLearned({ caller: person?.id ?? id }).then(reload),
      'Forget all that search has learned from it?',
    );
  return (
    <Panel
      title="Its feedback, which steers searches"
      aside={
        <button type="button" onClick={forget}>
          Forget it
        </button>
      }
    >
      <Failure error={error} />
      <Table
        columns={['Goal', 'Server', 'Tool']}
        rows={learned.map(({ goal, serverId, tool }) => [
          goal ? <Revealed text={goal} /> : 'Not kept',
          serverId,
          tool && <Revealed text={tool} />,
        ])}
      />
    </Panel>
  );
}

function Outliving({ trace: { outliving }, reload }: TraceProps): JSX.Element {
  const how = new Map(
    outliving.map(({ key, how, by }) => [key.id, [`${how === 'made' ? 'Made' : 'Rotated'} by `, <Who is={by} />]]),
  );
  return (
    <Panel title="Keys that outlive it">
      <p class="muted">It made or rotated these, or such a key did. Whoever held it may hold them.</p>
      <KeyTable keys={outliving.map(({ key }) => key)} notes={how} onDeleted={reload} />
    </Panel>
  );
}

const Deleted = ({ trace: { deletedKeys } }: TraceProps): JSX.Element => (
  <Panel title="Keys from it that are deleted">
    <p class="muted">Whoever held it may have used these too, and what they did remains.</p>
    <Table
      columns={['Key']}
      rows={deletedKeys.map((key) => [
        <a href={href(['admin', 'keys', key.id])}>
          <Who is={key} />
        </a>,
      ])}
    />
  </Panel>
);

export function KeyPage({ path: [, , id = ''] }: Route): JSX.Element {
  const { client } = useSession();
  const loading = useLoad(id, (signal) => client.traceKey(id, { signal }));
  const { key, person } = loading.value ?? {};
  const trail = {
    filter: { actorId: person?.id ?? id },
    empty: <p>Nothing is in this log. Old records are pruned.</p>,
  };
  return (
    <>
      <Heading title={key?.name ?? person?.name ?? id}>{(key ?? person) && <code>{id}</code>}</Heading>
      <Loaded from={loading}>
        {(trace) => {
          const props = { id, trace, reload: loading.reload };
          return (
            <>
              <Standing {...props} />
              {key && person && (
                <Notice tone="warn">
                  <span>
                    A personal key acts as its person. So what follows is all that{' '}
                    <a href={href(['admin', 'people', person.id])}>
                      <Who is={person} />
                    </a>{' '}
                    did, with this key or without.
                  </span>
                </Notice>
              )}
              {trace.outliving.length > 0 && <Outliving {...props} />}
              {trace.deletedKeys.length > 0 && <Deleted {...props} />}
              {trace.learned.length > 0 && <Learned {...props} />}
              <Panel title="What it wrote">
                <Writes {...trail} />
              </Panel>
              <Panel title="What it read">
                <Reads {...trail} />
              </Panel>
              <Panel title="What it called">
                <Calls {...trail} />
              </Panel>
            </>
          );
        }}
      </Loaded>
    </>
  );
}
