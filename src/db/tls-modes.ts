// Reads libpq's TLS parameters. pg has libpq's modes, but reads neither the PGSSL variables nor `sslrootcert=system`
// with them, and never tries a second way.
import type { ClientConfig } from 'pg';
import { parse } from 'pg-connection-string';

/** Left in the URL, any of these makes pg ignore the `ssl` option. */
const TLS_PARAMETER = /^(ssl|sslmode|sslrootcert|sslcert|sslkey|uselibpqcompat)=/;
const FILES = ['sslrootcert', 'sslcert', 'sslkey'];

export interface TlsPlan {
  /** The driver's modes, in the order in which they are tried. */
  modes: string[];
  configFor(mode: string): ClientConfig;
  /** What a connection in this mode lacks, unless it was asked to lack it. */
  weaknessOf(mode: string): string | undefined;
}

function askedMode(parameters: URLSearchParams): string | undefined {
  const mode = parameters.get('sslmode');
  const ssl = parameters.get('ssl');
  if (mode) return mode;
  if (FILES.some((name) => parameters.get(name))) return 'verify-full';
  if (ssl) return ['0', 'false'].includes(ssl) ? 'disable' : ssl;
  return parameters.get('sslnegotiation') === 'direct' ? 'verify-full' : process.env.PGSSLMODE || undefined;
}

function modesFor(asked: string | undefined, root: string | undefined): string[] {
  // Anyone can get a public authority's signature, so with those the name is checked too.
  const encrypted = root === 'system' ? 'verify-full' : root ? 'verify-ca' : 'require';
  switch (asked) {
    case undefined:
      return ['disable', encrypted];
    case 'disable':
      return ['disable'];
    case 'no-verify':
      // The driver's `prefer` insists on TLS, and checks nothing even with a root certificate.
      return ['prefer'];
    case 'allow':
    case 'prefer':
      return [encrypted, 'disable'];
    case 'require':
      return [encrypted];
    case 'verify-ca':
      return [root ? encrypted : 'verify-full'];
    default:
      return ['verify-full'];
  }
}

export function planTls(url: string): TlsPlan {
  // By hand, because pg accepts URLs that `new URL` does not, such as one with a user and no host.
  const [, address, query = ''] = /^([^?]*)\??([^#]*)/.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  const others = query.split('&').filter((pair) => !TLS_PARAMETER.test(pair));
  const files = Object.fromEntries(
    FILES.map((name) => [name, parameters.get(name) || process.env[`PG${name.toUpperCase()}`] || '']),
  );
  const root = files.sslrootcert;
  if (root === 'system') files.sslrootcert = '';
  const asked = askedMode(parameters);
  const mustVerify = parameters.get('sslrootcert') === 'system' && asked !== 'disable';
  const modes = mustVerify ? ['verify-full'] : modesFor(asked, root);
  return {
    modes,
    configFor(sslmode) {
      const tls = new URLSearchParams({ uselibpqcompat: 'true', sslmode, ...(sslmode !== 'disable' && files) });
      // Parsed here, or the pool would read the files again for each connection.
      const { ssl } = parse(`postgres://?${tls}`);
      return { connectionString: `${address}?${others.join('&')}`, ssl: ssl as ClientConfig['ssl'] };
    },
    weaknessOf(mode) {
      if (mode === 'require') return 'is encrypted, but the server is not verified';
      if (mode === 'verify-ca') return 'does not check the name in the certificate';
      return mode === 'disable' && mode !== modes[0] ? 'is not encrypted' : undefined;
    },
  };
}
