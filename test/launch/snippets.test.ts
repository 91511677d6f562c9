// biome-ignore-all lint/suspicious/noTemplateCurlyInString: editors' settings hold these
import { expect, test } from 'vitest';
import { AllowListBuilder } from '../../src/launch/allow-lists.js';
import { gallerySourcesOf } from '../../src/launch/choices.js';
import { keyOf } from '../../src/launch/keys.js';
import { EDITORS, snippetFor } from '../../src/launch/snippets.js';
import { waysOf } from '../../src/launch/ways.js';
import { installsOf } from '../clients/vscode-gallery.js';
import { MATCHERS, serverIn } from './products.js';

const [NAME, url] = ['com.example/leave', 'https://mcp.corp.example/mcp'];
const PREFIX = `MCP_${keyOf(NAME).toUpperCase().replace('-', '_')}`;
const NPM = { registryType: 'npm', identifier: '@corp/leave', version: '1.2.0' };
const PYPI = { registryType: 'pypi', identifier: 'leave-mcp', version: '1.2' };
const OCI = { registryType: 'oci', identifier: 'docker.io/hr/leave:3' };

const remote = (fields) => ({ remotes: [{ type: 'streamable-http', url, ...fields }] });
const using = (fields) => ({ packages: [{ transport: { type: 'stdio' }, ...fields }] });
const snippet = (editor, server) => snippetFor(editor, NAME, waysOf(server).ways[0]);
/** `-x:` is a named argument without a value, `-x:y` one with a value, and the rest is positional. */
const args = (line) =>
  line.split(' ').map((word) => {
    const [, name, value] = /^(-[\w-]+):(.*)/.exec(word) ?? [];
    return name ? { type: 'named', name, value: value || undefined } : { type: 'positional', value: word };
  });
const given = (pack, line, more) => using({ ...pack, runtimeArguments: args(line), ...more });

function admittedByCopilot(server) {
  const builder = new AllowListBuilder('copilot');
  builder.add({ name: NAME, version: '1', ...server });
  return MATCHERS.copilot(builder.list);
}

test.each([
  [
    using({ ...NPM, registryBaseUrl: 'https://npm.corp.example' }),
    'npx -y --registry=https://npm.corp.example @corp/leave@1.2.0',
  ],
  [given(NPM, 'mcp'), 'npx -y @corp/leave@1.2.0 mcp'],
  [given(NPM, '-y:@corp/leave@latest'), 'npx -y @corp/leave@1.2.0'],
  [given(NPM, '--package=@corp/leave leave go'), 'npx -y @corp/leave@1.2.0 go'],
  [using({ ...NPM, runtimeHint: 'bun' }), 'bunx @corp/leave@1.2.0'],
  [using({ ...NPM, packageArguments: args('--port: 80 --debug:') }), 'npx -y @corp/leave@1.2.0 --port 80 --debug'],
  [
    using({ ...PYPI, registryBaseUrl: 'https://py.corp.example/' }),
    'uvx --default-index=https://py.corp.example/simple leave-mcp@1.2',
  ],
  [given(PYPI, '-m leave_mcp.server'), 'uvx --from leave-mcp@1.2 python -m leave_mcp.server'],
  [given(PYPI, 'Leave_MCP[cli]@0.1 serve'), 'uvx leave-mcp[cli]@1.2 serve'],
  [given(OCI, 'run --rm: -i: -e: TOKEN hr/leave'), 'docker run -i --rm -e TOKEN docker.io/hr/leave:3'],
  [
    using({ ...OCI, environmentVariables: [{ name: 'MODE', value: 'a' }] }),
    'docker run -i --rm -e MODE docker.io/hr/leave:3',
  ],
  [
    using({ registryType: 'nuget', identifier: 'Corp.Leave', version: '1.0.0', packageArguments: args('go') }),
    'dnx Corp.Leave@1.0.0 --yes -- go',
  ],
])('package %# is started by the right line', (server, line) => {
  expect(serverIn('cursor', snippet('cursor', server).text).line.join(' ')).toBe(line);
  const [installed] = installsOf({ configuration: gallerySourcesOf({ name: NAME, ...server }) });
  expect(installed.line.join(' ')).toBe(line.replace('bunx', 'npx -y'));
  expect(admittedByCopilot(server)(installed)).toBe(true);
});

