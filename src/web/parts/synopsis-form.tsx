import type { ComponentChildren, JSX } from 'preact';
import { type Fault, recordOf } from '../draft.js';
import { useSession } from '../session.js';
import { CLASSIFICATIONS, MODES, RISKS } from '../words.js';
import { Choices, ListField, Select, TextField } from './fields.js';

interface SynopsisProps {
  /** As it was typed, and so of any shape. */
  synopsis: Record<string, unknown>;
  faults: Fault[];
  onChange(field: string, value: unknown): void;
}

export const FORM_FIELDS = [
  'summary',
  'owner',
  'capabilityCategories',
  'tags',
  'documentationUrl',
  'exampleGoals',
  'capabilities',
  'authorisation',
  'dataHandling',
  'environments',
  'volatility',
];

const REGIONS = Object.fromEntries(
  ['EU', 'UK', 'CH', 'US', 'CA', 'BR', 'IN', 'JP', 'SG', 'AU'].map((code) => [code, code]),
);
const ENVIRONMENTS = { production: 'Production', staging: 'Staging', development: 'Development' };
const OPERATIONS = ['read', 'write', 'delete', 'admin'];
const UNDECLARED = 'Not declared';

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const wordOf = (value: unknown): string => textOf(value).toLowerCase();
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textsOf = (value: unknown): string[] => listOf(value).map(String);
const orNothing = (value: unknown): unknown =>
  value === '' || (Array.isArray(value) && value.length === 0) ? undefined : value;

function Capabilities({ items, onChange }: { items: unknown[]; onChange(items: unknown[]): void }): JSX.Element {
  return (
    <fieldset class="stack tight">
      <legend>Capabilities</legend>
      {items.map(recordOf).map((item, index) => {
        const set = (key: string) => (value: string) =>
          onChange(items.with(index, { ...item, [key]: orNothing(value) }));
        return (
          <div class="row capability">
            <TextField label="Id" value={textOf(item.id)} onChange={set('id')} placeholder="staff.leave.read" />
            <Select
              label="Operation"
              value={wordOf(item.operationType)}
              onChange={set('operationType')}
              options={OPERATIONS}
              none={UNDECLARED}
            />
            <Select label="Risk" value={wordOf(item.risk)} onChange={set('risk')} options={RISKS} none={UNDECLARED} />
            <button
              type="button"
              aria-label={`Remove capability ${index + 1}`}
              onClick={() => onChange(items.toSpliced(index, 1))}
            >
              Remove
            </button>
          </div>
        );
      })}
      <div>
        <button type="button" onClick={() => onChange([...items, { id: '' }])}>
          Add a capability
        </button>
      </div>
    </fieldset>
  );
}

export function SynopsisForm({ synopsis, faults, onChange }: SynopsisProps): JSX.Element {
  const { categories } = useSession();
  const [owner, authorisation, handling] = [
    recordOf(synopsis.owner),
    recordOf(synopsis.authorisation),
    recordOf(synopsis.dataHandling),
  ];
  const set = (field: string) => (value: unknown) => onChange(field, value);
  const setIn = (field: string, key: string) => (value: unknown) =>
    onChange(field, { ...recordOf(synopsis[field]), [key]: orNothing(value) });
  const personal = { true: 'yes', false: 'no' }[String(handling.containsPersonalData)] ?? '';
  const part = (field: string, controls: ComponentChildren): JSX.Element => (
    <div class="stack tight" data-field={field}>
      {controls}
      {faults.map((fault) => fault.field === field && <p class={`fault ${fault.severity}`}>{fault.message}</p>)}
    </div>
  );
  return (
    <div class="stack">
      {part('summary', <TextField label="Summary" value={textOf(synopsis.summary)} onChange={set('summary')} />)}
      {part(
        'owner',
        <div class="row">
          <TextField label="Owning team" value={textOf(owner.team)} onChange={setIn('owner', 'team')} />
          <TextField label="Business domain" value={textOf(owner.domain)} onChange={setIn('owner', 'domain')} />
        </div>,
      )}
      {part(
        'capabilityCategories',
        <Choices
          label="Categories"
          value={textsOf(synopsis.capabilityCategories)}
          onChange={set('capabilityCategories')}
          options={Object.fromEntries(categories.map(({ id, label }) => [id, label]))}
        />,
      )}
      {part('tags', <ListField label="Tags" value={textsOf(synopsis.tags)} onChange={set('tags')} />)}
      {part(
        'documentationUrl',
        <TextField
          label="Documentation URL"
          value={textOf(synopsis.documentationUrl)}
          onChange={set('documentationUrl')}
        />,
      )}
      {part(
        'exampleGoals',
        <ListField
          lines="sentences"
          label="Example goals"
          value={textsOf(synopsis.exampleGoals)}
          onChange={set('exampleGoals')}
        />,
      )}
      {part('capabilities', <Capabilities items={listOf(synopsis.capabilities)} onChange={set('capabilities')} />)}
      {part(
        'authorisation',
        <Choices
          label="Ways to log in"
          value={textsOf(authorisation.supportedModes)}
          onChange={setIn('authorisation', 'supportedModes')}
          options={MODES}
        />,
      )}
      {part('dataHandling', [
        <div class="row">
          <Select
            label="Classification"
            value={wordOf(handling.classification)}
            onChange={setIn('dataHandling', 'classification')}
            options={CLASSIFICATIONS}
            none={UNDECLARED}
          />
          <Select
            label="Personal data"
            value={personal}
            onChange={(answer) => setIn('dataHandling', 'containsPersonalData')(answer && answer === 'yes')}
            options={['yes', 'no']}
            none={UNDECLARED}
          />
        </div>,
        <Choices
          label="Data residency"
          value={textsOf(handling.residency)}
          onChange={setIn('dataHandling', 'residency')}
          options={REGIONS}
        />,
      ])}
      {part(
        'environments',
        <Choices
          label="Environments"
          value={textsOf(synopsis.environments)}
          onChange={set('environments')}
          options={ENVIRONMENTS}
        />,
      )}
      {part(
        'volatility',
        <Select
          label="How often it changes"
          value={wordOf(synopsis.volatility)}
          onChange={set('volatility')}
          options={['stable', 'active', 'experimental']}
          none={UNDECLARED}
        />,
      )}
    </div>
  );
}
