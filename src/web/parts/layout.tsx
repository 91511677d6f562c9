import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { dotted, Revealed } from './text.js';

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function Heading({ title, children }: Titled): JSX.Element {
  useEffect(() => {
    document.title = `${title} · Lookout`;
  }, [title]);
  return (
    <div class="heading">
      <h1>{dotted(title)}</h1>
      {children}
    </div>
  );
}

export const Panel = ({ title, aside, children }: Titled & { aside?: ComponentChildren }): JSX.Element => (
  <section class="panel">
    <div class="panel-title">
      <h2>{title}</h2>
      {aside}
    </div>
    {children}
  </section>
);

/** Labelled values, less those that are absent. */
export const Facts = ({ of }: { of: Record<string, ComponentChildren> }): JSX.Element => (
  <dl class="facts">
    {Object.entries(of).map(
      ([label, value]) =>
        Boolean(value) && (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

/** On a narrow screen each row becomes a block, and its cells take their labels from `data-label`. */
export const Table = ({ columns, rows }: { columns: string[]; rows: ComponentChildren[][] }): JSX.Element => (
  <table>
    <thead>
      <tr>
        {columns.map((column) => (
          <th scope="col">{column}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((cells) => (
        <tr>
          {cells.map((cell, index) => (
            <td data-label={columns[index]}>{cell}</td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

/** All of a value, however long, with nothing in it left invisible. */
export const ExactJson = ({ label, value }: { label: string; value: unknown }): JSX.Element => (
  <figure class="snippet">
    <figcaption>{label}</figcaption>
    <pre>
      <Revealed text={JSON.stringify(value, null, 2)} />
    </pre>
  </figure>
);

export function Snippet({ label, text }: { label: string; text: string }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <figure class="snippet">
      <figcaption>
        {label}
        {navigator.clipboard && (
          <button type="button" class="quiet" onClick={copy}>
            {copied === text ? 'Copied' : 'Copy'}
          </button>
        )}
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
