// Deprecating and deleting, which are the owner's to do, and moving, which is a reviewer's.
import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useEdits } from '../edits.js';
import { useDraft } from '../kept.js';
import { useAction } from '../loading.js';
import { hasRole, owns, useSession } from '../session.js';
import type { DecisionProps } from './decisions.js';
import { submitted, TextField } from './fields.js';
import { Panel } from './layout.js';
import { Failure } from './states.js';
import { Unsaved } from './unsaved.js';

type Props = Omit<DecisionProps, 'limits'>;

const formOf = ({ statusMessage = '', successor = '' }: Schemas['Review']): { message: string; successor: string } => ({
  // The registry adds this sentence by itself.
  message: statusMessage.replace(`Use ${successor} instead.`, '').trim(),
  successor,
});

function Statuses({ review, decide }: Props): JSX.Element {
  const { client } = useSession();
  const { name, version, status } = review;
  const stored = formOf(review);
  const draft = useEdits(`status ${name} ${version}`, stored);
  const form = { ...stored, ...draft.edits };
  const { busy, error, run } = useAction();
  const statusMessage = form.message.trim() || undefined;
  const successor = form.successor.trim() || undefined;

  async function save(work: () => Promise<unknown>, outcome: string): Promise<void> {
    if (draft.isOvertakenBy(stored))
      throw new Error('Somebody has changed this, as shown below. Press again to put your edits on top of that.');
    await decide(work, () => outcome);
    draft.onSaved(stored);
  }
  const button = (
    label: string,
    style: string,
    work: () => Promise<unknown>,
    outcome: string,
    question?: string,
  ): JSX.Element => (
    <button
      key={label}
      type="button"
      class={style}
      aria-disabled={busy}
      onClick={() => busy || run(() => save(work, outcome), question)}
    >
      {label}
    </button>
  );
  async function setStatus(change: Schemas['StatusChange'], only?: string): Promise<void> {
    if (successor && successor !== review.successor && change.status !== 'active')
      throw new Error('A successor is saved only by Deprecate all versions. Use that, or clear the field.');
    await (only ? client.setVersionStatus(name, only, change) : client.setServerStatus(name, change));
  }
  // Untouched, the message stays whole, with the successor that it names.
  const ownMessage = draft.edits?.message === undefined ? review.statusMessage : statusMessage;
  const subject = `${name} ${version}`;
  return (
    <>
      <p class="muted">
        A deprecated version is still served, with your message. A deleted one is not, and can be made active again.
      </p>
      <div class="row">
        <TextField
          label="Message for those who use it"
          value={form.message}
          onChange={(message) => draft.edit({ message })}
        />
        <TextField
          label="Successor"
          placeholder="com.example/another"
          value={form.successor}
          onChange={(successor) => draft.edit({ successor })}
        />
      </div>
      <Failure error={error} />
      <Unsaved of={draft} />
      <div class="actions">
        {status !== 'active' &&
          button(
            'Make this version active',
            '',
            () => setStatus({ status: 'active' }, version),
            `${subject} is active.`,
          )}
        {status !== 'deleted' &&
          button(
            'Deprecate this version',
            '',
            () => setStatus({ status: 'deprecated', statusMessage: ownMessage }, version),
            `${subject} is deprecated.`,
          )}
        {button(
          'Deprecate all versions',
          '',
          () => client.deprecate(name, { successor, statusMessage }),
          `The versions of ${name} that are not deleted are deprecated${successor ? `, for ${successor}` : ''}.`,
          `Deprecate every version of ${name}?`,
        )}
        {status !== 'deleted' &&
          button(
            'Delete this version',
            'danger',
            () => setStatus({ status: 'deleted', statusMessage: ownMessage }, version),
            `${subject} is deleted.`,
            `Delete ${subject}? Nobody is served it from now on.`,
          )}
        {button(
          'Delete all versions',
          'danger',
          () => setStatus({ status: 'deleted', statusMessage: ownMessage }),
          `Every version of ${name} is deleted.`,
          `Delete every version of ${name}? Nobody can find or call it from now on.`,
        )}
      </div>
    </>
  );
}

function Move({ review: { name }, decide }: Props): JSX.Element {
  const { client } = useSession();
  const [typed, setTyped] = useDraft(`move ${name}`, '');
  const { busy, error, run } = useAction();
  const to = typed.trim();
  const move = (): Promise<void> =>
    decide(
      () => client.moveServer(name, { to }),
      () => `${name} has moved to ${to}, and is deprecated for it.`,
    ).then(() => setTyped(''));
  return (
    <>
      <p class="muted">
        A move gives the latest version, with its approvals, to a name in another team's namespace. This name stays
        served, and is deprecated. Collections, call rules and gateway.allow go by name, and do not follow.
      </p>
      <form class="row" onSubmit={submitted(() => busy || run(move, `Move ${name} to ${to}?`))}>
        <TextField required label="New name" value={typed} onChange={setTyped} />
        <button type="submit" aria-disabled={busy}>
          Move
        </button>
      </form>
      <Failure error={error} />
    </>
  );
}

export function Retirement(props: Props): JSX.Element {
  const session = useSession();
  const isOwner = owns(session, props.review.name);
  const reviews = hasRole(session, 'reviewer');
  return (
    <Panel title={isOwner && reviews ? 'Deprecate, delete or move' : isOwner ? 'Deprecate or delete' : 'Move'}>
      {isOwner && <Statuses {...props} />}
      {reviews && <Move {...props} />}
    </Panel>
  );
}
