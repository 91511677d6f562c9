import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { spawnCli } from './cli.js';
import { callersOf, environmentFor } from './registry.js';
import { until } from './services.js';

/** `lookout serve` as a process of its own, which ends with the test. */
export async function serveProcess(env, args = [], whenDone = onTestFinished) {
  const child = spawnCli(['serve', ...args], { env });
  const exited = once(child, 'exit');
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (output[stream] += chunk));
  const kill = async (signal) => {
    child.kill(signal);
    return (await exited)[0];
  };
  whenDone(() => kill('SIGKILL'));
  const greeted = () => /is at (http:\/\/[\d.]+:\d+)/.exec(output.stderr)?.[1];
  await until(() => greeted() || child.exitCode !== null, 90_000);
  if (!greeted()) throw new Error(`lookout serve ended: ${output.stderr}`);
  return { ...callersOf(greeted()), child, output, kill, env };
}

/** The settings of a new registry, whose folder goes with the test. */
export async function environmentForTest(options?, whenDone = onTestFinished) {
  const env = await environmentFor(options);
  whenDone(() => rmSync(env.LOOKOUT_DATA_DIR, { recursive: true, force: true }));
  return env;
}

/** A process for the present suite. The object is filled before the first test. */
export function processForSuite(options?) {
  const [served, endings] = [{}, []];
  const whenDone = (ending) => void endings.unshift(ending);
  beforeAll(async () => {
    Object.assign(served, await serveProcess(await environmentForTest(options, whenDone), [], whenDone));
  });
  afterAll(async () => {
    for (const ending of endings) await ending();
  });
  return served;
}

/** Of these processes, those that run. One that has ended may still wait for its new parent to collect it. */
export const alive = (pids) =>
  execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([pid, state]) => pids.includes(Number(pid)) && !state.startsWith('Z'));
