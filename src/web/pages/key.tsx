// All that one key, or one person, did.
import type { JSX } from 'preact';
import { useLoad } from '../loading.js';
import { KeyTable } from '../parts/key-table.js';
import { Heading, Panel } from '../parts/layout.js';
import { Loaded, Notice } from '../parts/states.js';
import { Calls, Reads, Writes } from '../parts/trails.js';
import type { Route } from '../route.js';
import { useSession } from '../session.js';

export function KeyPage({ path: [, , id = ''] }: Route): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listKeys({ signal }));
  const key = list.value?.keys.find((one) => one.id === id);
  const trail = { filter: { actorId: id }, empty: <p>Nothing is in this log. Old records are pruned.</p> };
  const noKey =
    id === 'admin' ? 'This is the admin key from the settings.' : 'No key has this id now. What it did is below.';
  return (
    <>
      <Heading title={key?.name ?? id}>{key && <code>{id}</code>}</Heading>
      <Loaded from={list}>
        {({ keys }) => {
          const made = keys.filter(({ createdBy }) => createdBy?.id === id);
          return (
            <>
              {key ? (
                <div class="panel">
                  <KeyTable keys={[key]} onDeleted={list.reload} />
                </div>
              ) : (
                <Notice>{noKey}</Notice>
              )}
              {made.length > 0 && (
                <Panel title="Keys that it made, which outlive it">
                  <KeyTable keys={made} onDeleted={list.reload} />
                </Panel>
              )}
            </>
          );
        }}
      </Loaded>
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
}
