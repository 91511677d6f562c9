// What is shown only on request.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useKept } from '../kept.js';

interface FoldProps {
  /** Names it among all pages, so that it is as it was left on return. */
  name: string;
  summary: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

/** Its content is made when it is first opened, and then stays, with whatever was typed into it. */
export function Fold({ name, summary, children, ...rest }: FoldProps): JSX.Element {
  const [isOpen, setOpen] = useKept(`fold ${name}`, false);
  const [wasOpen, setWasOpen] = useState(isOpen);
  function onToggle({ currentTarget }: { currentTarget: HTMLDetailsElement }): void {
    setOpen(currentTarget.open);
    setWasOpen(true);
  }
  return (
    <details {...rest} open={isOpen} onToggle={onToggle}>
      <summary>{summary}</summary>
      {wasOpen && <div class="stack tight">{children}</div>}
    </details>
  );
}

const FIRST_FEW = 5;

export function SomeOf({ name, items }: { name: string; items: ComponentChildren[] }): JSX.Element {
  const [showsAll, setShowsAll] = useKept(`all of ${name}`, false);
  const shown = showsAll ? items : items.slice(0, FIRST_FEW);
  return (
    <span>
      {shown.map((item, index) => [index > 0 && ', ', item])}{' '}
      {items.length > FIRST_FEW && (
        <button type="button" class="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `and ${items.length - FIRST_FEW} more`}
        </button>
      )}
    </span>
  );
}
