// The program that fetches and starts each kind of package, and the options that an entry may give it.
import type { Schemas } from '../generated/api.js';
import { Unlaunchable } from './text.js';

export type Package = Schemas['ServerPackage'];

export interface Runner {
  /** By `runtimeHint`, with the empty text for none. */
  commands: Record<string, string>;
  /** Options that it is given anyway, or that change nothing. */
  dropped: RegExp;
  switches: RegExp;
  valued: RegExp;
  /** Options that name the package, which must then be the entry's own. */
  naming: RegExp;
  /** Options by which other code would run. */
  refused: RegExp;
  /** The package as the runner is told it, at exactly its release. */
  target(pack: Package): string;
  /** Its name in a form that is equal for every spelling and release. */
  bareName(specifier: string): string;
  /** A package's registry is always named, or the same name would be fetched from another. */
  options(baseUrl: string | undefined): string[];
}

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);
const NONE = /^(?!)/;

function atRelease(names: RegExp, releases: RegExp): Runner['target'] {
  return ({ identifier, version = '' }) => {
    if (!names.test(identifier)) throw new Unlaunchable('Its identifier is not the name of a package');
    if (!releases.test(version)) throw new Unlaunchable('It names no exact release');
    return `${identifier}@${version}`;
  };
}

function imageOf({ identifier, version, registryBaseUrl }: Package): string {
  const host = registryBaseUrl?.replace(/^\w+:\/\/|\/+$/g, '');
  const named = host && !/^[^/]*[.:][^/]*\//.test(identifier) ? `${host}/${identifier}` : identifier;
  const image =
    version && !/[:@][^/]*$/.test(named) ? `${named}${version.startsWith('sha256:') ? '@' : ':'}${version}` : named;
  const [, tag, digest] =
    /^(?:[a-z\d][a-z\d.-]*(?::\d+)?\/)?[a-z\d][a-z\d._/-]*(:\w[\w.-]*)?(@sha256:[a-f\d]{64})?$/.exec(
      image.slice(0, 500),
    ) ?? [undefined, null];
  if (tag === null || image.length > 500) throw new Unlaunchable('Its identifier is not the name of a package');
  if (!digest && (!tag || tag === ':latest')) throw new Unlaunchable('It names no exact release');
  return image;
}

export const RUNNERS: Record<string, Runner> = {
  npm: {
    commands: { '': 'npx', npx: 'npx', node: 'npx', npm: 'npx', bun: 'bunx', bunx: 'bunx' },
    dropped: oneOf('-y --yes'),
    switches: oneOf('-q --quiet --silent --prefer-offline --prefer-online --ignore-scripts'),
    valued: NONE,
    naming: oneOf('-p --package'),
    refused: oneOf(
      '-c --call --registry --node-options --userconfig --globalconfig --prefix --script-shell --shell --cache',
    ),
    // Any less exact version is a range or a tag, and a name that ends so is a file.
    target: atRelease(
      /^(?!.*\.(?:tgz|tar|tar\.gz)$)(?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/i,
      /^v?\d+\.\d+\.\d+(?:[-+](?!.*\.(?:tgz|tar|gz)$)[\w.+-]+)?$/,
    ),
    bareName: (specifier) => specifier.replace(/(?<=.)@.*/s, ''),
    options: (baseUrl) => ['-y', ...(baseUrl ? [`--registry=${baseUrl}`] : [])],
  },
  pypi: {
    commands: { '': 'uvx', uvx: 'uvx', uv: 'uvx', pipx: 'uvx', python: 'uvx', python3: 'uvx' },
    dropped: NONE,
    switches: oneOf('-q --quiet --isolated --native-tls --no-progress'),
    valued: oneOf('-p --python'),
    naming: oneOf('--from'),
    refused: oneOf(
      '-c -w --with(?:-[a-z]+)? -i --(?:default-|extra-)?index(?:-url)? -f --find-links --config-file --overrides',
    ),
    target: atRelease(
      /^(?!.*\.(?:whl|zip|gz|py)$|(?:c?pythonw?|pypy|graalpy|pyodide)[\d.]*$)[a-z\d][\w.-]*$/i,
      /^v?\d+(?:\.\d+)*(?:[-._]?(?:a|b|c|rc|alpha|beta|pre|post|dev)[-._]?\d*){0,3}(?:\+[a-z\d.]+)?$/i,
    ),
    bareName: (specifier) =>
      specifier
        .replace(/[[@=<>~].*/s, '')
        .toLowerCase()
        .replace(/[-_.]+/g, '-'),
    options: (baseUrl) => (baseUrl ? [`--default-index=${baseUrl.replace(/(\/simple)?\/*$/, '/simple')}`] : []),
  },
  oci: {
    commands: { '': 'docker', docker: 'docker', podman: 'podman' },
    // A terminal, or a container in the background, would break the protocol.
    dropped: oneOf('-[itd]+ --interactive --tty --detach --rm'),
    switches: oneOf('--init --read-only'),
    valued: oneOf(
      '-[evpwum] --env --volume --mount --publish --network --net --workdir --user --name --memory --cpus --platform --add-host --cap-drop --tmpfs --pull --shm-size',
    ),
    naming: NONE,
    refused: oneOf('--entrypoint --env-file --privileged --cap-add --security-opt --device --pid --health-cmd'),
    target: imageOf,
    bareName: (specifier) => specifier.replace(/[:@][^/]*$/, '').replace(/^(?:docker\.io\/)?(?:library\/)?/, ''),
    options: () => ['run', '-i', '--rm'],
  },
  nuget: {
    commands: { '': 'dnx', dnx: 'dnx', dotnet: 'dnx' },
    dropped: oneOf('-y --yes --prerelease'),
    switches: NONE,
    valued: NONE,
    naming: NONE,
    refused: oneOf('--source --add-source --configfile --version'),
    target: atRelease(/^[a-z\d][\w.-]*$/i, /^\d+(?:\.\d+){1,3}(?:[-+][\w.+-]+)?$/),
    bareName: (specifier) => specifier.replace(/@.*/s, '').toLowerCase(),
    options: (baseUrl) => [
      '--yes',
      ...(baseUrl
        ? ['--source', /\.json$/.test(baseUrl) ? baseUrl : `${baseUrl.replace(/\/+$/, '')}/v3/index.json`]
        : []),
    ],
  },
};
