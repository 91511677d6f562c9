// Where a developer lands: how to connect, and what they may use.
import type { JSX } from 'preact';
import { useLoad } from '../loading.js';
import { AlsoWaiting } from '../parts/also-waiting.js';
import { ConnectToGateway } from '../parts/connect.js';
import { Heading, Panel, Snippet } from '../parts/layout.js';
import { Card } from '../parts/matches.js';
import { Empty, Loaded } from '../parts/states.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { counted } from '../words.js';

const SHOWN = 12;

function Connecting(): JSX.Element {
  const { identity, settings } = useSession();
  return (
    <Panel title="Connect your editor">
      {settings.gateway ? (
        <>
          <p>
            One entry lets your editor find and call every server that is open to you. <code>lookout setup</code> adds
            it to all your editors.
          </p>
          <ConnectToGateway />
        </>
      ) : (
        <>
          <p>Each server's page has the settings for your editor, under Connect.</p>
          <Snippet
            label="For an agent to search this registry, with your key as its bearer token"
            text={`${identity?.publicUrl}/mcp`}
          />
        </>
      )}
    </Panel>
  );
}

export function Start(): JSX.Element {
  const { client, settings } = useSession();
  const callable = settings.gateway && true;
  const found = useLoad('', (signal) =>
    client.search({ callable, facets: true, draft: true, limit: SHOWN }, { signal }),
  );
  return (
    <>
      <Heading title="Start" />
      <AlsoWaiting />
      <Connecting />
      <h2>{callable ? 'Servers that you may call' : 'Servers that you may use'}</h2>
      <Loaded from={found}>
        {({ matches, total = 0 }) =>
          total === 0 ? (
            <Empty title="None yet">
              Servers appear here once they are approved and open to you. The <a href={href([])}>catalogue</a> has all
              that you may see
              {callable && ', and where you can ask for access'}.
            </Empty>
          ) : (
            <>
              <ul class="cards">
                {matches.map((match) => (
                  <Card key={match.serverId} match={match} />
                ))}
              </ul>
              <a class="button more" href={href([], callable && { callable: 'true' })}>
                Search {total > 1 ? `all ${counted(total, 'server')}` : 'the catalogue'}
              </a>
            </>
          )
        }
      </Loaded>
    </>
  );
}
