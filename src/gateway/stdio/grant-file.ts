// The person's OAuth grants between starts: a file for each server and URL, which only they can read.
import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import lockfile from 'proper-lockfile';
import type { Grant } from '../../connector/oauth/grants.js';
import { makeFolder, syncFolder, writePrivateFile } from '../../files/durable.js';
import type { Surroundings } from './credentials.js';

const FORMAT = 1;

export const stateFolderOf = ({ environment }: Pick<Surroundings, 'environment'>): string =>
  join(environment.XDG_STATE_HOME || environment.LOCALAPPDATA || join(homedir(), '.local', 'state'), 'lookout');

export function grantFileOf(serverId: string, url: string, surroundings: Surroundings): string {
  const hash = createHash('sha256').update(`${serverId} ${url}`).digest('hex').slice(0, 16);
  return join(stateFolderOf(surroundings), 'grants', `${serverId.replace(/[^\w.-]/g, '_').slice(0, 100)}-${hash}.json`);
}

/** A file that cannot be read costs only a new sign-in. */
export async function readGrant(file: string): Promise<Grant | undefined> {
  const stored = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  return stored?.format === FORMAT && typeof stored.grant?.accessToken === 'string' ? stored.grant : undefined;
}

/** Each editor window has a gateway of its own, and a refresh token may be spent only once. */
export async function changeGrant(
  file: string,
  change: (stored: Grant | undefined) => Promise<Grant | undefined>,
): Promise<Grant | undefined> {
  makeFolder(dirname(file));
  const retries = { retries: 300, minTimeout: 100, maxTimeout: 100 };
  const unlock = await lockfile.lock(file, { realpath: false, retries, onCompromised() {} });
  try {
    const stored = await readGrant(file);
    const grant = await change(stored);
    if (!grant) {
      await rm(file, { force: true });
      syncFolder(dirname(file));
    } else if (grant !== stored) writePrivateFile(file, JSON.stringify({ format: FORMAT, grant }));
    return grant;
  } finally {
    await unlock().catch(() => {});
  }
}
