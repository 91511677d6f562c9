import { LookoutError } from '../../client/index.js';
import { readGrant, renewStoredGrant } from '../../connector/oauth/grant-file.js';
import { isDue } from '../../connector/oauth/grants.js';
import type { Fetch } from '../../connector/send.js';
import { loginFileOf } from './saved.js';

const TIMEOUT_MS = 25_000;

export const fetchInTime: Fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });

/** The file is read each time, since other commands and gateways renew it too. */
export async function savedToken(url: string, refused?: string): Promise<string> {
  const file = loginFileOf(url);
  let grant = await readGrant(file);
  if (grant && (isDue(grant) || grant.accessToken === refused))
    grant = await renewStoredGrant(fetchInTime, file, grant.accessToken).catch((failure: Error) => {
      throw new LookoutError('unavailable', `Your sign-in at ${url} could not be renewed just now: ${failure.message}`);
    });
  if (!grant) throw new LookoutError('unauthenticated', `Your sign-in at ${url} has ended`);
  return grant.accessToken;
}
