// Where a server says that its tokens come from. Real metadata is often slightly off, and is read for what it means.
import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
} from '@modelcontextprotocol/client';
import type { Schemas } from '../../generated/api.js';
import { type HttpHead, ServerFailure } from '../failure.js';
import { hasFields } from '../messages.js';
import { type Fetch, headerOf } from '../send.js';

export type ProtectedResource = Schemas['ProtectedResource'];

/** What a 401 or a 403 says in `WWW-Authenticate`. */
export interface Challenge {
  metadataUrl?: string;
  scopes: string[];
  error?: string;
}

const WELL_KNOWN = '/.well-known/oauth-protected-resource';

const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

/** The items of a list stay whole, so that the scan reads them as they were written. */
export const scopesIn = (value: unknown): string[] =>
  [...new Set(typeof value === 'string' ? value.split(' ') : textsIn(value))].filter(Boolean).sort();

export const isSameIssuer = (a: string, b: string): boolean => a.replace(/\/$/, '') === b.replace(/\/$/, '');

export function challengeIn(answer: HttpHead | undefined): Challenge {
  const header = answer ? headerOf(answer, 'www-authenticate') : '';
  function field(name: string): string | undefined {
    const [, quoted, bare] = new RegExp(`(?:^|[ ,])${name} ?= ?(?:"([^"]*)"|([^ ,]+))`, 'i').exec(header) ?? [];
    return quoted ?? bare;
  }
  return { metadataUrl: field('resource_metadata'), scopes: scopesIn(field('scope')), error: field('error') };
}

function protectedResourceIn(metadata: unknown, url: URL, challenge: Challenge): ProtectedResource | undefined {
  if (!hasFields(metadata)) return undefined;
  const [resource] = textsIn(metadata.resource).filter((text) => URL.canParse(text));
  const named = [metadata.authorization_servers].flat().map((entry) => (hasFields(entry) ? entry.issuer : entry));
  const issuers = [...new Set(textsIn(named).map((text) => text.trim()))].filter(isWebAddress);
  if (!resource && issuers.length === 0) return undefined;
  return { resource: resource ?? url.href, issuers, scopes: scopesIn(metadata.scopes_supported ?? challenge.scopes) };
}

/** The RFC 9728 metadata, with the issuers in the server's order. Undefined where it has none. */
export async function readProtectedResource(
  fetch: Fetch,
  url: URL,
  challenge: Challenge,
): Promise<ProtectedResource | undefined> {
  const places = [challenge.metadataUrl ?? [], WELL_KNOWN + url.pathname.replace(/\/$/, ''), WELL_KNOWN].flat();
  let failure: unknown;
  for (const place of new Set(places.flatMap((text) => (URL.canParse(text, url) ? new URL(text, url).href : [])))) {
    try {
      const response = await fetch(place, { headers: { accept: 'application/json' } });
      const found = response.ok && protectedResourceIn(await response.json().catch(() => {}), url, challenge);
      if (found) return found;
    } catch (error) {
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return undefined;
}

/** A server may name only itself, or a path above it, as the audience of its tokens. */
export function audienceFor(url: URL, claimed: string | undefined): string {
  const isOwn = claimed && checkResourceAllowed({ requestedResource: url, configuredResource: claimed });
  return isOwn ? claimed : url.href;
}

export async function readIssuer(fetch: Fetch, issuer: string): Promise<AuthorizationServerMetadata | undefined> {
  const metadata = await discoverAuthorizationServerMetadata(issuer, { fetchFn: fetch, skipIssuerValidation: true });
  if (metadata && !isSameIssuer(metadata.issuer, issuer))
    throw new ServerFailure('invalid', "The issuer's metadata names another issuer");
  return metadata;
}
