// VS Code's gallery builds a command line of its own from a package's fields.
import type { Schemas } from '../generated/api.js';
import { type Package, RUNNERS, type Runner } from './runners.js';
import { fill, isBlank, isInert, literalOf, type Text } from './text.js';
import { type CommandWay, lineOf, type Named, type RemoteWay, waysOf } from './ways.js';

type Argument = Schemas['PackageArgument'];

/** The gallery knows one runner for each kind of package. */
export const withUsualRunner = (way: CommandWay): CommandWay | undefined =>
  way.command === RUNNERS[way.package.registryType]?.commands['']
    ? way
    : (waysOf({ packages: [{ ...way.package, runtimeHint: undefined }] }).ways[0] as CommandWay | undefined);

/** VS Code replaces a variable once, and shares a prompt among all of a user's servers that give it the same id. */
function inputsOf(named: Named, key: string): Schemas['NamedInputs'] | undefined {
  const inputs = named.map(([name, text]) => {
    const variables: Schemas['InputVariables'] = {};
    const value = fill(text, ({ description, isSecret, isOptional }) => {
      const id = `${key}-${name}-${Object.keys(variables).length + 1}`;
      variables[id] = { description: description?.replaceAll('$', '') ?? name, isSecret, isRequired: !isOptional };
      return `{${id}}`;
    });
    return { name, value, variables: text.some(isBlank) ? variables : undefined };
  });
  return inputs.length > 0 ? inputs : undefined;
}

export const galleryRemoteOf = ({ type, url, headers }: RemoteWay, key: string): Schemas['Remote'] => ({
  type,
  url: literalOf(url) as string,
  headers: inputsOf(headers, key),
});

const argumentsOf = (words: string[]): Argument[] | undefined =>
  words.length > 0 ? words.map((value) => ({ type: 'positional', value })) : undefined;

const literals = (texts: Text[]): string[] => texts.map((text) => literalOf(text) as string);

/** The package from which VS Code builds exactly the way's line. The way has the usual runner, and no blank in its line. */
export function galleryPackageOf(way: CommandWay, key: string): Package {
  const { registryType, transport } = way.package;
  const words = literals(way.args);
  const common = { registryType, transport, environmentVariables: inputsOf(way.environment, key) };
  const packageArgs = literals(way.packageArgs);
  const head = words.slice(0, words.length - packageArgs.length);
  if (registryType === 'oci') {
    // VS Code writes `run -i --rm` and an `-e NAME` for each variable itself.
    const runtimeArguments = argumentsOf(head.slice(3, -1 - 2 * way.environment.length));
    return {
      ...common,
      identifier: head.at(-1) as string,
      runtimeArguments,
      packageArguments: argumentsOf(packageArgs),
    };
  }
  const at = registryType === 'nuget' ? 0 : head.indexOf(way.target);
  const split = way.target.lastIndexOf('@');
  const named = { ...common, identifier: way.target.slice(0, split), version: way.target.slice(split + 1) };
  if (registryType === 'nuget') {
    const registryBaseUrl = head.includes('--source') ? head[head.indexOf('--source') + 1] : undefined;
    return { ...named, registryBaseUrl, packageArguments: argumentsOf(packageArgs) };
  }
  return {
    ...named,
    runtimeArguments: argumentsOf(words.slice(0, at)),
    packageArguments: argumentsOf(words.slice(at + 1)),
  };
}

/** VS Code's words for stored arguments. Undefined where it would prompt for one. */
function storedWordsOf(inputs: Argument[] = []): string[] | undefined {
  const words: string[] = [];
  for (const { type, name, value, valueHint, description, default: fallback, variables = {} } of inputs) {
    const isDescribed = !!description || fallback !== undefined;
    if (Object.keys(variables).some((id) => value?.includes(`{${id}}`))) return undefined;
    if (!value && isDescribed && (type === 'named' || valueHint)) return undefined;
    if (type === 'positional') words.push(value || (valueHint ?? ''));
    else if (name) words.push(name, ...(value ? [value] : []));
  }
  return words;
}

/** The words between the runner's options and the package's arguments. */
function storedNamingOf(pack: Package, target: string, hasArguments: boolean): string[] | undefined {
  const { registryType, registryBaseUrl: base, identifier, version, environmentVariables = [] } = pack;
  const from = (option: string): string[] => (base ? [option, base] : []);
  if (registryType === 'npm') return [...from('--registry'), target];
  if (registryType === 'pypi') return [...from('--index-url'), target];
  if (registryType === 'nuget') return [target, '--yes', ...from('--source'), ...(hasArguments ? ['--'] : [])];
  const names = [...new Set(environmentVariables.map(({ name }) => name))];
  const image = `${base ? `${base}/` : ''}${identifier}${version ? `:${version}` : ''}`;
  if (image !== target || !names.every((name) => /^[A-Za-z_][\w.-]*$/.test(name))) return undefined;
  return [...names.flatMap((name) => ['-e', name]), image];
}

/**
 * The line that VS Code builds from the package as it is stored, which a gallery on the official routes installs.
 * Undefined where that line has a prompt, or could run anything but this release: `npx serve leave@1.0.0` runs `serve`.
 */
function storedLineOf(way: CommandWay): string[] | undefined {
  const { package: pack, options } = way;
  const runner = RUNNERS[pack.registryType] as Runner;
  const given = storedWordsOf(pack.runtimeArguments);
  const packageArgs = storedWordsOf(pack.packageArguments);
  const naming = storedNamingOf(pack, runner.target(pack), !!pack.packageArguments?.length);
  if (!given || !packageArgs || !naming) return undefined;
  const isIdle = (word: string): boolean => runner.dropped.test(word) || runner.switches.test(word);
  const kept = given.filter((word) => !runner.dropped.test(word));
  if (!given.every(isIdle) && kept.join('\n') !== literals(options).join('\n')) return undefined;
  const start = pack.registryType === 'oci' ? runner.options(undefined) : [];
  const line = [way.command, ...start, ...given, ...naming, ...packageArgs];
  return line.every(isInert) ? line : undefined;
}

/** What VS Code's gallery installs for a way that has no blank in its line, under either kind of base URL. */
export function galleryLinesOf(way: CommandWay): string[][] {
  const usual = withUsualRunner(way);
  const stored = usual && storedLineOf(usual);
  return [...(usual ? [lineOf(usual)] : []), ...(stored ? [stored] : [])];
}
