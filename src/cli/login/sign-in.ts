// Signing the command in to a registry, and out again.
import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import * as oidc from 'openid-client';
import { LookoutError } from '../../client/index.js';
import { type Authority, register } from '../../connector/oauth/authority.js';
import { signInByBrowser } from '../../connector/oauth/browser.js';
import { changeGrant, readGrant } from '../../connector/oauth/grant-file.js';
import { type Grant, tokensOf } from '../../connector/oauth/grants.js';
import { readIssuer } from '../../connector/oauth/metadata.js';
import { writePrivateFile } from '../../files/durable.js';
import { signedInClient } from '../connection.js';
import { Failure, reasonOf } from '../failure.js';
import { warn } from '../output/text.js';
import { lastRegistry, lastRegistryFile, loginFileOf } from './saved.js';
import { fetchInTime } from './tokens.js';

export interface LoginOptions {
  device?: boolean;
  browser: boolean;
  readOnly?: boolean;
}

const clientName = (): string => `lookout on ${hostname()}`;

function clientFor({ issuer, metadata, client }: Authority & Pick<Grant, 'client'>): oidc.Configuration {
  const configuration = new oidc.Configuration(metadata as oidc.ServerMetadata, client.client_id);
  if (issuer.startsWith('http:')) oidc.allowInsecureRequests(configuration);
  return configuration;
}

async function byDevice(authority: Authority & { resource: string }): Promise<Grant> {
  const client = await register(fetchInTime, authority, {
    client_name: clientName(),
    redirect_uris: [],
    grant_types: ['urn:ietf:params:oauth:grant-type:device_code', 'refresh_token'],
    token_endpoint_auth_method: 'none',
  });
  const configuration = clientFor({ ...authority, client });
  const { resource, scopes } = authority;
  const waiting = await oidc.initiateDeviceAuthorization(configuration, { resource, scope: scopes.join(' ') });
  warn([`On any device, open ${waiting.verification_uri} and type the code ${waiting.user_code}`]);
  const tokens = await oidc.pollDeviceAuthorizationGrant(configuration, waiting);
  return { ...authority, client, redirectUrl: '', ...tokensOf(tokens) };
}

async function byBrowser(authority: Authority, browser: boolean): Promise<Grant> {
  const { page, granted } = await signInByBrowser(fetchInTime, authority, { name: clientName(), browser });
  warn(['Sign in at:', page.href, 'Where this machine has no browser, use `lookout login --device`.']);
  return granted;
}

/** Ends the saved sign-in at the registry, with the consent to its client. */
async function endSaved(url: string): Promise<void> {
  const grant = await readGrant(loginFileOf(url));
  if (!grant) return;
  await signedInClient(url)
    .endClient('me', grant.client.client_id)
    .catch((error) => {
      if (!(error instanceof LookoutError && error.code === 'unauthenticated')) throw error;
    });
}

export async function signIn(url: string, { device, browser, readOnly }: LoginOptions): Promise<void> {
  const scopes = readOnly ? ['mcp-registry:read'] : ['mcp-registry:read', 'mcp-registry:write'];
  let grant: Grant;
  try {
    const metadata = await readIssuer(fetchInTime, url);
    if (!metadata) throw new Error('the registry has no sign-in');
    const offline = metadata.scopes_supported?.includes('offline_access');
    const authority = { issuer: url, metadata, resource: url, scopes, offline };
    grant = await (device ? byDevice(authority) : byBrowser(authority, browser));
  } catch (error) {
    throw new Failure(`Signing in failed: ${error instanceof oidc.ResponseBodyError ? error.error : reasonOf(error)}`);
  }
  // The new sign-in stands even if the one that it replaces has to expire by itself.
  await endSaved(url).catch(() => {});
  await changeGrant(loginFileOf(url), async () => grant);
  writePrivateFile(lastRegistryFile(), url);
}

/** The tokens leave this machine even if the registry cannot be told. */
export async function signOut(url: string): Promise<void> {
  const failure = await endSaved(url).catch((error: unknown) => error);
  await changeGrant(loginFileOf(url), async () => undefined);
  if (lastRegistry() === url) rmSync(lastRegistryFile());
  if (failure)
    throw new Failure(
      `The tokens are deleted here, but ${url} did not end them: ${reasonOf(failure)}. End the client in its console`,
    );
}