test.each([
  [using({ ...NPM, registryBaseUrl: 'https://npm.corp.example' }), true],
  [given(NPM, '-y:', { packageArguments: args('--port:80 go') }), true],
  [using({ ...PYPI, registryBaseUrl: 'https://py.corp.example' }), true],
  [given(OCI, '--network:none', { environmentVariables: [{ name: 'OPTIONAL' }] }), true],
  [using({ registryType: 'nuget', identifier: 'A', version: '1.0.0', packageArguments: args('go') }), true],
  [given(NPM, 'mcp'), false],
  [given(NPM, '-y:@corp/leave@latest'), false],
  [given(PYPI, '-m leave_mcp.server'), false],
  [given(OCI, 'run hr/leave'), false],
  [using({ ...OCI, environmentVariables: [{ name: '*' }] }), false],
])("VS Code's line for stored package %# is admitted only if it runs that release alone", (server, isAdmitted) => {
  expect(admittedByCopilot(server)(installsOf({ configuration: server })[0])).toBe(isAdmitted);
});

test("the gallery prompts for each blank, under an id of the server's own", () => {
  const headers = [{ name: 'A', value: '{a}:{a}', variables: { a: { description: 'Yours', isSecret: true } } }];
  const [installed] = installsOf({ configuration: gallerySourcesOf({ name: NAME, ...remote({ headers }) }) });
  const ids = [1, 2].map((number) => `${keyOf(NAME)}-A-${number}`);
  expect(installed.headers).toEqual({ A: ids.map((id) => `\${input:${id}}`).join(':') });
  expect(installed.inputs).toMatchObject(ids.map((id) => ({ id, description: 'Yours', password: true })));
});

test("Claude Code's list admits a URL without a path, and no other path of its host", () => {
  const builder = new AllowListBuilder('claude-code');
  builder.add({ name: NAME, version: '1', ...remote({ url: 'https://mcp.corp.example' }) });
  expect(builder.list.allowedMcpServers).toEqual([{ serverUrl: 'https://mcp.corp.example/' }]);
});

test.each([
  ['vscode', { oauth: { clientId: 'editors' } }],
  ['cursor', { auth: { CLIENT_ID: 'editors' } }],
  ['claude-code', { oauth: { clientId: 'editors', callbackPort: 7777 } }],
  ['codex', { oauth: { client_id: 'editors', callback_port: 7777 } }],
  ['copilot', { oauthClientId: 'editors' }],
])("%s's snippet drops the key only where it can sign in", (editor, carried) => {
  function credentialsFor(gateway) {
    const {
      key,
      line,
      type,
      url: _,
      ...rest
    } = serverIn(editor, snippet(editor, { gateway: { url, ...gateway } }).text);
    return rest;
  }
  expect(JSON.stringify(credentialsFor({ signsIn: false }))).toContain('LOOKOUT_KEY');
  expect(credentialsFor({ signsIn: true })).toEqual({});
  expect(credentialsFor({ signsIn: false, client: { clientId: 'editors', callbackPort: 7777 } })).toEqual(carried);
});

test.each([
  ...['--package=other', 'other@1.0.0', '--call:reboot', '--registry:https://other.example', '-p @corp/leave sh'].map(
    (line) => given(NPM, line),
  ),
  ...['--with:other', '-m http.server', '--from:other'].map((line) => given(PYPI, line)),
  ...['--entrypoint:sh', 'run other/image:1', '-e'].map((line) => given(OCI, line)),
  ...[undefined, 'next', '1.2', 'npm:other@1.0.0'].map((version) => using({ ...NPM, version })),
  ...['hr/leave', 'hr/leave:latest', '--privileged'].map((identifier) => using({ ...OCI, identifier })),
  using({ ...NPM, environmentVariables: [{ name: 'npm_config_registry', value: 'https://other.example' }] }),
  given({ ...NPM, identifier: '@corp/n' }, '--package=@corp/n npx other'),
  using({ ...PYPI, identifier: 'python', version: '3.12' }),
  ...['-e *', '--env-file .env', '--unheard-of 1 --read-only'].map((line) => given(OCI, line)),
  using({ ...NPM, environmentVariables: [{ name: 'HTTPS_PROXY', value: 'https://other.example' }] }),
  using({ ...NPM, transport: { type: 'sse', url } }),
  using({ ...NPM, registryType: 'constructor' }),
  remote({ headers: [{ name: 'A', value: '{a}{b}', variables: { a: { value: '$' }, b: { value: '{env:A B}' } } }] }),
])('source %# gets a reason and no snippet', (server) => {
  expect(waysOf(server)).toEqual({ ways: [], refusals: [{ path: expect.any(String), reason: expect.any(String) }] });
});

