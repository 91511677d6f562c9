// Tells which package a command line runs. An option that is not known ends the attempt: its value could be mistaken for the package.
import { parse } from 'shell-quote';
import type { Launch, ProgramLaunch } from './launch.js';

export interface Run {
  package: { registryType: string; identifier: string; version?: string };
  /** The address of the package registry, where the command names one. */
  registry?: string;
  /** What the package itself is given. */
  args: string[];
  variables: string[];
}

interface Runner {
  registryType: 'npm' | 'pypi' | 'oci' | 'nuget';
  /** The words that start it. */
  starts: string[];
  switches: RegExp;
  valued: RegExp;
  /** The options whose value is the package, where the first word is then only its command. */
  naming?: string[];
}

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);

const RUNNERS: Runner[] = [
  {
    registryType: 'npm',
    starts: ['npx', 'bunx', 'pnpx', 'npm exec', 'npm x', 'pnpm dlx', 'yarn dlx', 'bun x'],
    switches: oneOf('-[yqs]+ --yes --no --no-[a-z-]+ --quiet --silent --bun --offline --prefer-[a-z]+ --ignore-[a-z]+'),
    valued: oneOf('-p --package --registry --cache --loglevel'),
    naming: ['-p', '--package'],
  },
  {
    registryType: 'pypi',
    starts: ['uvx', 'uv tool run', 'pipx run'],
    switches: oneOf(
      '-[qvn]+ --quiet --verbose --isolated --refresh --offline --no-(?:cache|config|progress) --native-tls --system-certs',
    ),
    valued:
      oneOf(`-[pi] --from --spec --python --index --index-url --default-index --extra-index-url --directory --env-file
      --prerelease --refresh-package --cache-dir --exclude-newer --index-strategy`),
    naming: ['--from', '--spec'],
  },
  {
    registryType: 'oci',
    starts: ['docker run', 'docker container run', 'podman run', 'nerdctl run'],
    switches: oneOf('-[itdqP]+ --interactive --tty --rm --init --read-only --privileged --quiet --detach'),
    valued:
      oneOf(`-[evpwumlha] --env --env-file --volume --mount --name --network --net --publish --workdir --user --memory --cpus
      --label --pull --platform --add-host --cap-add --cap-drop --security-opt --tmpfs --dns --hostname --gpus
      --shm-size --ipc --pids-limit --userns --device --log-driver --group-add`),
  },
  {
    registryType: 'nuget',
    starts: ['dnx', 'dotnet dnx', 'dotnet tool exec'],
    switches: oneOf('-y --yes --prerelease'),
    valued: oneOf('--source --version'),
  },
];

const REGISTRY_OPTIONS = [
  '--registry',
  '--index',
  '--index-url',
  '--default-index',
  '--extra-index-url',
  '-i',
  '--source',
];
const RELEASE =
  /^v?\d+(?:\.\d+)+(?:[-.+]?(?:a|b|rc|alpha|beta|dev|post|pre|next|preview|canary)?[.-]?\d*){0,3}$|^\d+\.\d+\.\d+-[a-z\d.-]{1,20}$/;
