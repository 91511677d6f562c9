import { existsSync, readFileSync } from 'node:fs';
import { isIPv4, isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createClient, type LookoutClient } from '../client/index.js';
import { Failure, reasonOf } from './failure.js';
import { isSignedIn, lastRegistry } from './login/saved.js';

interface Instance {
  url: string;
  keyFile?: string;
}

/** Long enough for a probe, or a batch of an import on a busy registry. */
const TIMEOUT_MS = 120_000;

const instanceFile = (): string => join(process.env.LOOKOUT_DATA_DIR || '.lookout', 'instance.json');

export function registryUrl(): string {
  const { LOOKOUT_URL, LOOKOUT_KEY, LOOKOUT_ADMIN_KEY } = process.env;
  if (LOOKOUT_URL) return baseUrl(LOOKOUT_URL, 'LOOKOUT_URL');
  // A key without a URL is meant for the local instance, and must not go to another registry.
  const isLocal = LOOKOUT_KEY || LOOKOUT_ADMIN_KEY || existsSync(instanceFile());
  return (!isLocal && lastRegistry()) || localInstance().url;
}

export function signedInClient(url: string, timeoutMs = TIMEOUT_MS): LookoutClient {
  const token = async (refused?: string): Promise<string> =>
    (await import('./login/tokens.js')).savedToken(url, refused);
  return createClient({ url, token, timeoutMs });
}

export function connect({ anonymous = false, timeoutMs = TIMEOUT_MS } = {}): LookoutClient {
  const url = registryUrl();
  const { LOOKOUT_KEY } = process.env;
  if (anonymous) return createClient({ url, timeoutMs });
  if (!LOOKOUT_KEY && isSignedIn(url)) return signedInClient(url, timeoutMs);
  return createClient({ url, token: LOOKOUT_KEY || adminKeyFor(url), timeoutMs });
}

/** The local admin key goes to the local instance and nowhere else. */
function adminKeyFor(url: string): string | undefined {
  const { url: localUrl, keyFile } = localInstance();
  if (url !== localUrl) return undefined;
  if (!keyFile) return process.env.LOOKOUT_ADMIN_KEY;
  try {
    return readFileSync(keyFile, 'utf8');
  } catch (error) {
    throw new Failure(`Cannot read the admin key in ${keyFile}: ${reasonOf(error)}. Set LOOKOUT_KEY.`);
  }
}

function localInstance(): Instance {
  const file = instanceFile();
  if (!existsSync(file)) return { url: defaultUrl() };
  let instance: Instance;
  try {
    const { url, keyFile } = JSON.parse(readFileSync(file, 'utf8'));
    instance = { url: baseUrl(url, 'its url'), keyFile };
  } catch (error) {
    throw new Failure(`Cannot read ${file}: ${reasonOf(error)}. Set LOOKOUT_URL and LOOKOUT_KEY.`);
  }
  // The file may have come with a cloned repository, and must not be able to send a key abroad.
  if (!isThisMachine(new URL(instance.url).hostname)) {
    throw new Failure(`${file} names ${instance.url}, which is not this machine. Set LOOKOUT_URL and LOOKOUT_KEY.`);
  }
  return instance;
}

function defaultUrl(): string {
  const host = process.env.HOST || '127.0.0.1';
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  const authority = `${isIPv6(reachable) ? `[${reachable}]` : reachable}:${process.env.PORT || 8080}`;
  return baseUrl(`http://${authority}`, 'The address from HOST and PORT');
}

function isThisMachine(urlHost: string): boolean {
  const host = urlHost.replace(/^\[|\]$/g, '');
  if (isIPv4(host) && host.startsWith('127.')) return true;
  if (['localhost', '::1', '0.0.0.0', '::', hostname().toLowerCase(), process.env.HOST].includes(host)) return true;
  return Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ address }) => address === host));
}

export function baseUrl(text: string, source: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new Failure(`${source} must be an http:// or https:// URL without a user or password`);
  }
  return url.origin + url.pathname.replace(/(\/v0(\.1)?)?\/*$/, '');
}
