// A way as each editor's settings. A blank becomes a variable, in that editor's own syntax.
import { type GatewayEntry, gatewayEntryFor, KEY_VARIABLE, READ_VARIABLE, type Settings } from './gateway-entries.js';
import { keyOf, variableOf } from './keys.js';
import { type Blank, fill, isBlank, literalOf, type Text } from './text.js';
import type { Named, Way } from './ways.js';

export const EDITORS = {
  vscode: 'VS Code',
  cursor: 'Cursor',
  'claude-code': 'Claude Code',
  codex: 'Codex',
  copilot: 'Copilot',
} as const;
export type Editor = keyof typeof EDITORS;

export interface Snippet {
  key: string;
  file: string;
  text: string;
  /** Opens the editor, which then asks whether to install it. */
  link?: string;
  /** What the person has to do or should know. They hold the publisher's descriptions. */
  notes: string[];
}

const json = (value: unknown): string => JSON.stringify(value, null, 2);
const base64 = (text: string): string =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));

const described = ({ name, description, isOptional }: Blank): string =>
  `${name}${isOptional ? ' (optional)' : ''}${description ? `: ${description.slice(0, 500).toWellFormed()}` : ''}`;

/** Gives each blank a variable. Blanks that differ never share one. */
class Variables extends Map<string, Blank> {
  constructor(private readonly key: string) {
    super();
  }

  nameOf(blank: Blank): string {
    const base = variableOf(this.key, blank.name);
    let name = base;
    for (let number = 2; this.has(name) && described(this.get(name) as Blank) !== described(blank); number++)
      name = `${base}_${number}`;
    this.set(name, blank);
    return name;
  }
}

function configOf(way: Way, spell: (blank: Blank) => string): Settings {
  const table = (named: Named): object | undefined =>
    named.length > 0 ? Object.fromEntries(named.map(([name, text]) => [name, fill(text, spell)])) : undefined;
  if (way.type === 'stdio')
    return {
      type: 'stdio',
      command: way.command,
      args: way.args.map((word) => fill(word, spell)),
      env: table(way.environment),
    };
  return { type: way.type === 'sse' ? 'sse' : 'http', url: fill(way.url, spell), headers: table(way.headers) };
}

interface Draft {
  settings: Settings;
  notes: string[];
}

const settingNotes = (variables: Variables): string[] =>
  [...variables].map(([name, blank]) => `Set ${name} in your environment. It is ${described(blank)}`);

function fromEnvironment(editor: keyof typeof READ_VARIABLE, key: string, way: Way): Draft {
  const variables = new Variables(key);
  const settings = configOf(way, (blank) => READ_VARIABLE[editor](variables.nameOf(blank)));
  return { settings, notes: settingNotes(variables) };
}

/** Codex expands nothing. It can take a whole header or variable from the environment, and the rest is typed in. */
function forCodex(key: string, way: Way): Draft {
  const [variables, notes] = [new Variables(key), [] as string[]];
  const typed = (text: Text): string =>
    fill(text, (blank) => {
      notes.push(
        `Put your own in place of <${blank.name}>, since Codex reads no variable there. It is ${described(blank)}`,
      );
      return `<${blank.name}>`;
    });
  const whole = (name: string, text: Text): Blank => {
    const blanks = text.filter(isBlank);
    const form = text.length > 1 && `in the form ${fill(text, (blank) => `<${blank.name}>`)}`;
    return {
      ...(blanks[0] as Blank),
      name,
      description: [form, ...blanks.map(({ description }) => description)].filter(Boolean).join('; '),
    };
  };
  const named = way.type === 'stdio' ? way.environment : way.headers;
  const fixed = named.flatMap(([name, text]) => (text.some(isBlank) ? [] : [[name, literalOf(text)]]));
  const open = named.filter(([, text]) => text.some(isBlank));
  let settings: Settings;
  if (way.type === 'stdio') {
    for (const [name, text] of open) variables.set(name, whole(name, text));
    if (open.length > 0)
      notes.push(
        'The package gets the variables in env_vars as you have them, also those that you set for something else',
      );
    settings = {
      command: way.command,
      args: way.args.map(typed),
      env: Object.fromEntries(fixed),
      env_vars: open.map(([name]) => name),
    };
  } else {
    const bearer = open.find(
      ([name, text]) => /^authorization$/i.test(name) && text.length === 2 && text[0] === 'Bearer ',
    );
    const others = open
      .filter((header) => header !== bearer)
      .map(([name, text]) => [name, variables.nameOf(whole(name, text))]);
    settings = {
      url: typed(way.url),
      bearer_token_env_var: bearer && variables.nameOf(bearer[1][1] as Blank),
      http_headers: Object.fromEntries(fixed),
      env_http_headers: Object.fromEntries(others),
    };
  }
  const filled = Object.entries(settings).filter(([, value]) => Object.keys(value ?? {}).length > 0);
  return { settings: Object.fromEntries(filled), notes: [...settingNotes(variables), ...new Set(notes)] };
}

function draftOf(editor: Editor, key: string, way: Way): Draft {
  if (way.type === 'stdio' || !way.gateway)
    return editor === 'codex' ? forCodex(key, way) : fromEnvironment(editor, key, way);
  const { settings, needsKey } = gatewayEntryFor(editor, way.gateway) as GatewayEntry;
  return { settings, notes: needsKey ? [`Set ${KEY_VARIABLE} in your environment. It is your key for Lookout`] : [] };
}

const tomlPairs = (table: object, spell: (name: string) => string): string[] =>
  Object.entries(table).flatMap(([name, value]) => (value === undefined ? [] : `${spell(name)} = ${tomlOf(value)}`));

/** JSON's strings, numbers and lists of them are TOML's too. */
export const tomlOf = (value: unknown): string =>
  typeof value === 'object' && value && !Array.isArray(value)
    ? `{ ${tomlPairs(value, tomlOf).join(', ')} }`
    : JSON.stringify(value);

type Wrap = (key: string, settings: Settings) => Pick<Snippet, 'file' | 'text' | 'link'>;

const inProject: Wrap = (key, settings) => ({ file: '.mcp.json', text: json({ mcpServers: { [key]: settings } }) });

const WRAP: Record<Editor, Wrap> = {
  vscode(key, settings) {
    // VS Code decodes the query twice, so it must hold no percent sign after the first time.
    const query = JSON.stringify({ name: key, ...settings }).replaceAll('%', '\\u0025');
    return {
      file: '.vscode/mcp.json',
      text: json({ servers: { [key]: settings } }),
      link: `vscode:mcp/install?${encodeURIComponent(query)}`,
    };
  },
  cursor(key, settings) {
    const query = new URLSearchParams({ name: key, config: base64(JSON.stringify(settings)) });
    const link = `cursor://anysphere.cursor-deeplink/mcp/install?${query}`;
    return { ...inProject(key, settings), file: '~/.cursor/mcp.json', link };
  },
  'claude-code': inProject,
  copilot: inProject,
  codex: (key, settings) => ({
    file: '~/.codex/config.toml',
    text: [`[mcp_servers.${key}]`, ...tomlPairs(settings, String)].join('\n'),
  }),
};

export const suits = (editor: Editor, way: Way): boolean => editor !== 'codex' || way.type !== 'sse';

export function snippetFor(editor: Editor, serverName: string, way: Way): Snippet {
  const key = keyOf(serverName);
  const { settings, notes } = draftOf(editor, key, way);
  const leftOut = way.leftOut.map((blank) => `Left out: ${described(blank)}`);
  return { ...WRAP[editor](key, settings), key, notes: [...notes, ...leftOut] };
}
