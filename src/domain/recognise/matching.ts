// Whether a launch is one of an entry's sources.
import type { Schemas } from '../../generated/api.js';
import { matchesPattern } from '../../offers/patterns.js';
import { nameAndRelease, namesOf } from '../catalogue/packages.js';
import type { Run } from './runners.js';

const MARK = 'lookoutvariable';

const parsed = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined);

/** A variable stands for one label of the host, or for part of one segment of the path. */
const fits = (template: string, text: string, separator: string): boolean => {
  const [wanted, given] = [template, text].map((whole) => whole.replace(/[./]+$/, '').split(separator)) as [
    string[],
    string[],
  ];
  return (
    wanted.length === given.length &&
    wanted.every((part, index) => matchesPattern(part.replaceAll(MARK, '*'), given[index] as string))
  );
};

export function isRemoteOf(remote: Pick<Schemas['Remote'], 'url'>, address: string): boolean {
  const [template, url] = [parsed(remote.url.replace(/\{[^{}]*\}/g, MARK)), parsed(address)];
  if (!template || !url || template.protocol !== url.protocol || template.port !== url.port) return false;
  // An entry that leaves its domain open vouches for no server.
  if (template.hostname.split('.').slice(-2).join().includes(MARK)) return false;
  const fixed = [...template.searchParams].filter((pair) => !pair.join().includes(MARK));
  return (
    fits(template.hostname, url.hostname, '.') &&
    fits(template.pathname, url.pathname, '/') &&
    fixed.every(([name, value]) => url.searchParams.get(name) === value)
  );
}

/** One host serves many people's feeds, so the path counts. What a runner needs added to it does not. */
function feedAt(address = ''): string | undefined {
  const url = parsed(address);
  return url && url.origin + url.pathname.replace(/(?:\/simple|(?:\/v3)?\/index\.json|\/v3)?\/*$/, '') + url.search;
}

/** `same` where the release is the entry's too. */
export function comparePackage(
  listed: Schemas['ServerPackage'],
  { package: run, registry }: Run,
): 'same' | 'other-release' | undefined {
  // The same name in another registry is another package. An image with no host in its name comes from Docker's.
  const name = namesOf(listed).at(/^[^/]*[.:][^/]*\//.test(listed.identifier) ? 0 : -1);
  if (listed.registryType.toLowerCase() !== run.registryType || name !== namesOf(run)[0]) return undefined;
  if (registry !== undefined && feedAt(registry) !== (feedAt(listed.registryBaseUrl) ?? null)) return undefined;
  const [wanted, given] = [listed, run].map((one) => nameAndRelease(one).release?.replace(/^v(?=\d)/, ''));
  return wanted === undefined || wanted === (given ?? (run.registryType === 'oci' ? 'latest' : undefined))
    ? 'same'
    : 'other-release';
}
