// A package as a command line. Whatever its arguments say, that package at that release is what runs.
import type { Schemas } from '../generated/api.js';
import { type Package, RUNNERS, type Runner } from './runners.js';
import { type Blank, checked, isNeeded, literalOf, optionOf, type Text, textOf, Unlaunchable } from './text.js';

export interface CommandLine {
  command: string;
  args: Text[];
  /** The same in parts, for a product that builds the line itself. */
  target: string;
  options: Text[];
  packageArgs: Text[];
  /** False where it takes more than those parts: a module to run, or extras to install. */
  isPlain: boolean;
  /** Set beside the entry's own variables. */
  environment: [name: string, Text][];
}

const RUNS_OTHER_CODE = 'Its arguments would run something other than the package';

const startOf = (word: Text | undefined): string => (typeof word?.[0] === 'string' ? word[0] : '');

/** `isOwnFlag` knows the runner's flags. The optional arguments go to `leftOut`. */
function wordsOf(inputs: Schemas['PackageArgument'][], leftOut: Blank[], isOwnFlag: (name: string) => boolean): Text[] {
  return inputs.flatMap((input, index): Text[] => {
    const next = inputs[index + 1];
    const { name = '', value, default: fallback, valueHint, placeholder, choices, isSecret, format } = input;
    const asksForValue = [value || undefined, fallback, valueHint, placeholder, choices, isSecret || undefined].some(
      (hint) => hint !== undefined,
    );
    // A flag's operand is often written as the next argument.
    const hasOperand = next?.type === 'positional' && next.value !== undefined;
    const isBareFlag =
      input.type === 'named' &&
      !asksForValue &&
      (value === '' ||
        (!input.description && !format && input.isRequired === undefined) ||
        isOwnFlag(name) ||
        (!input.isRequired && hasOperand) ||
        (format === 'boolean' && !!input.isRequired));
    if (isBareFlag && (hasOperand || value === '' || input.isRequired || !/^-[evp]$/.test(name)))
      return [checked([name])];
    if (!isNeeded(input)) {
      leftOut.push(optionOf(input));
      return [];
    }
    return input.type === 'named' ? [checked([name]), textOf(input)] : [textOf(input)];
  });
}

interface Reading {
  options: Text[];
  /** What was meant for the package, though it was given to the runner. */
  strays: Text[];
  /** The variables that a container would take from whatever environment it is started in. */
  inherited: string[];
  /** The package's own Python module, where that is what runs. */
  module?: string;
  extras?: string;
}

