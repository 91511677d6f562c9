// What libpq's TLS parameters allow. pg takes each mode for `verify-full`, or with its own switch never tries to verify.
import { readFileSync } from 'node:fs';
import type { ClientConfig } from 'pg';

/** How the server is known: by its authority and name, by its authority, not at all, or not at all and in the clear. */
export type Protection = 'verified' | 'authority' | 'encrypted' | 'plain';

export interface TlsPlan {
  /** In the order in which they are tried. */
  allowed: Protection[];
  configFor(protection: Protection): ClientConfig;
}

/** Left in the URL, any of these makes pg ignore the `ssl` option. */
const TLS_PARAMETER = /^(ssl|sslmode|sslrootcert|sslcert|sslkey|uselibpqcompat)=/;

function modeOf(parameters: URLSearchParams): string | undefined {
  const [mode, ssl] = [parameters.get('sslmode'), parameters.get('ssl')];
  if (parameters.get('sslrootcert') === 'system' && mode !== 'disable') return 'verify-full';
  if (mode) return mode;
  if (['sslrootcert', 'sslcert', 'sslkey'].some((name) => parameters.get(name))) return 'verify-full';
  if (ssl) return ['0', 'false'].includes(ssl) ? 'disable' : ssl;
  return parameters.get('sslnegotiation') === 'direct' ? 'verify-full' : process.env.PGSSLMODE || undefined;
}

function allowedBy(mode: string | undefined, root: string | undefined): Protection[] {
  // As in libpq, a root certificate that is given is always checked. Anyone can get a public authority's signature.
  const unnamed: Protection[] = root === 'system' ? [] : [root ? 'authority' : 'encrypted'];
  switch (mode) {
    case undefined:
      return ['plain', 'verified', ...unnamed];
    case 'disable':
      return ['plain'];
    case 'no-verify':
      return ['encrypted'];
    case 'allow':
    case 'prefer':
      return ['verified', ...unnamed, 'plain'];
    case 'require':
      return ['verified', ...unnamed];
    case 'verify-ca':
      return root ? ['verified', ...unnamed] : ['verified'];
    default:
      return ['verified'];
  }
}

export function planTls(url: string): TlsPlan {
  // By hand, because pg accepts URLs that `new URL` does not, such as one with a user and no host.
  const [, address, query = ''] = /^([^?]*)\??([^#]*)/.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  const others = query.split('&').filter((pair) => !TLS_PARAMETER.test(pair));
  const pathOf = (name: string): string | undefined =>
    parameters.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
  const read = (path?: string): string | undefined => (path ? readFileSync(path, 'utf8') : undefined);
  const root = pathOf('sslrootcert');
  return {
    allowed: allowedBy(modeOf(parameters), root),
    configFor: (protection) => ({
      connectionString: `${address}?${others.join('&')}`,
      ssl: protection !== 'plain' && {
        ca: root === 'system' ? undefined : read(root),
        cert: read(pathOf('sslcert')),
        key: read(pathOf('sslkey')),
        ...(protection === 'encrypted' && { rejectUnauthorized: false }),
        ...(protection === 'authority' && { checkServerIdentity: () => undefined }),
      },
    }),
  };
}
