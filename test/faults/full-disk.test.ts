import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { server } from '../support/api.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { findProgram, until } from '../support/services.js';

/** Publishes, and remembers what was acknowledged. */
function publisher() {
  const acknowledged = [];
  let sent = 0;
  async function publish({ admin }) {
    const name = `com.example/n${sent++}`;
    const _meta = { 'com.example/padding': { text: randomBytes(20_000).toString('hex') } };
    const { status } = await admin.send('post', '/v0.1/publish', server(name, { _meta }));
    if (status === 200) acknowledged.push(`${name}@1.0.0`);
    return status;
  }
  async function untilRefused(registry) {
    for (let count = 0; count < 80; count++) {
      const status = await publish(registry);
      if (status !== 200) return status;
    }
  }
  return { acknowledged, publish, untilRefused };
}

/** Writes past this offset of any file then fail. Unlike a mount, it needs no privilege. */
const limitFiles = ({ child }, bytes) => execFileSync('prlimit', [`--pid=${child.pid}`, `--fsize=${bytes}:`]);

/** A folder on a disk of its own where this machine allows that. */
function smallDisk() {
  const folder = mkdtempSync(join(tmpdir(), 'lookout-disk-'));
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', folder]).status === 0;
  onTestFinished(() => {
    if (mounted) execFileSync('umount', [folder]);
    rmSync(folder, { recursive: true, force: true });
  });
  return { folder, mounted };
}

test.skipIf(!findProgram('prlimit'))('a full disk is refused or named, and loses no acknowledged write', async () => {
  const { folder, mounted } = smallDisk();
  const env = await environmentForTest({ stack: 'embedded', env: { LOOKOUT_DATA_DIR: folder } }, () => {});
  const { acknowledged, publish, untilRefused } = publisher();
  const registry = await serveProcess(env);
  for (let count = 0; count < 5; count++) expect(await publish(registry)).toBe(200);

  // A table that cannot grow fails one statement, and the process goes on.
  if (mounted) {
    const filler = join(folder, 'filler');
    expect(() => writeFileSync(filler, Buffer.alloc(64 * 2 ** 20))).toThrow('ENOSPC');
    expect(await untilRefused(registry)).toBe(503);
    rmSync(filler);
    expect(await publish(registry)).toBe(200);
  }

  // The log is written far into its file, so this stops it at once, and PostgreSQL ends itself.
  limitFiles(registry, 2 ** 20);
  // A background job's write may be the one that fails, and then the connection is refused.
  expect(await untilRefused(registry).catch(() => 503)).toBe(503);
  await until(() => registry.child.exitCode !== null && registry.child.stderr.readableEnded);
  expect(registry.child.exitCode).toBe(1);
  expect(registry.output.stderr).toMatch(/embedded database .* stopped: could not write .*free some space/);

  const again = await serveProcess(env);
  expect(await again.admin.listed('limit=100')).toEqual(acknowledged.toSorted());
  expect(await publish(again)).toBe(200);
});
