// The gateway's own five tools, with which a model finds and enables servers.

import { z } from 'zod';
import type { Schemas } from '../client/index.js';
import type { Fields, Result } from '../connector/messages.js';
import { isForModel } from '../offers/extensions.js';
import { WEAK_FIT_ADVICE } from '../offers/fit.js';
import { isReadOnly, type Offer } from '../offers/forms.js';
import type { Call, NamedSubject } from './call/call.js';
import { runCall } from './call/pipeline.js';
import { callTo } from './call/resolve.js';
import type { Directory, Endpoint, Server } from './endpoint.js';
import { NoSuchOffer, Refusal } from './errors.js';
import type { ClientRequest } from './protocol/request.js';
import { faultInArguments } from './protocol/schemas.js';
import { type View, viewOf } from './views.js';

interface Context {
  endpoint: Endpoint;
  directory: Directory;
  request: ClientRequest;
}

interface OwnTool {
  definition: Offer;
  call(context: Context): Promise<Result>;
}

export const faultsOf = ({ issues }: z.ZodError): string =>
  issues.map(({ path, message }) => [z.core.toDotPath(path), message].filter(Boolean).join(': ')).join('; ');

function define<Shape extends z.ZodRawShape>(
  description: Offer,
  shape: Shape,
  call: (input: z.infer<z.ZodObject<Shape>>, context: Context) => Promise<Result>,
): OwnTool {
  const schema = z.strictObject(shape);
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return {
    definition: { ...description, inputSchema },
    async call(context) {
      const parsed = schema.safeParse(context.request.params.arguments ?? {});
      if (!parsed.success) throw new Refusal(`The arguments are not valid. ${faultsOf(parsed.error)}`);
      return call(parsed.data, context);
    },
  };
}

function answerOf(value: object): Result {
  const text = JSON.stringify(value);
  return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) };
}

/** The tools of those of the servers that are enabled. */
async function enabledAmong(
  { endpoint, request }: Context,
  serverIds: string[],
  age: 'quick' | 'last',
): Promise<Map<string, View>> {
  const servers = await endpoint.servers(new Set(serverIds));
  return new Map(
    await Promise.all(servers.map(async (server) => [server.id, await viewOf(server, 'tools', request, age)] as const)),
  );
}

function stateOf(whileOff: string, view: View | undefined): string {
  if (!view) return whileOff;
  return view.notConnected ? 'needs_credential' : 'enabled';
}

const toolsIn = ({ offers }: View): Fields[] =>
  [...offers]
    .filter(([, tool]) => isForModel(tool))
    .map(([name, tool]) => ({
      name,
      description: tool.description,
      readOnly: isReadOnly(tool),
      inputSchema: tool.inputSchema,
    }));

function describeEnabled(server: Server, view: View): Result {
  if (view.notConnected) throw view.notConnected;
  const { withheld, approval } = view;
  return answerOf({
    serverId: server.id,
    state: 'enabled',
    tools: toolsIn(view),
    instructions: server.prefix && approval?.source.instructions,
    withheld:
      withheld.length > 0
        ? `${withheld.length} of its tools are withheld: they are malformed, or not as a reviewer in the registry approved them.`
        : undefined,
  });
}

/** Carries out a call of the tool that stands in for a server without its credential. */
export const connect = async (call: Call): Promise<Result> =>
  describeEnabled(call.server, await viewOf(call.server, 'tools', call, 'fresh'));

/** Here the person's client cannot see what it is asked to allow, so only a tool that reads is called. */
async function execute({ endpoint, request }: Context, serverId: string, name: string, input: Fields): Promise<Result> {
  const server = await endpoint.server(serverId);
  const subject: NamedSubject = {
    kind: 'tools',
    name: name.startsWith(`${server.prefix}__`) ? name.slice(`${server.prefix}__`.length) : name,
    find(offers) {
      const found = [...offers.values()].find((tool) => tool.name === name) ?? offers.get(name);
      return found && isForModel(found) ? found : undefined;
    },
    vet(tool) {
      if (!isReadOnly(tool))
        throw new Refusal(
          `${tool.name} may write, and capability_execute calls read-only tools only. Call it by its own name.`,
          'may_write',
        );
      const fault = faultInArguments(tool, input);
      if (fault) throw new Refusal(`The arguments do not fit ${tool.name}: ${fault}`);
    },
  };
  // A server that was revoked reads like one that was never enabled, since it may be hidden now.
  const missing = (reason: string): Error =>
    ['withheld', 'no_such_offer'].includes(reason)
      ? new NoSuchOffer('tools', reason)
      : new Refusal(`${serverId} is not enabled. Call capability_enable first.`, reason);
  return runCall(
    callTo(endpoint, request, { server, subject, missing, params: { ...request.params, arguments: input } }),
  );
}

