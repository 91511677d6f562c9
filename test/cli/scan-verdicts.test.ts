// biome-ignore-all lint/suspicious/noTemplateCurlyInString: editors' settings hold these
import { beforeAll, expect, test } from 'vitest';
import { remote, X, x } from '../support/api.js';
import { using } from '../support/packages.js';
import { registryForSuite } from '../support/registry.js';
import { workspace } from './workspace.js';

const PUBLIC_URL = 'https://registry.corp.example';
const FEED = 'https://feeds.example/corp';
const OTHER = 'https://feeds.example/other';

const registry = registryForSuite({
  env: { LOOKOUT_PUBLIC_URL: PUBLIC_URL },
  config: { gatewayUrl: 'https://gateway.corp.example/{namespace}/{server}' },
});
const folderAs = ({ key } = registry.admin) => workspace({ LOOKOUT_URL: registry.url, LOOKOUT_KEY: key });

beforeAll(async () => {
  const { admin } = registry;
  for (const [kind, identifier, registryBaseUrl] of [
    ['npm', 'pad', FEED],
    ['pypi', 'pad', FEED],
    ['nuget', 'Pad', FEED],
    ['oci', 'corp/pad', 'https://images.example'],
  ]) {
    const [one] = using(kind, identifier, '1.4.0').packages;
    await admin.publish(`com.example/${kind}`, { packages: [{ ...one, registryBaseUrl }] });
  }
  for (const name of ['wiki', 'leaky'])
    await admin.publish(`com.example/${name}`, remote(`https://${name}.corp.example/mcp`));
  await admin.ok('put', `${x('com.example/leaky')}/hold`, { status: 'suspended' });
  await admin.ok('put', `${X}/collections/docs`, { title: 'Docs', include: ['com.example/*'] });
});

/** Scans the servers in one file, and returns each one's status in order. */
async function statusesOf(servers, folder = folderAs()) {
  folder.write('.vscode/mcp.json', { servers: { ...servers } });
  const { stdout } = await folder.run('--json scan .vscode/mcp.json');
  return JSON.parse(stdout).servers.map(({ status }) => status);
}

async function expectStatuses(expected, serverOf, folder?) {
  const texts = Object.keys(expected);
  const statuses = await statusesOf(texts.map(serverOf), folder);
  expect(Object.fromEntries(texts.map((text, index) => [text, statuses[index]]))).toEqual(expected);
}

const all = (status, texts) => Object.fromEntries(texts.map((text) => [text, status]));
const commandOf = (line) => ({ command: line.split(' ')[0], args: line.split(' ').slice(1) });

test("a package is approved only from its entry's registry", async () => {
  const expected = {
    ...all('approved', [
      'dnx Pad@1.4.0 --yes --port 1',
      'dnx Pad --version 1.4.0',
      `dnx Pad@1.4.0 --yes --source ${FEED}/v3/index.json`,
      `dnx Pad@1.4.0 -- --source ${OTHER}`,
      `npx --registry=${FEED}/ pad@1.4.0`,
      `npx pad@1.4.0 --registry ${OTHER}`,
      `npm exec -- pad@1.4.0 --registry ${OTHER}`,
      `uvx --default-index=${FEED}/simple pad@1.4.0`,
      'env npm_config_yes=true UV_INDEX=a npx pad@1.4.0',
      'docker run -e HOME=/tmp --env-file a images.example/corp/pad:1.4.0',
    ]),
    ...all('unknown', [
      ...['--source ', '--source=', '--source:', '--add-source ', '--configfile ', '@'].flatMap((option) => [
        `dnx Pad@1.4.0 ${option}${OTHER}`,
        `dotnet tool exec ${option}${OTHER} Pad@1.4.0`,
      ]),
      `dnx --source ${FEED} Pad@1.4.0 go --source ./local`,
      `npx --registry ${OTHER} pad@1.4.0`,
      `npx --registry ${FEED} --registry ${OTHER} pad@1.4.0`,
      'npx --cache /srv pad@1.4.0',
      `npm exec pad@1.4.0 --registry=${OTHER}`,
      `npm x pad@1.4.0 --reg=${OTHER}`,
      `uvx --index-url ${FEED} --extra-index-url ${OTHER} pad@1.4.0`,
      'uvx --env-file a pad@1.4.0',
      `env npm_config_@corp:registry=${OTHER} npx pad@1.4.0`,
      `UV_INDEX=${OTHER} uvx pad@1.4.0`,
      `env NPM_CONFIG_REGISTRY=${OTHER} npx mcp-remote https://wiki.corp.example/mcp`,
      'docker run corp/pad:1.4.0',
    ]),
  };
  await expectStatuses(expected, commandOf);
  await expectStatuses(expected, (line) => ({ command: 'sh', args: ['-c', line] }));
});

test.each([
  ['npx pad@1.4.0', ['npm_config_registry', 'NPM_CONFIG_USERCONFIG', 'YARN_NPM_REGISTRY_SERVER', 'HOME']],
  ['uvx pad@1.4.0', ['UV_INDEX_URL', 'UV_FIND_LINKS', 'UV_CONFIG_FILE', 'PIP_EXTRA_INDEX_URL', 'PYTHONPATH']],
  ['dnx Pad@1.4.0', ['NUGET_PACKAGES', 'RestoreSources']],
  ['docker run images.example/corp/pad:1.4.0', ['DOCKER_HOST', 'CONTAINERS_REGISTRIES_CONF']],
])('%s is not approved with a variable that moves its source', async (line, names) => {
  await expectStatuses({ ...all('unknown', names), ...all('approved', ['API_KEY', 'UV_HTTP_TIMEOUT']) }, (name) => ({
    ...commandOf(line),
    env: { [name]: 'a' },
  }));
});

