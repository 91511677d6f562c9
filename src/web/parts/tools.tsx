// A server's tools: those that this person may call, and for whoever may inspect it all that are approved.
import type { JSX } from 'preact';
import type { LookoutClient, Schemas } from '../../client/index.js';
import { useLoad } from '../loading.js';
import { hasRole, oversees, useSession } from '../session.js';
import { Badge } from './badges.js';
import { Fold } from './fold.js';
import { Panel } from './layout.js';
import { Loaded } from './states.js';
import { TryTool } from './try-tool.js';

type Tool = Schemas['Tool'];

const A_PAGE = 50;

async function callableTools(client: LookoutClient, name: string, signal: AbortSignal): Promise<Tool[]> {
  const tools: Tool[] = [];
  for (let offset = 0; offset === tools.length; offset += A_PAGE) {
    const { matches } = await client.searchTools(
      { servers: [name], callable: true, limit: A_PAGE, offset },
      { signal },
    );
    tools.push(...matches.map(({ tool }) => tool));
  }
  return tools;
}

function ToolRow({
  server,
  tool,
  access,
}: {
  server: string;
  tool: Tool;
  access?: 'callable' | 'closed';
}): JSX.Element {
  const isReadOnly = tool.annotations?.readOnlyHint === true;
  return (
    <li class="stack tight">
      <div class="badges">
        <code>{tool.name}</code>
        {isReadOnly ? <Badge>Read-only</Badge> : <Badge tone="warn">May write</Badge>}
        {access === 'closed' && <Badge>You may not call it</Badge>}
      </div>
      {tool.description && (
        <p class="exact">
          <bdi>{tool.description}</bdi>
        </p>
      )}
      {access === 'callable' && isReadOnly && (
        <Fold name={`try ${server} ${tool.name}`} summary={`Try ${tool.name}`}>
          <TryTool server={server} tool={tool} />
        </Fold>
      )}
    </li>
  );
}

export function Tools({ name }: { name: string }): JSX.Element | null {
  const session = useSession();
  const { client, settings } = session;
  const inspects = hasRole(session, 'inspector') || oversees(session, name);
  const loading = useLoad(name, async (signal) => {
    const callable = settings.gateway ? await callableTools(client, name, signal) : [];
    const tools = inspects ? (await client.getTools(name, { signal })).tools : callable;
    return { tools, callable: new Set(callable.map((tool) => tool.name)) };
  });
  if (!inspects && !settings.gateway) return null;
  return (
    <Panel
      title={inspects ? 'Approved tools' : 'Tools that you may call'}
      aside={inspects && <span class="muted">Blocked and undecided ones are left out</span>}
    >
      <Loaded from={loading}>
        {({ tools, callable }) => {
          if (tools.length === 0)
            return <p class="muted">{inspects ? 'None is approved.' : 'None is known at the hosted gateway.'}</p>;
          const accessTo = (tool: Tool): 'callable' | 'closed' => (callable.has(tool.name) ? 'callable' : 'closed');
          return (
            <ul class="rows">
              {tools.map((tool) => (
                <ToolRow
                  key={tool.name}
                  server={name}
                  tool={tool}
                  access={callable.size > 0 ? accessTo(tool) : undefined}
                />
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Panel>
  );
}
