// The servers in an editor's settings.
import { isObject, type JsonObject } from '../../domain/document/json.js';
import type { Launch } from '../../domain/recognise/launch.js';
import { withoutBridge } from '../../domain/recognise/runners.js';
import { Failure } from '../failure.js';
import { maskedLabel } from '../recognise/draft.js';

export interface ConfiguredServer {
  label: string;
  /** Undefined where it has neither a command nor a URL. */
  launch: Launch | undefined;
  disabled: boolean;
}

const TABLES = [
  ['servers'], // VS Code's mcp.json
  ['mcp', 'servers'], // its settings.json
  ['mcp.servers'],
  ['settings', 'mcp', 'servers'], // a .code-workspace file
  ['customizations', 'vscode', 'mcp', 'servers'], // devcontainer.json
  ['mcpServers'], // Cursor, Claude Code and Claude Desktop
  ['mcp_servers'], // Codex
];

const keysOf = (...tables: unknown[]): string[] =>
  tables.flatMap((table) => (isObject(table) ? Object.keys(table) : []));

/** Claude Code reads `${NAME:-default}`. The variable is not looked up, since the editor may run with another value. */
const withDefaults = (text: unknown): string => String(text).replace(/\$\{\w+:-([^}]*)\}/g, '$1');

function launchOf(server: JsonObject): Launch | undefined {
  const { type, url, command, args, env, env_vars } = server;
  // Given both, editors differ, and a command is the one that must not pass unseen.
  if (typeof command === 'string' && command.trim() && !(url && /http|sse/i.test(String(type)))) {
    const passedOn = Array.isArray(env_vars)
      ? env_vars.map((item) => (isObject(item) ? item.name : item)).map(String)
      : [];
    const words = [command.trim(), ...(Array.isArray(args) ? args : [])].map(withDefaults);
    return withoutBridge({ words, variables: [...keysOf(env), ...passedOn] });
  }
  if (typeof url !== 'string') return undefined;
  const headers = [
    ...keysOf(server.headers, server.http_headers, server.env_http_headers),
    ...(server.bearer_token_env_var ? ['Authorization'] : []),
  ];
  const isSse = type === 'sse' || (type === undefined && /\/sse\/?(?:\?|$)/.test(url));
  return { url: withDefaults(url).trim(), type: isSse ? 'sse' : 'streamable-http', headers };
}

function serversAt(root: unknown, path: string[], file: string, suffix = ''): ConfiguredServer[] {
  const table = path.reduce((node, key) => (isObject(node) ? node[key] : undefined), root);
  if (table === undefined || table === null) return [];
  if (!isObject(table)) throw new Failure(`${file}: ${path.join('.')} must hold the servers by their names`);
  return Object.entries(table).map(([name, server]) => ({
    label: maskedLabel(name) + suffix,
    launch: isObject(server) ? launchOf(server) : undefined,
    disabled: isObject(server) && (server.disabled === true || server.enabled === false),
  }));
}

export function serversIn(config: unknown, file: string): ConfiguredServer[] {
  if (!isObject(config)) throw new Failure(`${file} must hold one object`);
  // Claude Code keeps each project's private servers in the user's file.
  const projects = isObject(config.projects) ? Object.entries(config.projects) : [];
  // A plugin's .mcp.json may hold its servers with nothing around them.
  const members = Object.values(config);
  const isFlat = members.length > 0 && members.every((member) => isObject(member) && launchOf(member));
  return [
    ...(isFlat ? [[]] : TABLES).flatMap((path) => serversAt(config, path, file)),
    ...projects.flatMap(([folder, project]) => serversAt(project, ['mcpServers'], file, ` (${folder})`)),
  ];
}
