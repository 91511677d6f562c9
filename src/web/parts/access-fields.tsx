import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { Checkbox, ListField, Select } from './fields.js';

const VISIBILITIES = ['public', 'organisation', 'restricted'] as const;

export function AccessFields({
  access,
  onChange,
}: {
  access: Schemas['Access'];
  onChange(access: Schemas['Access']): void;
}): JSX.Element {
  const set = (field: keyof Schemas['Access']) => (value: unknown) =>
    onChange({ ...access, [field]: (Array.isArray(value) && value.length === 0) || !value ? undefined : value });
  return (
    <>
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
    </>
  );
}
