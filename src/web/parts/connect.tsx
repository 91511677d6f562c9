import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { EDITORS, type Editor, snippetFor, suits } from '../../launch/snippets.js';
import { waysOf } from '../../launch/ways.js';
import { Field } from './fields.js';
import { Panel, Snippet } from './layout.js';
import { Revealed } from './text.js';

const DOCUMENT = 'server.json';

export function Connect({ server, served }: { server: Schemas['ServerJson']; served: boolean }): JSX.Element {
  const { ways, refusals } = waysOf(served ? server : {});
  const editors = (Object.keys(EDITORS) as Editor[]).filter((editor) => ways.some((way) => suits(editor, way)));
  const [chosenTab, setTab] = useState('');
  const [chosenWay, setWay] = useState(0);
  const editor = chosenTab === DOCUMENT ? undefined : (editors.find((one) => one === chosenTab) ?? editors[0]);
  const usable = ways.filter((way) => editor && suits(editor, way));
  const way = usable.find((one) => one === ways[chosenWay]) ?? usable[0];
  const snippet = editor && way && snippetFor(editor, server.name, way);
  const notes = [
    ...(snippet?.notes ?? []),
    ...refusals.map(({ path, reason }) => `No snippet for ${path}. ${reason}.`),
  ];
  return (
    <Panel title="Connect">
      {ways.length === 0 ? (
        <p class="muted">
          {served
            ? 'It names no remote, and no package that an editor can start.'
            : 'This version is not served, so it cannot be connected.'}
        </p>
      ) : (
        <div class="segments">
          {[...editors.map((one) => [one, EDITORS[one]] as const), [DOCUMENT, DOCUMENT] as const].map(
            ([tab, label]) => (
              <button key={tab} type="button" aria-pressed={tab === (editor ?? DOCUMENT)} onClick={() => setTab(tab)}>
                {label}
              </button>
            ),
          )}
        </div>
      )}
      {usable.length > 1 && (
        <Field label="Through">
          {(id) => (
            <select id={id} onChange={(event) => setWay(Number(event.currentTarget.value))}>
              {usable.map((one) => (
                <option value={ways.indexOf(one)} selected={one === way}>
                  {one.label}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      {notes.map((note) => (
        <p class="muted">
          <Revealed text={note} />
        </p>
      ))}
      {editor && snippet?.link && (
        <a class="button primary" href={snippet.link}>
          Install in {EDITORS[editor]}
        </a>
      )}
      <Snippet
        label={snippet ? `In ${snippet.file}` : DOCUMENT}
        text={snippet?.text ?? JSON.stringify(server, null, 2)}
      />
    </Panel>
  );
}
