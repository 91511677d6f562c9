import type { OAuthClient } from '../../connector/oauth/grants.js';
import { coversName } from '../../domain/catalogue/names.js';

export type ProbeCredential = { urlPrefix: string; namespaces: string[] } & (
  | { header: { name: string; value: string } }
  | { oauth: OAuthClient }
);

// A proxy may decode these into a path that climbs out of the prefix.
const AMBIGUOUS_PATH = /%2f|%5c|%25|(\.|%2e){2}(;|%3b)/i;

export function isUnderPrefix(urlPrefix: string, url: URL): boolean {
  const prefix = new URL(urlPrefix);
  const base = prefix.pathname.replace(/\/$/, '');
  if (url.origin !== prefix.origin || !`${url.pathname}/`.startsWith(`${base}/`)) return false;
  return base === '' || !AMBIGUOUS_PATH.test(url.pathname.slice(base.length));
}

/** Of the credentials that this name may use at this URL, the one with the longest prefix. */
export function credentialFor(
  credentials: ProbeCredential[],
  target: { name: string; url: string },
): ProbeCredential | undefined {
  const url = new URL(target.url);
  const depth = ({ urlPrefix }: ProbeCredential): number => new URL(urlPrefix).pathname.length;
  return credentials
    .filter(({ namespaces }) => namespaces.some((namespace) => coversName(namespace, target.name)))
    .filter(({ urlPrefix }) => isUnderPrefix(urlPrefix, url))
    .sort((a, b) => depth(b) - depth(a))[0];
}
