// Tells the page when to load again: the registry has changed, the tab is in view again, or some time has passed.
import { useEffect, useState } from 'preact/hooks';
import { hasRole, type Session } from './session.js';

/** Reads, calls and background work move no feed. */
const ANYWAY_EVERY_MS = 20_000;
const AT_MOST_EVERY_MS = 1000;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** The change feed holds only what is served, so reviewers follow the audit trail's position. */
async function* changesFor(session: Session, signal: AbortSignal): AsyncGenerator<void> {
  const { client } = session;
  if (hasRole(session, 'reviewer')) {
    for (let after: number | undefined; ; ) {
      const { position } = await client.getActivity({ after }, { signal });
      if (position !== after) yield;
      after = position;
    }
  }
  if (!session.identity) return;
  for await (const { changes } of client.followChanges({ from: 'now' }, { signal })) if (changes.length > 0) yield;
}

async function follow(session: Session, signal: AbortSignal, onChange: () => void): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const _ of changesFor(session, signal)) {
        onChange();
        await pause(AT_MOST_EVERY_MS);
      }
    } catch {
      // The page's own next load says what is wrong.
    }
    await pause(ANYWAY_EVERY_MS);
  }
}

/** Counts the reasons to load again. A hidden tab holds no request open, as a browser allows only six to a host. */
export function useChanges(session: Session): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    let following = new AbortController();
    const changed = (): void => (document.hidden ? undefined : setCount((last) => last + 1));
    function restart(event?: Event): void {
      following.abort();
      following = new AbortController();
      if (event) changed();
      if (!document.hidden) follow(session, following.signal, changed);
    }
    restart();
    const timer = setInterval(changed, ANYWAY_EVERY_MS);
    document.addEventListener('visibilitychange', restart);
    return () => {
      following.abort();
      clearInterval(timer);
      document.removeEventListener('visibilitychange', restart);
    };
  }, [session]);
  return count;
}
