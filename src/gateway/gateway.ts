// The stdio MCP server that a person registers once, in place of one entry for each server.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CallToolResult, ProtocolError, Server, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { destination, pino, stdTimeFunctions } from 'pino';
import type { LookoutClient } from '../client/index.js';
import { forward } from './forward.js';
import type { Link } from './link.js';
import type { Profile } from './profile.js';
import { CallError, explain, Refusal } from './refusal.js';
import { Switchboard } from './switchboard.js';
import { enable, GATEWAY_TOOLS } from './tools.js';

interface GatewayOptions {
  client: LookoutClient;
  profile: Profile;
  environment: Record<string, string | undefined>;
  version: string;
}

const INSTRUCTIONS =
  'When no tool of yours fits a step of the task, call capability_search, then capability_enable on the best match.';
/** How long the first list waits for the servers that are on from the start. Later ones are announced. */
const START_MS = 5000;

const placeholderName = ({ prefix }: Link): string => `${prefix}__connect`;

function toolsOf(serverId: string, link: Link): Tool[] {
  if (!link.howToConnect) return [...link.tools].map(([name, tool]) => ({ ...tool, name }) as Tool);
  const description = `Stands in for ${serverId}, which is not connected. ${link.howToConnect} Call this to try again.`;
  return [{ name: placeholderName(link), description, inputSchema: { type: 'object', properties: {} } }];
}

const listTools = ({ links }: Switchboard): Tool[] => [
  ...GATEWAY_TOOLS.map(({ definition }) => definition),
  ...[...links].flatMap(([serverId, link]) => toolsOf(serverId, link)),
];

function dispatch(
  switchboard: Switchboard,
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const own = GATEWAY_TOOLS.find(({ definition }) => definition.name === name);
  if (own) return own.call(switchboard, input, signal);
  for (const [serverId, link] of switchboard.links) {
    const tool = link.tools.get(name)?.name;
    if (tool) return forward(switchboard, { serverId, tool, input, signal, indirect: false });
    if (link.howToConnect && name === placeholderName(link)) return enable(switchboard, serverId);
  }
  throw new Refusal('There is no such tool now. Its server may have been disabled or revoked.');
}

async function callTool(
  switchboard: Switchboard,
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const startedAt = Date.now();
  const isOwn = GATEWAY_TOOLS.some(({ definition }) => definition.name === name);
  const target = isOwn ? { serverId: input.serverId, target: input.tool } : {};
  const log = (outcome: string): void =>
    switchboard.logger.info({ tool: name, ...target, outcome, ms: Date.now() - startedAt }, 'call');
  try {
    const result = await dispatch(switchboard, name, input, signal);
    log(result.isError ? 'tool_error' : 'ok');
    return result;
  } catch (error) {
    log(error instanceof Refusal ? 'refused' : 'failed');
    if (error instanceof CallError) throw new ProtocolError(error.code, error.message, error.data);
    return { content: [{ type: 'text', text: explain(error) }], isError: true };
  }
}

/** Runs until the client closes standard input, or a signal asks it to stop. */
export async function runGateway({ client, profile, environment, version }: GatewayOptions): Promise<void> {
  const logger = pino({ base: undefined, timestamp: stdTimeFunctions.isoTime }, destination({ dest: 2, sync: true }));
  let server: Server | undefined;
  let announced: string | undefined;
  function onToolsChanged(): void {
    const listed = JSON.stringify(listTools(switchboard));
    if (announced === undefined || listed === announced) return;
    announced = listed;
    server?.sendToolListChanged().catch(() => {});
  }
  const { folder, limits } = profile;
  const switchboard: Switchboard = new Switchboard(
    client,
    profile,
    { client, environment, folder, limits, onToolsChanged },
    logger,
  );

  const stopping = new AbortController();
  const enabling = switchboard.enableWanted();
  const started = Promise.race([enabling, sleep(START_MS, null, { ref: false })]).then(() => {
    announced = JSON.stringify(listTools(switchboard));
    void switchboard.watch(stopping.signal);
  });

  const connection = serveStdio(() => {
    const capabilities = { tools: { listChanged: true } };
    server = new Server({ name: 'lookout-gateway', version }, { instructions: INSTRUCTIONS, capabilities });
    server.setRequestHandler('tools/list', () => started.then(() => ({ tools: listTools(switchboard) })));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
      started.then(() => callTool(switchboard, params.name, params.arguments ?? {}, mcpReq.signal)),
    );
    return server;
  });

  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  stopping.abort();
  await Promise.race([Promise.all([connection.close(), switchboard.close()]), sleep(2000)]);
}
