import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import {
  type Draft,
  type Fault,
  faultsOf,
  hasText,
  isEditable,
  nextVersion,
  readDraft,
  textOfVersion,
  textToEdit,
  withField,
} from '../draft.js';
import { keep, recall } from '../kept.js';
import { hasCode, useAction, useLoad } from '../loading.js';
import { Heading, Panel } from '../parts/layout.js';
import { Empty, Failure, Loaded, Notice, Outcome } from '../parts/states.js';
import { FORM_FIELDS, SynopsisForm } from '../parts/synopsis-form.js';
import { href, type Route } from '../route.js';
import { useSession } from '../session.js';
import { counted, hindranceOf } from '../words.js';

const CHECK_AFTER_MS = 300;
const EXAMPLE = '{\n  "name": "com.example/my-server",\n  "description": "What it does",\n  "version": "1.0.0"\n}';

/** The write has succeeded, whatever becomes of the read that tells how it stands. */
function Published({ name, version }: Schemas['ServerJson']): JSX.Element | null {
  const { client } = useSession();
  const { value, error } = useLoad('', (signal) => client.getReview(name, version, { signal }));
  if (value) return <Standing review={value} />;
  return error ? <Outcome text={`${name} ${version} is stored. Your servers shows how it stands.`} /> : null;
}

function Standing({ review }: { review: Schemas['Review'] }): JSX.Element {
  const { name, version, kind, trust } = review;
  const hindrance = hindranceOf(review);
  const settled = trust === 'approved' ? 'is published and approved.' : `is unchanged, and still ${trust}.`;
  const state =
    {
      version: 'is published, and waits for a reviewer.',
      revision: 'keeps its approved text, and your edit waits for a reviewer.',
    }[kind as string] ?? settled;
  return (
    <Outcome text={`${name} ${version} ${state}${hindrance ? ` It is not served while ${hindrance}.` : ''}`}>
      <a href={href([kind === 'settled' && trust === 'approved' ? 'servers' : 'review', name, version])}>See it</a>
    </Outcome>
  );
}

function VersionTaken({ server, sendAsEdit }: Pick<Draft, 'server'> & { sendAsEdit(): void }): JSX.Element {
  const { client } = useSession();
  const { name, version } = server;
  const taken = useLoad('', (signal) => client.getReview(name, version, { signal }));
  return (
    <Loaded from={taken}>
      {(review) =>
        isEditable(review) ? (
          <button type="button" onClick={sendAsEdit}>
            Send it as an edit of {version}
          </button>
        ) : (
          <span>Version {version} cannot be edited. Give your text a new version number.</span>
        )
      }
    </Loaded>
  );
}

/** `publish/edit/NAME/VERSION` and `publish/next/NAME/VERSION` start from a stored version. */
export function PublishPage({ path: [, mode, name = '', version = ''] }: Route): JSX.Element {
  const { client } = useSession();
  const start = useLoad('', async (signal) => {
    if (!mode) return '';
    const review = await client.getReview(name, version, { signal });
    if (mode === 'edit') return textToEdit(review);
    const { servers } = await client.listVersions(name, { include_deleted: true }, { signal });
    const taken = servers.map(({ server }) => server.version);
    return textOfVersion(review, nextVersion(version, taken));
  });
  const title = mode === 'edit' ? `Edit ${name} ${version}` : mode ? `A new version of ${name}` : 'Publish a server';
  return (
    <>
      <Heading title={title} />
      <Loaded from={start}>
        {(text) => (
          <Publish
            key={text}
            name={`publish ${mode} ${name} ${version}`}
            stored={text}
            reload={start.reload}
            edited={mode === 'edit' ? `${name} ${version}` : undefined}
          />
        )}
      </Loaded>
    </>
  );
}

interface PublishProps {
  /** Of its draft, which outlives a look at another page and a sign-in that has run out. */
  name: string;
  stored: string;
  edited?: string;
  reload(): void;
}

