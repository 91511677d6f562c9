// Reads the config file again, on request and when it or a file that it names has changed.
import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { digestOf } from '../domain/digest.js';
import { messageOf } from '../domain/errors.js';
import { pause, repeat } from '../jobs/loop.js';
import { type ConfigChange, noteReload, REPLICA_NAME } from '../registry/operations/replicas.js';
import type { Registry } from '../registry/registry.js';
import { configFrom } from './config.js';
import type { Config } from './config-schema.js';
import type { Settings } from './settings.js';

/** These settings go into connections, stored data or routes at the start, so a reload cannot change them. */
const NEED_A_RESTART = [
  'login',
  'console',
  'egress',
  'probe.caFile',
  'search.learn',
  'readLog.keepQueries',
  'gateway.limits.maxResultBytes',
];
const LOOK_EVERY_MS = 500;

type Section = Record<string, unknown>;

/** Returns the keys that it has set back. */
function keepWhatNeedsARestart(next: Config, present: Config): string[] {
  return NEED_A_RESTART.filter((path) => {
    const keys = path.split('.');
    const key = keys.pop() as string;
    const sectionOf = (config: Section): Section => keys.reduce((above, name) => above[name] as Section, config);
    const [wanted, kept] = [sectionOf(next), sectionOf(present)];
    if (isDeepStrictEqual(wanted[key], kept[key])) return false;
    wanted[key] = kept[key];
    return true;
  });
}

function requireIssuersOfKept(config: Config): void {
  for (const key of ['login', 'console'] as const) {
    const used = config[key]?.issuer;
    if (used && !config.issuers.some(({ issuer }) => issuer === used))
      throw new Error(`It drops the issuer that \`${key}\` has been using, which needs a restart`);
  }
}

/** By name only, since a value may be a secret. */
function changedKeys(next: Section, present: Section, above = ''): string[] {
  return [...new Set([...Object.keys(present), ...Object.keys(next)])].flatMap((key) => {
    if (isDeepStrictEqual(next[key], present[key])) return [];
    return key === 'gateway' ? changedKeys(next[key] as Section, present[key] as Section, 'gateway.') : above + key;
  });
}

/** It follows links, since a mounted ConfigMap changes by a swap of one. */
async function stampOf(files: Set<string>): Promise<string> {
  const stats = await Promise.all([...files].map((file) => stat(file).catch(() => undefined)));
  return stats.map((one) => [one?.ino, one?.size, one?.mtimeMs, one?.ctimeMs]).join();
}

export interface Reloading {
  reload(): void;
  ended: Promise<void>;
}

/** `apply` gives the replica the new settings, all in one turn of the event loop. */
export function followConfig(registry: Registry, first: Settings, apply: (next: Settings) => void): Reloading {
  const { logger, stopping } = registry;
  const { configFile } = first;
  if (!configFile)
    return { reload: () => logger.info('There is no config file to read again'), ended: Promise.resolve() };
  const { files, read } = configFile;
  const unaudited: ConfigChange[] = [];
  let settings = first;
  const state: NonNullable<Registry['config']> = { loadedAt: new Date().toISOString(), needsRestart: [] };
  registry.config = state;
  registry.configDigest = digestOf(JSON.stringify(first.config));

  function accept(config: Config): void {
    const needsRestart = keepWhatNeedsARestart(config, settings.config);
    requireIssuersOfKept(config);
    const changed = changedKeys(config, settings.config);
    const isNews =
      changed.length > 0 || state.error !== undefined || !isDeepStrictEqual(needsRestart, state.needsRestart);
    Object.assign(state, { needsRestart, error: undefined });
    // Also where only the order of keys is new, so that it equals that of a replica which starts on this file.
    registry.configDigest = digestOf(JSON.stringify(config));
    if (!isNews) return;
    settings = { ...settings, config };
    apply(settings);
    state.loadedAt = new Date().toISOString();
    unaudited.push({ replica: REPLICA_NAME, changed, needsRestart });
    logger[needsRestart.length > 0 ? 'warn' : 'info']({ changed, needsRestart }, 'The config file was read again');
  }

  function reload(): void {
    try {
      accept(read(isDeepStrictEqual(settings.config, configFrom({}))));
    } catch (error) {
      if (state.error === messageOf(error)) return;
      state.error = messageOf(error);
      unaudited.push({ replica: REPLICA_NAME, isRefused: true });
      logger.error({ error: state.error }, 'The config file was refused, and nothing has changed');
    }
  }

  let [seen, taken] = ['', ''];
  async function look(): Promise<void> {
    const stamp = await stampOf(files);
    // One that has just changed may be half written.
    if (stamp === seen && stamp !== taken) {
      taken = stamp;
      reload();
    }
    seen = stamp;
    // Its event also has the gateway check the calls and streams that are under way.
    for (; unaudited[0]; unaudited.shift()) await noteReload(registry, unaudited[0]);
    await pause(LOOK_EVERY_MS, stopping);
  }

  return { reload, ended: repeat(registry, 'config', look) };
}
