// What to do while there is no server to show.
import type { ComponentChildren, JSX } from 'preact';
import { useLoad } from '../loading.js';
import { href } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { Loaded } from './states.js';

export function FirstSteps(): JSX.Element {
  const session = useSession();
  const publishes = hasRole(session, 'publisher');
  const runs = hasRole(session, 'admin');
  return (
    <section class="first-steps stack tight">
      <h2>No server yet. These are the first steps</h2>
      <ol>
        <li>
          {publishes ? <a href={href(['publish'])}>Publish a server</a> : 'A publisher publishes a server'}.{' '}
          <code>lookout init URL</code> writes the server.json of one that is running.
        </li>
        <li>
          <a href={href(['review'])}>A reviewer approves it</a>, tool by tool. Only then can others find it.
        </li>
        {runs && (
          <li>
            <a href={href(['admin', 'keys'])}>Give out keys</a>: a publisher's for each team, and a reader's for each
            editor or agent.
          </li>
        )}
        <li>
          <a href={href(['start'])}>Connect an editor</a>.
        </li>
        {runs && (
          <li>
            Run <code>lookout doctor</code>, which says what is left to set up.
          </li>
        )}
      </ol>
    </section>
  );
}

/** For an empty list, which does not tell whether there is a server at all. Only for publishers and reviewers. */
export function FirstStepsOr({ children }: { children?: ComponentChildren }): JSX.Element {
  const { client } = useSession();
  const some = useLoad('', (signal) => client.listNames({ limit: 1 }, { signal }));
  return <Loaded from={some}>{({ names }) => (names.length > 0 ? children : <FirstSteps />)}</Loaded>;
}
