// What a reviewer can do about a version and its name.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { hasRole, useSession } from '../session.js';
import { Checkbox, ListField, Select, submitted, TextField } from './fields.js';
import { Panel } from './layout.js';
import { Failure } from './states.js';

interface DecisionProps {
  review: Schemas['Review'];
  onDone(outcome: string): void;
  onStale?(): void;
}

export function Decision({ review, onDone, onStale }: DecisionProps): JSX.Element {
  const session = useSession();
  const { name, version, digest, kind, trust, hold } = review;
  const [reason, setReason] = useState('');
  const [production, setProduction] = useState<boolean>();
  const { busy, error, run } = useAction();
  const given = reason.trim() || undefined;

  const button = (label: string, style: string, outcome: string, work: () => Promise<unknown>): JSX.Element => (
    <button
      key={label}
      type="button"
      class={style}
      disabled={busy}
      onClick={() => run(() => work().then(() => onDone(outcome)))}
    >
      {label}
    </button>
  );
  const decide = (label: string, status: Schemas['TrustStatus']): JSX.Element => {
    const approving = status === 'approved';
    // Untouched, the box is not sent: the registry then keeps or drops production approval by its own rule.
    const decision = {
      status,
      reason: given,
      digest: status === 'revoked' ? undefined : digest,
      productionApproved: approving ? production : undefined,
    };
    return button(label, approving ? 'primary' : 'danger', `${name} ${version} is ${status}.`, () =>
      session.client.setTrust(name, version, decision),
    );
  };
  const setHold = (label: string, status: 'suspended' | 'none', outcome: string): JSX.Element =>
    button(label, '', `${name} ${outcome}.`, () =>
      session.client.setHold(name, { status, reason: given, digest: status === 'none' ? digest : undefined }),
    );

  const reviews = hasRole(session, 'reviewer');
  return (
    <Panel title="Decision">
      <TextField label="Reason, for the owner and the audit trail" value={reason} onChange={setReason} />
      {reviews && (
        <Checkbox
          label="Approved for production"
          value={production ?? review.productionApproved}
          onChange={setProduction}
        />
      )}
      <Failure error={error} />
      <div class="actions">
        {error && 'code' in error && error.code === 'conflict' && (
          <button type="button" onClick={onStale}>
            Show it as it is now
          </button>
        )}
        {reviews && decide(kind === 'drift' ? 'Approve the new tools' : 'Approve', 'approved')}
        {reviews && (kind === 'version' || kind === 'revision') && decide('Reject', 'rejected')}
        {reviews && trust === 'approved' && decide('Revoke this version', 'revoked')}
        {!hold && setHold('Suspend all versions', 'suspended', 'is suspended')}
        {hold &&
          reviews &&
          setHold(
            'Lift the hold',
            'none',
            review.holds.length > 1 ? 'has one hold less, and is still not served' : 'has no hold now',
          )}
      </div>
    </Panel>
  );
}

const VISIBILITIES = ['public', 'organisation', 'restricted'] as const;

export function AccessForm({ review, onDone }: DecisionProps): JSX.Element {
  const { client } = useSession();
  const [access, setAccess] = useState(review.access);
  const { busy, error, run } = useAction();
  const set = (field: keyof Schemas['Access']) => (value: unknown) =>
    setAccess({ ...access, [field]: Array.isArray(value) && value.length === 0 ? undefined : value });
  const save = (): Promise<void> =>
    run(() =>
      client
        .setAccess(review.name, { ...access, digest: review.digest })
        .then(() => onDone(`The access of ${review.name} is saved.`)),
    );
  return (
    <Panel title="Access">
      <form class="stack tight" onSubmit={submitted(save)}>
        <div class="row">
          <Select label="Visibility" value={access.visibility} onChange={set('visibility')} options={VISIBILITIES} />
          <ListField label="Groups" value={access.groups ?? []} onChange={set('groups')} />
          <ListField label="Tenants" value={access.tenants ?? []} onChange={set('tenants')} />
        </div>
        <Checkbox
          label="Show details to those groups only"
          value={access.detailsRestricted ?? false}
          onChange={set('detailsRestricted')}
        />
        <Failure error={error} />
        <div class="actions">
          <button type="submit" disabled={busy}>
            Save access
          </button>
        </div>
      </form>
    </Panel>
  );
}
