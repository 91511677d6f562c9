import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool, endpointOf, hosting } from '../hosted/support.js';
import { X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { folderForTest } from '../support/gateway.js';
import { registryForTest } from '../support/registry.js';
import { idIn, ruledServer, TOKEN } from './support.js';

test('rules are applied, changed, tried and answered from the command line', async () => {
  const registry = await registryForTest(hosting({}, { allow: [{ servers: ['*'], onRequest: true }] }));
  const code = await ruledServer(registry, 'com.example/code', { git_log: {} });
  const as =
    (key) =>
    async (...args) => {
      const { stdout, stderr } = await runCli(args, { env: { LOOKOUT_URL: registry.url, LOOKOUT_KEY: key } });
      return stdout + stderr;
    };
  const [user, lead] = [await registry.key('reader'), await registry.key('reader', { groups: ['leads'] })];
  const admin = as(registry.adminKey);
  const folder = folderForTest();
  cpSync('seed/rules', folder, { recursive: true });
  expect(await admin('apply', folder)).toContain('7 changed, 0 unchanged');
  const write = (rule) =>
    writeFileSync(
      join(folder, 'docs.json'),
      `\ufeff${JSON.stringify({ rule: 'only-docs', servers: [code.name], effect: 'deny', ...rule })}\r\n`,
    );
  write({ servers: [] });
  expect(await admin('apply', '--prune', folder)).toContain('docs.json:1:1: servers:');
  write({ when: 'arg.repo' });
  expect(await admin('apply', folder)).toMatch(/Nothing was applied.*docs.json:1:1: when: "arg" is not known/s);
  write({ when: "args.repo != 'docs'", message: 'Only docs' });
  const sample = ['rules', 'test', code.name, 'git_log', '--args'];
  expect(await admin(...sample, '{"repo":"hr"}', '--drafts', folder)).toMatch(
    /^Refused, by only-docs\..*refuses this call: Only docs/s,
  );
  expect(await admin(...sample, '{}', '--text', TOKEN)).toMatch(
    /^Allowed\..*redact-secrets redacted.*\[redacted: secret]/s,
  );
  rmSync(join(folder, 'confirm-deleting.json'));
  expect(await admin('apply', '--prune', folder)).toMatch(
    /\+ rule only-docs: create\n- rule confirm-deleting: delete\n2 changed, 6 unchanged/,
  );
  await admin('rules', 'set', 'only-docs', '--effect', 'confirm', '--by', 'leads', '--message', '');
  expect(await registry.admin.read(`${X}/rules/only-docs`)).toEqual({
    id: 'only-docs',
    servers: [code.name],
    on: 'call',
    when: "args.repo != 'docs'",
    effect: 'confirm',
    by: ['leads'],
    mode: 'enforce',
    set: 'admin',
  });
  expect((await registry.admin.read(`${X}/audit`)).events[0]).toMatchObject({
    type: 'rule',
    before: { effect: 'deny' },
    after: { effect: 'confirm' },
  });

  expect(await as(user.key)('requests', 'ask', code.name, '--reason', 'On call')).toContain('waiting');
  expect(await admin('requests', 'grant', '1', '--until', '2h')).toContain('granted');
  const call = () => callTool(endpointOf(registry, code.name), user.key, 'git_log', { repo: 'h\u001br' });
  const id = idIn((await call()).text);
  expect(await as(lead.key)('confirmations', 'show', id)).toContain('"repo": "h\\u001br"');
  await as(lead.key)('confirmations', 'confirm', id);
  expect((await call()).text).toBe('done');
  expect(await admin('rules', 'list')).toMatch(/only-docs +call +confirm +enforce +2 +0/);
  expect(await admin('usage', '--rule', 'only-docs')).toMatch(
    /refused: awaits_confirmation.*only-docs asked for a confirmation/,
  );
});
