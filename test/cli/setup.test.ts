// biome-ignore-all lint/suspicious/noTemplateCurlyInString: editors' settings hold these
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readConfig } from '../../src/cli/config-file.js';
import { SETUP_EDITORS } from '../../src/cli/setup/installed.js';
import { carryOut, planFor } from '../../src/cli/setup/settings-file.js';
import { gatewayEntryFor } from '../../src/launch/gateway-entries.js';
import { hosting } from '../hosted/support.js';
import { registryForSuite } from '../support/registry.js';
import { workspace } from './workspace.js';

const url = 'https://r.example/gateway/mcp';
const LOGIN = { url, signsIn: true };
const KEY = { url, signsIn: false };
const CLIENT = { ...KEY, client: { clientId: 'editors' } };

function fileWith(editor, text) {
  const file = join(workspace().cwd, editor === 'codex' ? 'config.toml' : 'mcp.json');
  if (text !== undefined) writeFileSync(file, text);
  const targetFor = (entrance) => ({
    editor,
    file,
    path: [SETUP_EDITORS[editor].table, 'lookout'],
    settings: gatewayEntryFor(editor, entrance).settings,
  });
  return {
    file,
    targetFor,
    after(entrance) {
      const target = targetFor(entrance);
      carryOut(target, planFor(target));
      expect(planFor(target).edits).toEqual([]);
      return readFileSync(file, 'utf8');
    },
  };
}

test.each([
  ['zed', undefined, LOGIN, `{\n  "context_servers": {\n    "lookout": {\n      "url": "${url}"\n    }\n  }\n}\n`],
  [
    'kiro',
    '\ufeff// mine\r\n{\r\n\t"mcpServers": { // all\r\n\t\t/* a */ "a": {"url":"x"}, // old\r\n\t},\r\n}',
    LOGIN,
    `\ufeff// mine\r\n{\r\n\t"mcpServers": { // all\r\n\t\t"lookout": {\r\n\t\t\t"url": "${url}"\r\n\t\t},\r\n\t\t/* a */ "a": {"url":"x"}, // old\r\n\t},\r\n}`,
  ],
  ['kiro', '{"n":1.50,"mcpServers":null}', LOGIN, `{"n":1.50,"mcpServers":{"lookout":{"url":"${url}"}}}`],
  [
    'kiro',
    '{"mcpServers":{"b":{}},"mcpServers":{"a":{}}}',
    LOGIN,
    `{"mcpServers":{"b":{}},"mcpServers":{"lookout":{"url":"${url}"},"a":{}}}`,
  ],
  [
    'cursor',
    '{"mcpServers": {"lookout": {\n  "type": "http",\n  "url": "https://other.example", // moved\n  "timeout": 5, // slow\n  "headers": {"authorization": "Bearer other"}\n}}}',
    LOGIN,
    `{"mcpServers": {"lookout": {\n  "type": "http",\n  "url": "${url}", // moved\n  "timeout": 5 // slow\n}}}`,
  ],
  [
    'codex',
    'model = "a" # b',
    KEY,
    `model = "a" # b\n\n[mcp_servers.lookout]\nurl = "${url}"\nbearer_token_env_var = "LOOKOUT_KEY"\n`,
  ],
  [
    'codex',
    '[mcp_servers."lookout"] # stdio\r\ncommand = "node"\r\nargs = [\r\n  "a",\r\n]\r\nenabled = true # on\r\n[mcp_servers.lookout.env]\r\nA = "b"\r\n# next\r\n[other]\r\n',
    CLIENT,
    `[mcp_servers."lookout"] # stdio\r\nenabled = true # on\r\nurl = "${url}"\r\noauth.client_id = "editors"\r\n# next\r\n[other]\r\n`,
  ],
  [
    'codex',
    'mcp_servers = { a = { url = "x" } }\n',
    LOGIN,
    `mcp_servers = { lookout.url = "${url}", a = { url = "x" } }\n`,
  ],
  [
    'codex',
    '[mcp_servers]\nlookout = { url = "x", bearer_token_env_var = "OTHER" } # mine\n',
    LOGIN,
    `[mcp_servers]\nlookout = { url = "${url}" } # mine\n`,
  ],
  [
    'codex',
    'mcp_servers.lookout.url = "x" # mine\nnote = """\n[mcp_servers.lookout]\n"""\n',
    KEY,
    `mcp_servers.lookout.url = "${url}" # mine\nmcp_servers.lookout.bearer_token_env_var = "LOOKOUT_KEY"\nnote = """\n[mcp_servers.lookout]\n"""\n`,
  ],
])('file %#, of %s, keeps all its other bytes', (editor, before, entrance, expected) => {
  expect(fileWith(editor, before).after(entrance)).toBe(expected);
});

