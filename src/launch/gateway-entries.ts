// An endpoint of the hosted gateway, as an entry in each editor's settings.
import type { Schemas } from '../generated/api.js';

export type Entrance = Schemas['GatewayEntrance'];
export type Settings = Record<string, unknown>;

/** One for every endpoint, since the key goes to Lookout alone. */
export const KEY_VARIABLE = 'LOOKOUT_KEY';

/** How each editor's settings read a variable of the environment. */
export const READ_VARIABLE = {
  // Not an `${input:…}`: VS Code keeps a server that prompts away from Copilot's agent host.
  vscode: (name: string): string => `\${env:${name}}`,
  cursor: (name: string): string => `\${env:${name}}`,
  // Without a default, an unset variable arrives as its own name, and would be sent as a token.
  'claude-code': (name: string): string => `\${${name}:-}`,
  copilot: (name: string): string => `\${${name}:-}`,
};

interface Form {
  type?: string;
  /** Absent where the editor reads no variable. */
  key?: Settings;
  /** Absent where the editor cannot sign in as a public client that was registered for it. */
  client?(client: Schemas['EditorClient']): Settings;
}

const bearer = (reference: string): Settings => ({ headers: { Authorization: `Bearer ${reference}` } });

const redirectUriAt = (port: number | undefined): string | undefined =>
  port === undefined ? undefined : `http://localhost:${port}/oauth/callback`;

export const GATEWAY_FORMS = {
  vscode: {
    type: 'http',
    key: bearer(READ_VARIABLE.vscode(KEY_VARIABLE)),
    client: ({ clientId }) => ({ oauth: { clientId } }),
  },
  cursor: {
    type: 'http',
    key: bearer(READ_VARIABLE.cursor(KEY_VARIABLE)),
    client: ({ clientId }) => ({ auth: { CLIENT_ID: clientId } }),
  },
  'claude-code': {
    type: 'http',
    key: bearer(READ_VARIABLE['claude-code'](KEY_VARIABLE)),
    client: ({ clientId, callbackPort }) => ({ oauth: { clientId, callbackPort } }),
  },
  codex: {
    key: { bearer_token_env_var: KEY_VARIABLE },
    client: ({ clientId, callbackPort }) => ({ oauth: { client_id: clientId, callback_port: callbackPort } }),
  },
  copilot: {
    type: 'http',
    key: bearer(READ_VARIABLE.copilot(KEY_VARIABLE)),
    client: ({ clientId }) => ({ oauthClientId: clientId }),
  },
  gemini: {
    type: 'http',
    key: bearer(`\${${KEY_VARIABLE}}`),
    client: ({ clientId, callbackPort }) => ({
      oauth: { enabled: true, clientId, redirectUri: redirectUriAt(callbackPort) },
    }),
  },
  opencode: {
    type: 'remote',
    key: bearer(`{env:${KEY_VARIABLE}}`),
    client: ({ clientId, callbackPort }) => ({ oauth: { clientId, callbackPort } }),
  },
  kiro: {
    key: bearer(`\${${KEY_VARIABLE}}`),
    client: ({ clientId, callbackPort }) => ({ oauth: { clientId, redirectUri: redirectUriAt(callbackPort) } }),
  },
  // Zed takes a client id, but then asks for that client's secret.
  zed: {},
} satisfies Record<string, Form>;

export type GatewayEditor = keyof typeof GATEWAY_FORMS;

export const formOf = (editor: GatewayEditor): Form => GATEWAY_FORMS[editor];

export interface GatewayEntry {
  settings: Settings;
  needsKey: boolean;
}

/** It drops the key only where the editor can sign in. Undefined where it can neither sign in nor read a key. */
export function gatewayEntryFor(editor: GatewayEditor, { url, signsIn, client }: Entrance): GatewayEntry | undefined {
  const form = formOf(editor);
  const signIn = signsIn ? {} : client && form.client?.(client);
  const credential = signIn ?? form.key;
  return credential && { settings: { type: form.type, url, ...credential }, needsKey: !signIn };
}
