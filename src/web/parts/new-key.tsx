// The form around a new key's fields, and its secret, which is shown once.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { LAST_DAY } from '../words.js';
import { Field, submitted } from './fields.js';
import { Panel, Snippet } from './layout.js';
import { Failure, InView } from './states.js';

export const ROLES: Record<Schemas['Role'], string> = {
  reader: 'Reader',
  inspector: 'Inspector',
  publisher: 'Publisher',
  reviewer: 'Reviewer',
  admin: 'Admin',
};

export const LastDay = ({ value, onChange }: { value: string; onChange(day: string): void }): JSX.Element => (
  <Field label="Last day">
    {(id) => (
      <input
        id={id}
        type="date"
        max={LAST_DAY}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    )}
  </Field>
);

interface NewKeyProps {
  title: string;
  create(): Promise<Schemas['NewKey']>;
  onCreated(): void;
  children: ComponentChildren;
}

export function NewKey({ title, create, onCreated, children }: NewKeyProps): JSX.Element {
  const [created, setCreated] = useState<Schemas['NewKey']>();
  const { busy, error, run } = useAction();
  return (
    <Panel title={title}>
      <form class="stack tight" onSubmit={submitted(() => run(() => create().then(setCreated).then(onCreated)))}>
        {children}
        <Failure error={error} />
        <div class="actions">
          <button type="submit" class="primary" disabled={busy}>
            Create the key
          </button>
        </div>
      </form>
      <div role="status">
        {created && (
          <InView of={created}>
            <Snippet label={`The key of ${created.name}. It is shown only this once.`} text={created.key} />
          </InView>
        )}
      </div>
    </Panel>
  );
}
