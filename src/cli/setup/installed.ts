// The editors on this machine, and the user's own file of each.
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';
import type { GatewayEditor } from '../../launch/gateway-entries.js';
import { EDITORS } from '../../launch/snippets.js';
import { isPresent, ofClaudeDesktop, userFiles } from '../editors/places.js';

interface Traits {
  label: string;
  program: string;
  /** The member of its settings that holds the servers. */
  table: string;
}

export const SETUP_EDITORS: Record<GatewayEditor, Traits> = {
  'claude-code': { label: EDITORS['claude-code'], program: 'claude', table: 'mcpServers' },
  codex: { label: EDITORS.codex, program: 'codex', table: 'mcp_servers' },
  vscode: { label: EDITORS.vscode, program: 'code', table: 'servers' },
  cursor: { label: EDITORS.cursor, program: 'cursor', table: 'mcpServers' },
  copilot: { label: 'Copilot CLI', program: 'copilot', table: 'mcpServers' },
  gemini: { label: 'Gemini CLI', program: 'gemini', table: 'mcpServers' },
  opencode: { label: 'opencode', program: 'opencode', table: 'mcp' },
  kiro: { label: 'Kiro', program: 'kiro', table: 'mcpServers' },
  zed: { label: 'Zed', program: 'zed', table: 'context_servers' },
};

/** An editor that has run has made its folder. Claude Code's file lies beside that folder, and Kiro's a level down. */
function hasRun(editor: GatewayEditor, file: string): boolean {
  if (editor === 'claude-code')
    return [file, process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')].some(isPresent);
  return isPresent(editor === 'kiro' ? dirname(dirname(file)) : dirname(file));
}

/** None where the editor is not installed, unless it was asked for by name. */
export function filesOf(editor: GatewayEditor, isNamed: boolean): string[] {
  const files = userFiles()[editor];
  const used = files.filter((file) => hasRun(editor, file));
  if (used.length > 0) return used;
  return isNamed || which.sync(SETUP_EDITORS[editor].program, { nothrow: true }) ? files.slice(0, 1) : [];
}

/** Its file takes only programs, and no remote server. */
export const hasClaudeDesktop = (): boolean => ofClaudeDesktop(homedir()).some((file) => isPresent(dirname(file)));
