// biome-ignore-all lint/suspicious/noTemplateCurlyInString: editors' settings hold these
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { checkDocument } from '../../src/domain/document/check.js';
import { runOf } from '../../src/domain/recognise/runners.js';
import { remote, x } from '../support/api.js';
import { using } from '../support/packages.js';
import { registryForSuite } from '../support/registry.js';
import { workspace } from './workspace.js';

const registry = registryForSuite();
const folderAs = ({ key }) => workspace({ LOOKOUT_URL: registry.url, LOOKOUT_KEY: key });

beforeAll(async () => {
  const { admin } = registry;
  await admin.publish('com.example/wiki', remote('https://wiki.corp.example/mcp'));
  await admin.publish('com.example/files', using('npm', '@corp/files', '1.2.0'));
  await admin.publish('com.example/clock', using('pypi', 'corp-clock', '2025.1'));
  await admin.publish('com.example/convert', using('oci', 'images.corp.example/convert:0.3.5'));
  await admin.publish('com.example/leaky', remote('https://leaky.corp.example/mcp'));
  await admin.ok('put', `${x('com.example/leaky')}/hold`, { status: 'suspended' });
  await (await registry.key('publisher', { namespaces: ['com.example'] })).publish(
    'com.example/new',
    using('npm', 'corp-new', '0.1.0'),
  );
});

const WIKI = 'https://wiki.corp.example/mcp';
const CONFIGS = {
  '.vscode/mcp.json': `{
    // Shared with the équipe
    "inputs": [{ "type": "promptString", "id": "key", "password": true }],
    "servers": {
      "wiki": { "type": "http", "url": "https://WIKI.corp.example:443/mcp/", "headers": { "X-Key": "\${input:key}" }, },
      /* on trial */ "new": { "type": "stdio", "command": "npx", "args": ["-y", "corp-new@0.1.0"], "envFile": "\${workspaceFolder}/.env" },
    },
  }`,
  'home/.config/Code/User/settings.json':
    '{ "editor.tabSize": 2, "mcp": { "servers": { "legacy": { "url": "https://wiki.corp.example/mcp" } } } }',
  'home/.cursor/mcp.json': `{ "mcpServers": {
    "line": { "command": "npx -y @corp/files@1.2.0 /srv" },
    "unpinned": { "command": "npx", "args": ["@corp/files@latest"] },
    "leaky": { "url": "https://leaky.corp.example/mcp" } } }`,
  '.github/mcp.json': `{ "copilot": { "type": "local", "command": "npx", "args": ["@corp/files@1.2.0"], "tools": ["*"] } }`,
  '.github/agents/a.agent.md': `---\nmcp-servers:\n  copilot agent:\n    url: ${WIKI}\n---\nHelp.`,
  '.github/agents/prose.md': '---\ndescription: a: b\n---\nNo servers.',
  '.kiro/settings/mcp.json': `{ "mcpServers": { "kiro": { "url": "${WIKI}" } } }`,
  'home/.kiro/settings/mcp.json': `{ "mcpServers": {}, "powers": { "mcpServers": { "power": { "command": "./a" } } } }`,
  'home/.kiro/agents/a.json': `{ "name": "a", "mcpServers": { "kiro agent": { "url": "${WIKI}" } } }`,
  '.gemini/settings.json': `{ "mcp": { "allowed": ["gemini"], "serverCommand": "node a.js" }, "mcpServers": { "gemini": { "httpUrl": "${WIKI}" } } }`,
  'opencode.jsonc': `{ "formatter": { "a": { "command": ["npx", "prettier"] } },
    "mcp": { "opencode": { "type": "local", "command": ["npx", "-y", "@corp/files@1.2.0"], "environment": { "A": "b" } } } }`,
  'home/.config/opencode/opencode.json': `{ "mcp": { "servers": { "opencode 2": { "type": "remote", "url": "${WIKI}" } } } }`,
  '.zed/settings.json': `{ "context_servers": { "zed": { "command": { "path": "uvx", "args": ["corp-clock@2025.1"] } } } }`,
  'home/.config/zed/settings.json': `{ "context_servers": { "extension": { "settings": {} }, "zed remote": { "url": "${WIKI}" } } }`,
  '.mcp.json': '{ "mcpServers": { "default": { "type": "http", "url": "${WIKI:-https://wiki.corp.example}/mcp" } } }',
  'home/.claude.json': `{ "numStartups": 3, "projects": { "/srv/shop": { "mcpServers": {
    "image": { "type": "stdio", "command": "docker", "args": ["run", "-i", "--rm", "-e", "TOKEN", "-v", "/a:/b", "images.corp.example/convert:0.3.5"] } } } } }`,
  'home/.config/Claude/claude_desktop_config.json': `{ "mcpServers": {
    "windows": { "command": "cmd", "args": ["/c", "npx", "-y", "@corp/files@1.1.0"] },
    "bridge": { "command": "C:\\\\Program Files\\\\nodejs\\\\npx.cmd", "args": ["mcp-remote", "https://wiki.corp.example/mcp"] },
    "elsewhere": { "command": "npx", "args": ["--registry=https://other.example", "@corp/files@1.2.0"] } } }`,
  'home/.codex/config.toml': `model = "large" # comment
[mcp_servers.clock]
command = "uvx"
args = [
  "--from", 'Corp_Clock[all]==2025.1',
  "clock",
]
[mcp_servers.clock.env]
TZ = "UTC"
[mcp_servers."home made"]
command = "node"
args = ["server.js"]
enabled = false
`,
};
const STATUSES = {
  ...{
    wiki: 'approved',
    new: 'waiting',
    legacy: 'approved',
    line: 'approved',
    unpinned: 'other-version',
    leaky: 'held',
    default: 'approved',
  },
  ...{
    'image (/srv/shop)': 'approved',
    windows: 'other-version',
    bridge: 'approved',
    elsewhere: 'unknown',
    clock: 'approved',
    'home made': 'unknown',
  },
  copilot: 'approved',
  'copilot agent': 'approved',
  kiro: 'approved',
  power: 'unknown',
  'kiro agent': 'approved',
  gemini: 'approved',
  serverCommand: 'unknown',
  opencode: 'approved',
  'opencode 2': 'approved',
  zed: 'approved',
  extension: 'unknown',
  'zed remote': 'approved',
};
const SAVED = {
  'as UTF-8': (text) => text,
  'with a byte-order mark and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'as UTF-16': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'as Latin-1': (text) => Buffer.from(text, 'latin1'),
};

