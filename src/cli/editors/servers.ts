// The servers in an editor's settings.
import { isObject, type JsonObject } from '../../domain/document/json.js';
import type { Launch } from '../../domain/recognise/launch.js';
import { runOf } from '../../domain/recognise/runners.js';
import { Failure } from '../failure.js';
import { labelOf } from '../json-text.js';
import { maskedLabel } from '../recognise/draft.js';
import { launchesOf } from './launches.js';

export interface ConfiguredServer {
  label: string;
  /** Undefined where it has neither a command nor a URL. */
  launch: Launch | undefined;
  disabled: boolean;
}

/** The paths, joined by dots, at which every member is a server. Editors nest them in profiles, projects and agents. */
const TABLE = /^servers$|(?:^|\.)(?:mcp[._-]?servers|context_servers)$/i;
/** opencode has its servers directly under `mcp`, where other editors have these settings. */
const SETTINGS_UNDER_MCP = ['servers', 'inputs', 'timeout', 'discovery'];
const ABOUT_MCP = /mcp|context.?server/i;
const TRANSPORT = /^(?:stdio|sse|streamable.?http)$/i;
const LAUNCH_KEY = /^(?:command|cmd|args|endpoint|(?:server|http|base)?_?ur[il])$/i;
/** Editors' settings that hold commands or URLs for other purposes. */
const OTHER_PURPOSE =
  /^(?:hooks|formatter|lsp|agent_servers|languages|terminal|tasks|launch|inputs|commands?|statusLine|provider|model_providers|language_models|json\.schemas|\w+Command)(?:\.|$)/;

function mayBeServer(node: unknown): boolean {
  if (isObject(node)) return Object.keys(node).some((key) => LAUNCH_KEY.test(key));
  const words = [node].flat();
  if (!words.every((word) => typeof word === 'string')) return false;
  return /^https?:\S+\/(?:mcp|sse)\b/.test(words[0] ?? '') || runOf({ words, variables: [] }) !== undefined;
}

/** `unread` has the places of what may be servers in a form that is not known. */
export function serversIn(config: unknown, configPath: string): { servers: ConfiguredServer[]; unread: string[] } {
  const file = labelOf(configPath);
  if (!isObject(config)) throw new Failure(`${file} must hold one object`);
  const servers: ConfiguredServer[] = [];
  const unread: string[] = [];
  const placeOf = (path: string[]): string => path.map(maskedLabel).join('.');

  function add(server: unknown, path: string[]): void {
    // Claude Code keeps each project's private servers in the user's file.
    const label = maskedLabel(path.at(-1) ?? '') + (path[0] === 'projects' ? ` (${path[1]})` : '');
    const disabled = isObject(server) && (server.disabled === true || server.enabled === false);
    const launches = launchesOf(server, configPath);
    for (const launch of launches.length > 0 ? launches : [undefined]) servers.push({ label, launch, disabled });
  }

  function isServer(node: JsonObject, path: string[]): boolean {
    const [first, second = ''] = path;
    if (path.length === 2 && first === 'mcp' && !SETTINGS_UNDER_MCP.includes(second)) return true;
    const isAboutMcp = path.some((key) => ABOUT_MCP.test(key)) || TRANSPORT.test(String(node.type));
    return path.length > 0 && isAboutMcp && launchesOf(node, configPath).length > 0;
  }

  function visit(node: unknown, path: string[]): void {
    if (node === null) return;
    const dotted = path.join('.');
    if (TABLE.test(dotted)) {
      if (!isObject(node)) throw new Failure(`${file}: ${placeOf(path)} must hold the servers by their names`);
      for (const [name, server] of Object.entries(node)) add(server, [...path, name]);
    } else if (dotted === 'mcp.serverCommand') add({ command: node }, path);
    else if (isObject(node) && isServer(node, path)) add(node, path);
    else {
      if (mayBeServer(node) && !path.some((key) => OTHER_PURPOSE.test(key)) && path.length > 0)
        unread.push(placeOf(path));
      if (typeof node === 'object')
        for (const [key, member] of Object.entries(node ?? {})) visit(member, [...path, key]);
    }
  }

  // A plugin's .mcp.json may hold its servers with nothing around them.
  const members = Object.entries(config);
  const isFlat = members.every(
    ([key, member]) => !OTHER_PURPOSE.test(key) && launchesOf(member, configPath).length > 0,
  );
  if (isFlat) for (const [name, server] of members) add(server, [name]);
  else visit(config, []);
  if (launchesOf(config, configPath).length > 0) unread.unshift('its top level');
  return { servers, unread };
}
