// A person's own accounts at the servers behind the hosted gateway.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { hasCode, useAction, useLoad } from '../loading.js';
import { AccountInputs, asksForKeyAlone } from '../parts/account-inputs.js';
import { ConnectionTable } from '../parts/connection-table.js';
import { Heading, Panel } from '../parts/layout.js';
import { Empty, Failure, Loaded, Notice, Outcome } from '../parts/states.js';
import { Who } from '../parts/text.js';
import { href, type Route, replaceRoute } from '../route.js';
import { useSession } from '../session.js';

export function Accounts({ query }: Route): JSX.Element {
  const { client, identity } = useSession();
  const list = useLoad('', (signal) => client.listConnections({}, { signal }));
  const [connected, setConnected] = useState<string>();
  const [ended, setEnded] = useState<string>();
  const { busy, error, run } = useAction();
  const answer = query.get('answer');
  const isFinishing = Boolean(answer) || busy || (connected !== undefined && list.busy);
  useEffect(() => {
    if (!answer) return;
    run(async () => {
      setConnected((await client.finishSignIn({ query: answer })).serverId);
      list.reload();
    });
    replaceRoute(href(['connections']));
  }, [answer]);
  return (
    <>
      <Heading title="Your accounts" />
      {list.value?.connections.some(({ serverId, usable }) => usable && serverId === connected) && (
        <Outcome text={`${connected} is connected. You can go back to your editor and try again.`} />
      )}
      {ended && <Outcome text={ended} />}
      <Failure error={error} />
      {isFinishing && !ended && <Notice>Your sign-in is being finished.</Notice>}
      <div class="panel">
        <Loaded from={{ ...list, value: isFinishing ? undefined : list.value }}>
          {({ connections }) => {
            const own = connections.filter(({ user }) => user.id === identity?.id);
            if (own.length > 0)
              return (
                <ConnectionTable
                  connections={own}
                  onDeleted={(outcome) => {
                    setEnded(outcome);
                    list.reload();
                  }}
                />
              );
            return (
              <Empty title="You have connected no account">
                A server that needs your login offers it on its page in the <a href="#/">catalogue</a>.
              </Empty>
            );
          }}
        </Loaded>
      </div>
    </>
  );
}

const WHY_SENT = new Map([
  ['refused', 'The gateway made this link because your saved login did not work at the server. Give it again below.'],
  ['narrow', 'The gateway made this link because the server asked for wider permissions. Sign in again to grant them.'],
]);

/** Only a call shows whether the server takes a key, so a key is never called connected. */
function stateOf(
  connection: Schemas['Connection'] | undefined,
  inputs: Schemas['RemoteInput'][],
  isTroubled: boolean,
): string {
  if (!connection) return 'Connect';
  if (isTroubled || !connection.usable) return 'Connect again';
  if (connection.kind === 'oauth') return 'Connected';
  return asksForKeyAlone(inputs) ? 'Your key is saved' : 'Your values are saved';
}

export function Account({ path: [, name = ''], query }: Route): JSX.Element {
  const { client, identity } = useSession();
  const ticket = query.get('ticket') ?? undefined;
  const access = useLoad(name, (signal) => client.getConnection(name, { signal, ticket }));
  const [ended, setEnded] = useState<string>();
  const { busy, error, run } = useAction();
  const signIn = async (): Promise<void> => location.assign((await client.beginSignIn(name, { ticket })).url);
  function onSaved(): void {
    replaceRoute(href(['connections', name]));
    setEnded(undefined);
    access.reload();
  }
  const trouble = WHY_SENT.get(query.get('why') ?? '');
  const heading = <Heading title={`Your account at ${name}`} />;
  if (hasCode(access.error, 'not_found'))
    return (
      <>
        {heading}
        <Empty title="The gateway does not serve this server to you">
          It may be suspended, withdrawn or not open to you. An account that you connected stays among{' '}
          <a href={href(['connections'])}>your accounts</a> until you disconnect it.
        </Empty>
      </>
    );
  return (
    <>
      {heading}
      <Loaded from={access}>
        {({ login, issuers = [], connection, inputs = [], refusal, ...rest }) => (
          <Panel title={stateOf(connection, inputs, !!trouble)}>
            {connection && trouble && <Notice tone="warn">{trouble}</Notice>}
            {connection && (
              <ConnectionTable
                connections={[connection]}
                onDeleted={(outcome) => {
                  setEnded(outcome);
                  access.reload();
                }}
              />
            )}
            {ended && <Outcome text={ended} />}
            {login === 'none' && <p>This server is not known to need a login.</p>}
            {refusal && <Notice tone="warn">{refusal}</Notice>}
            {login === 'shared' && !refusal && (
              <p>The operator has set up how the gateway signs in to this server, so you need no login.</p>
            )}
            {identity && (login === 'oauth' || login === 'api_key') && (
              <p>
                The gateway sends your login only to this server, and only for calls by <Who is={identity} />.
              </p>
            )}
            {inputs.length > 0 && (
              <AccountInputs
                key={connection?.connectedAt}
                access={{ login, connection, inputs, ...rest }}
                onSaved={onSaved}
              />
            )}
            <Failure error={error} />
            {login !== 'shared' && issuers.length > 0 && (
              <div class="actions">
                <button type="button" class="primary" disabled={busy} onClick={() => run(signIn)}>
                  Sign in at {issuers[0]}
                </button>
              </div>
            )}
          </Panel>
        )}
      </Loaded>
    </>
  );
}
