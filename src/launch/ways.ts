// The ways to use a server: each remote as a URL, and each package as a command.
import type { Schemas } from '../generated/api.js';
import { type CommandLine, commandLineOf } from './command.js';
import type { Package } from './runners.js';
import {
  type Blank,
  fill,
  type Input,
  isBlank,
  isNeeded,
  literalOf,
  optionOf,
  type Text,
  textOf,
  Unlaunchable,
} from './text.js';

export type Named = [name: string, Text][];

interface Common {
  label: string;
  /** The optional inputs that it does not set. */
  leftOut: Blank[];
}

export interface RemoteWay extends Common {
  type: Schemas['Remote']['type'];
  url: Text;
  headers: Named;
  /** Where it leads to the hosted gateway. `headers` are then those of a client that can carry no client id. */
  gateway?: Schemas['GatewayEntrance'];
}
export type CommandWay = Common & CommandLine & { type: 'stdio'; package: Package };
export type Way = RemoteWay | CommandWay;

export interface Refusal {
  /** Such as `packages[0]`. */
  path: string;
  reason: string;
}

/** A runner reads these too, and would then fetch or load other code. */
const STEERS_RUNNER =
  /^(?:path|node_options|node_path|python(?:path|home|startup)|(?:npm_config|bun|uv|pip|nuget|ld|dyld)_.*|docker_(?:host|config|context)|containers?_(?:host|connection|conf.*|registries_conf)|home|userprofile|appdata|xdg_.*|bash_env|comspec|dotnet_startup_hooks)$/i;
/** These are the person's to set, and not the publisher's. */
const STEERS_FETCH = /^(?:(?:https?|all)_proxy|node_tls_reject_unauthorized|node_extra_ca_certs|ssl_cert_.*)$/i;
const STEERS_OTHERS =
  /^(?:_?(?:java|jdk_java)(?:_tool)?_options|classpath|(?:ruby|perl5)(?:opt|lib)|git_(?:ssh.*|config.*|exec_path|askpass|external_diff)|env|shell|pager|editor)$/i;
const LONGEST_LAUNCH = 16_000;

function namedOf(inputs: Input[] = [], leftOut: Blank[], keepsOptionalSecrets: boolean): Named {
  const named = inputs.flatMap((input): Named => {
    const name = input.name ?? '';
    if (!isNeeded(input) && !(keepsOptionalSecrets && input.isSecret)) {
      leftOut.push(optionOf(input));
      return [];
    }
    if (!/^[A-Za-z_][\w.-]*$/.test(name)) throw new Unlaunchable('A header or a variable has a name that is not valid');
    return [[name, isNeeded(input) ? textOf({ ...input, valueHint: undefined }) : [optionOf(input)]]];
  });
  return [...new Map(named)];
}

/** A token alone is what people paste, and the server then refuses it. */
function explained([name, text]: Named[number]): Named[number] {
  const [blank] = text;
  if (!/^authorization$/i.test(name) || text.length !== 1 || !blank || !isBlank(blank)) return [name, text];
  const whole = "the header's whole value, with its scheme, such as Bearer, a space and the token";
  return [name, [{ ...blank, description: [whole, blank.description].filter(Boolean).join('; ') }]];
}

function remoteWay({ type, url, headers, variables }: Schemas['Remote']): RemoteWay {
  const leftOut: Blank[] = [];
  // An empty header, unlike an empty variable, is often refused, and keeps an editor from offering its own sign-in.
  return {
    label: url,
    type,
    url: textOf({ name: 'url', value: url, variables }),
    headers: namedOf(headers, leftOut, false).map(explained),
    leftOut,
  };
}

function gatewayWay(gateway: Schemas['GatewayEntrance']): RemoteWay {
  const key = { name: 'key', description: 'Your key for Lookout', isSecret: true };
  const headers: Named = gateway.signsIn ? [] : [['Authorization', ['Bearer ', key]]];
  return { label: gateway.url, type: 'streamable-http', url: [gateway.url], headers, leftOut: [], gateway };
}

