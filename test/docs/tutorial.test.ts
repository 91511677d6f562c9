import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { X } from '../support/api.js';
import { folderForTest } from '../support/gateway.js';
import { serveProcess } from '../support/process.js';
import { ADMIN_KEY } from '../support/registry.js';

test("the tutorial's commands do what it says", async () => {
  const folder = folderForTest();
  for (const name of ['dist', 'seed']) symlinkSync(resolve(name), join(folder, name));
  const settings = { LOOKOUT_DATA_DIR: join(folder, '.lookout') };
  const notes = spawn(process.execPath, ['seed/notes-server.js', '0']);
  onTestFinished(() => void notes.kill());
  const [[greeting], demo] = await Promise.all([
    once(notes.stdout, 'data'),
    serveProcess({ ...settings, PORT: '0', LOOKOUT_ADMIN_KEY: ADMIN_KEY, LOOKOUT_EMBEDDINGS: 'off' }, ['--demo']),
  ]);
  expect((await demo.admin.read(`${X}/rules`)).rules).toHaveLength(readdirSync('seed/rules').length);
  const commands = [...readFileSync('docs/tutorial.md', 'utf8').matchAll(/^```sh\r?\n(.*?)^```/gms)]
    .map(([, block]) => block)
    .join('')
    .replaceAll('http://127.0.0.1:8080', demo.url)
    .replaceAll('http://127.0.0.1:7070', /http:\S+(?=\/mcp)/.exec(greeting)[0]);
  const { stdout } = await promisify(execFile)('bash', ['-ec', commands], {
    cwd: folder,
    env: { PATH: process.env.PATH, LOOKOUT_KEY: ADMIN_KEY },
  });

  expect(stdout).toMatch(
    /staff-operations.*Trust: pending.*approved.*gateway\/servers\/com.example\/notes.*mail_notes/s,
  );
  expect(stdout.match(/Monday: ship it/g)).toHaveLength(2);
  expect(stdout).toMatch(/0 changed, \d+ unchanged.*The rule keep-secrets-in refuses this call/s);
  expect(stdout).not.toContain('has run.');
  const { offers, kind } = await demo.admin.read(`${X}/servers/com.example%2Fnotes/versions/latest/review`);
  expect([kind, ...offers.map(({ name, status }) => `${name} ${status}`)]).toEqual([
    'settled',
    'delete_notes blocked',
    'mail_notes blocked',
    'read_notes approved',
  ]);
});
