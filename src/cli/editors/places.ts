// Where VS Code, Cursor, Claude Code, Claude Desktop and Codex keep their MCP servers.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const IN_PROJECT = [
  '.vscode/mcp.json',
  '.vscode/settings.json',
  '.devcontainer/devcontainer.json',
  '.devcontainer.json',
  '.cursor/mcp.json',
  '.mcp.json',
  '.codex/config.toml',
];

const foldersIn = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];

function applicationData(home: string): string {
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(home, 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(home, '.config');
}

/** Those that exist, for this folder and for the user. */
export function usualConfigs(): string[] {
  const [home, { CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME, LOCALAPPDATA }] = [homedir(), process.env];
  const data = applicationData(home);
  const codeUsers = [
    join(data, 'Code', 'User'),
    join(data, 'Code - Insiders', 'User'),
    join(home, '.vscode-server', 'data', 'User'),
  ];
  // Installed as an MSIX package, Claude Desktop has application data of its own.
  const packaged = LOCALAPPDATA
    ? foldersIn(join(LOCALAPPDATA, 'Packages')).filter((folder) => /[\\/]Claude_\w+$/.test(folder))
    : [];
  const files = [
    ...IN_PROJECT,
    ...codeUsers
      .flatMap((user) => [user, ...foldersIn(join(user, 'profiles'))])
      .flatMap((profile) => [join(profile, 'mcp.json'), join(profile, 'settings.json')]),
    join(COPILOT_HOME || join(home, '.copilot'), 'mcp-config.json'),
    join(home, '.cursor', 'mcp.json'),
    join(CLAUDE_CONFIG_DIR || home, '.claude.json'),
    ...[data, ...packaged.map((folder) => join(folder, 'LocalCache', 'Roaming'))].map((folder) =>
      join(folder, 'Claude', 'claude_desktop_config.json'),
    ),
    join(CODEX_HOME || join(home, '.codex'), 'config.toml'),
  ];
  return [...new Map(files.filter((file) => existsSync(file)).map((file) => [resolve(file), file])).values()];
}
