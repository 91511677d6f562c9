import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction, useLoad } from '../loading.js';
import { Checkbox, Choices, Field, ListField, submitted, TextField } from '../parts/fields.js';
import { KeyTable } from '../parts/key-table.js';
import { Heading, Panel, Snippet } from '../parts/layout.js';
import { Empty, Failure, InView, Loaded } from '../parts/states.js';
import { useSession } from '../session.js';

const ROLES = {
  reader: 'Reader',
  inspector: 'Inspector',
  publisher: 'Publisher',
  reviewer: 'Reviewer',
  admin: 'Admin',
};
const BLANK = {
  name: '',
  roles: ['reader'],
  namespaces: [] as string[],
  groups: [] as string[],
  tenant: '',
  expires: '',
  autoApprove: false,
};

function NewKey({ onCreated }: { onCreated(): void }): JSX.Element {
  const { client } = useSession();
  const [form, setForm] = useState(BLANK);
  const [created, setCreated] = useState<Schemas['NewKey']>();
  const { busy, error, run } = useAction();
  const set = (field: keyof typeof form) => (value: unknown) => setForm({ ...form, [field]: value });
  async function create(): Promise<void> {
    const { expires, tenant, roles, name, ...rest } = form;
    const expiresAt = expires ? new Date(`${expires}T23:59:59`).toISOString() : undefined;
    setCreated(
      await client.createKey({
        ...rest,
        name: name.trim(),
        roles: roles as Schemas['Role'][],
        tenant: tenant.trim() || undefined,
        expiresAt,
      }),
    );
    setForm(BLANK);
    onCreated();
  }
  return (
    <Panel title="New key">
      <form class="stack tight" onSubmit={submitted(() => run(create))}>
        <div class="row">
          <TextField required label="Name" value={form.name} onChange={set('name')} />
          <ListField label="Namespaces" value={form.namespaces} onChange={set('namespaces')} />
          <ListField label="Groups" value={form.groups} onChange={set('groups')} />
          <TextField label="Tenant" value={form.tenant} onChange={set('tenant')} />
          <Field label="Last day">
            {(id) => (
              <input
                id={id}
                type="date"
                value={form.expires}
                onInput={(event) => set('expires')(event.currentTarget.value)}
              />
            )}
          </Field>
        </div>
        <Choices label="Roles" value={form.roles} onChange={set('roles')} options={ROLES} />
        <Checkbox
          label="Approve what it publishes without a review"
          value={form.autoApprove}
          onChange={set('autoApprove')}
        />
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

export function Keys(): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listKeys({ signal }));
  return (
    <>
      <Heading title="Keys" />
      <NewKey onCreated={list.reload} />
      <div class="panel">
        <Loaded from={list}>
          {({ keys }) =>
            keys.length > 0 ? (
              <KeyTable keys={keys} onDeleted={list.reload} />
            ) : (
              <Empty title="No keys yet">Give each gateway, agent and pipeline its own.</Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
