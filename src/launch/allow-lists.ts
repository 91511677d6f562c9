// The lists by which a product admits only approved servers. What a format cannot say exactly is left out.
import type { Schemas } from '../generated/api.js';
import { galleryLinesOf } from './gallery.js';
import { keyOf } from './keys.js';
import { literalOf, type Text, Unlaunchable } from './text.js';
import { type CommandWay, isFixed, lineOf, type Named, type Sources, type Way, waysOf } from './ways.js';

export type Product = Schemas['AllowListProduct'];
type Server = Schemas['ServerJson'];

interface Format {
  /** It names one way of each server's latest version, and not every way of every version. */
  oneEach?: boolean;
  itemOf(way: Way, server: Server): object;
  /** What else the product's own installer makes of a way. */
  twinsOf?(way: Way): object[];
  fileOf(items: object[]): Schemas['AllowList'];
}

const literal = (text: Text): string => literalOf(text) as string;

function exactUrl(text: Text): string {
  const url = literal(text);
  // A product may decode a host before it looks for wildcards.
  if (/\*|%2a/i.test(url)) throw new Unlaunchable('A * would be a wildcard');
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || parsed.username || parsed.password || parsed.hostname.includes('*') || /[{}\\]/.test(url))
    throw new Unlaunchable('Its URL is not a plain one');
  return url;
}

const matcherOf = (way: Way): { serverUrl?: string; serverCommand?: string[] } =>
  way.type === 'stdio' ? { serverCommand: lineOf(way) } : { serverUrl: exactUrl(way.url) };

/** One entry that is no URI by RFC 3986 would make Kiro refuse the whole file. */
function kiroUrl(text: Text): string {
  const url = exactUrl(text);
  if (!/^(?:[\w:/?@!$&'()+,;=.~-]|%[\da-f]{2})+$/i.test(url)) throw new Unlaunchable('Its URL is not a plain one');
  return url;
}

/** Kiro has no prompts. Its users add their own values. */
const kiroValues = (named: Named): object[] | undefined =>
  named.length > 0 ? named.map(([name, text]) => ({ name, value: literalOf(text) })) : undefined;

const kiroArguments = (words: Text[]): object[] | undefined =>
  words.length > 0 ? words.map((word) => ({ type: 'positional', value: literal(word) })) : undefined;

/** Kiro launches a package at its server's version, so that is the package's. */
function kiroPackage(way: CommandWay): object {
  const { package: pack, target, environment } = way;
  const { registryType } = pack;
  if (!way.isPlain || registryType === 'nuget' || target.includes('@sha256:'))
    throw new Unlaunchable('Kiro cannot start a package in this way');
  const passed = registryType === 'oci' ? environment.flatMap(([name]) => [['-e'], [name]]) : [];
  const at = target.lastIndexOf(registryType === 'oci' ? ':' : '@');
  const version = target.slice(at + 1);
  if (version.length > 255 || /(?:^|\.)x(?:\.|$)/i.test(version))
    throw new Unlaunchable('Kiro would refuse its version, and the whole file with it');
  const listed = {
    registryType,
    registryBaseUrl: registryType === 'oci' ? undefined : pack.registryBaseUrl,
    identifier: target.slice(0, at),
    transport: { type: 'stdio' },
    runtimeArguments: kiroArguments([...way.options, ...passed]),
    packageArguments: kiroArguments(way.packageArgs),
    environmentVariables: kiroValues(environment),
  };
  return { version, packages: [listed] };
}

const FORMATS: Record<Product, Format> = {
  copilot: {
    itemOf: matcherOf,
    twinsOf: (way) => (way.type === 'stdio' ? galleryLinesOf(way).map((serverCommand) => ({ serverCommand })) : []),
    fileOf: (allowedMcpServers) => ({ allowedMcpServers }),
  },
  'claude-code': {
    itemOf(way) {
      const matcher = matcherOf(way);
      const url = matcher.serverUrl && new URL(matcher.serverUrl);
      // A pattern without a path admits every path. With the slash it admits the root alone, in either spelling.
      return url && url.pathname === '/' ? { serverUrl: url.href } : matcher;
    },
    fileOf: (allowedMcpServers) => ({ allowManagedMcpServersOnly: true, allowedMcpServers }),
  },
  cursor: {
    itemOf(way) {
      if (way.type !== 'stdio') return { url: exactUrl(way.url) };
      const words = lineOf(way);
      if (words.some((word) => word.includes('*'))) throw new Unlaunchable('A * would be a wildcard');
      if (words.some((word) => !/^\S+$/.test(word)))
        throw new Unlaunchable('An argument with a space cannot be told from two');
      // Cursor matches the program by its full path, which differs from one machine to the next.
      return { command: `*${words.join(' ')}` };
    },
    fileOf: (entries) => ({ entries }),
  },
  kiro: {
    oneEach: true,
    itemOf(way, { name, title, description, version }) {
      const source =
        way.type === 'stdio'
          ? kiroPackage(way)
          : { remotes: [{ type: way.type, url: kiroUrl(way.url), headers: kiroValues(way.headers) }] };
      return { server: { name: keyOf(name), title, description, version, ...source } };
    },
    fileOf: (servers) => ({ servers }),
  },
};

export const PRODUCTS = Object.keys(FORMATS) as Product[];

function itemOf(format: Format, way: Way, server: Server): object {
  if (!isFixed(way)) throw new Unlaunchable('Its URL or command line depends on what the person fills in');
  return format.itemOf(way, server);
}

/** Why a product's list cannot name a way, if it cannot. */
export function whyUnlisted(product: Product, way: Way): string | undefined {
  try {
    itemOf(FORMATS[product], way, { name: '', description: '', version: '' });
    return undefined;
  } catch (error) {
    if (error instanceof Unlaunchable) return error.message;
    throw error;
  }
}

/** Takes a product's servers one by one. */
export class AllowListBuilder {
  readonly leftOut: Schemas['AllowListReport']['leftOut'] = [];
  private readonly items = new Map<string, object>();
  private readonly format: Format;

  constructor(product: Product) {
    this.format = FORMATS[product];
  }

  get takesLatestOnly(): boolean {
    return this.format.oneEach === true;
  }

  get list(): Schemas['AllowList'] {
    return this.format.fileOf([...this.items.values()]);
  }

  /** `whyNoRemotes` is reported where the server's remotes have been taken away or hidden. */
  add(server: Server & Sources, whyNoRemotes?: string): void {
    const { name, version } = server;
    const { ways, refusals } = waysOf(server);
    const faults = refusals.map(({ path, reason }) => ({ source: path, reason }));
    let admitted = 0;
    for (const way of ways) {
      try {
        const item = itemOf(this.format, way, server);
        if (this.format.oneEach && this.items.has(keyOf(name)))
          throw new Unlaunchable('The format takes one source of a server');
        this.items.set(this.format.oneEach ? keyOf(name) : JSON.stringify(item), item);
        for (const twin of this.format.twinsOf?.(way) ?? []) this.items.set(JSON.stringify(twin), twin);
        admitted += 1;
      } catch (error) {
        if (!(error instanceof Unlaunchable)) throw error;
        faults.push({ source: way.label.slice(0, 200).toWellFormed(), reason: error.message });
      }
    }
    if (whyNoRemotes) faults.push({ source: 'remotes', reason: whyNoRemotes });
    else if (ways.length + refusals.length === 0)
      faults.push({ source: '', reason: 'It shows no remote and no package' });
    for (const fault of faults.slice(0, 20))
      this.leftOut.push({ name, version, ...fault, wholeVersion: admitted === 0 });
  }
}
