// The person's OAuth grants between starts: a file for each server and URL, which only they can read.
import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import lockfile from 'proper-lockfile';
import { makeFolder, syncFolder, writePrivateFile } from '../../files/durable.js';
import { stateFolderOf } from '../../files/state.js';
import type { Fetch } from '../send.js';
import { type Grant, renewGrant } from './grants.js';
import type { IssuerSettings } from './settings.js';
import type { SignInFailure } from './sign-in-failure.js';

const FORMAT = 1;

export function grantFileOf(serverId: string, url: string, environment: NodeJS.ProcessEnv): string {
  const hash = createHash('sha256').update(`${serverId} ${url}`).digest('hex').slice(0, 16);
  return join(stateFolderOf(environment), 'grants', `${serverId.replace(/[^\w.-]/g, '_').slice(0, 100)}-${hash}.json`);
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

/** Renews the grant, unless another process has. One that the issuer refuses is deleted. */
export const renewStoredGrant = (
  fetch: Fetch,
  file: string,
  stale: string,
  settings?: IssuerSettings[],
): Promise<Grant | undefined> =>
  changeGrant(file, async (stored) => {
    if (stored?.accessToken !== stale || !stored.refreshToken) return stored;
    return renewGrant(fetch, stored, settings).catch((failure: SignInFailure) =>
      failure.details.isRefusal ? undefined : Promise.reject(failure),
    );
  });
