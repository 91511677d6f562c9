// The real Claude Code and Codex, with no model account and nobody at the keyboard.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { quote } from 'shell-quote';
import { until } from './services.ts';

export const EDITORS = ['claude', 'codex'] as const;
type Editor = (typeof EDITORS)[number];

const PACKAGES = fileURLToPath(new URL('../../.ci/state/editors-2.1.358-0.177.4/node_modules', import.meta.url));
const PROGRAMS = {
  claude: join(PACKAGES, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
  codex: join(PACKAGES, '@openai/codex/bin/codex.js'),
};

export const hasEditors = Object.values(PROGRAMS).every((program) => existsSync(program));

const LIMIT_MS = 90_000;

const CODEX_SETTINGS = [
  'check_for_update_on_startup=false',
  'analytics.enabled=false',
  'feedback.enabled=false',
  'features.plugins=false',
  'features.apps=false',
  'features.daemon_auto_start=false',
  'mcp_oauth_credentials_store="file"',
];

/** Runs `work` on a running editor, and ends the editor afterwards. `terminal` gives it a pseudo-terminal. */
async function withEditor(editor: Editor, home: string, args: string[], work, { env = {}, terminal = false } = {}) {
  // Whatever an editor sends to another host ends at this proxy.
  const proxy = createServer((socket) => socket.destroy());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const proxyUrl = `http://127.0.0.1:${proxy.address().port}`;
  const settings = editor === 'codex' ? CODEX_SETTINGS.flatMap((setting) => ['-c', setting]) : [];
  const direct = [PROGRAMS[editor], ...settings, ...args];
  const [program, ...rest] = terminal ? ['script', '-qec', `exec ${quote(direct)}`, '/dev/null'] : direct;
  const child = spawn(program, rest, {
    cwd: home,
    timeout: LIMIT_MS,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      HTTP_PROXY: proxyUrl,
      HTTPS_PROXY: proxyUrl,
      NO_PROXY: '127.0.0.1,localhost',
      NO_COLOR: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
      ...env,
    },
  });
  const run = { child, output: '', closed: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (run.output += chunk));
  child.stdin.on('error', () => {});
  try {
    return await work(run);
  } catch (error) {
    throw new Error(`${editor} ${args.join(' ')}: ${error.message}\n${run.output}`, { cause: error });
  } finally {
    child.kill();
    await run.closed;
    proxy.close();
  }
}

/** Runs a command such as `mcp list` to its end. `output` has both streams. */
export const runEditor = (editor: Editor, home: string, args: string[]) =>
  withEditor(editor, home, args, async (run) => {
    run.child.stdin.end();
    return { code: await run.closed, output: run.output };
  });

/**
 * Runs `mcp login`. `visit` gets the address that the editor opens, and has to go on as a browser would, up to and
 * including the request to the editor's redirect URI.
 *
 * Where an issuer takes client ID metadata documents, each editor names one at its maker's host, which no test may
 * fetch. Give Claude Code another in `env.MCP_OAUTH_CLIENT_METADATA_URL`, and make Codex register instead with
 * `args: ['--oauth-client-registration', 'dcr']`.
 */
export async function signIn(
  editor: Editor,
  home: string,
  name: string,
  visit: (url: string) => Promise<void>,
  { args = [], env = {} } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), 'lookout-browser-'));
  const browser = join(folder, 'browser');
  const opened = join(folder, 'browser.url');
  writeFileSync(browser, '#!/bin/sh\nprintf %s "$1" > "$0.draft" && mv "$0.draft" "$0.url"\n', { mode: 0o755 });
  const login = async ({ child, closed }) => {
    await until(() => existsSync(opened) || child.exitCode !== null, LIMIT_MS);
    if (!existsSync(opened)) throw new Error('It ended without opening a browser');
    await visit(readFileSync(opened, 'utf8'));
    const code = await closed;
    if (code !== 0) throw new Error(`It ended with ${code}`);
  };
  try {
    // Claude Code signs in only at a terminal.
    const options = { env: { ...env, BROWSER: browser }, terminal: editor === 'claude' };
    await withEditor(editor, home, ['mcp', 'login', name, ...args], login, options);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Both editors take and give one JSON message a line. */
function conversation({ stdin, stdout }) {
  const lines = createInterface({ input: stdout })[Symbol.asyncIterator]();
  return {
    tell: (message) => stdin.write(`${JSON.stringify(message)}\n`),
    async next(isWanted) {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const message = JSON.parse(line.value);
        if (isWanted(message)) return message;
      }
      throw new Error('It ended without an answer');
    },
  };
}

const CLAUDE_SESSION = ['-p', '--verbose', '--input-format=stream-json', '--output-format=stream-json'];

/** Asks a session that never gets a prompt, as the Agent SDK's `mcpServerStatus()` does. */
const claudeTools = (home, name) =>
  withEditor('claude', home, CLAUDE_SESSION, async ({ child }) => {
    const { tell, next } = conversation(child);
    const server = await until(async () => {
      tell({ type: 'control_request', request_id: crypto.randomUUID(), request: { subtype: 'mcp_status' } });
      const { response } = await next(({ type }) => type === 'control_response');
      const found = response.response.mcpServers.find((one) => one.name === name) ?? { status: 'unknown' };
      return found.status !== 'pending' && found;
    });
    if (server.status !== 'connected') throw new Error(`The status of ${name} is ${server.status}`);
    return server.tools.map((tool) => tool.name);
  });

const codexTools = (home, name) =>
  withEditor('codex', home, ['app-server'], async ({ child }) => {
    const { tell, next } = conversation(child);
    tell({ id: 1, method: 'initialize', params: { clientInfo: { name: 'lookout-tests', version: '1' } } });
    await next(({ id }) => id === 1);
    tell({ method: 'initialized' });
    tell({ id: 2, method: 'mcpServerStatus/list', params: {} });
    const { result } = await next(({ id }) => id === 2);
    const server = result?.data.find((one) => one.name === name);
    if (!server) throw new Error(`It has no server ${name}`);
    if (server.toolsError) throw new Error(server.toolsError);
    return Object.values(server.tools).map((tool) => tool.name);
  });

/** The sorted names of the tools that a new session of the editor gets from a server. It throws if that fails. */
export const listTools = async (editor: Editor, home: string, name: string): Promise<string[]> =>
  (await (editor === 'claude' ? claudeTools : codexTools)(home, name)).sort();
