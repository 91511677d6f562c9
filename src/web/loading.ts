// How a page loads, stays fresh and saves.
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { keep, recall } from './kept.js';

/** Rises whenever what is on screen may be out of date. */
export const Changes = createContext(0);

export interface Loading<Value> {
  /** It stays through a reload, also one that fails, so that a form keeps what was typed. It goes when the key changes. */
  value?: Value;
  error?: Error;
  /** True where `value` is from before a refresh that failed. */
  stale?: boolean;
  busy: boolean;
  reload(): void;
}

/**
 * Loads again when the key changes, and refreshes unnoticed when the registry changes. Where the key is being typed,
 * `typingMs` is the quiet to wait for, and the last value stays meanwhile so that the page does not flicker.
 */
export function useLoad<Value>(
  key: string,
  load: (signal: AbortSignal) => Promise<Value>,
  typingMs?: number,
): Loading<Value> {
  const [round, setRound] = useState(0);
  const wanted = `${round} ${key}`;
  const changes = useContext(Changes);
  const [state, setState] = useState<{ value?: Value; error?: Error; of?: string; key?: string; changes?: number }>({});
  // A load that is under way is left to end, or a busy registry would never let a slow one finish.
  const refresh = useRef(changes);
  if (state.key === wanted && state.changes === refresh.current) refresh.current = changes;
  useEffect(() => {
    const [outdated, changes] = [new AbortController(), refresh.current];
    const settle = (outcome: typeof state): void => {
      if (outdated.signal.aborted) return;
      const isRefused = outcome.error && 'status' in outcome.error && [403, 404].includes(Number(outcome.error.status));
      setState((last) => ({
        value: last.of === key && !isRefused ? last.value : undefined,
        ...outcome,
        of: key,
        key: wanted,
        changes,
      }));
    };
    const start = (): Promise<void> =>
      load(outdated.signal).then(
        (value) => settle({ value }),
        (error) => settle({ error }),
      );
    const timer = setTimeout(start, state.key === undefined ? 0 : typingMs);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [wanted, refresh.current]);
  const { value, error }: typeof state = state.of === key || typingMs !== undefined ? state : {};
  return {
    value,
    error,
    stale: Boolean(error && value),
    busy: state.key !== wanted,
    reload: () => setRound((n) => n + 1),
  };
}

export interface Action {
  busy: boolean;
  error?: Error;
  /** With a `question`, the person is asked first. */
  run(work: () => Promise<unknown>, question?: string): Promise<void>;
}

/** An error is dropped once `subject`, which names what the action was about, has changed. */
export function useAction(subject?: string): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error; subject?: string }>({ busy: false });
  async function run(work: () => Promise<unknown>, question?: string): Promise<void> {
    if (question && !confirm(question)) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error, subject });
    }
  }
  return { busy: state.busy, error: state.subject === subject ? state.error : undefined, run };
}

/** A list by pages, of which `more` adds one. The key names the list, which is as long on return as it was left. */
export function usePages<Item>(
  key: string,
  load: (
    cursor: string | undefined,
    signal: AbortSignal,
  ) => Promise<[items: Item[], nextCursor?: string, total?: number]>,
): Loading<Item[]> & { more?: () => void; total?: number } {
  const count = (): number => recall(`pages ${key}`, 1);
  const pages = useLoad(key, async (signal) => {
    let [items, next, total] = await load(undefined, signal);
    for (let page = 1; page < count() && next; page++) {
      const [further, cursor] = await load(next, signal);
      [items, next] = [[...items, ...further], cursor];
    }
    return { items, next, total };
  });
  function more(): void {
    keep(`pages ${key}`, count() + 1);
    pages.reload();
  }
  const { items, next, total } = pages.value ?? {};
  return { ...pages, value: items, total, more: next ? more : undefined };
}

export const hasCode = (error: Error | undefined, code: string): boolean =>
  Boolean(error && 'code' in error && error.code === code);
