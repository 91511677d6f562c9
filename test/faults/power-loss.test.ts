// A power loss keeps only what was synced, so these tests read the system calls of the built program.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAIN } from '../support/cli.js';
import { environmentForTest } from '../support/process.js';
import { callersOf, registryForTest } from '../support/registry.js';
import { findProgram, until } from '../support/services.js';

const CALLS = 'trace=/^(f(data)?sync|rename(at2?)?|link(at)?|write|writev|pwrite64)$';

function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lookout-syncs-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs Node under strace. With -D the child is Node itself, so a signal reaches it. */
function traced(args, env = {}) {
  const log = join(scratchFolder(), 'calls');
  const options = ['-D', '-f', '-y', '-s', '100', '-e', CALLS, '-o', log];
  const child = spawn('strace', [...options, process.execPath, ...args], { env: { PATH: process.env.PATH, ...env } });
  const closed = once(child, 'close');
  let stderr = '';
  child.stdout.resume();
  child.stderr.on('data', (chunk) => (stderr += chunk));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  return {
    child,
    async url() {
      const greeted = () => /is at (http:\/\/[\d.]+:\d+)/.exec(stderr)?.[1];
      await until(() => greeted() || child.exitCode !== null, 100_000);
      return greeted() ?? expect.fail(stderr);
    },
    /** Once the program has ended well, its calls in order. */
    async calls() {
      expect((await closed)[0], stderr).toBe(0);
      return readFileSync(log, 'utf8').split('\n');
    },
  };
}

const syncedIn = (calls) => calls.flatMap((call) => /\bf(?:data)?sync\(\d+<([^>]+)>/.exec(call)?.[1] ?? []);

/** Where a draft got this name, and what the draft was called. */
function namingOf(calls, path) {
  const index = calls.findIndex((call) => /\b(rename|link)\w*\(/.test(call) && call.includes(`"${path}"`));
  expect(index, `Nothing was named ${path}`).not.toBe(-1);
  return { index, draft: /"([^"]+)"/.exec(calls[index])[1] };
}

function expectContentThenName(calls, path) {
  const { index, draft } = namingOf(calls, path);
  expect(syncedIn(calls.slice(0, index))).toContain(draft);
  expect(syncedIn(calls.slice(index))).toContain(dirname(path));
}

function expectLogSynced(calls) {
  const last = calls.findLast((call) => /\/pg_wal\/[0-9A-F]{24}>/.test(call));
  expect(last).toMatch(/\bfsync\(/);
}

describe.skipIf(!findProgram('strace'))('what is synced', () => {
  test('the first folder and the admin key before the greeting, and each publish before its answer', async () => {
    const top = scratchFolder();
    const data = join(top, 'new/data');
    const database = join(data, 'database');
    const serving = traced([MAIN, 'serve'], { PORT: '0', LOOKOUT_DATA_DIR: data, LOOKOUT_EMBEDDINGS: 'off' });
    const { admin } = callersOf(await serving.url(), readFileSync(join(data, 'admin-key'), 'utf8').trim());
    for (let number = 0; number < 20; number++) await admin.publish(`com.example/server-${number}`);
    serving.child.kill();
    const calls = await serving.calls();

    const greeting = calls.findIndex((call) => call.includes('is at http'));
    const start = calls.slice(0, greeting);
    expect(syncedIn(start)).toEqual(expect.arrayContaining([top, dirname(data)]));
    expectContentThenName(start, join(data, 'admin-key'));
    expectContentThenName(start, database);
    const { index, draft } = namingOf(start, database);
    const synced = new Set(syncedIn(start.slice(0, index)));
    // The template database is written once, so all of its files were there at the rename.
    const template = readdirSync(join(database, 'base/1')).map((file) => `base/1/${file}`);
    const files = ['PG_VERSION', 'global/pg_control', 'global', 'pg_wal', 'base', 'base/1', ...template];
    expect(files.filter((file) => !synced.has(join(draft, file)))).toEqual([]);

    const answers = calls.flatMap((call, at) => (call.includes('"HTTP/1.1 2') ? [at] : []));
    expect(answers).toHaveLength(20);
    for (const [number, at] of answers.entries()) expectLogSynced(calls.slice(answers[number - 1] ?? greeting, at));
  });

  test('a restore into the embedded database', async () => {
    const backup = new URL('../releases/0.1.0/backup.jsonl.gz', import.meta.url).pathname;
    const calls = await traced([MAIN, 'restore', backup], await environmentForTest({ stack: 'embedded' })).calls();
    const report = calls.findIndex((call) => /\bwrite\(1</.test(call));
    expectLogSynced(calls.slice(0, report));
  });

  test.each(['backup', 'export'])('the file of lookout %s', async (command) => {
    const { url, adminKey } = await registryForTest();
    const file = join(scratchFolder(), 'output');
    expectContentThenName(
      await traced([MAIN, command, file], { LOOKOUT_URL: url, LOOKOUT_KEY: adminKey }).calls(),
      file,
    );
  });

  test.each([
    ['connector/oauth/grant-file.js', "changeGrant(file, async () => ({ accessToken: 'token' }))"],
    ['client/file-store.js', "fileStore(file).write('scope', [])"],
  ])('the file of %s, and its new folder', async (module, call) => {
    const top = scratchFolder();
    const file = join(top, 'new/file.json');
    const program = `const [, module, file] = process.argv; import(module).then((loaded) => loaded.${call});`;
    const calls = await traced(['-e', program, join(dirname(MAIN), module), file]).calls();
    expectContentThenName(calls, file);
    expect(syncedIn(calls)).toContain(top);
  });
});
