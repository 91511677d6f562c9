// What a server has said about signing in when it turned a call away, which no probe sees if its lists are open.
import { LRUCache } from 'lru-cache';
import {
  type Challenge,
  fetchIssuerMetadata,
  isSameIssuer,
  readProtectedResource,
} from '../../connector/oauth/metadata.js';
import type { IssuerSettings } from '../../connector/oauth/settings.js';
import { coversName } from '../../domain/catalogue/names.js';
import type { Registry } from '../registry.js';
import { gatewayOf } from './parts.js';

const MOST_SCOPES = 50;
const LONGEST_URL = 1000;

/** A link is sealed anew each time, and a client would take a list with another link for a changed one. */
const pages = new LRUCache<string, string>({
  maxSize: 2 ** 22,
  sizeCalculation: (page, key) => page.length + key.length,
  ttl: 600_000,
});

/**
 * The console's page for this user alone. Its ticket carries the server's challenge to any replica, and `why` tells the
 * page what is wrong with a login that is saved already.
 */
export function connectPageFor(
  registry: Registry,
  userId: string,
  name: string,
  { scopes, metadataUrl, error }: Challenge,
  why?: 'narrow' | 'refused',
): string {
  const challenge = { scopes: scopes.slice(0, MOST_SCOPES), metadataUrl: metadataUrl?.slice(0, LONGEST_URL), error };
  const key = JSON.stringify([registry.publicUrl, userId, name, why, challenge]);
  const known = pages.get(key);
  if (known) return known;
  const ticket = gatewayOf(registry).sealer.seal(['ticket', userId, name], challenge);
  const page = `${registry.publicUrl}/#/connections/${encodeURIComponent(name)}?${why ? `why=${why}&` : ''}ticket=${ticket}`;
  pages.set(key, page);
  return page;
}

/** Undefined for somebody else's ticket. Those of earlier releases hold only the scopes. */
export function openTicket(registry: Registry, userId: string, name: string, ticket: string): Challenge | undefined {
  const held = gatewayOf(registry).sealer.open<Challenge | string[]>(['ticket', userId, name], ticket);
  return Array.isArray(held) ? { scopes: held } : held;
}

export const issuerSettingsOf = (registry: Registry, name: string): (IssuerSettings & { issuer: string })[] =>
  gatewayOf(registry).clients.filter(({ namespaces }) => namespaces.some((namespace) => coversName(namespace, name)));

/** The issuers that a server names now. With a `challenge` it is known to need a login, and may be its own issuer. */
async function readIssuers(registry: Registry, name: string, url: URL, challenge?: Challenge): Promise<string[]> {
  const { fetch } = gatewayOf(registry);
  const described = await readProtectedResource(fetch, url, challenge ?? { scopes: [] });
  if (described?.issuers?.length || !challenge) return described?.issuers ?? [];
  if (issuerSettingsOf(registry, name).some(({ issuer }) => isSameIssuer(issuer, url.origin))) return [url.origin];
  // Many a product that takes API keys is also an issuer, for clients that are registered by hand.
  const metadata = await fetchIssuerMetadata(fetch, url.origin);
  return metadata?.registration_endpoint || metadata?.client_id_metadata_document_supported ? [url.origin] : [];
}

/** Kept for a while, so that readers of a server's page do not become requests to it. None where it does not answer. */
export function issuersAt(registry: Registry, name: string, url: string, challenge?: Challenge): Promise<string[]> {
  const { namedIssuers } = gatewayOf(registry);
  const key = JSON.stringify([name, url, !!challenge, challenge?.metadataUrl]);
  const known = namedIssuers.get(key);
  if (known) return known;
  const reading = readIssuers(registry, name, new URL(url), challenge).catch(() => {
    namedIssuers.delete(key);
    return [];
  });
  namedIssuers.set(key, reading);
  return reading;
}
