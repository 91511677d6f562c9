// Other people's text. It is only ever a text node, and what would hide in it is shown.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { fromNow } from '../words.js';

export interface Mark {
  start: number;
  end: number;
  kind: 'finding' | 'added' | 'removed';
}

const UNSEEN = /((?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]+|[\u2800\u00a0]{2,})/u;
const TAG_LETTERS = /^[\u{e0020}-\u{e007e}]+$/u;

function spelled(run: string): string {
  const points = [...run].map((character) => character.codePointAt(0) ?? 0);
  if (TAG_LETTERS.test(run)) return `hidden: ${points.map((point) => String.fromCharCode(point - 0xe0000)).join('')}`;
  return points.map((point) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`).join(' ');
}

/** A name or a path, which a line may break after a dot or a slash. */
export const dotted = (text: string): ComponentChildren =>
  text.split(/(?<=[./])/).map((step, index) => (index > 0 ? [<wbr />, step] : step));

const revealed = (text: string, isPath: boolean): ComponentChildren =>
  text.split(UNSEEN).map((part, index) => {
    if (index % 2) return <span class="unseen">{spelled(part)}</span>;
    return isPath ? dotted(part) : part;
  });

interface RevealedProps {
  text: string;
  marks?: Mark[];
  isPath?: boolean;
}

/** For reviewers: nothing in the text stays invisible, and the marked stretches stand out. */
export function Revealed({ text, marks = [], isPath = false }: RevealedProps): JSX.Element {
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, index) => {
    const start = cuts[index] ?? 0;
    const kinds = new Set(marks.filter((mark) => mark.start <= start && end <= mark.end).map(({ kind }) => kind));
    const content = revealed(text.slice(start, end), isPath);
    return kinds.size > 0 ? <mark class={[...kinds].join(' ')}>{content}</mark> : content;
  });
  return <bdi class="exact">{pieces}</bdi>;
}

/** A link only where it leads to a web page. */
export function WebLink({ url }: { url: string }): JSX.Element {
  if (!/^https?:\/\//i.test(url)) return <bdi>{url}</bdi>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {dotted(url.replace(/^https:\/\//, ''))}
    </a>
  );
}

export function Time({ at }: { at: string }): JSX.Element {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {fromNow(at)}
    </time>
  );
}

/** A key can have any name, so its id is shown too. */
export function Who({ is: { id, name } }: { is: Schemas['Actor'] }): JSX.Element {
  if (id.startsWith('rule:')) return <bdi>the rule {id.slice('rule:'.length)}</bdi>;
  return (
    <span title={id}>
      <Revealed text={name} />
      {id.startsWith('key_') && <span class="small"> ({id})</span>}
    </span>
  );
}
