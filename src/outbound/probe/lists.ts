import { isDeepStrictEqual } from 'node:util';
import { type Client, ProtocolError, type RequestOptions } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { hasAtMostValues } from '../../domain/document/json.js';
import type { Schemas } from '../../generated/api.js';
import { failureOf, ProbeFailure } from './failure.js';

type Tool = Schemas['Tool'];

const MAX_TOOLS = 1000;
const MAX_VALUES = 20_000;
const MAX_NESTING = 64;
const MAX_EMPTY_PAGES = 10;

const anyObject = z.looseObject({}).optional();
const toolShape = z.looseObject({
  name: z.string().min(1),
  title: z.string().optional(),
  description: z.string().optional(),
  inputSchema: anyObject,
  outputSchema: anyObject,
  annotations: anyObject,
});
// The client's listTools() drops fields and tools that it does not understand, and the scan must see them.
const pageShape = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

const nestsDeeperThan = (limit: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (limit === 0 || Object.values(value).some((child) => nestsDeeperThan(limit - 1, child)));

export function checkNesting(value: unknown): void {
  if (nestsDeeperThan(MAX_NESTING, value)) {
    throw new ProbeFailure('not_mcp', `The answer is nested more than ${MAX_NESTING} levels deep`);
  }
  if (!hasAtMostValues(value, MAX_VALUES)) {
    throw new ProbeFailure('not_mcp', `A definition has more than ${MAX_VALUES} parts`);
  }
}

/** Every tool as the server sent it, sorted by name. No two have the same name. `sent` keeps them if that fails. */
export async function readTools(client: Client, options: RequestOptions, sent: unknown[]): Promise<Tool[]> {
  const tools = new Map<string, Tool>();
  let emptyPages = 0;
  let cursor: string | undefined;
  do {
    const page = await readPage(client, cursor, options);
    for (const tool of page.tools)
      if (!nestsDeeperThan(MAX_NESTING, tool) && sent.length < 2 * MAX_TOOLS) sent.push(tool);
    const known = tools.size;
    for (const tool of page.tools) addTool(tools, tool);
    if (tools.size === known && ++emptyPages > MAX_EMPTY_PAGES) {
      throw new ProbeFailure('not_mcp', 'The list of tools never ends');
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A server that announces no tools is asked too, since many clients would list them regardless. */
async function readPage(
  client: Client,
  cursor: string | undefined,
  options: RequestOptions,
): Promise<z.infer<typeof pageShape>> {
  try {
    return await client.request({ method: 'tools/list', params: cursor ? { cursor } : {} }, pageShape, options);
  } catch (error) {
    const { health, answer } = failureOf(error);
    const declined = error instanceof ProtocolError || (health === 'not_mcp' && answer);
    if (declined && !cursor && !client.getServerCapabilities()?.tools) return { tools: [] };
    throw error;
  }
}

function addTool(tools: Map<string, Tool>, sent: unknown): void {
  checkNesting(sent);
  if (!toolShape.safeParse(sent).success) throw new ProbeFailure('not_mcp', 'A tool definition is not valid');
  const tool = sent as Tool;
  // Clients differ on which of the two wins, so neither can stand for the name.
  if (tools.has(tool.name) && !isDeepStrictEqual(tools.get(tool.name), tool)) {
    throw new ProbeFailure('not_mcp', 'The server lists two different tools under one name');
  }
  tools.set(tool.name, tool);
  if (tools.size > MAX_TOOLS) throw new ProbeFailure('not_mcp', `The server lists more than ${MAX_TOOLS} tools`);
}

const METHODS = { prompts: 'prompts/list', resourceTemplates: 'resources/templates/list' };
const METHOD_NOT_FOUND = -32601;
const offerShape = z.looseObject({ name: z.string(), title: z.string().nullish(), description: z.string().nullish() });

/** Undefined where the list fails. Many servers announce resources and have no method for templates. */
export async function readOtherList(
  client: Client,
  kind: keyof typeof METHODS,
  options: RequestOptions,
): Promise<Schemas['Offer'][] | undefined> {
  const offers: Schemas['Offer'][] = [];
  const shape = z.looseObject({ nextCursor: z.string().nullish() });
  try {
    for (let cursor: string | undefined, pages = 0; pages < MAX_TOOLS; pages++) {
      const page = await client.request({ method: METHODS[kind], params: cursor ? { cursor } : {} }, shape, options);
      const sent = z.array(z.unknown()).parse(page[kind]);
      checkNesting(sent);
      for (const offer of sent.filter((offer) => offerShape.safeParse(offer).success)) {
        offers.push(
          Object.fromEntries(Object.entries(offer as object).filter(([, value]) => value !== null)) as Schemas['Offer'],
        );
      }
      if (offers.length > MAX_TOOLS || (page.nextCursor === cursor && cursor)) break;
      cursor = page.nextCursor ?? undefined;
      if (!cursor) return offers.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
    }
  } catch (error) {
    if (error instanceof ProtocolError && error.code === METHOD_NOT_FOUND) return [];
  }
  return undefined;
}
