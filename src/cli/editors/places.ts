// Where each editor keeps its MCP servers.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { GatewayEditor } from '../../launch/gateway-entries.js';

const OPENCODE_FILES = ['opencode.json', 'opencode.jsonc'];

const IN_PROJECT = [
  '.vscode/mcp.json',
  '.vscode/settings.json',
  '.devcontainer/devcontainer.json',
  '.devcontainer.json',
  '.cursor/mcp.json',
  '.mcp.json',
  '.codex/config.toml',
  '.github/mcp.json',
  '.kiro/settings/mcp.json',
  '.gemini/settings.json',
  '.zed/settings.json',
  ...OPENCODE_FILES,
];

/** A path that cannot be looked at counts as present, so that reading it reports the fault. */
export function isPresent(path: string): boolean {
  try {
    return Boolean(statSync(path));
  } catch (error) {
    return !['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}

const pathsIn = (folder: string): string[] =>
  isPresent(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** Most agents in Markdown are prose alone, with front matter that only their own editor can read. */
const agentsIn = (folder: string): string[] =>
  pathsIn(join(folder, 'agents')).filter(
    (file) =>
      file.endsWith('.json') ||
      (file.endsWith('.md') && isPresent(file) && /mcp[-_]?servers["']?\s*:/i.test(frontOf(file))),
  );

const frontOf = (file: string): string => readFileSync(file, 'latin1').replaceAll('\0', '').split(/\n---/)[0] ?? '';

function applicationData(home: string): string {
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(home, 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(home, '.config');
}

/** Where an administrator puts a program's settings for every user. */
function systemFolder(name: string, nameOnMac = name): string {
  if (process.platform === 'darwin') return join('/Library/Application Support', nameOnMac);
  return join(process.platform === 'win32' ? process.env.ProgramData || 'C:\\ProgramData' : '/etc', name);
}

function vsCodeProfiles(home: string): string[] {
  const users = ['Code', 'Code - Insiders'].map((name) => join(applicationData(home), name, 'User'));
  return [...users, join(home, '.vscode-server', 'data', 'User')].flatMap((user) => [
    user,
    ...pathsIn(join(user, 'profiles')),
  ]);
}

const ofVsCode = (home: string): string[] =>
  vsCodeProfiles(home).flatMap((profile) => [join(profile, 'mcp.json'), join(profile, 'settings.json')]);

export function ofClaudeDesktop(home: string): string[] {
  const { LOCALAPPDATA } = process.env;
  // Installed as an MSIX package, it has application data of its own.
  const packaged = LOCALAPPDATA
    ? pathsIn(join(LOCALAPPDATA, 'Packages')).filter((folder) => /[\\/]Claude_\w+$/.test(folder))
    : [];
  return [applicationData(home), ...packaged.map((folder) => join(folder, 'LocalCache', 'Roaming'))].map((folder) =>
    join(folder, 'Claude', 'claude_desktop_config.json'),
  );
}

const geminiFolder = (home: string): string => join(process.env.GEMINI_CLI_HOME || home, '.gemini');
const opencodeFolder = (home: string): string => join(process.env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');
const copilotFolder = (home: string): string => process.env.COPILOT_HOME || join(home, '.copilot');
const kiroFolder = (home: string): string => process.env.KIRO_HOME || join(home, '.kiro');

function ofGemini(home: string): string[] {
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH, GEMINI_CLI_SYSTEM_DEFAULTS_PATH } = process.env;
  const folder = geminiFolder(home);
  const system = GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder('gemini-cli', 'GeminiCli'), 'settings.json');
  return [
    join(folder, 'settings.json'),
    ...pathsIn(join(folder, 'extensions')).map((extension) => join(extension, 'gemini-extension.json')),
    ...['.gemini', folder].flatMap(agentsIn),
    system,
    GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json'),
  ];
}

function ofOpencode(home: string): string[] {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = process.env;
  const user = opencodeFolder(home);
  const folders = ['.opencode', user, join(home, '.opencode'), OPENCODE_CONFIG_DIR || user, systemFolder('opencode')];
  return [
    ...folders.flatMap((folder) => OPENCODE_FILES.map((name) => join(folder, name))),
    join(user, 'config.json'),
    ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : []),
  ];
}

function ofZed(home: string): string[] {
  const base = process.platform === 'darwin' ? join(home, '.config') : applicationData(home);
  return [join(base, process.platform === 'win32' ? 'Zed' : 'zed', 'settings.json')];
}

/** The files in which the user's own servers belong, the usual one first. They need not exist. */
export function userFiles(): Record<GatewayEditor, string[]> {
  const home = homedir();
  const { CLAUDE_CONFIG_DIR, CODEX_HOME } = process.env;
  const opencode = OPENCODE_FILES.map((name) => join(opencodeFolder(home), name));
  return {
    'claude-code': [join(CLAUDE_CONFIG_DIR || home, '.claude.json')],
    codex: [join(CODEX_HOME || join(home, '.codex'), 'config.toml')],
    // A further profile without a file of its own may be using the default profile's.
    vscode: vsCodeProfiles(home)
      .map((profile) => join(profile, 'mcp.json'))
      .filter((file) => basename(dirname(file)) === 'User' || isPresent(file)),
    cursor: [join(home, '.cursor', 'mcp.json')],
    copilot: [join(copilotFolder(home), 'mcp-config.json')],
    gemini: [join(geminiFolder(home), 'settings.json')],
    // It merges both, and the later wins.
    opencode: [opencode.findLast(isPresent) ?? (opencode[0] as string)],
    kiro: [join(kiroFolder(home), 'settings', 'mcp.json')],
    zed: ofZed(home),
  };
}

/** Those that exist, for this folder and for the user. */
export function usualConfigs(): string[] {
  const home = homedir();
  const users = userFiles();
  const files = [
    ...IN_PROJECT,
    ...users.copilot,
    ...users.kiro,
    ...['.github', copilotFolder(home), '.kiro', kiroFolder(home)].flatMap(agentsIn),
    ...users.cursor,
    ...users['claude-code'],
    ...users.codex,
    ...[ofVsCode, ofClaudeDesktop, ofGemini, ofOpencode, ofZed].flatMap((placesOf) => placesOf(home)),
  ];
  return [...new Map(files.filter(isPresent).map((file) => [resolve(file), file])).values()];
}
