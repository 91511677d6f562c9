import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runCli } from '../support/cli.js';
import { registryForTest } from '../support/registry.js';

/** A scratch folder in which the command runs with these settings. */
export function workspace(env = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'lookout-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const run = (line, options = {}) =>
    runCli(Array.isArray(line) ? line : line.split(' '), { cwd, ...options, env: { ...env, ...options.env } });
  return {
    cwd,
    run,
    write(file, content) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    },
    /** Standard output of a command that has to succeed. */
    async output(line, options) {
      const { code, stdout, stderr } = await run(line, options);
      if (code !== 0) throw new Error(`lookout ${line} exited with ${code}: ${stderr}`);
      return stdout;
    },
  };
}

/** A new registry, with a workspace in which the command is its admin. */
export async function registryWithWorkspace(options?) {
  const registry = await registryForTest(options);
  return { ...registry, ...workspace({ LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey }) };
}

export const serverJson = (name, more = {}) => ({ name, description: 'Leave balances', version: '1.0.0', ...more });

export const declaring = (synopsis) => ({ _meta: { 'internal.lookout/synopsis': synopsis } });
