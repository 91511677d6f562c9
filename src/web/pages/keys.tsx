import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useDraft } from '../kept.js';
import { useLoad } from '../loading.js';
import { Checkbox, Choices, ListField, TextField } from '../parts/fields.js';
import { Filters } from '../parts/filters.js';
import { KeyTable } from '../parts/key-table.js';
import { Heading } from '../parts/layout.js';
import { NearMisses } from '../parts/near-misses.js';
import { LastDay, NewKey, ROLES } from '../parts/new-key.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { href, type Route } from '../route.js';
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
  const [form, setForm] = useDraft(`new key ${person ?? ''}`, BLANK);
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
      <NearMisses patterns={form.namespaces.map((namespace) => `${namespace}*`)} />
      <Choices label="Roles" value={form.roles} onChange={set('roles')} options={ROLES} />
      {form.roles.includes('publisher') && !form.roles.includes('admin') && form.namespaces.length === 0 && (
        <Notice tone="warn">With no namespace, this key can publish nothing.</Notice>
      )}
      <Checkbox
        label="Approve what it publishes without a review"
        value={form.autoApprove}
        onChange={set('autoApprove')}
      />
    </NewKey>
  );
}

export function Keys(route: Route): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listKeys({ signal }));
  const wanted = route.query.get('name')?.toLowerCase() ?? '';
  const fits = ({ id, name, person }: Schemas['Key']): boolean =>
    [id, name, person?.name].some((text) => text?.toLowerCase().includes(wanted));
  return (
    <>
      <Heading title="Keys" />
      <AdminKeyForm onCreated={list.reload} />
      <div class="panel">
        <Filters route={route} filters={{ name: { label: 'Part of a name or an id' } }} reload={list.reload} />
        <Loaded from={list}>
          {({ keys }) =>
            keys.some(fits) ? (
              <KeyTable keys={keys.filter(fits)} onDeleted={list.reload} />
            ) : wanted ? (
              <Empty title="No present key matches">
                A deleted one is found by <a href={href(['admin', 'audit'], { actor: wanted })}>what it did</a>.
              </Empty>
            ) : (
              <Empty title="No keys yet">Give each gateway, agent and pipeline its own.</Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
