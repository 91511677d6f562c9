// What a reviewer can do about a version and its name. An approval and the access on screen are saved as one.
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useDraft } from '../kept.js';
import { isUnsaved, type Limits } from '../limits.js';
import { useAction } from '../loading.js';
import { hasRole, useSession } from '../session.js';
import { counted, hindranceOf, whoSees } from '../words.js';
import { AccessFields } from './access-fields.js';
import { Checkbox, TextField } from './fields.js';
import { Panel } from './layout.js';
import { findingsOf } from './review-badges.js';
import { Failure, Notice } from './states.js';

type Review = Schemas['Review'];

export interface DecisionProps {
  review: Review;
  /** Sends a decision, and then shows the review as it is, with what `outcome` says of it. */
  decide(work: () => Promise<unknown>, outcome: (now: Review) => string): Promise<void>;
  limits: Limits;
}

function standing(review: Review): string {
  const { name, version, trust, access } = review;
  const stated = `${name} ${version} is ${trust}`;
  if (trust !== 'approved') return `${stated}.`;
  const hindrance = hindranceOf(review);
  return hindrance ? `${stated}, but is not served: ${hindrance}.` : `${stated}. It is seen by ${whoSees(access)}.`;
}

function approvalLabel({ editRejected, kind }: Review): string {
  if (kind === 'drift') return editRejected ? 'Approve the drift, but not the edit' : 'Approve the changes';
  return editRejected ? 'Approve the earlier text again' : 'Approve';
}

