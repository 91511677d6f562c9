// The credentials that an operator gives the validator and the gateway, and which of them go where.
import { coversName } from '../catalogue/names.js';

export interface OAuthClientSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
}

export interface ExchangeSettings extends OAuthClientSettings {
  audience: string;
  /** Entra's form. Unless given, it is used where the issuer's metadata is Entra's. */
  onBehalfOf?: boolean;
}

export interface CredentialScope {
  urlPrefix: string;
  namespaces: string[];
}

/** The same for every caller. */
export type SharedCredential = CredentialScope &
  ({ header: { name: string; value: string } } | { oauth: OAuthClientSettings });

/** The last two tell the server who is calling. */
export type ServerCredential =
  SharedCredential | (CredentialScope & ({ identity: true } | { exchange: ExchangeSettings }));

// A proxy may decode these into a path that climbs out of the prefix.
const AMBIGUOUS_PATH = /%2f|%5c|%25|(\.|%2e){2}(;|%3b)/i;

const pathOf = (urlPrefix: string): string => new URL(urlPrefix).pathname.replace(/\/$/, '');

export function isUnderPrefix(urlPrefix: string, url: URL): boolean {
  const base = pathOf(urlPrefix);
  if (url.origin !== new URL(urlPrefix).origin || !`${url.pathname}/`.startsWith(`${base}/`)) return false;
  return base === '' || !AMBIGUOUS_PATH.test(url.pathname.slice(base.length));
}

export const headerOfCredential = (credential: ServerCredential): string =>
  'header' in credential ? credential.header.name.toLowerCase() : 'authorization';

export const namesCaller = (credential: ServerCredential): boolean =>
  'identity' in credential || 'exchange' in credential;

/** All that this name may use at this URL. Of two for one header, the longer prefix wins, and then the narrower namespace. */
export function credentialsFor<Credential extends ServerCredential>(
  credentials: Credential[],
  target: { name: string; url: string },
): Credential[] {
  const url = new URL(target.url);
  const narrowness = ({ namespaces }: Credential): number =>
    Math.max(0, ...namespaces.filter((namespace) => coversName(namespace, target.name)).map(({ length }) => length));
  const fitting = credentials
    .filter((credential) => narrowness(credential) > 0 && isUnderPrefix(credential.urlPrefix, url))
    .sort((a, b) => pathOf(b.urlPrefix).length - pathOf(a.urlPrefix).length || narrowness(b) - narrowness(a));
  return fitting.filter(
    (one) => one === fitting.find((other) => headerOfCredential(other) === headerOfCredential(one)),
  );
}

/** Whether nothing could choose between the two, so that one would never be used for some servers. */
export const isTie = (a: ServerCredential, b: ServerCredential): boolean =>
  headerOfCredential(a) === headerOfCredential(b) &&
  new URL(a.urlPrefix).origin + pathOf(a.urlPrefix) === new URL(b.urlPrefix).origin + pathOf(b.urlPrefix) &&
  a.namespaces.some((namespace) => b.namespaces.includes(namespace));
