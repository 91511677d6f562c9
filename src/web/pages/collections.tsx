import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useEdits } from '../edits.js';
import { useAction, useLoad } from '../loading.js';
import { AllowList } from '../parts/allow-list.js';
import { ConnectToGateway } from '../parts/connect.js';
import { Checkbox, ListField, submitted, TextField } from '../parts/fields.js';
import { Fold } from '../parts/fold.js';
import { Facts, Heading, Panel, Snippet } from '../parts/layout.js';
import { NearMisses } from '../parts/near-misses.js';
import { Empty, Failure, Loaded, Outcome } from '../parts/states.js';
import { Unsaved } from '../parts/unsaved.js';
import { href } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { listFrom } from '../words.js';

type Collection = Schemas['Collection'];

const BLANK = {
  id: '',
  title: '',
  include: [] as string[],
  exclude: [] as string[],
  search: false,
  prefixes: [] as string[],
  tools: [] as string[],
};

const LINE = /^(\S+?)\s*=\s*(.+)$/;
const MOST_CHECKED = 10;

const linesOf = (byName: Record<string, string | string[]> = {}): string[] =>
  Object.entries(byName).map(([name, value]) => `${name} = ${[value].flat().join(', ')}`);

type Form = typeof BLANK;

const formOf = ({ id, title, include = [], exclude = [], search = false, prefixes, tools }: Collection): Form => ({
  id,
  title,
  include,
  exclude,
  search,
  prefixes: linesOf(prefixes),
  tools: linesOf(tools),
});

function byName<Value>(lines: string[], read: (text: string) => Value): Record<string, Value> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = LINE.exec(line) ?? [];
      if (!name) throw new Error(`Write a server's name, an = and the value, in place of: ${line}`);
      return [name, read(value)];
    }),
  );
}

/** With `of` it edits that collection, and without it makes a new one. */
function CollectionForm({
  of,
  onOutcome,
}: {
  of?: Collection;
  onOutcome(outcome?: string, saved?: Collection): void;
}): JSX.Element {
  const { client, settings } = useSession();
  const draft = useEdits(`collection ${of?.id ?? ''}`, of && formOf(of));
  const form = { ...(of ? formOf(of) : BLANK), ...draft.edits };
  const { busy, error, run } = useAction();
  const set = (field: keyof Form) => (value: unknown) => draft.edit({ [field]: value });
  async function save(): Promise<void> {
    onOutcome();
    const id = form.id.trim();
    const stored = (await client.listCollections()).collections.find((other) => other.id === id);
    if (!of && stored) throw new Error(`There is a collection ${id} already. Change it above, or choose another id.`);
    const current = stored && formOf(stored);
    if (draft.isOvertakenBy(current)) {
      throw new Error(
        'Somebody has changed this collection, as shown below. Save again to put your edits on top of that.',
      );
    }
    const { title, include, exclude, search, prefixes, tools } = { ...(current ?? form), ...draft.edits };
    const choices = { prefixes: byName(prefixes, String), tools: byName(tools, listFrom) };
    const saved = await client.putCollection(id, {
      title: title.trim(),
      include,
      exclude,
      search,
      ...choices,
      set: of?.set,
    });
    draft.onSaved(of && formOf(saved));
    onOutcome(`The collection ${id} is saved.`, saved);
  }
  const remove = (id: string): Promise<void> =>
    run(
      () =>
        client
          .deleteCollection(id)
          .then(draft.undo)
          .then(() => onOutcome(`The collection ${id} is deleted.`)),
      `Delete ${id}? Editors that use its URL lose their list.`,
    );
  return (
    <form class="stack tight" onSubmit={submitted(() => run(save))}>
      <div class="row">
        {!of && <TextField required label="Id" value={form.id} onChange={set('id')} placeholder="engineering" />}
        <TextField required label="Title" value={form.title} onChange={set('title')} />
        <ListField label="Include, such as com.example/*" value={form.include} onChange={set('include')} />
        <ListField label="Exclude" value={form.exclude} onChange={set('exclude')} />
      </div>
      {(draft.edits?.include || draft.edits?.exclude) && <NearMisses patterns={[...form.include, ...form.exclude]} />}
      {settings.gateway && (
        <div class="row">
          <ListField
            lines
            label="Prefixes at the gateway, as com.example/notes = notes"
            value={form.prefixes}
            onChange={set('prefixes')}
          />
          <ListField
            lines
            label="Only these tools, as com.example/notes = read_*, search"
            value={form.tools}
            onChange={set('tools')}
          />
        </div>
      )}
      {draft.edits?.tools?.slice(0, MOST_CHECKED).map((line) => {
        const [, name = '', tools = ''] = LINE.exec(line) ?? [];
        return <NearMisses patterns={listFrom(tools)} among={{ toolsOf: [name] }} />;
      })}
      {settings.gateway && (
        <Checkbox
          label="At the gateway, offer search in place of the list of tools"
          value={form.search}
          onChange={set('search')}
        />
      )}
      <Failure error={error} />
      <Unsaved of={draft} />
      <div class="actions">
        <button type="submit" class="primary" disabled={busy}>
          {of ? 'Save' : 'Create the collection'}
        </button>
        {of && (
          <button type="button" class="danger" disabled={busy} onClick={() => remove(of.id)}>
            Delete
          </button>
        )}
      </div>
    </form>
  );
}

