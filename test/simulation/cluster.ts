// Two replica processes on one database. One that is stopped is replaced by a new one.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { spawnCli } from '../support/cli.js';
import { until } from '../support/services.js';
import { startDatabaseProxy } from './database-proxy.js';

export interface Replica {
  url: string;
  child: ChildProcess;
  database: Awaited<ReturnType<typeof startDatabaseProxy>>;
  exited: Promise<unknown>;
  stopped?: { signal: 'SIGTERM' | 'SIGKILL'; at: number };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** `main` is the build to run, and `env` its settings. */
export async function startCluster(main: string, env: Record<string, string>) {
  const all: Replica[] = [];

  async function launch(): Promise<Replica> {
    const database = await startDatabaseProxy(env.DATABASE_URL);
    const child = spawnCli(['serve'], { main, env: { ...env, DATABASE_URL: database.url } });
    const replica = { url: '', child, database, exited: once(child, 'exit').then(database.close) };
    all.push(replica);
    let output = '';
    child.stdout.resume();
    child.stderr.on('data', (chunk) => (output += chunk));
    const address = () => /is at (http:\/\/[\d.]+:\d+)/.exec(output)?.[1];
    await until(() => address() || child.exitCode !== null || child.signalCode !== null, 120_000);
    if (!address()) throw new Error(`A replica did not start: ${output}`);
    return Object.assign(replica, { url: address() });
  }

  const slots = [launch(), launch()];
  const close = async (): Promise<void> => {
    await Promise.allSettled(slots);
    for (const { child } of all) child.kill('SIGKILL');
    await Promise.all(all.map(({ exited }) => exited));
  };
  await Promise.all(slots).catch(async (error) => {
    await close();
    throw error;
  });

  return {
    adminKey: env.LOOKOUT_ADMIN_KEY,
    close,
    /** Waits for it, if it is still starting. */
    at: (slot: number): Promise<Replica> => slots[slot],
    async replace(slot: number, signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
      const replica = await slots[slot];
      replica.stopped = { signal, at: performance.now() };
      replica.child.kill(signal);
      slots[slot] = launch();
      // Whoever next needs this slot gets the error.
      slots[slot].catch(() => {});
    },
    /** Ends the faults, and returns the running replicas once the stopped ones have gone. */
    async settle(): Promise<Replica[]> {
      for (const { database } of all) database.disarm();
      await Promise.all(all.filter(({ stopped }) => stopped).map(({ exited }) => exited));
      return Promise.all(slots);
    },
  };
}
