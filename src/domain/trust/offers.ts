// Which tool definitions are approved: those that are pinned, and those that the latest version declares.
import type { Schemas } from '../../generated/api.js';
import type { RemoteRecord } from '../catalogue/record.js';
import { digestOf } from '../digest.js';

export type Tool = Schemas['Tool'];

const DEFINING_FIELDS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations'] as const;

/** The fields of a tool that reach a model or steer a client. */
export const definitionOf = (tool: Tool): Tool =>
  Object.fromEntries(
    DEFINING_FIELDS.flatMap((field) => (tool[field] === undefined ? [] : [[field, tool[field]]])),
  ) as Tool;

export const toolDigest = (tool: Tool): string => `sha256:${digestOf(definitionOf(tool))}`;

export const byName = (tools: Tool[] = []): Map<string, Tool> => new Map(tools.map((tool) => [tool.name, tool]));

/** A declaration may leave fields out. Those stay as they are pinned, or as they were first seen. */
export function expectedTools({ pin, announced }: Pick<RemoteRecord, 'pin' | 'announced'>, declared: Tool[]): Tool[] {
  const known = byName([...announced, ...(pin?.tools ?? [])]);
  return declared.map((tool) => ({ ...known.get(tool.name), ...tool }));
}

export const approvedDigests = (remote: Pick<RemoteRecord, 'pin' | 'announced'>, declared: Tool[]): string[] =>
  [...new Set([...(remote.pin?.tools ?? []), ...expectedTools(remote, declared)].map(toolDigest))].sort();

/** One definition a name. It holds no text that was neither pinned nor declared. */
export function approvedTools(pins: RemoteRecord['pin'][], declared: Tool[] = []): Tool[] {
  const tools = byName(pins.flatMap((pin) => pin?.tools ?? []));
  for (const tool of declared) tools.set(tool.name, { ...tools.get(tool.name), ...tool });
  return [...tools.values()].map(definitionOf).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** MCP takes a tool to write unless it says otherwise. */
export const mayWrite = (tool: Tool): boolean => tool.annotations?.readOnlyHint !== true;
