// Tells one package from another, and one release of it from the next.
import type { Schemas } from '../../generated/api.js';

export type Package = Pick<Schemas['ServerPackage'], 'registryType' | 'registryBaseUrl' | 'identifier' | 'version'> &
  Partial<Pick<Schemas['ServerPackage'], 'runtimeArguments' | 'transport'>>;

const IMAGE_RELEASE = /(?::([\w][\w.-]*))?(?:@(\w+:\w+))?$/;
const VERSION_IN_PATH = /(?<=[/_-]v?)\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)[.\d]*\d)?(?=[/_.-])/g;

/** The name as its registry compares names, and the release. An image or a download has that in its identifier. */
export function nameAndRelease({ registryType, identifier, version }: Package): { name: string; release?: string } {
  // npm and uv take an alias or an address in place of a version, and then install another package.
  if (version && /[:/]/.test(version) && !/^(?:oci|mcpb)$/i.test(registryType))
    return { name: `${identifier}@${version}` };
  switch (registryType.toLowerCase()) {
    case 'pypi':
      return { name: identifier.toLowerCase().replace(/[-_.]+/g, '-'), release: version };
    case 'nuget':
      return { name: identifier.toLowerCase(), release: version };
    case 'oci': {
      const [suffix = '', tag, digest] = IMAGE_RELEASE.exec(identifier.slice(-300)) ?? [];
      return { name: identifier.slice(0, identifier.length - suffix.length), release: digest ?? tag ?? version };
    }
    case 'mcpb': {
      // Only past the host, the owner and the repository, where a number cannot make it somebody else's file.
      const parts = identifier.split('/');
      const rest = `/${parts.splice(Math.min(5, parts.length - 1)).join('/')}`;
      const name = parts.join('/') + rest.replace(VERSION_IN_PATH, '*');
      return { name, release: rest.match(VERSION_IN_PATH)?.join('+') ?? version };
    }
    default:
      return { name: identifier, release: version };
  }
}

const encoded = (text: string): string => text.split('/').map(encodeURIComponent).join('/');

function urlOf(from: Package, withRelease: boolean): string {
  const { name, release } = nameAndRelease(from);
  const base = from.registryBaseUrl?.replace(/\/$/, '');
  return [
    `pkg:${encodeURIComponent(from.registryType.toLowerCase())}/${encoded(name)}`,
    withRelease && release ? `@${encodeURIComponent(release)}` : '',
    base ? `?repository_url=${encodeURIComponent(base)}` : '',
  ].join('');
}

/** One release, in the manner of a package URL: `pkg:npm/payroll@1.0.2`. */
export const packageUrl = (from: Package): string => urlOf(from, true);

/** The same for every release of a package. */
export const packageIdentity = (from: Package): string => urlOf(from, false);

/** The names that a package goes by, whatever proxy it comes through. */
export function namesOf(one: Package): string[] {
  const name = nameAndRelease(one).name.toLowerCase();
  if (one.registryType.toLowerCase() !== 'oci') return [name];
  const host = one.registryBaseUrl?.replace(/^\w+:\/\/|\/+$/g, '').toLowerCase();
  return [name, ...(host ? [`${host}/${name}`] : [])].map((image) =>
    image.replace(/^((index\.)?docker\.io\/)?(library\/)?/, ''),
  );
}
