// Tools that stand in for servers which the user has not connected, so that a model can still choose them.
import type { Schemas } from '../generated/api.js';
import type { CallOptions } from './calls.js';
import type { Reader } from './reader.js';
import { toolName } from './tools.js';

type Connector = Schemas['Connector'];

/** The model chose a server that the user has not connected. Catch it in one place, and start that server's login. */
export class AuthRequiredError extends Error {
  override readonly name = 'AuthRequiredError';

  constructor(
    readonly serverId: string,
    readonly modes: Schemas['IdentityMode'][],
    /** `weak` where the server is only the nearest to a goal that it probably does not serve. */
    readonly fit: Schemas['Fit'] = 'strong',
  ) {
    const doubt = fit === 'weak' ? '. It is only the nearest server, and probably does not serve the goal' : '';
    super(`The user has to connect ${serverId} first${doubt}`);
  }
}

export interface PlaceholderTool {
  name: string;
  description: string;
  /** JSON Schema. */
  inputSchema: {
    type: 'object';
    properties: Record<string, { type: 'string'; description: string }>;
    required?: string[];
  };
  /** Throws AuthRequiredError. A category's tool answers in words instead where none of its servers fits the goal. */
  execute(input?: { goal?: string }): Promise<string>;
}

export interface PreLoginOptions extends CallOptions {
  /** The ids of the servers that need no placeholder. */
  connected?: Iterable<string>;
  /** With more servers than this, there is one tool a category instead. 20 unless given. */
  cap?: number;
}

const OTHER = { id: 'other', label: 'Other', blurb: 'Servers that fit no category.' };

const shortName = ({ id }: Connector): string => id.slice(id.indexOf('/') + 1);

async function serverTool(connector: Connector, all: Connector[]): Promise<PlaceholderTool> {
  const isAmbiguous = all.some((other) => other !== connector && shortName(other) === shortName(connector));
  return {
    name: await toolName(`connect_${isAmbiguous ? connector.id : shortName(connector)}`),
    // The id is the only word of the publisher's here, and it can hold no spaces.
    description: `${connector.blurb} Call this to have the user connect ${connector.id}; its real tools then appear.`,
    inputSchema: { type: 'object', properties: {} },
    execute: () => Promise.reject(new AuthRequiredError(connector.id, connector.modes)),
  };
}

async function categoryTool(
  client: Reader,
  category: Schemas['Category'],
  members: Connector[],
): Promise<PlaceholderTool> {
  const byId = new Map(members.map((member) => [member.id, member]));
  const constraints = category === OTHER ? {} : { categories: [category.id] };
  return {
    name: await toolName(category === OTHER ? 'connect_uncategorised' : `connect_any_${category.id}`),
    description: `${category.label}: ${category.blurb.replace(/\.?$/, '.')} Call this with your goal to have the user connect the best server of this kind; its real tools then appear.`,
    inputSchema: {
      type: 'object',
      properties: { goal: { type: 'string', description: 'One step of the task, in a short phrase' } },
      required: ['goal'],
    },
    async execute({ goal } = {}) {
      const { matches } = members.length > 1 ? await client.search({ query: goal, constraints, limit: 50 }) : {};
      const match = matches?.find(({ serverId }) => byId.has(serverId));
      const chosen = matches ? match && byId.get(match.serverId) : members[0];
      if (chosen) throw new AuthRequiredError(chosen.id, chosen.modes, match?.fit);
      return 'No server of this kind that is still to be connected fits that goal.';
    },
  };
}

export async function preLoginTools(
  client: Reader,
  { connected = [], cap = 20, ...call }: PreLoginOptions = {},
): Promise<PlaceholderTool[]> {
  const done = new Set(connected);
  const waiting: Connector[] = [];
  for await (const connector of client.iterateConnectors({}, call)) {
    if (!done.has(connector.id)) waiting.push(connector);
  }
  if (waiting.length <= cap) return Promise.all(waiting.map((connector) => serverTool(connector, waiting)));

  const { categories } = await client.listCategories(call);
  return Promise.all(
    [...categories, OTHER].flatMap((category) => {
      const members = waiting.filter(({ categories: ids }) =>
        category === OTHER ? ids.length === 0 : ids.includes(category.id),
      );
      return members.length > 0 ? categoryTool(client, category, members) : [];
    }),
  );
}
