// A way as each editor's settings. A blank becomes a prompt or a variable, in that editor's own syntax.
import { keyOf, variableOf } from './keys.js';
import { type Blank, fill, isBlank, literalOf, type Text } from './text.js';
import { isFixed, type Named, type Way } from './ways.js';

export const EDITORS = { vscode: 'VS Code', cursor: 'Cursor', 'claude-code': 'Claude Code', codex: 'Codex' } as const;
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

/** How each editor's settings read a variable of the environment. */
export const READ_VARIABLE = {
  vscode: (name: string): string => `\${env:${name}}`,
  cursor: (name: string): string => `\${env:${name}}`,
  // Without a default, an unset variable arrives as its own name, and would be sent as a token.
  'claude-code': (name: string): string => `\${${name}:-}`,
};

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

function configOf(way: Way, spell: (blank: Blank) => string): object {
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

type Draft = Omit<Snippet, 'key'>;

function forVsCode(key: string, way: Way): Draft {
  const variables = new Variables(key);
  const config = configOf(way, (blank) => `\${input:${variables.nameOf(blank)}}`);
  const prompts = [...variables].map(([id, blank]) => ({
    type: 'promptString',
    id,
    description: described(blank).replaceAll('$', ''),
    password: blank.isSecret,
  }));
  const inputs = prompts.length > 0 ? prompts : undefined;
  // VS Code decodes the query twice, so it must hold no percent sign after the first time.
  const query = JSON.stringify({ name: key, ...config, inputs }).replaceAll('%', '\\u0025');
  const notes = [...variables.values()].map((blank) => `It asks for ${described(blank)}`);
  return {
    file: '.vscode/mcp.json',
    text: json({ inputs, servers: { [key]: config } }),
    link: `vscode:mcp/install?${encodeURIComponent(query)}`,
    notes,
  };
}

const settingNotes = (variables: Variables): string[] =>
  [...variables].map(([name, blank]) => `Set ${name} in your environment. It is ${described(blank)}`);

function fromEnvironment(editor: 'cursor' | 'claude-code', key: string, way: Way): Draft {
  const variables = new Variables(key);
  const config = configOf(way, (blank) => READ_VARIABLE[editor](variables.nameOf(blank)));
  const draft = { text: json({ mcpServers: { [key]: config } }), notes: settingNotes(variables) };
  if (editor === 'claude-code') return { ...draft, file: '.mcp.json' };
  const query = new URLSearchParams({ name: key, config: base64(JSON.stringify(config)) });
  return { ...draft, file: '~/.cursor/mcp.json', link: `cursor://anysphere.cursor-deeplink/mcp/install?${query}` };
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
  let settings: Record<string, unknown>;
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
  // JSON's strings and lists of strings are TOML's too.
  const toml = (value: unknown): string =>
    typeof value === 'string' || Array.isArray(value)
      ? JSON.stringify(value)
      : `{ ${Object.entries(value as object)
          .map((pair) => pair.map(toml).join(' = '))
          .join(', ')} }`;
  const lines = Object.entries(settings).flatMap(([name, value]) =>
    Object.keys(value ?? {}).length > 0 ? `${name} = ${toml(value)}` : [],
  );
  return {
    file: '~/.codex/config.toml',
    text: [`[mcp_servers.${key}]`, ...lines].join('\n'),
    notes: [...settingNotes(variables), ...new Set(notes)],
  };
}

export const suits = (editor: Editor, way: Way): boolean => editor !== 'codex' || way.type !== 'sse';

export function snippetFor(editor: Editor, serverName: string, way: Way): Snippet {
  const key = keyOf(serverName);
  const draft =
    editor === 'vscode'
      ? forVsCode(key, way)
      : editor === 'codex'
        ? forCodex(key, way)
        : fromEnvironment(editor, key, way);
  const notes = [
    ...draft.notes,
    ...way.leftOut.map((blank) => `Left out: ${described(blank)}`),
    ...(isFixed(way) ? [] : ['Its URL or command line depends on what you fill in, so no managed allow list names it']),
  ];
  return { ...draft, key, notes };
}
