import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isatty } from 'node:tty';
import { configFrom } from '../../server/config.js';
import { keepHeapSmall } from '../../server/heap.js';
import { lowerPriority } from '../../server/priority.js';
import { readSettings } from '../../server/settings.js';
import { type Running, type StartOptions, startLookout } from '../../server/start.js';

interface Served {
  running: Running;
  /** For the person who started it. */
  greeting: string[];
  stop(): Promise<void>;
}

/** How the person would run another command, given how they ran this one. */
function ownCommand(): string {
  if (process.env.npm_package_name === 'mcp-lookout') return 'npm run -s lookout --';
  if (process.env.npm_command === 'exec') return 'npx lookout';
  const script = process.argv[1] ?? '';
  return script.endsWith('.js')
    ? `node ${JSON.stringify(script)}`
    : script.includes('node_modules')
      ? 'npx lookout'
      : 'lookout';
}

async function serveRegistry(role: StartOptions['role'], signal: AbortSignal): Promise<Served> {
  const running = await startLookout(readSettings(), { role, signal });
  const { key, file, isNew } = running.adminKey;
  // What is not a terminal is a log, and no secret goes into one.
  const shown =
    isNew && process.stderr.isTTY
      ? `Admin key, shown this once and kept in ${file}:\n  ${key}`
      : `The admin key is in ${file}`;
  return { running, greeting: [`Lookout is at ${running.publicUrl}`, ...(file ? [shown] : [])], stop: running.stop };
}

async function serveDemo(): Promise<Served> {
  const [{ startDemoServers }, { loadDemo }, { startDemoProvider }, { listenAsDemoHosts }] = await Promise.all([
    import('../../demo/demo.js'),
    import('../../demo/load.js'),
    import('../../demo/provider.js'),
    import('../../demo/hosts.js'),
  ]);
  const settings = readSettings({
    LOOKOUT_PROBE_INTERVAL_SECONDS: '30',
    LOOKOUT_LOG_LEVEL: 'warn',
    ...process.env,
    // The demo touches no real data, sends nothing to real receivers, and probes only its own servers.
    DATABASE_URL: undefined,
    LOOKOUT_CONFIG: undefined,
    LOOKOUT_DATA_DIR: join(readSettings().LOOKOUT_DATA_DIR, 'demo'),
    LOOKOUT_PROBE_ALLOW: '127.0.0.1',
    LOOKOUT_GATEWAY_SECRET: randomUUID(),
  });
  const provider = await startDemoProvider();
  const hosts = await listenAsDemoHosts();
  const config = configFrom({
    ...provider.config,
    gateway: { allow: [{ servers: '*' }], credentials: hosts.credentials },
  });
  const running = await startLookout({ ...settings, config }, { temporary: true }).catch(async (error) => {
    await Promise.all([provider.close(), hosts.close()]);
    throw error;
  });
  provider.redirectTo(`${running.publicUrl}/oauth/callback`);
  const servers = await startDemoServers();
  const { url, publicUrl, adminKey } = running;
  await hosts.serveFor(url, running.registry.logger);
  await loadDemo(url, adminKey.key, [...servers.entries, ...hosts.entries]);
  const greeting = [
    `The Lookout demo is at ${publicUrl}. It starts afresh each time.`,
    `Admin key: ${adminKey.key}`,
    `Open the console, signed in: ${publicUrl}/#/sign-in?${new URLSearchParams({ key: adminKey.key })}`,
    `Its hosted gateway, where an editor signs in as a sample user: ${publicUrl}/gateway/mcp`,
    ...(process.env.LOOKOUT_CONFIG ? ['The demo does not read LOOKOUT_CONFIG.'] : []),
    '',
    'Try, in another terminal:',
    `  curl -H "Authorization: Bearer ${adminKey.key}" "${url}/v0.1/x/internal.lookout/search?q=holiday+hours+available&limit=1"`,
    'or, in this folder:',
    `  ${ownCommand()} search "how many holiday hours do I have left"`,
  ];
  return {
    running,
    greeting,
    stop: () => running.stop().finally(() => Promise.all([servers.close(), hosts.close(), provider.close()])),
  };
}

/** The other commands find the local instance by this file. A container may have nowhere to write it, and needs none. */
function writeInstanceFile({ url, adminKey, registry }: Running): void {
  if (!adminKey.file && registry.database.kind !== 'embedded') return;
  const file = join(readSettings().LOOKOUT_DATA_DIR, 'instance.json');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  process.once('exit', () => rmSync(file, { force: true }));
  writeFileSync(file, JSON.stringify({ url, keyFile: adminKey.file }));
}

const hadTerminal = isatty(1);
const hasLostTerminal = (): boolean => hadTerminal && !isatty(1);

export async function serve({ demo, role }: { demo?: boolean; role: StartOptions['role'] }): Promise<void> {
  keepHeapSmall();
  if (role === 'jobs') lowerPriority();
  const asked = new AbortController();
  // The listeners stay: the folder lock's own one ends the process at once if it finds itself alone.
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => asked.abort());
  // Likewise at a limit on file size, where the write that failed gives the better reason.
  process.on('SIGXFSZ', () => {});
  let reload = (): void => {};
  // A terminal that closes sends it too.
  process.on('SIGHUP', () => (hasLostTerminal() ? asked.abort() : reload()));
  const served = await (demo ? serveDemo() : serveRegistry(role, asked.signal)).catch((error) => {
    if (!asked.signal.aborted) throw error;
  });
  if (!served) return;

  const { running, greeting, stop } = served;
  const { logger, database } = running.registry;
  reload = running.reload;
  try {
    writeInstanceFile(running);
    logger.info({ url: running.url, database: database.kind }, 'listening');
    console.error(`\n${greeting.join('\n')}\n`);
    const endings = [asked.signal, database.crashed].flatMap((signal) => signal ?? []);
    await Promise.race(endings.map((signal) => signal.aborted || once(signal, 'abort')));
  } finally {
    await stop();
  }
  database.crashed?.throwIfAborted();
}