async function scanUsualPlaces(caller, save = SAVED['as UTF-8']) {
  const folder = folderAs(caller);
  for (const [file, content] of Object.entries(CONFIGS)) {
    folder.write(file, '');
    writeFileSync(join(folder.cwd, file), save(content));
  }
  const home = join(folder.cwd, 'home');
  const { code, stdout } = await folder.run('--json scan', {
    env: { HOME: home, XDG_CONFIG_HOME: join(home, '.config') },
  });
  expect(code).toBe(1);
  return Object.fromEntries(JSON.parse(stdout).servers.map(({ label, status }) => [label, status]));
}

test.each(Object.keys(SAVED))(
  'the settings of each editor are read from their usual places, saved %s',
  async (form) => {
    expect(await scanUsualPlaces(registry.admin, SAVED[form])).toEqual(STATUSES);
  },
);

test('a reader is told nothing of what is not served', async () => {
  expect(await scanUsualPlaces(await registry.key('reader'))).toEqual({
    ...STATUSES,
    new: 'unknown',
    leaky: 'unknown',
  });
});

test('it succeeds only if every file is read and every server approved', async () => {
  const folder = folderAs(registry.admin);
  folder.write('good.json', CONFIGS['.mcp.json']);
  folder.write('broken.toml', '[mcp_servers.a]\ntoken = hush-hush');
  expect((await folder.run('scan good.json')).code).toBe(0);
  const { code, stdout, stderr } = await folder.run('scan broken.toml good.json');
  expect([code, stderr]).toEqual([
    1,
    'lookout: 1 file could not be read\n  broken.toml:2:9: Not valid TOML: invalid value\n',
  ]);
  expect(stdout).toContain('com.example/wiki');
});

test.each([
  ['npx --package=a@1.0.0 -y a-server', 'a', '1.0.0'],
  ['wsl -d Debian npx a@1.0.0', 'a', '1.0.0'],
  ['npx -y -p a@1.0.0 node local.js', undefined, undefined],
  ['uvx --with b --from a==1.0.0 b', undefined, undefined],
  ['uvx --find-links=/srv a==1.0.0', undefined, undefined],
  ['cmd /c npx -y a@1.0.0 && other.exe', undefined, undefined],
  ['env A=b pnpm dlx @s/a@1.0.0-rc.1', '@s/a', '1.0.0-rc.1'],
  ['npx a@^1.0.0', 'a', undefined],
  ['uv tool run --python 3.12 a@1.0', 'a', '1.0'],
  ['npx --unheard-of value a', undefined, undefined],
  ['npx a@npm:b@1.0.0', undefined, undefined],
  ['npx -p a@1.0.0 -p b a', undefined, undefined],
])('%s runs %s at %s', (line, identifier, version) => {
  const { package: run } = runOf({ words: line.split(' '), variables: [] }) ?? {};
  expect([run?.identifier, run?.version]).toEqual([identifier, version]);
});