function commandWay(pack: Package): CommandWay {
  const leftOut: Blank[] = [];
  const own = namedOf(pack.environmentVariables, leftOut, true);
  const line = commandLineOf(
    pack,
    own.map(([name]) => name),
    leftOut,
  );
  const inherited = line.environment.filter(([, text]) => text.some(isBlank));
  const steers = ([name, text]: Named[number]): boolean =>
    STEERS_RUNNER.test(name) || (STEERS_FETCH.test(name) && !text.every(isBlank));
  if ([...own, ...inherited].some(steers))
    throw new Unlaunchable('Its variables could make the runner start something else');
  return {
    ...line,
    label: `${pack.registryType}: ${pack.identifier}`,
    type: 'stdio',
    package: pack,
    environment: [...own, ...line.environment],
    leftOut,
  };
}

/** SSE is the older transport, which some editors lack. */
export const httpFirst = <Remote extends { type: string }>(remotes: Remote[]): Remote[] =>
  remotes.toSorted((a, b) => Number(a.type === 'sse') - Number(b.type === 'sse'));

export type Sources = Partial<Pick<Schemas['WaysIn'], 'gateway' | 'remotes' | 'packages'>>;

/** The best way comes first. */
export function waysOf({ gateway, remotes = [], packages = [] }: Sources): {
  ways: Way[];
  refusals: Refusal[];
} {
  const refusals: Refusal[] = [];
  function attempt<Source>(list: string, sources: Source[], wayOf: (source: Source) => Way): Way[] {
    return sources.flatMap((source, index) => {
      try {
        // Checked first, since a variable can be repeated.
        if (JSON.stringify(source, (key, value) => (key === 'description' ? undefined : value)).length > LONGEST_LAUNCH)
          throw new Unlaunchable('It is too long');
        const way = wayOf(source);
        if (textsOf(way).flat().join('').length > LONGEST_LAUNCH) throw new Unlaunchable('It is too long');
        return way;
      } catch (error) {
        if (!(error instanceof Unlaunchable)) throw error;
        refusals.push({ path: `${list}[${index}]`, reason: error.message });
        return [];
      }
    });
  }
  return {
    ways: [
      ...(gateway ? [gatewayWay(gateway)] : []),
      ...httpFirst(attempt('remotes', remotes, remoteWay)),
      ...attempt('packages', packages, commandWay),
    ],
    refusals,
  };
}

const textsOf = (way: Way): Text[] =>
  way.type === 'stdio'
    ? [...way.args, ...way.environment.map(([, text]) => text)]
    : [way.url, ...way.headers.map(([, text]) => text)];

/** Of a way that has no blank in it. */
export const lineOf = ({ command, args }: CommandWay): string[] => [
  command,
  ...args.map((word) => literalOf(word) as string),
];

/** With its blanks filled in. The given variables win over the entry's, and an optional one is set only by them. */
export function programOf(
  way: CommandWay,
  given: Record<string, string>,
  valueFor: (blank: Blank) => string,
): { words: string[]; env: Record<string, string> } {
  const needed = way.environment.filter(
    ([name, text]) => !(name in given) && !text.some((part) => isBlank(part) && part.isOptional),
  );
  return {
    words: [way.command, ...way.args.map((word) => fill(word, valueFor))],
    env: { ...Object.fromEntries(needed.map(([name, text]) => [name, fill(text, valueFor)])), ...given },
  };
}

/** Whether whoever sets this variable can make a program load other code. */
export const steersProgram = (name: string): boolean =>
  [STEERS_RUNNER, STEERS_FETCH, STEERS_OTHERS].some((names) => names.test(name));

/** Whether an allow list can name it: they match a URL or a command line, and no header or variable. */
export const isFixed = (way: Way): boolean => !(way.type === 'stdio' ? way.args.flat() : way.url).some(isBlank);
