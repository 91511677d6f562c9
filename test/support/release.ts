// Earlier releases, built from this repository's own history.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { server, X, x } from './api.js';
import { ADMIN_KEY, environmentFor } from './registry.js';

const COMMITS = { '0.1.0': '5c50b22', '0.2.0': '5ba88b0' };
const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CACHE = join(ROOT, 'node_modules/.cache');

/** False in a shallow clone, and in a copy without its history. */
export const hasRelease =
  spawnSync('git', ['cat-file', '-e', `${COMMITS['0.1.0']}^{commit}`], { cwd: ROOT }).status === 0;

/** It builds in a folder of its own and renames that, so another worker finds either a whole release or none. */
function build(commit, folder) {
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    const parts = ['package.json', 'tsconfig.json', 'migrations', 'scripts', 'seed', 'src'];
    const archive = execFileSync('git', ['archive', commit, ...parts], { cwd: ROOT, maxBuffer: 2 ** 28 });
    execFileSync('tar', ['-x'], { cwd: draft, input: archive });
    symlinkSync(join(ROOT, 'node_modules'), join(draft, 'node_modules'));
    execFileSync(process.execPath, ['scripts/build.js'], { cwd: draft });
    rmSync(join(draft, 'node_modules'));
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The path of a file in the release's `dist`. Its dependencies are the ones installed here. */
export function releasedFile(release, path) {
  const folder = join(CACHE, `release-${COMMITS[release]}`);
  if (!existsSync(folder)) build(COMMITS[release], folder);
  return join(folder, 'dist', path);
}

export const importReleased = (release, path) => import(pathToFileURL(releasedFile(release, path)).href);

/** Like `caller`, without the check against the API documents, which require fields that the release lacks. */
function releaseCaller(url, key) {
  async function send(method, path, body?) {
    const response = await fetch(url + path, {
      method: method.toUpperCase(),
      headers: { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }
  async function ok(method, path, body?) {
    const answer = await send(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${JSON.stringify(answer)}`);
    return answer.body;
  }
  return {
    key,
    send,
    ok,
    get: (path) => send('get', path),
    read: (path) => ok('get', path),
    publish: (name, fields?) => ok('post', '/v0.1/publish', server(name, fields)),
    trust: (name, version, status, rest = {}) => ok('put', `${x(name, version)}/trust`, { status, ...rest }),
  };
}

/** The released registry in this process, for the present test. It takes the options of `startRegistry`. */
export async function releaseForTest(release, { without, ...options } = {}) {
  const env = await environmentFor(options);
  const { readSettings } = await importReleased(release, 'server/settings.js');
  const { startLookout } = await importReleased(release, 'server/start.js');
  const running = await startLookout(readSettings(env), { without });
  let stopped = null;
  const stop = () => (stopped ??= running.stop());
  onTestFinished(async () => {
    await stop();
    rmSync(env.LOOKOUT_DATA_DIR, { recursive: true, force: true });
  });
  const admin = releaseCaller(running.url, ADMIN_KEY);
  async function key(role, rest = {}) {
    const created = await admin.ok('post', `${X}/keys`, { name: role, roles: [role], ...rest });
    return releaseCaller(running.url, created.key);
  }
  return { url: running.url, env, admin, key, stop };
}
