// A list's filters, which live in the URL.
import type { JSX } from 'preact';
import { href, type Route } from '../route.js';
import { LAST_DAY } from '../words.js';
import { Field } from './fields.js';
import { Empty } from './states.js';

export interface Filter {
  label: string;
  type?: 'date';
  /** Labels by value. */
  options?: Record<string, string>;
}

/** Part of a name finds it, in any letter case. Whoever types a `*` gets the pattern as typed. */
export const containing = (text?: string | null): string | undefined =>
  text ? (text.includes('*') ? text : `*${text}*`) : undefined;

/** A link names one server by `serverId`. What is typed is part of a name, and may have been copied with its version. */
export const serverIn = (query: URLSearchParams, typed = 'name'): string | undefined =>
  query.get('serverId') ?? containing(query.get(typed)?.replace(/(?<=.)[@\s].*/, ''));

/** The exact filters that links set. Each has a field only while it is set, and gives way to what is typed for the same. */
const EXACT: Record<string, Filter & { typed: string[] }> = {
  serverId: { label: 'Exactly this server', typed: ['name', 'server'] },
  actorId: { label: 'Exactly this caller', typed: ['actor', 'caller'] },
};

interface FiltersProps {
  route: Route;
  filters: Record<string, Filter>;
  /** Called where the filters are as they were. */
  reload(): void;
}

export function Filters({ route: { path, query }, filters, reload }: FiltersProps): JSX.Element {
  function apply(event: Event): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const given = Object.fromEntries(
      [...form].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value),
    );
    for (const [exact, { typed }] of Object.entries(EXACT))
      if (typed.some((name) => given[name] && given[name] !== query.get(name))) delete given[exact];
    const target = href(path, given);
    if (target === location.hash) reload();
    else location.assign(target);
  }
  const control = (id: string, name: string, { type, options }: Filter): JSX.Element => {
    const shared = { id, name, defaultValue: query.get(name) ?? '' };
    if (!options) return type ? <input {...shared} type="date" max={LAST_DAY} /> : <input {...shared} type="text" />;
    return (
      <select id={id} name={name}>
        {Object.entries(options).map(([value, label]) => (
          <option value={value} selected={value === shared.defaultValue}>
            {label}
          </option>
        ))}
      </select>
    );
  };
  return (
    <form key={`${query}`} class="row" onSubmit={apply}>
      {[...Object.entries(filters), ...Object.entries(EXACT).filter(([name]) => query.has(name))].map(
        ([name, filter]) => (
          <Field key={name} label={filter.label}>
            {(id) => control(id, name, filter)}
          </Field>
        ),
      )}
      <button type="submit">Filter</button>
    </form>
  );
}

/** How the filters that are set could have just missed. */
export function nearMisses(query: URLSearchParams): string {
  const { since, until } = Object.fromEntries(query);
  return [
    [...query.values()].some((text) => text.includes('*')) && 'With a *, a text must fit the whole name. ',
    since && until && since > until && 'From is later than To. ',
  ]
    .filter(Boolean)
    .join('');
}

/** Says that the filters are why a list is empty. */
export const NoMatch = ({ route }: { route: Route }): JSX.Element => (
  <Empty title="Nothing matches these filters">
    {nearMisses(route.query)}
    <a href={href(route.path)}>Clear the filters</a>
  </Empty>
);
