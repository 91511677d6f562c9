import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

export interface AllowList {
  /** Whether `*` is listed. */
  anyName: boolean;
  names: string[];
  /** Each with its leading dot. */
  suffixes: string[];
  /** CIDRs, as text, so that the list can be sent to a thread. */
  ranges: string[];
}

const HOST_NAME = /^[a-z0-9_-]+(\.[a-z0-9_-]+)*$/;
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const PRIVATE_KINDS = ['private', 'uniqueLocal', 'carrierGradeNat'];
// A connection to the unspecified address arrives on loopback.
const UNUSABLE_KINDS = ['unspecified', 'multicast', 'broadcast'];
// Clouds that hand out machine credentials from outside the link-local range.
const METADATA_ADDRESSES = ['fd00:ec2::254', 'fd20:ce::254', '100.100.100.200'];

/** Reads the value of LOOKOUT_PROBE_ALLOW. */
export function parseAllowList(text: string): AllowList {
  const allowList: AllowList = { anyName: false, names: [], suffixes: [], ranges: [] };
  for (const item of text.split(/[,\s]+/).filter(Boolean)) {
    if (item === '*') allowList.anyName = true;
    else if (isIP(item.split('/', 1)[0] ?? '')) allowList.ranges.push(parseRange(item));
    else if (item.startsWith('*.')) allowList.suffixes.push(`.${parseName(item.slice(2), item)}`);
    else allowList.names.push(parseName(item, item));
  }
  return allowList;
}

const badItem = (item: string): Error =>
  new Error(`${JSON.stringify(item)} is not a host name, a *.suffix pattern, *, an IP address or a CIDR range`);

function parseName(text: string, item: string): string {
  // domainToASCII cuts a path off and turns numbers into addresses, which would widen a mistyped item.
  const name = /[/\\?#]/.test(text) ? '' : domainToASCII(text).replace(/\.$/, '');
  if (!HOST_NAME.test(name) || isIP(name)) throw badItem(item);
  return name;
}

function parseRange(item: string): string {
  const cidr = item.includes('/') ? item : `${item}/${isIP(item) === 4 ? 32 : 128}`;
  if (!ipaddr.isValidCIDR(cidr)) throw badItem(item);
  const [base, bits] = ipaddr.parseCIDR(cidr);
  const mapped = base instanceof ipaddr.IPv6 && base.isIPv4MappedAddress() && bits >= 96;
  return mapped ? `${base.toIPv4Address()}/${bits - 96}` : cidr;
}

/** Why this URL will not be probed. Readers see the answer, so it never repeats any of the URL. */
export function refusalOf(allowList: AllowList, url: string): string | undefined {
  if (/\{[^{}]*\}/.test(url)) return 'The URL is a template, which only a client can fill in';
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !['http:', 'https:'].includes(parsed.protocol)) return 'The URL is not a valid HTTP or HTTPS URL';
  if (parsed.username || parsed.password) return 'The URL holds a user name or a password';
  const host = parsed.hostname.replace(/^\[|\]$/g, '');
  if (isIP(host)) {
    const admitted = inListedRange(allowList, ipaddr.process(host));
    return admitted ? undefined : 'The address is in no range that LOOKOUT_PROBE_ALLOW admits';
  }
  return allowList.anyName || isListed(allowList, host) ? undefined : 'The host is not in LOOKOUT_PROBE_ALLOW';
}

/** Whether a connection may be made to an address that this host name resolved to. */
export function admitsAddress(allowList: AllowList, hostName: string, resolved: string): boolean {
  const listed = isListed(allowList, hostName);
  if (!isIP(resolved) || !(listed || allowList.anyName)) return false;
  const address = ipaddr.process(resolved);
  const kind = kindOf(address);
  return kind === 'public' || (kind === 'private' && listed) || inListedRange(allowList, address);
}

/** Whether an item fits the host as a URL gives it, with no name resolved. */
export function namesHost(list: AllowList, host: string): boolean {
  return list.anyName || (isIP(host) ? inListedRange(list, ipaddr.process(host)) : isListed(list, host));
}

export function isListed({ names, suffixes }: AllowList, hostName: string): boolean {
  const name = hostName.toLowerCase().replace(/\.$/, '');
  return names.includes(name) || suffixes.some((suffix) => name.endsWith(suffix));
}

function kindOf(address: Address): string {
  if (METADATA_ADDRESSES.includes(address.toString())) return 'metadata';
  const kind = address.range();
  if (PRIVATE_KINDS.includes(kind)) return 'private';
  if (kind !== 'unicast') return kind;
  return address.kind() === 'ipv4' || address.match(GLOBAL_IPV6) ? 'public' : 'reserved';
}

/** Loopback, link-local and other special addresses need a range of their own: 0.0.0.0/0 does not open them. */
function inListedRange({ ranges }: AllowList, address: Address): boolean {
  const kind = kindOf(address);
  if (UNUSABLE_KINDS.includes(kind)) return false;
  const ordinary = kind === 'public' || kind === 'private';
  return ranges
    .map((cidr) => ipaddr.parseCIDR(cidr))
    .some(
      ([base, bits]) =>
        base.kind() === address.kind() && address.match(base, bits) && (ordinary || kindOf(base) === kind),
    );
}

/** The same for a URL that may have variables. Where they are in its host, the probe decides once it has filled them in. */
export function refusalOfTemplate(allowList: AllowList, template: string): string | undefined {
  const origin = /^[^/]*\/\/[^/?#]*/.exec(template)?.[0] ?? template;
  if (!origin.includes('{')) return refusalOf(allowList, origin);
  const { anyName, names, suffixes, ranges } = allowList;
  return anyName || names.length + suffixes.length + ranges.length > 0
    ? undefined
    : 'The host is not in LOOKOUT_PROBE_ALLOW';
}
