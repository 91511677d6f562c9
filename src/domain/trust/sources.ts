// Rule 3: a source is a remote or a package, and has an observation and a pin of its own.
import { unescape as unescapeUrl } from 'node:querystring';
import type { Outline } from '../catalogue/content.js';
import { packageIdentity, packageUrl } from '../catalogue/packages.js';
import type { ServerRecord, SourceRecord } from '../catalogue/record.js';
import type { Policy } from '../policy.js';

type Address = Pick<SourceRecord, 'type' | 'url'>;

export const blankSource = ({ type, url }: Address): SourceRecord => ({
  url,
  type,
  active: false,
  health: type === 'package' ? 'not_probed' : 'unknown',
  reason: type === 'package' ? 'Packages are never run' : null,
  failures: 0,
  dueAt: null,
  checkedAt: null,
  validatedAt: null,
  outcome: null,
  observation: null,
  reported: null,
  userForms: [],
  fingerprint: null,
  findings: [],
  scanned: false,
  acceptedFindings: [],
  pin: null,
  personalForms: [],
  announced: [],
  alarms: [],
  history: [],
});

export const isRemote = ({ type }: Address): boolean => type !== 'package';

/** Each URL once, as it is first mentioned. */
export function addressesIn(outlines: Outline[]): Map<string, Address> {
  const addresses = new Map<string, Address>();
  for (const { remotes, packages } of outlines) {
    const all: Address[] = [...remotes, ...packages.map((one) => ({ type: 'package' as const, url: packageUrl(one) }))];
    for (const address of all) if (!addresses.has(address.url)) addresses.set(address.url, address);
  }
  return addresses;
}

/** A source that is not stored comes as a blank one. Call `keep` before changing it. */
export function sourcesOf(record: ServerRecord, outline: Outline | undefined): SourceRecord[] {
  const stored = new Map(record.sources.map((source) => [source.url, source]));
  return [...addressesIn(outline ? [outline] : []).values()].map(
    (address) => stored.get(address.url) ?? blankSource(address),
  );
}

export function keep(record: ServerRecord, source: SourceRecord): SourceRecord {
  if (!record.sources.includes(source)) record.sources.push(source);
  return source;
}

/** A new release of a package inherits the previous release's pin, just as a redeployed remote keeps its pin. */
export function inheritPackagePins(record: ServerRecord, outline: Outline, earlier: Outline): void {
  const stored = new Map(record.sources.map((source) => [source.url, source]));
  const before = new Map(earlier.packages.map((one) => [packageIdentity(one), stored.get(packageUrl(one))]));
  for (const one of outline.packages) {
    const [from, url] = [before.get(packageIdentity(one)), packageUrl(one)];
    if (!from?.pin || stored.get(url)?.pin) continue;
    const source = keep(record, stored.get(url) ?? blankSource({ type: 'package', url }));
    const { pin, announced, acceptedFindings } = structuredClone(from);
    stored.set(url, Object.assign(source, { pin, announced, acceptedFindings }));
  }
}

const ON_OWN_MACHINE = /^https?:\/\/(?:localhost|127\.|0\.0\.0\.0|\[::1\]|\{)/i;

function addressIdentity(url: string): string {
  const { hostname = url, port = '', pathname = '' } = URL.canParse(url) ? new URL(url) : {};
  const path = unescapeUrl(pathname).split('/').filter(Boolean).join('/');
  return `${hostname.replace(/\.$/, '')}:${port}/${path}`.toLowerCase();
}

/** Loosely, so that another spelling of an address, or another release of a package, is the same source. */
export const identitiesOf = ({ remotes, defaultUrls = [], packages }: Outline): string[] => [
  ...remotes.map(({ url }) => addressIdentity(url)),
  ...defaultUrls.map(addressIdentity),
  ...packages.map((one) => packageIdentity({ ...one, registryBaseUrl: undefined }).toLowerCase()),
  // Most HTTP packages listen on the user's own machine, so an equal URL does not make two of them the same source.
  ...packages.flatMap(({ transport }) =>
    transport?.url && !ON_OWN_MACHINE.test(transport.url) ? addressIdentity(transport.url) : [],
  ),
];

function schedule(remote: SourceRecord, policy: Policy, now: number): void {
  const refusal = policy.probeRefusal(remote.url);
  if (refusal) Object.assign(remote, { health: 'not_probed', reason: refusal, dueAt: null, outcome: null });
  else if (remote.dueAt === null) {
    remote.dueAt = now;
    if (remote.health === 'not_probed') Object.assign(remote, { health: 'unknown', reason: null });
  }
}

/**
 * Marks the sources of these outlines as in use, and has their remotes probed. A source that falls out of use keeps its
 * pin, in case a later version brings it back. A package is stored only once something is known of it.
 */
export function trackSources(record: ServerRecord, used: Outline[], policy: Policy): void {
  const wanted = addressesIn(used);
  const stored = new Set(record.sources.map(({ url }) => url));
  for (const address of wanted.values()) {
    if (isRemote(address) && !stored.has(address.url)) record.sources.push(blankSource(address));
  }
  for (const source of record.sources) {
    source.active = wanted.has(source.url);
    source.type = wanted.get(source.url)?.type ?? source.type;
    if (source.active && isRemote(source)) schedule(source, policy, record.now);
    else source.dueAt = null;
  }
}