test('a command that may run other code is not approved, and a usual installation is', async () => {
  const variables = {
    ...all('approved', [
      'PATH=/usr/local/bin:/home/a/.nvm/versions/node/v22.1.0/bin:${env:PATH}',
      'Path=C:\\Program Files\\nodejs;%PATH%',
      'NODE_OPTIONS=--max-old-space-size=4096 --use-system-ca',
      'NODE_OPTIONS=',
    ]),
    ...all('unknown', [
      'PATH=/tmp/other:/usr/bin',
      'PATH=/usr/bin:.',
      'PATH=${workspaceFolder}/bin',
      'NODE_OPTIONS=--no-warnings --require=/srv/a.js',
      'LD_PRELOAD=/srv/a.so',
      'PYTHONPATH=/srv',
    ]),
  };
  const envOf = (text) => Object.fromEntries([text.split(/=(.*)/, 2)]);
  for (const line of ['npx pad@1.4.0', 'lookout gateway', 'npx mcp-remote https://wiki.corp.example/mcp'])
    await expectStatuses(variables, (text) => ({ ...commandOf(line), env: envOf(text) }));
  const programs = {
    ...all('approved', ['/usr/local/bin/npx', '~/.nvm/current/bin/npx', 'C:\\nodejs\\npx.cmd', 'PATH=/usr/bin npx']),
    ...all('unknown', ['/tmp/other/npx', './npx', '/usr/../tmp/npx', './env npx', 'env NODE_OPTIONS=-r=a npx']),
  };
  await expectStatuses(programs, (program) => commandOf(`${program} pad@1.4.0`));
});

test('a package from another registry is told why it is unknown', async () => {
  const folder = folderAs();
  const lines = [`dnx Pad@1.4.0 --source ${OTHER}`, `npx --registry=${OTHER} pad@1.4.0`, `uvx -i ${OTHER} pad@1.4.0`];
  folder.write('mcp.json', { servers: { ...lines.map(commandOf) } });
  expect(JSON.parse((await folder.run('--json scan mcp.json')).stdout).servers).toMatchObject(
    lines.map(() => ({ status: 'unknown', remark: expect.stringContaining('the registry that the command names') })),
  );
});

test("an envFile's variables count, and one that cannot be read is no pass", async () => {
  const folder = folderAs();
  folder.write('keys.env', 'API_KEY=a\n');
  folder.write('moved.env', `API_KEY=a\r\nexport NPM_CONFIG_REGISTRY=${OTHER}\r\n`);
  await expectStatuses(
    { 'keys.env': 'approved', 'moved.env': 'unknown', 'absent.env': 'unknown' },
    (file) => ({ ...commandOf('npx pad@1.4.0'), envFile: `\${workspaceFolder}/${file}` }),
    folder,
  );
});

test("Lookout's own URLs are recognised, and a server's has that server's status", async () => {
  const paths = [
    '/mcp',
    '/gateway/mcp/',
    '/gateway/collections/docs/mcp',
    '/gateway/servers/com.example/wiki/mcp',
    '/gateway/servers/com.example%2Fwiki/mcp',
  ];
  const approved = [
    ...paths.flatMap((path) => [registry.url + path, PUBLIC_URL + path]),
    'https://gateway.corp.example/com.example/wiki',
  ];
  const held = [
    `${PUBLIC_URL}/gateway/servers/com.example/leaky/mcp`,
    'https://gateway.corp.example/com.example/leaky',
  ];
  const unknown = [
    ...paths.map((path) => `${PUBLIC_URL}.other.example${path}`),
    `${PUBLIC_URL}/gateway/servers/com.example/absent/mcp`,
    `${PUBLIC_URL}/gateway/collections/absent/mcp`,
    'https://gateway.corp.example/com.example/absent',
  ];
  const expected = { ...all('approved', approved), ...all('held', held), ...all('unknown', unknown) };
  await expectStatuses(expected, (url) => ({ url }));
  await expectStatuses(
    { ...expected, ...all('unknown', held) },
    (url) => ({ url }),
    folderAs(await registry.key('reader')),
  );
});

test("the stdio gateway's own snippet is approved", async () => {
  const folder = folderAs();
  folder.write('mcp.json', await folder.output('gateway --print-config cursor'));
  expect(await folder.output('scan mcp.json')).toContain('Lookout itself');
});

test('a server with both a command and a URL is judged by each', async () => {
  const server = { ...commandOf('npx pad@1.4.0'), httpUrl: 'https://other.example/mcp' };
  expect(await statusesOf([server])).toEqual(['approved', 'unknown']);
});

test.each([
  [{ helpers: { a: { command: 'node' } }, theme: 'dark' }, 'helpers.a'],
  [{ mcpServers: {}, extensions: [{ name: 'a', uri: 'https://a.example' }] }, 'extensions.0'],
  [{ tools: { a: 'npx pad' } }, 'tools.a'],
  [{ command: 'node', args: ['a.js'] }, 'its top level'],
])('%j is not read as having no servers', async (config, place) => {
  const folder = folderAs();
  folder.write('a.json', config);
  const { code, stdout, stderr } = await folder.run('scan a.json');
  expect([code, stdout.trim()]).toEqual([1, '']);
  expect(stderr).toContain(`a.json: ${place} may be a server`);
});

test('settings with commands for other purposes have no servers', async () => {
  const folder = folderAs();
  folder.write('a.json', { theme: 'dark', hooks: { Stop: [{ command: 'npx a' }] }, mcp: { allowed: ['a'] } });
  expect(await folder.output('scan a.json')).toContain('No MCP servers.');
});
