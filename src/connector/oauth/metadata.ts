// Where a server says that its tokens come from. Real metadata is often slightly off, and is read for what it means.
import {
  type AuthorizationServerMetadata,
  buildDiscoveryUrls,
  checkResourceAllowed,
} from '@modelcontextprotocol/client';
import type { Schemas } from '../../generated/api.js';
import type { HttpHead } from '../failure.js';
import { hasFields } from '../messages.js';
import { type Fetch, headerOf } from '../send.js';
import { fieldsOf } from './answers.js';
import { SignInFailure } from './sign-in-failure.js';

export type ProtectedResource = Schemas['ProtectedResource'];

/** What a 401 or a 403 says in `WWW-Authenticate`. */
export interface Challenge {
  metadataUrl?: string;
  scopes: string[];
  error?: string;
}

const WELL_KNOWN = '/.well-known/oauth-protected-resource';
const LISTS = [
  'code_challenge_methods_supported',
  'grant_types_supported',
  'response_types_supported',
  'scopes_supported',
  'token_endpoint_auth_methods_supported',
];

export const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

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
  const ownPath = WELL_KNOWN + url.pathname.replace(/\/$/, '');
  const places = [challenge.metadataUrl ?? [], ownPath + url.search, ownPath, WELL_KNOWN].flat();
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

/** As it is given, whichever issuer it names. A page that answers at every path is no metadata. */
export async function fetchIssuerMetadata(
  fetch: Fetch,
  issuer: string,
): Promise<AuthorizationServerMetadata | undefined> {
  const appended = `${issuer.replace(/\/$/, '')}/.well-known/oauth-authorization-server`;
  let outage: number | undefined;
  for (const place of new Set([...buildDiscoveryUrls(issuer).map(({ url }) => url.href), appended])) {
    const response = await fetch(place, { headers: { accept: 'application/json' } });
    if (response.status >= 500 || response.status === 429) outage = response.status;
    const fields = response.ok ? await fieldsOf(response) : {};
    if (typeof fields.issuer !== 'string' || typeof fields.token_endpoint !== 'string') continue;
    const read = Object.entries(fields).map(([name, value]) => [name, LISTS.includes(name) ? textsIn(value) : value]);
    return { response_types_supported: ['code'], ...Object.fromEntries(read) };
  }
  if (outage) throw new SignInFailure(`the issuer answered HTTP ${outage} for its metadata`);
  return undefined;
}

/** `otherName` is one that the metadata may give in place of the issuer's own. */
export async function readIssuer(
  fetch: Fetch,
  issuer: string,
  otherName = issuer,
): Promise<AuthorizationServerMetadata | undefined> {
  const metadata = await fetchIssuerMetadata(fetch, issuer);
  if (metadata && ![issuer, otherName].some((name) => isSameIssuer(metadata.issuer, name)))
    throw new SignInFailure("the issuer's metadata names another issuer", { remedy: 'metadataIssuer' });
  return metadata;
}