function Publish({ name: kept, stored, edited, reload }: PublishProps): JSX.Element {
  const { client } = useSession();
  const [{ start, text }, setDraft] = useState(() => recall(kept, { start: stored, text: stored }));
  const [published, setPublished] = useState<Schemas['ServerJson']>();
  const editor = useRef<HTMLTextAreaElement>(null);

  const read = useMemo(() => (text.trim() ? readDraft(text) : undefined), [text]);
  const draft = read && 'server' in read ? read : undefined;
  const subject = `${draft?.server.name} ${draft?.server.version}`;
  const { busy, error, run } = useAction(subject);
  const checked = useLoad(
    text,
    async (signal) => (draft ? faultsOf(text, (await client.validateDocument(draft.server, { signal })).issues) : []),
    CHECK_AFTER_MS,
  );
  const faults = read && 'message' in read ? [read] : (draft && checked.value) || [];
  const errors = faults.filter(({ severity }) => severity === 'error').length;

  function edit(typed: string): void {
    const clean = typed.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
    const next = { start: clean === stored ? stored : start, text: clean };
    setDraft(next);
    setPublished(undefined);
    keep(kept, clean && clean !== stored && next);
  }
  function discard(): void {
    edit(stored);
    reload();
  }
  const open = (file?: File): Promise<void> => run(async () => file && edit(await file.text()));
  function drop(event: DragEvent): void {
    if (event.dataTransfer?.files.length) event.preventDefault();
    open(event.dataTransfer?.files[0]);
  }
  function show({ offset, length }: Fault): void {
    editor.current?.setSelectionRange(offset, offset + length);
    editor.current?.focus();
  }
  const isEdit = edited === subject;
  async function publish({ server }: Draft, asEdit: boolean): Promise<void> {
    const { name, version } = server;
    // The answer to an earlier try may have been lost on its way.
    const isStored = async (): Promise<boolean> => hasText(await client.getReview(name, version), server);
    if (isEdit && textToEdit(await client.getReview(name, version)) !== start && !(await isStored()))
      throw new Error(
        'Somebody has edited this version since you opened it. Copy your changes, and discard this draft to start from theirs.',
      );
    await (asEdit ? client.editVersion(name, version, server) : client.publish(server)).catch(async (error) => {
      if (!hasCode(error, 'duplicate_version') || !(await isStored())) throw error;
    });
    edit('');
    setPublished(server);
  }

  return (
    <>
      {published && <Published {...published} />}
      {start && text && text !== start && (
        <Notice>
          <span>
            This draft has changes that are not sent yet.
            {start !== stored && ' A colleague has changed the server since you began it.'}
          </span>
          <button type="button" onClick={discard}>
            Discard them
          </button>
        </Notice>
      )}
      <div class="columns even">
        <div class="stack sticky">
          <Panel
            title="server.json"
            aside={
              <label class="button file">
                Choose a file
                <input
                  type="file"
                  accept=".json,application/json"
                  onChange={({ currentTarget: input }) => {
                    open(input.files?.[0]);
                    // Or the same file, mended, could not be chosen again.
                    input.value = '';
                  }}
                />
              </label>
            }
          >
            <textarea
              ref={editor}
              class="editor"
              aria-label="server.json"
              aria-invalid={errors > 0}
              spellcheck={false}
              placeholder={`Paste a server.json here, or drop the file.\n\n${EXAMPLE}`}
              value={text}
              onInput={(event) => edit(event.currentTarget.value)}
              onDragOver={(event) => event.preventDefault()}
              onDrop={drop}
            />
            {faults
              .filter(({ field = '' }) => !FORM_FIELDS.includes(field))
              .map((fault) => (
                <p class={`fault ${fault.severity}`}>
                  <button type="button" class="link" onClick={() => show(fault)}>
                    Line {text.slice(0, fault.offset).split('\n').length}
                  </button>{' '}
                  {fault.message}
                </p>
              ))}
            <Failure error={error ?? checked.error} />
            <div class="actions">
              <button
                type="button"
                class="primary"
                disabled={!draft || errors > 0 || checked.busy || busy}
                onClick={() => draft && run(() => publish(draft, isEdit))}
              >
                {isEdit ? 'Send the edit' : 'Publish'}
              </button>
              {draft && hasCode(error, 'duplicate_version') && (
                <VersionTaken server={draft.server} sendAsEdit={() => run(() => publish(draft, true))} />
              )}
              <span class="muted" role="status">
                {read &&
                  (checked.busy
                    ? 'Checking…'
                    : `${counted(errors, 'error')}, ${counted(faults.length - errors, 'warning')}`)}
              </span>
            </div>
          </Panel>
        </div>
        <Panel title="Synopsis">
          {draft ? (
            <SynopsisForm
              synopsis={draft.synopsis}
              faults={faults}
              onChange={(field, value) => run(async () => edit(withField(text, draft, field, value)))}
            />
          ) : (
            <Empty title="First the server.json">
              Then say here what the server can do and how it handles data, so that agents find it.
            </Empty>
          )}
        </Panel>
      </div>
    </>
  );
}