const serverId = z
  .string()
  .regex(/^[!-~]+$/)
  .describe('From capability_search, such as com.example/staff-operations');
const reads = { readOnlyHint: true, openWorldHint: false };
const changes = { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false };

const TOOLS = [
  define(
    {
      name: 'capability_search',
      title: 'Find a server for a goal',
      description:
        'Finds the MCP servers that can do something, best first. Give a short phrase such as "look up a leave balance", ' +
        'or the parts of a task as steps. Then call capability_enable on the best match. If fit is weak, probably none serves it.',
      annotations: reads,
    },
    {
      query: z.string().describe('The goal, in plain words').optional(),
      steps: z.array(z.string().regex(/\S/).max(2000)).max(20).optional(),
      limit: z.int().min(1).max(50).optional(),
    },
    async (request, context) => {
      const { fit, matches, steps } = await context.directory.search(request, context.request.signal);
      const found = [matches, ...(steps ?? []).map((step) => step.matches)].flat().map(({ serverId }) => serverId);
      const enabled = await enabledAmong(context, found, 'last');
      const whileOff = await context.directory.readStates();
      const briefly = (list: Schemas['Match'][]): object[] =>
        list.map(({ serverId, displayName, description, risk, health, deprecated, ...match }) => ({
          serverId,
          fit: match.fit,
          displayName,
          description: [...description].slice(0, 300).join(''),
          risk,
          health: health?.status,
          deprecated,
          state: stateOf(whileOff(serverId), enabled.get(serverId)),
        }));
      return answerOf({
        fit,
        note: fit === 'weak' ? WEAK_FIT_ADVICE : undefined,
        matches: briefly(matches),
        steps: steps?.map((step) => ({ ...step, matches: briefly(step.matches) })),
      });
    },
  ),
  define(
    {
      name: 'capability_describe',
      title: 'Describe a server',
      description: 'Tells what a server can do and how it handles data; once it is enabled, its tools too.',
      annotations: reads,
    },
    { serverId },
    async ({ serverId }, context) => {
      const synopsis = await context.directory.describe(serverId, context.request.signal);
      const view = (await enabledAmong(context, [serverId], 'quick')).get(serverId);
      return answerOf({
        synopsis,
        state: stateOf((await context.directory.readStates())(serverId), view),
        howToConnect: view?.notConnected?.message,
        tools: view && toolsIn(view),
      });
    },
  ),
  define(
    {
      name: 'capability_enable',
      title: 'Enable a server',
      description: 'Connects to a server that the user may use, and adds its tools to yours for this session.',
      annotations: changes,
    },
    { serverId },
    async ({ serverId }, { directory, request }) => {
      const server = await directory.enable(serverId);
      const view = await viewOf(server, 'tools', request, 'last');
      const invitation = view.notConnected && (await server.signIn?.());
      if (invitation) throw invitation;
      return describeEnabled(server, view);
    },
  ),
  define(
    {
      name: 'capability_disable',
      title: 'Disable a server',
      description: 'Takes the tools of an enabled server away again.',
      annotations: changes,
    },
    { serverId },
    async ({ serverId }, { directory }) => answerOf({ serverId, wasEnabled: await directory.disable(serverId) }),
  ),
  define(
    {
      name: 'capability_execute',
      title: 'Call a read-only tool',
      description:
        'Calls a read-only tool of an enabled server. Use it only if the tools that capability_enable named have not appeared among yours.',
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    {
      serverId,
      tool: z.string().describe('A name that capability_enable gave'),
      arguments: z.looseObject({}).default({}),
    },
    async ({ serverId, tool, arguments: input }, context) => execute(context, serverId, tool, input),
  ),
];

export const CAPABILITY_TOOLS = new Map(TOOLS.map((tool) => [tool.definition.name, tool]));