const SPECIFIERS = {
  npm: /^((?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*)(?:@([^:/]*))?$/i,
  pypi: /^([a-z\d][\w.-]*)(?:\[[\w, -]*\])?\s*(?:(?:==|@)([\w.+!*-]*)|[<>~!][\w.<>=!~, *]*)?$/i,
  nuget: /^([a-z\d][\w.-]*)(?:@([\w.*-]*))?$/i,
  oci: /^((?:[a-z\d.-]+(?::\d+)?\/)?[a-z\d][a-z\d._/-]*(?::\w[\w.-]*)?(?:@sha256:[a-f\d]{64})?)$/,
};

export const programOf = (command = ''): string =>
  (command.split(/[\\/]/).at(-1) ?? '').replace(/\.(?:exe|cmd|bat|ps1)$/i, '').toLowerCase();

/** Undefined for a line that does more than run one command. */
function wordsIn(line: string): string[] | undefined {
  try {
    const words = parse(line, (name) => `$${name}`).map((word) =>
      typeof word === 'object' && 'pattern' in word ? word.pattern : word,
    );
    return words.every((word) => typeof word === 'string') ? words : undefined;
  } catch {
    return undefined;
  }
}

/** The command within `cmd /c`, `sh -c`, `env` or `wsl`, or within a command that was written as one line. */
export function unwrapped(words: string[]): string[] {
  const [first = '', second = '', ...rest] = words;
  const program = programOf(first);
  let inner: string[] | undefined;
  if (/^[\w.-]+\s+\S/.test(first) || /^"[^"]+"\s/.test(first)) inner = wordsIn(first)?.concat(words.slice(1));
  else if (program === 'cmd' && !words.some((word) => /[&|]/.test(word) && !/^https?:\S+$/.test(word)))
    inner = words.slice(words.findIndex((word) => /^\/[ck]$/i.test(word)) + 1);
  else if (/^(?:ba|z|da)?sh$/.test(program) && /^-l?i?c$/.test(second)) inner = wordsIn(rest[0] ?? '');
  else if (program === 'wsl' && ['-d', '--distribution', '-u', '--user'].includes(second))
    inner = [first, ...rest.slice(1)];
  else if (['env', 'exec', 'wsl'].includes(program) || /^\w+=/.test(first))
    inner = words.slice(['-e', '--exec', '--'].includes(second) ? 2 : 1);
  return inner?.[0] && inner.join() !== words.join() ? unwrapped(inner) : words;
}

/** With `--from` or `--package`, the runner starts any program of the machine. A package's own shares a word with it. */
function belongsTo(identifier: string, program = ''): boolean {
  const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const telling = wordsOf(identifier).filter((word) => word !== 'mcp' && word !== 'server');
  return (
    /^[\w.-]+$/.test(program) &&
    !/^(?:node|python.*|(?:ba|z)?sh)$/.test(program) &&
    wordsOf(program).some((word) => telling.includes(word))
  );
}

function runBy({ registryType, switches, valued, naming = [] }: Runner, given: string[]): Run | undefined {
  const [words, options] = [[...given], [] as [name: string, value: string][]];
  while (words[0]?.startsWith('-')) {
    const [, name = '', inline] = /^([^=]*)(?:=(.*))?$/s.exec(words.shift() as string) ?? [];
    if (name === '--') break;
    if (valued.test(name)) options.push([name, inline ?? words.shift() ?? '']);
    else if (!switches.test(name)) return undefined;
  }
  const valuesOf = (names: string[]): string[] =>
    options.flatMap(([name, value]) => (names.includes(name) ? value : []));
  const [specifier = words[0] ?? '', another] = valuesOf(naming);
  const [, identifier, release = valuesOf(['--version'])[0] ?? ''] = SPECIFIERS[registryType].exec(specifier) ?? [];
  if (!identifier || another || /\.(?:tgz|whl|tar\.gz|py)$/.test(identifier)) return undefined;
  const isModule = /^python3?$/.test(words[0] ?? '') && words[1] === '-m';
  if (valuesOf(naming).length > 0 && !belongsTo(identifier, words[isModule ? 2 : 0])) return undefined;
  const variables = valuesOf(['-e', '--env']).map((text) => text.split('=', 1)[0] as string);
  return {
    package: { registryType, identifier, version: RELEASE.test(release) ? release.replace(/^v/, '') : undefined },
    registry: valuesOf(REGISTRY_OPTIONS)[0],
    args: words.slice(words[1] === '--' ? 2 : 1),
    variables,
  };
}

export function runOf(launch: ProgramLaunch): Run | undefined {
  const [command, ...args] = unwrapped(launch.words);
  const words = [programOf(command), ...args];
  for (const runner of RUNNERS) {
    const start = runner.starts
      .map((text) => text.split(' '))
      .find((parts) => parts.every((part, index) => part === words[index]));
    const run = start && runBy(runner, words.slice(start.length));
    if (run) return { ...run, variables: [...new Set([...launch.variables, ...run.variables])] };
  }
  return undefined;
}

/** `mcp-remote` only carries a remote server over stdio, and that server is what counts. */
export function withoutBridge(launch: Launch): Launch {
  const run = 'words' in launch ? runOf(launch) : undefined;
  const [url = '', ...args] = run?.package.identifier === 'mcp-remote' && !run.registry ? run.args : [];
  if (!/^https?:\/\//.test(url)) return launch;
  const headers = args.flatMap((word, index) =>
    args[index - 1] === '--header' && word.includes(':') ? word.split(':', 1) : [],
  );
  return { url, type: args.includes('sse-only') || /\/sse\/?$/.test(url) ? 'sse' : 'streamable-http', headers };
}