const URLS = [
  'https://xoxb.S/abc@h.example/mcp',
  ...[
    'https://S@h.example/mcp',
    'https://user:S@h.example/mcp',
    'https://h.example/S',
    'https://h.example/api/s/S/mcp',
  ],
  ...[
    'https://h.example/mcp?key=S',
    'https://h.example/mcp?S',
    'https://h.example/mcp#S',
    'https://h.example/mcp;key=S',
    'S',
    'wss://h.example/S',
  ],
];
const LINES = [
  ...[
    'npx -y tool S',
    'npx tool --token S',
    'npx tool --token=S',
    'npx tool -pS',
    'npx --token S tool',
    'npx --_authToken=S tool',
    'npx tool@S',
  ],
  ...[
    'uvx --from git+https://S@h.example/r tool',
    'uvx tool postgres://u:S@db/x',
    'docker run -e A=S image',
    'docker run --env=A=S image S',
  ],
  ...[
    'docker run -v /S:/a image',
    'env A=S npx tool',
    'A=S npx tool',
    'node server.js S',
    '/opt/S/server --key S',
    'npx mcp-remote https://h.example/mcp --header Authorization:S',
  ],
  ...URLS.flatMap((url) => [`npx mcp-remote ${url}`, `npx --registry ${url} tool`, `uvx --index-url=${url} tool`]),
];
const PLACES = [
  ...URLS.map((url) => ({ url })),
  ...LINES.flatMap((line) => [
    { command: line.split(' ')[0], args: line.split(' ').slice(1) },
    { command: line },
    { command: 'sh', args: ['-c', line] },
  ]),
  ...['headers', 'http_headers', 'auth', 'oauth'].map((field) => ({
    url: 'https://h.example/mcp',
    [field]: { Authorization: 'Bearer S' },
  })),
  { command: 'npx', args: ['tool'], env: { KEY: 'S', OTHER: '${OTHER:-S}' }, cwd: '/S' },
  { url: 'https://h.example/mcp', bearer_token: 'S' },
];

test('no secret reaches the output or a draft, wherever it stands', async () => {
  const secrets = fc.oneof(
    fc.stringMatching(/^[a-z]{10,14}$/),
    fc.stringMatching(/^[a-f0-9]{32}$/),
    fc.stringMatching(/^sk[-_][A-Za-z0-9]{24}$/),
    fc.stringMatching(/^[A-Za-z0-9]{10}[+/][A-Za-z0-9]{10}={0,2}$/),
  );
  const planted = fc.asyncProperty(secrets, fc.boolean(), async (secret, json) => {
    const folder = folderAs(registry.admin);
    const generated = /^[a-f0-9]{32}$/.test(secret)
      ? [{ url: 'https://S.h.example/mcp' }, { command: 'npx', args: ['tool', '--S'], env: { S: 'a' } }]
      : [];
    const places = [...PLACES, ...generated];
    const mcpServers = Object.fromEntries(
      places.map((place, index) => [index === 0 ? 'https://h.example/mcp?key=S' : `place${index}`, place]),
    );
    folder.write('mcp.json', JSON.stringify({ mcpServers }).replace(/(?<![a-z]{2}|[A-Z])S(?![A-Za-z])/g, secret));
    const { stdout, stderr } = await folder.run(`${json ? '--json ' : ''}scan --draft drafts mcp.json`);
    const drafts = readdirSync(join(folder.cwd, 'drafts')).map((file) =>
      readFileSync(join(folder.cwd, 'drafts', file), 'utf8'),
    );
    expect(drafts).toHaveLength(places.length);
    expect(
      drafts
        .flatMap((draft) => checkDocument(JSON.parse(draft), []).issues)
        .filter(({ severity }) => severity === 'error'),
    ).toEqual([]);
    for (const piece of secret.toLowerCase().split(/[+/=]/).filter(Boolean)) {
      expect([...stdout.split('\n'), stderr, ...drafts].filter((text) => text.toLowerCase().includes(piece))).toEqual(
        [],
      );
    }
  });
  await fc.assert(planted, { seed: 1, numRuns: 16, endOnFailure: true });
});