export function Decision({ review, decide, limits }: DecisionProps): JSX.Element {
  const session = useSession();
  const { client, identity } = session;
  const { name, version, digest, kind, trust, hold } = review;
  const [reason, setReason] = useDraft(`reason ${name} ${version}`, '');
  const [tick, setTick] = useDraft<{ isOn: boolean; digest: string } | undefined>('production', undefined);
  const production = tick?.isOn;
  // A draft of the access lapses when the stored one changes, so that it cannot undo what another reviewer set.
  const [draft, setDraft] = useDraft<{ of: string; access: Schemas['Access'] } | undefined>(
    `audience ${name}`,
    undefined,
  );
  const stored = JSON.stringify(review.access);
  const access = draft?.of === stored ? draft.access : review.access;
  const isSaved = JSON.stringify(access) === stored;
  const lapsed = draft && JSON.stringify(draft.access) !== JSON.stringify(access) ? draft.access : undefined;
  const { busy, error, run } = useAction(digest);
  // A tick was given for the text that was read. An untick stands.
  useEffect(() => {
    if (tick?.isOn && tick.digest !== digest) setTick(undefined);
  }, [JSON.stringify([review.server, review.synopsis, review.remotes.map(({ observation }) => observation)])]);
  const given = reason.trim() || undefined;

  const button = (label: string, style: string, work: () => Promise<unknown>, question?: string): JSX.Element => (
    <button key={label} type="button" class={style} aria-disabled={busy} onClick={() => busy || run(work, question)}>
      {label}
    </button>
  );
  const withReason = (work: () => Promise<unknown>, outcome: (now: Review) => string) => (): Promise<void> =>
    decide(work, outcome).then(() => setReason(''));
  const setTrust = (decision: Schemas['TrustDecision'], outcome = standing): (() => Promise<void>) =>
    withReason(
      () => client.setTrust(name, version, { ...decision, reason: given }).then(() => setTick(undefined)),
      outcome,
    );
  const setHold = (request: Schemas['HoldRequest']): (() => Promise<void>) =>
    withReason(
      () => client.setHold(name, { ...request, reason: given }),
      (now) =>
        now.hold
          ? `${name} is ${request.status === 'none' ? 'still ' : ''}${now.hold.status}.`
          : `${name} has no hold now.`,
    );

  const reviews = hasRole(session, 'reviewer');
  const isOwn = !hasRole(session, 'admin') && review.writtenBy?.some(({ id }) => id === identity?.id);
  const mayApprove = reviews && !isOwn && review.status !== 'deleted';
  // Untouched, the box is not sent: the registry then keeps or drops production approval by its own rule.
  async function approve(): Promise<void> {
    const unsaved = review.offers.filter((offer) => isUnsaved(offer, limits.typed)).map((offer) => offer.name);
    if (unsaved.length > 0)
      throw new Error(
        `The groups of ${unsaved.join(', ')} are not saved. Approve that by itself first, or undo the change.`,
      );
    await setTrust({ status: 'approved', digest, access, productionApproved: production })();
    setDraft(undefined);
  }
  const findings = findingsOf(review).length;
  const acceptFindings = `The scan has ${counted(findings, 'finding')} here. Approving accepts that, and it is not shown again. Go on?`;
  const undecided = kind === 'drift' ? ' Its drift is not decided yet, and stays withheld at the gateways.' : '';
  const editRejected = (): string => `The edit of ${name} ${version} is rejected. The approved text stands.`;
  const reject = setTrust({ status: 'rejected', digest }, kind === 'revision' ? editRejected : standing);
  const productionWaits = mayApprove && production !== undefined && production !== review.productionApproved;
  // The reason stays, since a decision on the version usually follows.
  const saveAccess = (): Promise<void> =>
    decide(
      () => client.setAccess(name, { ...access, digest, reason: given }),
      (now) => `The access of ${name} is saved: ${whoSees(now.access)}.`,
    ).then(() => setDraft(undefined));
  return (
    <Panel title="Decision">
      {reviews && <AccessFields access={access} onChange={(next) => setDraft({ of: stored, access: next })} />}
      <p role="status">
        While it is served, it is seen by <strong>{whoSees(review.access)}</strong>.
        {!isSaved && [' After Approve or Save access, by ', <strong>{whoSees(access)}</strong>, '.']}
      </p>
      {lapsed && (
        <Notice tone="warn">
          <span>The stored access has changed since you chose {whoSees(lapsed)}, so your choice is set aside.</span>
          <span class="actions">
            {button('Put it back', '', async () => setDraft({ of: stored, access: lapsed }))}
            {button('Drop it', '', async () => setDraft(undefined))}
          </span>
        </Notice>
      )}
      {mayApprove && (
        <Checkbox
          label="Approved for production"
          value={production ?? review.productionApproved}
          onChange={(isOn) => setTick({ isOn, digest })}
        />
      )}
      {productionWaits && <Notice tone="warn">This box is not saved until you press {approvalLabel(review)}.</Notice>}
      <TextField label="Reason, for the owner and the audit trail" value={reason} onChange={setReason} />
      {reviews && isOwn && <p class="muted">You wrote this version, so another reviewer must approve it.</p>}
      <Failure error={error} />
      <div class="actions">
        {mayApprove && button(approvalLabel(review), 'primary', approve, findings > 0 ? acceptFindings : undefined)}
        {reviews &&
          (kind === 'version' || kind === 'revision') &&
          button(
            'Reject',
            'danger',
            reject,
            given ? undefined : 'Reject it with no reason? Its owner will not know what to mend.',
          )}
        {reviews && button('Save access', '', saveAccess)}
        {reviews &&
          trust === 'approved' &&
          button(
            'Revoke this version',
            'danger',
            setTrust({ status: 'revoked' }),
            `Revoke ${name} ${version}? Nobody is served it from now on.`,
          )}
        {!hold &&
          button(
            'Suspend all versions',
            '',
            setHold({ status: 'suspended' }),
            `Suspend ${name}? No version is served until a reviewer lifts the hold.`,
          )}
        {hold &&
          reviews &&
          button(
            'Lift the hold',
            '',
            setHold({ status: 'none', digest }),
            `Lift the hold on ${name}?${hold.reason ? ` It was placed for this reason: ${hold.reason}.` : ''}${undecided}`,
          )}
      </div>
    </Panel>
  );
}