function readRuntimeWords(runner: Runner, pack: Package, given: Text[]): Reading {
  const ownName = runner.bareName(pack.identifier);
  const reading: Reading = { options: [], strays: [], inherited: [] };
  function isOwnPackage(word: Text | undefined): boolean {
    const specifier = literalOf(word ?? []) ?? '';
    if (![ownName, runner.bareName(runner.target(pack))].includes(runner.bareName(specifier))) return false;
    reading.extras ??= /\[[\w,-]+\]/.exec(specifier)?.[0];
    return true;
  }
  const plain = (name: string): string =>
    name
      .toLowerCase()
      .replace(/^@.*\//, '')
      .replace(/[-_.]+/g, '-');
  /** A one-word name could be that of a module of Python's own. */
  function ownModule(word: Text | undefined): string {
    const module = literalOf(word ?? []) ?? '';
    const [top = ''] = module.split('.');
    if (!/^[a-z][\w.]*$/i.test(module) || !top.includes('_') || plain(top) !== ownName)
      throw new Unlaunchable(RUNS_OTHER_CODE);
    return module;
  }

  const words = [...given];
  while (['docker', 'container', 'run'].includes(literalOf(words[0] ?? []) ?? '') && pack.registryType === 'oci')
    words.shift();
  if (Object.hasOwn(runner.commands, literalOf(words[0] ?? ['-']) ?? '-')) words.shift();
  let isNamed = false;
  for (let word = words.shift(); word; word = words.shift()) {
    const [name = '', ...inline] = startOf(word).split('=');
    const value = (): Text | undefined =>
      inline.length > 0 ? checked([inline.join('='), ...word.slice(1)]) : words.shift();
    if (runner.refused.test(name)) throw new Unlaunchable(RUNS_OTHER_CODE);
    if (runner.dropped.test(name) || runner.switches.test(name)) {
      if (runner.switches.test(name)) reading.options.push([name]);
      if (literalOf(words[0] ?? []) === 'true') words.shift();
    } else if (runner.valued.test(name)) {
      const operand = value();
      if (!operand) throw new Unlaunchable('An option of its runner lacks a value');
      if (pack.registryType === 'pypi' && !/^[\d.]+$/.test(literalOf(operand) ?? ''))
        throw new Unlaunchable(RUNS_OTHER_CODE);
      const isVariable = name === '-e' || name === '--env';
      const [variable = '', ...assigned] = startOf(operand).split('=');
      if (isVariable && !/^[A-Za-z_]\w*$/.test(variable))
        throw new Unlaunchable('A header or a variable has a name that is not valid');
      if (isVariable && assigned.length === 0) reading.inherited.push(variable);
      else reading.options.push([name], operand);
    } else if (runner.naming.test(name)) {
      if (!isOwnPackage(value())) throw new Unlaunchable(RUNS_OTHER_CODE);
      isNamed = true;
    } else if (name === '-m' && pack.registryType === 'pypi') {
      return { ...reading, module: ownModule(value()), strays: words };
    } else if (isOwnPackage(word)) return { ...reading, strays: words };
    else if (isNamed && plain(literalOf(word) ?? '') === plain(ownName)) return { ...reading, strays: words };
    // Nothing tells a package's second program from any other on the machine.
    else if (
      !name.startsWith('-') &&
      (isNamed || name === 'run' || /^[@\w][^=]*[@/]/.test(name) || plain(name).startsWith(`${plain(ownName)}-`))
    ) {
      throw new Unlaunchable(RUNS_OTHER_CODE);
    } else if (name.startsWith('-') && (pack.registryType === 'oci' || !name.startsWith('--')))
      throw new Unlaunchable('An option of its runner is not known');
    else return { ...reading, strays: [word, ...words].filter((stray) => !isOwnPackage(stray)) };
  }
  return reading;
}

/** `variables` are the names of the environment variables that it is given. */
export function commandLineOf(pack: Package, variables: string[], leftOut: Blank[]): CommandLine {
  const { registryType, registryBaseUrl, runtimeHint = '', runtimeArguments = [], packageArguments = [] } = pack;
  const runner = Object.hasOwn(RUNNERS, registryType) ? RUNNERS[registryType] : undefined;
  if (!runner) throw new Unlaunchable('No runner starts this kind of package');
  if (pack.transport.type !== 'stdio') throw new Unlaunchable('The package does not speak stdio');
  if (!Object.hasOwn(runner.commands, runtimeHint)) throw new Unlaunchable('Its runtimeHint is not known');
  if (registryBaseUrl && !/^https?:\/\/[^\s@]+$/.test(registryBaseUrl))
    throw new Unlaunchable('Its registryBaseUrl is not a plain web address');
  const [command, release] = [runner.commands[runtimeHint] as string, runner.target(pack)];
  const isOwnFlag = (name: string): boolean =>
    [runner.dropped, runner.switches, runner.valued].some((names) => names.test(name));
  const {
    options,
    strays,
    inherited,
    module,
    extras = '',
  } = readRuntimeWords(runner, pack, wordsOf(runtimeArguments, leftOut, isOwnFlag));
  const packageArgs = [...strays, ...wordsOf(packageArguments, leftOut, () => false)];
  const target = registryType === 'pypi' ? release.replace('@', `${extras}@`) : release;
  // Each gets a value of its own, or a publisher could name a secret that the person already has.
  const unset = [...new Set(inherited)].filter((name) => !variables.includes(name));
  const passed = registryType === 'oci' ? [...variables, ...unset].flatMap((name) => ['-e', name]) : [];
  const naming = module ? ['--from', target, 'python', '-m', module] : [target];
  const blankOf = (name: string): Blank => {
    const index = leftOut.findIndex((blank) => blank.name === name);
    return (index < 0 ? undefined : leftOut.splice(index, 1)[0]) ?? optionOf({ name });
  };
  const words = (texts: string[]): Text[] => texts.map((text) => checked([text]));
  // bunx has no option for the registry, and asks no question.
  const isBun = command === 'bunx';
  const usual = isBun ? [] : runner.options(registryBaseUrl);
  const args =
    registryType === 'nuget'
      ? [...words([target, ...usual, ...(packageArgs.length > 0 ? ['--'] : [])]), ...packageArgs]
      : [...words(usual), ...(isBun ? [] : options), ...words([...passed, ...naming]), ...packageArgs];
  return {
    command,
    args,
    target,
    options,
    packageArgs,
    isPlain: !module && !extras,
    environment:
      isBun && registryBaseUrl
        ? [['NPM_CONFIG_REGISTRY', checked([registryBaseUrl])]]
        : unset.map((name) => [name, [blankOf(name)]]),
  };
}
