// What a server's entry asks of each person: the variables of its URL, and its keys and other headers.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { useSession } from '../session.js';
import { SecretField, Select, submitted, TextField } from './fields.js';
import { Failure } from './states.js';
import { Revealed } from './text.js';

export const asksForKeyAlone = (inputs: Schemas['RemoteInput'][]): boolean =>
  inputs.length === 1 && !!inputs[0]?.isSecret;

/** It starts from the saved values, so give it a `key` that changes with the account. */
export function AccountInputs({ access, onSaved }: { access: Schemas['GatewayAccess']; onSaved(): void }): JSX.Element {
  const { client } = useSession();
  const { serverId, connection, inputs = [] } = access;
  const [typed, setTyped] = useState(new Map(Object.entries(access.values ?? {})));
  const { busy, error, run } = useAction();
  const isKeyAlone = asksForKeyAlone(inputs);
  async function save(): Promise<void> {
    await client.putApiKey(serverId, { inputs: Object.fromEntries(typed) });
    onSaved();
  }
  function controlOf({ name, isSecret, isRequired, choices, default: fallback }: Schemas['RemoteInput']): JSX.Element {
    const control = {
      label: isKeyAlone ? 'Your API key for this server' : name,
      value: typed.get(name) ?? '',
      onChange: (value: string) => setTyped(new Map(typed).set(name, value)),
    };
    if (isSecret) return <SecretField {...control} required={isKeyAlone || isRequired} />;
    if (choices)
      return (
        <Select
          {...control}
          options={choices}
          required={isRequired}
          none={fallback ? `The default, ${fallback}` : 'Choose'}
          labelOf={String}
        />
      );
    return <TextField {...control} required={isRequired} placeholder={fallback} />;
  }
  return (
    <form class="stack tight" onSubmit={submitted(() => run(save))}>
      {inputs.map((input) => (
        <div key={input.name}>
          {controlOf(input)}
          {input.description && (
            <p class="muted small">
              <Revealed text={input.description} />
            </p>
          )}
        </div>
      ))}
      {connection && !isKeyAlone && inputs.some(({ isSecret }) => isSecret) && (
        <p class="muted small">Saving replaces all of these. Saved secrets are not shown, so type each one again.</p>
      )}
      <Failure error={error} />
      <div class="actions">
        <button type="submit" class="primary" disabled={busy}>
          {isKeyAlone ? 'Save the key' : 'Save'}
        </button>
      </div>
    </form>
  );
}
