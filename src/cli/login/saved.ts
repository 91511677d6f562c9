// Where `lookout login` keeps its result. Every command reads this, so it loads no OAuth code.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolderOf } from '../../files/state.js';

export const loginFileOf = (url: string): string =>
  join(stateFolderOf(process.env), 'logins', `${createHash('sha256').update(url).digest('hex').slice(0, 16)}.json`);

export const isSignedIn = (url: string): boolean => existsSync(loginFileOf(url));

export const lastRegistryFile = (): string => join(stateFolderOf(process.env), 'registry');

/** The URL of the registry of the latest `lookout login`. */
export const lastRegistry = (): string | undefined =>
  existsSync(lastRegistryFile()) ? readFileSync(lastRegistryFile(), 'utf8').trim() : undefined;
