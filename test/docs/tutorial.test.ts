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

/** Less the block that starts the demo, which the test has done. */
const commandsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^```sh\r?\n(.*?)^```/gms)]
    .map(([, block]) => block)
    .filter((block) => !block.startsWith('npm start'))
    .join('');

test("the README's commands and then the tutorial's do what they say, on one demo", async () => {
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
  async function follow(page) {
    const commands = commandsOf(page)
      .replaceAll('http://127.0.0.1:8080', demo.url)
      .replaceAll('http://127.0.0.1:7070', /http:\S+(?=\/mcp)/.exec(greeting)[0]);
    const env = { PATH: process.env.PATH, LOOKOUT_KEY: ADMIN_KEY };
    return (await promisify(execFile)('bash', ['-ec', commands], { cwd: folder, env })).stdout;
  }

  const readme = await follow('README.md');
  expect(readme).toMatch(/hoursAvailable\W+136\b.*The rule own-leave refuses this call: Only your own leave/s);
  expect(readme.match(/hoursAvailable/g)).toHaveLength(1);
  const { name: published } = JSON.parse(readFileSync('seed/example-server.json', 'utf8'));
  const { servers } = JSON.parse(readme.slice(readme.lastIndexOf('\n') + 1));
  expect(servers.map(({ server }) => server.name)).toContain(published);

  const tutorial = await follow('docs/tutorial.md');
  expect(tutorial).toMatch(
    /staff-operations.*Trust: pending.*approved.*gateway\/servers\/com.example\/notes.*mail_notes/s,
  );
  expect(tutorial.match(/Monday: ship it/g)).toHaveLength(3);
  expect(tutorial).toMatch(
    /The rule own-team refuses this call: Ask for the platform team only.*The rule keep-secrets-in refuses this call/s,
  );
  expect(tutorial).not.toContain('has run.');
  const { offers, kind } = await demo.admin.read(`${X}/servers/com.example%2Fnotes/versions/latest/review`);
  expect([kind, ...offers.map(({ name, status }) => `${name} ${status}`)]).toEqual([
    'settled',
    'delete_notes blocked',
    'mail_notes blocked',
    'read_notes approved',
  ]);
});
