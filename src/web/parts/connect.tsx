import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { type Choices, choicesFor } from '../../launch/choices.js';
import { EDITORS, type Editor } from '../../launch/snippets.js';
import { useKept } from '../kept.js';
import { useLoad } from '../loading.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { Field } from './fields.js';
import { Panel, Snippet } from './layout.js';
import { Loaded } from './states.js';
import { Revealed } from './text.js';

const DOCUMENT = 'server.json';

const Notes = ({ notes }: { notes: string[] }): JSX.Element => (
  <>
    {notes.map((note) => (
      <p class="muted">
        <Revealed text={note} />
      </p>
    ))}
  </>
);

const Document = ({ server }: { server: Schemas['ServerJson'] }): JSX.Element => (
  <Snippet label={DOCUMENT} text={JSON.stringify(server, null, 2)} />
);

function ForEditor({ editor, choices, notes }: Choices & { editor: Editor }): JSX.Element {
  const [asked, setAsked] = useState<string>();
  const idOf = (index: number): string => `${index} ${choices[index]?.label}`;
  const chosen = choices.find((_, index) => idOf(index) === asked) ?? choices.find(({ unlisted }) => !unlisted);
  const unlisted = (chosen ?? choices[0])?.unlisted;
  return (
    <>
      {choices.length > 1 && chosen && (
        <Field label="Through">
          {(id) => (
            <select id={id} onChange={(event) => setAsked(event.currentTarget.value)}>
              {choices.map((one, index) => (
                <option value={idOf(index)} selected={one === chosen}>
                  {one.label}
                  {one.unlisted && ' (not on allow lists)'}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      <Notes notes={[...(unlisted ? [unlisted] : []), ...(chosen?.snippet.notes ?? []), ...notes]} />
      {!chosen && (
        <button type="button" onClick={() => setAsked(idOf(0))}>
          Show it for an unmanaged editor
        </button>
      )}
      {chosen?.snippet.link && (
        <a class="button primary" href={chosen.snippet.link}>
          Install in {EDITORS[editor]}
        </a>
      )}
      {chosen && <Snippet label={`In ${chosen.snippet.file}`} text={chosen.snippet.text} />}
    </>
  );
}

/** A tab for each editor that has a way in, and one for the `server`'s document. */
function Snippets({ waysIn, server }: { waysIn: Schemas['WaysIn']; server?: Schemas['ServerJson'] }): JSX.Element {
  const [tab, setTab] = useKept('editor', '');
  const all = (Object.keys(EDITORS) as Editor[]).map((editor) => ({ editor, ...choicesFor(editor, waysIn) }));
  const usable = all.filter(({ choices }) => choices.length > 0);
  const shown = tab === DOCUMENT ? undefined : (usable.find(({ editor }) => editor === tab) ?? usable[0]);
  const tabs = [...usable.map(({ editor }) => [editor, EDITORS[editor]]), ...(server ? [[DOCUMENT, DOCUMENT]] : [])];
  return (
    <>
      {usable.length === 0 ? (
        <Notes notes={['It has no remote or package that your editor can use.', ...(all[0]?.notes ?? [])]} />
      ) : (
        <div class="segments">
          {tabs.map(([id = '', label]) => (
            <button key={id} type="button" aria-pressed={id === (shown?.editor ?? DOCUMENT)} onClick={() => setTab(id)}>
              {label}
            </button>
          ))}
        </div>
      )}
      {shown ? <ForEditor {...shown} /> : server && <Document server={server} />}
    </>
  );
}

interface Props {
  server: Schemas['ServerJson'];
  served: boolean;
  /** Shown where the hosted gateway serves this server to this person. */
  ifHosted: ComponentChildren;
}

export function Connect({ server, served, ifHosted }: Props): JSX.Element {
  const { client } = useSession();
  const { name, version } = server;
  const waysIn = useLoad(`${name} ${version} ${served}`, async (signal) =>
    served ? client.getWaysIn(name, { version }, { signal }) : null,
  );
  return (
    <>
      <Panel title="Connect">
        {waysIn.value?.mayRequest && (
          <a class="button primary" href={href(['access', name])}>
            Ask for access
          </a>
        )}
        {served ? (
          <Loaded from={waysIn}>{(value) => value && <Snippets waysIn={value} server={server} />}</Loaded>
        ) : (
          <>
            <p class="muted">This version is not served, so it cannot be connected.</p>
            <Document server={server} />
          </>
        )}
      </Panel>
      {served && waysIn.value?.gateway && ifHosted}
    </>
  );
}

/** One entry for a collection's servers, or for all. */
export function ConnectToGateway({ collection }: { collection?: string }): JSX.Element {
  const { client } = useSession();
  const waysIn = useLoad(collection ?? '', (signal) => client.getGatewayWayIn({ collection }, { signal }));
  return <Loaded from={waysIn}>{(value) => <Snippets waysIn={value} />}</Loaded>;
}
