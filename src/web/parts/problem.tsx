// An error as a person reads it: a line for each fault, with the form's words for fields and times in their own zone.
import type { JSX } from 'preact';
import { LookoutError } from '../../client/index.js';
import { capitalised } from '../words.js';

/** The fields that the forms call otherwise than the API does. */
const LABELS: Record<string, string> = {
  collectionId: 'Id',
  expiresAt: 'Last day',
  identifier: 'Package',
  since: 'From',
  statusMessage: 'Message',
  to: 'New name',
  until: 'To',
  when: 'Condition',
};
const FIELD = /^([a-z]\w*)((?:\[\d+\]|\["[^"]*"\]|\.\w+)*): /;
const TIME = /(?<!such as )(\d{4}-\d\d-\d\dT[\d:.]+Z)/;

function labelled(_: string, field: string, within: string): string {
  const label = Object.hasOwn(LABELS, field)
    ? LABELS[field]
    : capitalised(field.replace(/[A-Z]/g, ' $&').toLowerCase());
  const steps = [...within.matchAll(/\[(\d+)\]|\["([^"]*)"\]|\.(\w+)/g)].map(
    ([, index, key, name]) => key ?? name ?? `item ${Number(index) + 1}`,
  );
  return `${[label, ...steps].join(', ')}: `;
}

const Line = ({ text }: { text: string }): JSX.Element => (
  <>
    {text
      .replace(FIELD, labelled)
      .split(TIME)
      .map((part, index) => (index % 2 ? <time dateTime={part}>{new Date(part).toLocaleString()}</time> : part))}
  </>
);

function linesOf(error: Error): string[] {
  if (error instanceof AggregateError) return error.errors.flatMap(linesOf);
  const issues = error instanceof LookoutError ? error.issues : [];
  return issues.length > 0
    ? issues.map(({ path, message }) => (path ? `${path}: ${message}` : message))
    : [error.message];
}

export function Problem({ error }: { error: Error }): JSX.Element {
  const lines = linesOf(error).map((text) => <Line text={text} />);
  return lines.length > 1 ? (
    <ul>
      {lines.map((line) => (
        <li>{line}</li>
      ))}
    </ul>
  ) : (
    <span>{lines}</span>
  );
}
