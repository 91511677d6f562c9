// The clients and keys that act as the person who is signed in.
import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useDraft } from '../kept.js';
import { useLoad } from '../loading.js';
import { Clients } from '../parts/clients.js';
import { Choices, ListField, TextField } from '../parts/fields.js';
import { KeyTable } from '../parts/key-table.js';
import { Heading, Panel } from '../parts/layout.js';
import { NearMisses } from '../parts/near-misses.js';
import { LastDay, NewKey, ROLES } from '../parts/new-key.js';
import { Loaded } from '../parts/states.js';
import { hasRole, useSession } from '../session.js';
import { endOfDay } from '../words.js';

const BLANK = { name: '', roles: ['reader'], servers: [] as string[], expires: '' };

function PersonalKeyForm({ onCreated }: { onCreated(): void }): JSX.Element {
  const session = useSession();
  const [form, setForm] = useDraft('new personal key', BLANK);
  const set = (field: keyof typeof form) => (value: unknown) => setForm({ ...form, [field]: value });
  const own = Object.entries(ROLES).filter(([role]) => role === 'reader' || hasRole(session, role as Schemas['Role']));
  async function create(): Promise<Schemas['NewKey']> {
    const created = await session.client.createPersonalKey({
      name: form.name.trim(),
      roles: form.roles as Schemas['Role'][],
      servers: form.servers.length > 0 ? form.servers : undefined,
      expiresAt: endOfDay(form.expires),
    });
    setForm(BLANK);
    return created;
  }
  return (
    <NewKey title="New personal key" create={create} onCreated={onCreated}>
      <p class="muted">
        For a script or an agent. It acts as you, never with more rights than you have, and lasts 30 days unless you
        choose a day.
      </p>
      <div class="row">
        <TextField required label="Name" value={form.name} onChange={set('name')} />
        <ListField label="Only these servers" value={form.servers} onChange={set('servers')} />
        <LastDay value={form.expires} onChange={set('expires')} />
      </div>
      <NearMisses patterns={form.servers} among="served" />
      {own.length > 1 && (
        <Choices label="Roles" value={form.roles} onChange={set('roles')} options={Object.fromEntries(own)} />
      )}
    </NewKey>
  );
}

export function OwnAccess(): JSX.Element {
  const { client, identity } = useSession();
  const own = useLoad('', (signal) => client.getPerson('me', { signal }));
  return (
    <>
      <Heading title="Your clients and keys" />
      <Loaded from={own}>
        {(person) => (
          <>
            <Clients person={person} onEnded={own.reload} />
            <Panel title="Keys">
              {person.keys.length > 0 ? (
                <KeyTable keys={person.keys} onDeleted={own.reload} />
              ) : (
                <p>You have no key.</p>
              )}
            </Panel>
          </>
        )}
      </Loaded>
      {identity?.credential === 'sign_in' && <PersonalKeyForm onCreated={own.reload} />}
    </>
  );
}
