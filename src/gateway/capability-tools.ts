// The gateway's own five tools, with which a model finds and enables servers.
import { z } from 'zod';
import type { Schemas } from '../client/index.js';
import type { Fields, Result } from '../connector/messages.js';
import { WEAK_FIT_ADVICE } from '../offers/fit.js';
import type { Offer } from '../offers/forms.js';
import { requireConnected, useOffer } from './call/resolve.js';
import type { Desk, OwnTool } from './endpoint.js';
import { Refusal } from './errors.js';
import type { Exchange } from './protocol/request.js';
import { faultInArguments } from './protocol/schemas.js';
import type { Link } from './upstream/upstream.js';

/** What the tools need of their host. */
export interface Switches {
  search(request: Schemas['SearchRequest'], signal: AbortSignal): Promise<Schemas['SearchResult']>;
  describe(serverId: string, signal: AbortSignal): Promise<Schemas['Synopsis']>;
  /** Of a server that is not enabled: `can_be_enabled`, or a word for why not. */
  stateOf(serverId: string): string;
  /** A server without its credential is enabled too, as a placeholder. */
  enable(serverId: string): Promise<Link>;
  disable(serverId: string): Promise<boolean>;
}

interface Context {
  switches: Switches;
  desk: Desk;
  exchange: Exchange;
}

export const INSTRUCTIONS =
  'When no tool of yours fits a step of the task, call capability_search, then capability_enable on the best match.';

export const faultsOf = ({ issues }: z.ZodError): string =>
  issues.map(({ path, message }) => [z.core.toDotPath(path), message].filter(Boolean).join(': ')).join('; ');

function define<Shape extends z.ZodRawShape>(
  description: Offer,
  shape: Shape,
  call: (input: z.infer<z.ZodObject<Shape>>, context: Context) => Promise<Result>,
): (switches: Switches) => OwnTool {
  const schema = z.strictObject(shape);
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  const definition = { ...description, inputSchema };
  return (switches) => ({
    definition,
    async call(input, exchange, desk) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) throw new Refusal(`The arguments are not valid. ${faultsOf(parsed.error)}`);
      return call(parsed.data, { switches, desk, exchange });
    },
  });
}

export function answerOf(value: object): Result {
  const text = JSON.stringify(value);
  return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) };
}

const linkTo = ({ links }: Desk, serverId: string): Link | undefined =>
  links.find((link) => link.serverId === serverId);

function stateOf({ switches, desk }: Context, serverId: string): string {
  const link = linkTo(desk, serverId);
  if (!link) return switches.stateOf(serverId);
  return link.notConnected ? 'needs_credential' : 'enabled';
}

const isReadOnly = ({ annotations }: Offer): boolean => (annotations as Fields | undefined)?.readOnlyHint === true;

export async function describeTools(link: Link): Promise<Fields> {
  const { offers, withheld } = await link.admitted('tools');
  return {
    serverId: link.serverId,
    state: 'enabled',
    tools: [...offers].map(([name, tool]) => ({
      name,
      description: tool.description,
      readOnly: isReadOnly(tool),
      inputSchema: tool.inputSchema,
    })),
    instructions: link.settings.prefix && link.route.source.instructions,
    withheld:
      withheld.length > 0
        ? `${withheld.length} of its tools are withheld: they are malformed, or not as a reviewer in the registry approved them.`
        : undefined,
  };
}

/** Here the person's client cannot see what it is asked to allow, so only a tool that reads is called. */
function execute({ desk, exchange }: Context, serverId: string, name: string, input: Fields): Promise<Result> {
  const link = linkTo(desk, serverId);
  if (!link) throw new Refusal(`${serverId} is not enabled. Call capability_enable first.`);
  const find = (offers: Map<string, Offer>): string => [...offers].find(([, tool]) => tool.name === name)?.[0] ?? name;
  function vet(tool: Offer): void {
    if (!isReadOnly(tool))
      throw new Refusal(
        `${tool.name} may write, and capability_execute calls read-only tools only. Call it by its own name.`,
      );
    const fault = faultInArguments(tool, input);
    if (fault) throw new Refusal(`The arguments do not fit ${tool.name}: ${fault}`);
  }
  return useOffer(desk, link, { ...exchange, params: { ...exchange.params, arguments: input } }, 'tools', find, vet);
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
      const { fit, matches, steps } = await context.switches.search(request, context.exchange.signal);
      const briefly = (found: Schemas['Match'][]): object[] =>
        found.map(({ serverId, displayName, description, risk, health, deprecated, ...match }) => ({
          serverId,
          fit: match.fit,
          displayName,
          description: [...description].slice(0, 300).join(''),
          risk,
          health: health?.status,
          deprecated,
          state: stateOf(context, serverId),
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
      const synopsis = await context.switches.describe(serverId, context.exchange.signal);
      const link = linkTo(context.desk, serverId);
      await link?.glance('tools');
      const tools = link && !link.notConnected ? (await describeTools(link)).tools : link && [];
      return answerOf({
        synopsis,
        state: stateOf(context, serverId),
        howToConnect: link?.notConnected?.message,
        tools,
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
    async ({ serverId }, { switches, exchange }) => {
      const link = await switches.enable(serverId);
      if (link.notConnected) await requireConnected(link, exchange.signal);
      return answerOf(await describeTools(link));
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
    async ({ serverId }, { switches }) => answerOf({ serverId, wasEnabled: await switches.disable(serverId) }),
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

export const capabilityTools = (switches: Switches): OwnTool[] => TOOLS.map((toolFor) => toolFor(switches));
