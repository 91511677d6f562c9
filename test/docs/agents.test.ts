import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { folderForTest } from '../support/gateway.js';
import { serveProcess } from '../support/process.js';
import { ADMIN_KEY } from '../support/registry.js';

const run = (args, options?) =>
  promisify(execFile)(process.execPath, args, options).catch((error) =>
    Promise.reject(new Error(error.stdout + error.stderr)),
  );
const TSC = resolve('node_modules/typescript/bin/tsc');

const EXAMPLES = readdirSync('docs')
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) =>
    [...readFileSync(`docs/${page}`, 'utf8').matchAll(/^```ts\r?\n(.*?)^```/gms)].map(([, code]) => code),
  )
  // The lines for a server's authors are run by test/login.
  .filter((code) => !code.includes('jwtVerify'));

test('every example in the docs compiles against the published types, and does what it says on the demo', async ({
  onTestFinished,
}) => {
  // Inside the package, where its own name resolves through its exports.
  const folder = resolve(`dist/examples-${process.pid}`);
  mkdirSync(folder);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = EXAMPLES.map((code, index) => {
    writeFileSync(join(folder, `${index}.ts`), code);
    return join(folder, `${index}.ts`);
  });
  const env = { PORT: '0', LOOKOUT_DATA_DIR: folderForTest(), LOOKOUT_ADMIN_KEY: ADMIN_KEY, LOOKOUT_EMBEDDINGS: 'off' };
  const starting = serveProcess(env, ['--demo']);
  await run([TSC, '--project', 'tsconfig.client.json']);
  await run([
    TSC,
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--types',
    'node',
    ...files,
  ]);
  const demo = await starting;
  const health = async () => (await demo.admin.search('holiday hours left')).matches[0].health.status;
  await expect.poll(health).toBe('ok');

  const printed = [];
  for (const file of files) {
    const options = { cwd: folder, env: { LOOKOUT_URL: demo.url, LOOKOUT_KEY: ADMIN_KEY } };
    printed.push((await run([file.replace(/ts$/, 'js')], options)).stdout);
  }
  expect(printed).toEqual([
    expect.stringMatching(/^Staff Operations has 1 remote\n.*com.example\/staff-operations\n.*invalid name\n$/s),
    `${(await demo.admin.listed()).length} versions\n`,
    'com.example/staff-operations\ncom.example/staff-operations, from memory\n',
    'connecting com.example/staff-operations\ncalled get_balance\n',
  ]);
});
