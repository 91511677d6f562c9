// How one server's settings say to reach it, in each editor's words.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { isObject, type JsonObject } from '../../domain/document/json.js';
import type { Launch } from '../../domain/recognise/launch.js';
import { alteringIn, nameIn, withoutBridge } from '../../domain/recognise/runners.js';

/** As `NAME=value` or `NAME`, from a table, or from a list of those or of `{ name, value }`. */
function assignmentsIn(values: unknown): string[] {
  const written = (name: unknown, value: unknown): string => (value == null ? String(name) : `${name}=${value}`);
  if (Array.isArray(values))
    return values.map((item) => (isObject(item) ? written(item.name, item.value) : String(item)));
  return isObject(values) ? Object.entries(values).map(([name, value]) => written(name, value)) : [];
}

const namesIn = (values: unknown): string[] => assignmentsIn(values).map(nameIn);

/** Claude Code reads `${NAME:-default}`. The variable is not looked up, since the editor may run with another value. */
const withDefaults = (text: unknown): string => String(text).replace(/\$\{\w+:-([^}]*)\}/g, '$1');

/** Undefined if the file cannot be read. The workspace is the folder that holds `.vscode` or `.cursor`. */
function readEnvFile(envFile: unknown, configPath: string): object | undefined {
  if (!envFile) return {};
  const [, workspace] = /^(.*)[\\/]\.(?:vscode|cursor)$/.exec(dirname(resolve(configPath))) ?? [];
  if (workspace === undefined) return undefined;
  try {
    const path = resolve(workspace, String(envFile).replace(/^\$\{workspaceFolder\}/, '.'));
    return { ...parseEnv(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))) };
  } catch {
    return undefined;
  }
}

function programIn(server: JsonObject, configPath: string): Launch[] {
  // Zed's older settings nest these, and opencode gives the command as a list.
  const { command, args, env }: JsonObject = isObject(server.command)
    ? { ...server.command, command: server.command.path }
    : server;
  const [first, ...rest] = [command, args ?? []].flat();
  if (typeof first !== 'string' || !first.trim()) return [];
  const inEnvFile = readEnvFile(server.envFile, configPath);
  const assignments = [env, server.environment, server.env_vars, inEnvFile].flatMap(assignmentsIn).map(withDefaults);
  const launch = {
    words: [first.trim(), ...rest].map(withDefaults),
    variables: assignments.map(nameIn),
    alteredBy: alteringIn(assignments),
    hasUnreadVariables: !inEnvFile,
  };
  return [withoutBridge(launch)];
}

function remotesIn(server: JsonObject): Launch[] {
  const { type, url, httpUrl, serverUrl } = server;
  const headers = [
    ...[server.headers, server.http_headers, server.env_http_headers].flatMap(namesIn),
    ...(server.bearer_token_env_var ? ['Authorization'] : []),
  ];
  return [...new Set([httpUrl, url, serverUrl])].flatMap((address) => {
    if (typeof address !== 'string' || !address.trim()) return [];
    const isSse = type === 'sse' || (!/http/i.test(String(type)) && /\/sse\/?(?:\?|$)/.test(address));
    return { url: withDefaults(address).trim(), type: isSse ? 'sse' : 'streamable-http', headers };
  });
}

/** Given both a command and a URL, editors differ in which they use, so each counts. */
export const launchesOf = (server: unknown, configPath: string): Launch[] =>
  isObject(server) ? [...programIn(server, configPath), ...remotesIn(server)] : [];
