// A built Lookout in a process of its own, as the benchmarks drive it.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { createClient, type LookoutClient } from '../src/client/index.js';
import { MAIN } from '../test/support/cli.js';
import { freePort, until } from '../test/support/services.js';

export const ADMIN_KEY = randomUUID();

export interface Replica {
  url: string;
  pid: number;
  admin: LookoutClient;
  /** Waits until search shows every write, with embeddings where they are on. */
  indexed(): Promise<void>;
  /** Resident memory. */
  megabytes(): Promise<number>;
  stop(): Promise<void>;
}

export async function startReplica(
  env: Record<string, string>,
  config: object = {},
  nodeFlags: string[] = [],
  role = 'all',
): Promise<Replica> {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), 'lookout-bench-'))];
  writeFileSync(join(folder, 'config.yaml'), stringify(config));
  const settings = {
    PORT: String(port),
    LOOKOUT_ADMIN_KEY: ADMIN_KEY,
    LOOKOUT_CONFIG: join(folder, 'config.yaml'),
    LOOKOUT_DATA_DIR: folder,
    LOOKOUT_EMBEDDINGS: 'off',
    LOOKOUT_RATE_LIMIT: '100000000',
    ...env,
  };
  const log = openSync(join(folder, 'log'), 'w');
  const child = spawn(process.execPath, [...nodeFlags, MAIN, 'serve', '--role', role], {
    env: settings,
    stdio: ['ignore', log, 'inherit'],
  });
  const exited = once(child, 'exit');
  closeSync(log);
  const url = `http://127.0.0.1:${port}`;
  const admin = createClient({ url, token: ADMIN_KEY, timeoutMs: 120_000 });
  await until(async () => (await fetch(`${url}/ready`)).ok, 60_000);
  return {
    url,
    pid: child.pid as number,
    admin,
    async indexed() {
      await until(async () => {
        const { search } = await admin.getStatus();
        const semantic = settings.LOOKOUT_EMBEDDINGS !== 'off';
        if (search.pending === 0 && !search.rebuilding && !search.error && search.semantic === semantic) return true;
        await new Promise((resolve) => setTimeout(resolve, 500));
      }, 3_600_000);
    },
    async megabytes() {
      const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(child.pid)]);
      return (Number(stdout) * 1024) / 1e6;
    },
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function readerOf({ url, admin }: Replica): Promise<{ key: string; reader: LookoutClient }> {
  const { key } = await admin.createKey({ name: 'benchmark', roles: ['reader'] });
  return { key, reader: createClient({ url, token: key }) };
}