export function Collections(): JSX.Element {
  const session = useSession();
  const list = useLoad('', (signal) => session.client.listCollections({ signal }));
  const [outcome, setOutcome] = useState<{ text?: string; saved?: Collection }>({});
  const edits = hasRole(session, 'reviewer');
  function showOutcome(text?: string, saved?: Collection): void {
    setOutcome({ text, saved });
    list.reload();
  }
  const panelOf = (collection: Collection): JSX.Element => (
    <Panel
      key={collection.id}
      title={collection.title}
      aside={<a href={href([], { collection: collection.id })}>Its servers</a>}
    >
      <Snippet label="The registry URL to give an editor" text={collection.galleryUrl ?? collection.url} />
      {session.settings.gateway && (
        <Fold name={`connect ${collection.id}`} summary="Connect an editor to all its servers">
          <ConnectToGateway collection={collection.id} />
        </Fold>
      )}
      <Facts
        of={{
          'For mirrors and agents': collection.url,
          Includes: collection.include && (collection.include.join(', ') || 'Nothing, so it serves no server'),
          Excludes: collection.exclude?.join(', '),
          'At the gateway': collection.search ? 'Search, in place of the list of tools' : undefined,
          'Managed by the files of': collection.set,
        }}
      />
      <AllowList collection={collection.id} />
      {edits && (
        <Fold name={`change ${collection.id}`} summary="Change it">
          <CollectionForm of={collection} onOutcome={showOutcome} />
        </Fold>
      )}
    </Panel>
  );
  return (
    <>
      <Heading title="Collections">
        <span class="muted">Parts of the catalogue, each with a URL of its own</span>
      </Heading>
      <Outcome text={outcome.text} />
      {outcome.saved && <NearMisses patterns={[...(outcome.saved.include ?? []), ...(outcome.saved.exclude ?? [])]} />}
      <Loaded from={list}>
        {({ collections }) =>
          collections.length > 0 ? (
            collections.map(panelOf)
          ) : (
            <Empty title="No collections yet">A reviewer can make one.</Empty>
          )
        }
      </Loaded>
      <Panel title="The whole catalogue">
        <p>
          <a href={href(['start'])}>Start</a> has the way to connect your own editor to it.
        </p>
        <AllowList />
      </Panel>
      {edits && (
        <Panel title="New collection">
          <CollectionForm onOutcome={showOutcome} />
        </Panel>
      )}
    </>
  );
}
