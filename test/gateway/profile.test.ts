import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadProfile, ruleFor } from '../../src/gateway/stdio/profile.js';
import { runCli } from '../support/cli.js';
import { folderForTest } from '../support/gateway.js';

const [, DOCUMENTED] = /^```yaml\n(.*?)^```/ms.exec(readFileSync('docs/gateway.md', 'utf8'));

function saved(text) {
  const file = join(folderForTest(), 'my profile.yaml');
  writeFileSync(file, text);
  return file;
}

test('the documented profile admits what it names, also as Windows saves it', () => {
  const profile = loadProfile(saved(DOCUMENTED));
  expect(ruleFor(profile, 'com.example/staff-operations')).toMatchObject({ enabled: true, prefix: 'staff' });
  expect(ruleFor(profile, 'com.example.docs/handbook')).toEqual({ enabled: false, unpinned: false });
  expect(ruleFor(profile, 'com.exampleXdocs/handbook')).toBeUndefined();
  expect(ruleFor(profile, 'constructor')).toBeUndefined();
  expect(loadProfile(saved(`\ufeff${DOCUMENTED.replaceAll('\n', '\r\n')}`)).servers).toEqual(profile.servers);
});

test('the words of a token command stay as they were typed', () => {
  const text =
    'servers: { a.b/c: { credential: { origin: "https://a.example", command: [login, 0123, 1.10, "a b", ~] } } }';
  expect(loadProfile(saved(text)).servers['a.b/c'].credential.command).toEqual(['login', '0123', '1.10', 'a b', '~']);
});

test.each([
  ['servers: { a.b/c: { enable: true } }', /servers\["a.b\/c"\]: Unrecognized key: "enable"/],
  ['servers: { staff: }', /must be a full name/],
  ['servers: { a.b/*: { enabled: true } }', /a pattern can have neither/],
  ['servers: { a.b/c: { credential: { env: TOKEN } } }', /credential.origin: must be an origin/],
  ['servers: { a.b/c: { credential: { origin: "https://a.example" } } }', /needs either env or command/],
  ['servers: { a.b/c: { credential: { origin: "https://a.example", env: LOOKOUT_KEY } } }', /registry's key/],
  ['servers: { a.b/staff: , c.d/staff: }', /same prefix as a.b\/staff/],
  ['servers:\n\ta.b/c:', /line 2/],
])('the profile %s is refused with its fault', (text, fault) => {
  expect(() => loadProfile(saved(text))).toThrow(fault);
});

test.each([
  ['vscode', 'servers', 'env:LOOKOUT_KEY'],
  ['claude-code', 'mcpServers', 'LOOKOUT_KEY:-'],
  ['cursor', 'mcpServers', 'env:LOOKOUT_KEY'],
])('the snippet for %s starts this gateway, and holds no secret', async (client, field, reference) => {
  const file = saved(DOCUMENTED);
  const env = { LOOKOUT_URL: 'http://127.0.0.1:1', LOOKOUT_KEY: 'the-secret', STAFF_TOKEN: 'the-secret' };
  const { stdout } = await runCli(['gateway', '--profile', file, '--print-config', client], { env });
  const entry = JSON.parse(stdout)[field].lookout;
  expect([entry.command, ...entry.args]).toEqual([
    process.execPath,
    join(process.cwd(), 'dist/main.js'),
    'gateway',
    '--profile',
    file,
  ]);
  expect(Object.keys(entry.env)).toEqual(['LOOKOUT_URL', 'LOOKOUT_KEY', 'STAFF_TOKEN']);
  expect(entry.env.LOOKOUT_KEY).toBe(`\${${reference}}`);
  expect(stdout).not.toContain('the-secret');
});

test('the snippet for Codex passes the secrets on by name', async () => {
  const { stdout } = await runCli(['gateway', '--print-config', 'codex'], {
    env: { LOOKOUT_PROFILE: saved(DOCUMENTED) },
  });
  expect(stdout).toMatch(/^\[mcp_servers.lookout\]\n.*^env_vars = \["LOOKOUT_KEY","STAFF_TOKEN"\]$/ms);
});
