import type { ComponentChildren, JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { capitalised, listFrom, textOfList } from '../words.js';

interface Control<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

export const Field = ({ label, children }: { label: string; children(id: string): ComponentChildren }): JSX.Element => {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children(id)}
    </div>
  );
};

export const TextField = ({
  label,
  value,
  onChange,
  placeholder,
  required,
}: Control<string> & { placeholder?: string; required?: boolean }): JSX.Element => (
  <Field label={label}>
    {(id) => (
      <input
        id={id}
        type="text"
        value={value}
        placeholder={placeholder}
        required={required}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    )}
  </Field>
);

export const CodeField = ({
  label,
  value,
  onChange,
  placeholder,
}: Control<string> & { placeholder: string }): JSX.Element => (
  <Field label={label}>
    {(id) => (
      <textarea
        id={id}
        class="code"
        rows={2}
        spellcheck={false}
        value={value}
        placeholder={placeholder}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    )}
  </Field>
);

export const SecretField = ({
  label,
  value,
  onChange,
  placeholder,
  required = true,
}: Control<string> & { placeholder?: string; required?: boolean }): JSX.Element => (
  <Field label={label}>
    {(id) => (
      <input
        id={id}
        type="password"
        placeholder={placeholder}
        required={required}
        autocomplete="off"
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    )}
  </Field>
);

/** Keeps what was typed, half-finished as it may be, for as long as it means the same list. */
export function ListField({
  label,
  value,
  onChange,
  lines,
}: Control<string[]> & { lines?: true | 'sentences' }): JSX.Element {
  const [typed, setTyped] = useState('');
  const read = lines === 'sentences' ? (text: string): string[] => text.match(/\S(?:.*\S)?/g) ?? [] : listFrom;
  const stored = lines === 'sentences' ? value.join('\n') : textOfList(value, lines && '\n');
  const shown = read(typed).join('\n') === value.join('\n') ? typed : stored;
  function update(text: string): void {
    setTyped(text);
    onChange(read(text));
  }
  if (!lines) return <TextField label={label} value={shown} onChange={update} placeholder="one, another" />;
  return (
    <Field label={label}>
      {(id) => (
        <textarea
          id={id}
          rows={3}
          value={shown}
          placeholder="One on each line"
          onInput={(event) => update(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export function Select({
  label,
  value,
  onChange,
  options,
  none,
  required,
  labelOf = capitalised,
}: Control<string> & {
  options: readonly string[];
  none?: string;
  required?: boolean;
  labelOf?(option: string): string;
}): JSX.Element {
  return (
    <Field label={label}>
      {(id) => (
        <select id={id} value={value} required={required} onChange={(event) => onChange(event.currentTarget.value)}>
          {none && <option value="">{none}</option>}
          {[...new Set([...options, value])].filter(Boolean).map((option) => (
            <option value={option}>{labelOf(option)}</option>
          ))}
        </select>
      )}
    </Field>
  );
}

export const Checkbox = ({ label, value, onChange }: Control<boolean>): JSX.Element => (
  <label class="check">
    <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
    {label}
  </label>
);

/** Several of a fixed list. A value that is not on the list is shown too, so that it can be unticked. */
export function Choices({
  label,
  value,
  onChange,
  options,
}: Control<string[]> & { options: Record<string, string> }): JSX.Element {
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  const unlisted = value.filter((item) => !Object.keys(options).some((option) => same(option, item)));
  return (
    <fieldset class="choices">
      <legend>{label}</legend>
      {[...Object.entries(options), ...unlisted.map((item) => [item, item] as const)].map(([option, text]) => (
        <Checkbox
          key={option}
          label={text}
          value={value.some((item) => same(item, option))}
          onChange={(on) => onChange(on ? [...value, option] : value.filter((item) => !same(item, option)))}
        />
      ))}
    </fieldset>
  );
}

export const submitted =
  (work: () => unknown) =>
  (event: Event): void => {
    event.preventDefault();
    work();
  };
