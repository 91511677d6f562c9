import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useKept } from '../kept.js';
import { useLoad } from '../loading.js';
import { Checkbox, Choices, ListField, TextField } from '../parts/fields.js';
import { KeyTable } from '../parts/key-table.js';
import { Heading } from '../parts/layout.js';
import { LastDay, NewKey, ROLES } from '../parts/new-key.js';
import { Empty, Loaded } from '../parts/states.js';
import { useSession } from '../session.js';
import { endOfDay } from '../words.js';

const BLANK = {
  name: '',
  roles: ['reader'],
  namespaces: [] as string[],
  groups: [] as string[],
  tenant: '',
  expires: '',
  autoApprove: false,
};

/** With `person`, blocking them deletes the key. */
export function AdminKeyForm({ person, onCreated }: { person?: string; onCreated(): void }): JSX.Element {
  const { client } = useSession();
  const [form, setForm] = useKept(`new key ${person ?? ''}`, BLANK);
  const set = (field: keyof typeof form) => (value: unknown) => setForm({ ...form, [field]: value });
  async function create(): Promise<Schemas['NewKey']> {
    const { expires, tenant, roles, name, ...rest } = form;
    const created = await client.createKey({
      ...rest,
      name: name.trim(),
      roles: roles as Schemas['Role'][],
      tenant: tenant.trim() || undefined,
      expiresAt: endOfDay(expires),
      person,
    });
    setForm(BLANK);
    return created;
  }
  return (
    <NewKey title={person ? 'New key for this person' : 'New key'} create={create} onCreated={onCreated}>
      <div class="row">
        <TextField required label="Name" value={form.name} onChange={set('name')} />
        <ListField label="Namespaces" value={form.namespaces} onChange={set('namespaces')} />
        <ListField label="Groups" value={form.groups} onChange={set('groups')} />
        <TextField label="Tenant" value={form.tenant} onChange={set('tenant')} />
        <LastDay value={form.expires} onChange={set('expires')} />
      </div>
      <Choices label="Roles" value={form.roles} onChange={set('roles')} options={ROLES} />
      <Checkbox
        label="Approve what it publishes without a review"
        value={form.autoApprove}
        onChange={set('autoApprove')}
      />
    </NewKey>
  );
}

export function Keys(): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listKeys({ signal }));
  return (
    <>
      <Heading title="Keys" />
      <AdminKeyForm onCreated={list.reload} />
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
