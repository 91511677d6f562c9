// How one server's settings say to reach it, in each editor's words.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { isObject, type JsonObject } from '../../domain/document/json.js';
import type { Launch } from '../../domain/recognise/launch.js';
import { nameIn, withoutBridge } from '../../domain/recognise/runners.js';

/** Of a table, or of a list of `NAME`, `NAME=value` or `{ name }`. */
function namesIn(values: unknown): string[] {
  if (Array.isArray(values)) return values.map((item) => nameIn(String(isObject(item) ? item.name : item)));
  return isObject(values) ? Object.keys(values) : [];
}

/** Claude Code reads `${NAME:-default}`. The variable is not looked up, since the editor may run with another value. */
const withDefaults = (text: unknown): string => String(text).replace(/\$\{\w+:-([^}]*)\}/g, '$1');

/** Undefined if the file cannot be read. The workspace is the folder that holds `.vscode` or `.cursor`. */
function namesInEnvFile(envFile: unknown, configPath: string): string[] | undefined {
  if (!envFile) return [];
  const [, workspace] = /^(.*)[\\/]\.(?:vscode|cursor)$/.exec(dirname(resolve(configPath))) ?? [];
  if (workspace === undefined) return undefined;
  try {
    const path = resolve(workspace, String(envFile).replace(/^\$\{workspaceFolder\}/, '.'));
    return Object.keys(parseEnv(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))));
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
  const inEnvFile = namesInEnvFile(server.envFile, configPath);
  const launch = {
    words: [first.trim(), ...rest].map(withDefaults),
    variables: [env, server.environment, server.env_vars, inEnvFile].flatMap(namesIn),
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