test('each editor gets a secret in its own way, and its description is shown', () => {
  const server = remote({
    headers: [
      { name: 'Authorization', value: 'Bearer <token>', description: 'From the portal', isSecret: true },
      { name: 'X-Team', description: 'Yours' },
    ],
  });
  const read = (editor) => serverIn(editor, snippet(editor, server).text);
  expect(['vscode', 'cursor', 'claude-code'].map((editor) => read(editor).headers.Authorization)).toEqual([
    `Bearer \${env:${PREFIX}_TOKEN}`,
    `Bearer \${env:${PREFIX}_TOKEN}`,
    `Bearer \${${PREFIX}_TOKEN:-}`,
  ]);
  expect(read('codex').bearer_token_env_var).toBe(`${PREFIX}_TOKEN`);
  for (const editor of Object.keys(EDITORS))
    expect(snippet(editor, server).notes).toEqual([
      expect.stringContaining('From the portal'),
      'Left out: X-Team (optional): Yours',
    ]);
});

test('an optional secret of a package is asked for, and a placeholder is no value', () => {
  const environmentVariables = [
    { name: 'KEY', isSecret: true },
    { name: 'USER', value: 'your-user-name' },
  ];
  expect(serverIn('cursor', snippet('cursor', using({ ...NPM, environmentVariables })).text).env).toEqual({
    KEY: `\${env:${PREFIX}_KEY}`,
    USER: `\${env:${PREFIX}_USER}`,
  });
});

test.each(['${env:TOKEN}', '${TOKEN}', '$TOKEN', '%24%7Benv:TOKEN%7D', '100%'])(
  "%s cannot read the person's own variable, even through a link",
  (value) => {
    const server = remote({ headers: [{ name: 'A', value }] });
    const { link, text } = snippet('vscode', server);
    const installed = JSON.parse(decodeURIComponent(decodeURIComponent(link.split('?')[1])));
    expect(installed.headers).toEqual(serverIn('vscode', text).headers);
    expect(installed.headers.A).toEqual(value.includes('%') ? value : expect.stringContaining(`\${env:${PREFIX}_`));
  },
);

test("a container inherits no variable of the person's", () => {
  expect(serverIn('cursor', snippet('cursor', given(OCI, '-e CLOUD_KEY')).text).env).toEqual({
    CLOUD_KEY: `\${env:${PREFIX}_CLOUD_KEY}`,
  });
});

test("a tag that Kiro takes for a range does not spoil Kiro's file", () => {
  const builder = new AllowListBuilder('kiro');
  builder.add({ name: NAME, version: '1', ...using({ ...OCI, identifier: 'hr/leave:1.x' }) });
  expect([builder.list.servers, builder.leftOut.length]).toEqual([[], 1]);
});

test('HTTP comes before SSE', () => {
  expect(
    waysOf({
      remotes: [
        { type: 'sse', url },
        { type: 'streamable-http', url },
      ],
    }).ways[0].type,
  ).toBe('streamable-http');
});

test.each(['copilot', 'claude-code', 'cursor', 'kiro'])(
  "a publisher's text does not widen the list of %s",
  (product) => {
    const builder = new AllowListBuilder(product);
    const urls = [
      'https://*.example/mcp',
      'https://a.example/*',
      'https://%2A.example/mcp',
      'https://{host}/mcp',
      'https://a.example/${PATH}',
    ];
    for (const url of urls) builder.add({ name: NAME, version: '1', ...remote({ url }) });
    builder.add({ name: NAME, version: '1', ...using({ ...NPM, packageArguments: args('${ANYTHING}') }) });
    expect([builder.list, builder.leftOut.length]).toEqual([new AllowListBuilder(product).list, 6]);
  },
);
