// Loading, empty and failed: the same on every page.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Loading } from '../loading.js';
import type { Tone } from '../words.js';
import { Problem } from './problem.js';

export const Notice = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): JSX.Element => (
  <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
    {children}
  </div>
);

/** What answers a click must be seen, wherever on the page it stands. It is brought into view for each new `of`. */
export function InView({ of, children }: { of: unknown; children: ComponentChildren }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.scrollIntoView({ block: 'nearest' }), [of]);
  return <div ref={box}>{children}</div>;
}

export function Failure({ error, retry }: { error?: Error; retry?: () => void }): JSX.Element | null {
  if (!error) return null;
  return (
    <InView of={retry ? error.message : error}>
      <Notice tone="bad">
        <Problem error={error} />
        {retry && (
          <button type="button" onClick={retry}>
            Try again
          </button>
        )}
      </Notice>
    </InView>
  );
}

export const Outcome = ({ text, children }: { text?: string; children?: ComponentChildren }): JSX.Element | null =>
  text ? (
    <InView of={text}>
      <Notice tone="good">
        <span>{text}</span>
        {children}
      </Notice>
    </InView>
  ) : null;

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element => (
  <div class="empty">
    <strong>{title}</strong>
    {children && <p>{children}</p>}
  </div>
);

export const Skeleton = (): JSX.Element => (
  <div class="skeleton" role="status" aria-label="Loading">
    <div />
    <div />
    <div />
  </div>
);

interface LoadedProps<Value> {
  from: Loading<Value> & { more?: () => void };
  children(value: Value): ComponentChildren;
}

export function Loaded<Value>({ from, children }: LoadedProps<Value>): JSX.Element {
  const { value, error, stale, busy, reload, more } = from;
  if (error && !busy && !stale) return <Failure error={error} retry={reload} />;
  if (value === undefined) return <Skeleton />;
  return (
    <div class="stack" aria-busy={busy}>
      {stale && <Notice tone="warn">This may be out of date. {error?.message}</Notice>}
      {children(value)}
      {more && (
        <button type="button" class="more" onClick={more}>
          Show more
        </button>
      )}
    </div>
  );
}