test.each(Object.keys(SETUP_EDITORS).filter((editor) => editor !== 'zed'))(
  "%s's entry follows the registry from a key to a client id to `login`",
  async (editor) => {
    const { after } = fileWith(editor);
    const credentialsFor = (entrance) => after(entrance).match(/LOOKOUT_KEY|editors/g);
    expect([KEY, CLIENT, LOGIN, KEY].map(credentialsFor)).toEqual([
      ['LOOKOUT_KEY'],
      ['editors'],
      null,
      ['LOOKOUT_KEY'],
    ]);
  },
);

test("the person's own key for this gateway stays", () => {
  const lookout = { type: 'http', url, headers: { Authorization: 'Bearer ${input:mine}' } };
  const { targetFor } = fileWith('vscode', JSON.stringify({ servers: { lookout } }));
  expect([KEY, LOGIN].map((entrance) => planFor(targetFor(entrance)).edits)).toEqual([[], []]);
});

test.each([
  ['cursor', '{\n  "a": 1\n  "b": 2\n}', ':3:3: Not valid JSON: comma expected'],
  ['cursor', Buffer.from('{} // caf\xe9', 'latin1'), ':1:10: This is not UTF-8'],
  ['cursor', '[]', 'must hold one object'],
  ['cursor', '{"mcpServers": []}', 'mcpServers must hold the servers'],
  ['codex', 'a = 1\rb = 2', 'a line ends in a lone carriage return'],
  ['codex', 'a = 1\na = 2', ':2:1: Not valid TOML: trying to redefine'],
])('faulty file %# is refused with cause and place', (editor, text, message) => {
  expect(() => planFor(fileWith(editor, text).targetFor(KEY))).toThrow(message);
});

test('what the editor saves while the question is open is kept', async () => {
  const { file, targetFor } = fileWith('kiro', '{}');
  const shown = planFor(targetFor(LOGIN));
  writeFileSync(file, '{"saved": true}');
  carryOut(targetFor(LOGIN), shown);
  expect(await readConfig(file)).toEqual({ saved: true, mcpServers: { lookout: { url } } });
  writeFileSync(file, '{"mcpServers": {"lookout": {"url": "x"}}}');
  expect(() => carryOut(targetFor(LOGIN), shown)).toThrow('has changed meanwhile');
});

describe('the command', () => {
  const config = {
    issuers: [{ issuer: 'https://sso.invalid', rules: [{ roles: ['reader'] }] }],
    snippets: { clientId: 'editors' },
  };
  const registry = registryForSuite(hosting({ config }));

  test('needs no credential, asks first, and goes on past a faulty file', async () => {
    const { cwd, run, write } = workspace();
    const setup = (line = '') => run(`setup --url ${registry.url} ${line}`.trim(), { env: { HOME: cwd, PATH: '' } });
    const at = (file) => join(cwd, file);
    const old = { mcpServers: { lookout: { url: 'https://old.example/mcp', headers: { Authorization: 'hunter2' } } } };
    write('dotfiles/cursor.json', old);
    chmodSync(at('dotfiles/cursor.json'), 0o640);
    for (const folder of ['.cursor', '.codex']) mkdirSync(at(folder));
    symlinkSync('../dotfiles/cursor.json', at('.cursor/mcp.json'));
    symlinkSync('../dotfiles/codex.toml', at('.codex/config.toml'));

    const [unasked, dry] = await Promise.all([setup(), setup('--dry-run --yes')]);
    expect(unasked).toMatchObject({ code: 1, stderr: expect.stringContaining('Nothing was changed') });
    expect(dry).toMatchObject({ code: 0, stdout: unasked.stdout });
    expect(dry.stdout).toContain(
      `~ mcpServers.lookout.url = "${registry.url}/gateway/mcp" (was https://old.example/mcp)`,
    );
    expect(dry.stdout).not.toContain('hunter2');
    expect([await readConfig(at('.cursor/mcp.json')), existsSync(at('.codex/config.toml'))]).toEqual([old, false]);

    write('.claude.json', '{"cut": ');
    mkdirSync(at('.config/zed'), { recursive: true });
    const statuses = async () => {
      const { code, stdout } = await setup('--yes --json');
      return [code, ...JSON.parse(stdout).editors.map(({ editor, status }) => `${editor} ${status}`)];
    };
    expect(await statuses()).toEqual([1, 'claude-code failed', 'codex written', 'cursor written', 'zed skipped']);
    expect(await readConfig(at('dotfiles/codex.toml'))).toEqual({
      mcp_servers: { lookout: { url: `${registry.url}/gateway/mcp`, oauth: { client_id: 'editors' } } },
    });
    expect(lstatSync(at('.cursor/mcp.json')).isSymbolicLink()).toBe(true);
    expect(statSync(at('dotfiles/cursor.json')).mode & 0o777).toBe(0o640);
    write('.claude.json', '');
    expect(await statuses()).toEqual([0, 'claude-code written', 'codex unchanged', 'cursor unchanged', 'zed skipped']);
  });
});
