// What is taken from a client's registration or metadata document. Anyone can write those, so little of them is kept.
import { type AdapterPayload, type ClientMetadata, errors } from 'oidc-provider';
import { cut } from '../domain/text.js';

export const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';

const KEPT = [
  'client_id',
  'client_id_issued_at',
  'client_name',
  'client_secret',
  'client_secret_expires_at',
  'grant_types',
  'id_token_signed_response_alg',
  'jwks_uri',
  'redirect_uris',
  'subject_type',
  'token_endpoint_auth_method',
  'token_endpoint_auth_methods_supported',
];
const MOST_REDIRECTS = 10;
const LONGEST_URL = 1000;
const LONGEST_NAME = 100;

const LOCAL_CALLBACKS = ['http://127.0.0.1/callback', 'http://localhost/callback'];
const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];

export const isLoopback = ({ protocol, hostname }: URL): boolean =>
  protocol === 'http:' && LOOPBACK_HOSTS.includes(hostname);

/** A program on the person's machine listens on whichever port is free, so a consent does not hold the port. */
export function withoutLoopbackPort(redirect: string): string {
  const url = new URL(redirect);
  if (isLoopback(url)) url.port = '';
  return url.href;
}

/**
 * Once metadata documents are announced, these editors use theirs and never register. So that they can sign in where
 * Lookout has no way out to their makers, it knows their names and redirects.
 */
const EDITORS = new Map<string, { name: string; redirects: string[]; hasDeviceFlow?: true }>([
  ['https://claude.ai/oauth/claude-code-client-metadata', { name: 'Claude Code', redirects: LOCAL_CALLBACKS }],
  ['https://chatgpt.com/oauth/codex/client.json', { name: 'Codex', redirects: LOCAL_CALLBACKS }],
  ['https://opencode.ai/oauth/opencode/client.json', { name: 'opencode', redirects: LOCAL_CALLBACKS }],
  [
    'https://vscode.dev/oauth/client-metadata.json',
    {
      name: 'Visual Studio Code',
      redirects: ['http://127.0.0.1/', 'https://vscode.dev/redirect'],
      hasDeviceFlow: true,
    },
  ],
]);

/** Undefined too if the editor asks for another redirect, which only its own document can vouch for. */
export function knownEditor(clientId: string, redirect: unknown): AdapterPayload | undefined {
  const editor = EDITORS.get(clientId);
  const isNew =
    typeof redirect === 'string' &&
    URL.canParse(redirect) &&
    !editor?.redirects.includes(withoutLoopbackPort(redirect));
  if (!editor || isNew) return undefined;
  return {
    client_id: clientId,
    client_name: editor.name,
    redirect_uris: editor.redirects,
    grant_types: ['authorization_code', ...(editor.hasDeviceFlow ? [DEVICE_GRANT] : [])],
    token_endpoint_auth_method: 'none',
  };
}

function requireFewAndShort({ redirect_uris: redirects, client_id: id, jwks_uri: keys }: ClientMetadata): void {
  const urls = [redirects ?? [], id, keys ?? []].flat();
  if (Array.isArray(redirects) && redirects.length > MOST_REDIRECTS)
    throw new errors.InvalidClientMetadata(`redirect_uris may hold ${MOST_REDIRECTS} at most`);
  if (urls.some((url) => typeof url === 'string' && (url.length > LONGEST_URL || /[\p{Cc}\p{Cs}]/u.test(url))))
    throw new errors.InvalidClientMetadata(
      `a URL may have ${LONGEST_URL} characters at most, and no control character`,
    );
}

/** Editors register slightly wrong things, and are taken for what they mean. The library checks what is left. */
export function tidyClient(metadata: ClientMetadata): void {
  requireFewAndShort(metadata);
  for (const field of Object.keys(metadata)) if (!KEPT.includes(field)) metadata[field] = undefined;
  const asked = [metadata.grant_types].flat();
  const takesCode = asked.includes('authorization_code') || !asked.includes(DEVICE_GRANT);
  const name = typeof metadata.client_name === 'string' ? metadata.client_name : '';
  const visibleName = name
    .replace(/[\p{Cc}\p{Cs}\p{Z}]+/gu, ' ')
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, '');
  Object.assign(metadata, {
    client_name: cut(visibleName.trim(), LONGEST_NAME) || undefined,
    grant_types: [
      takesCode ? 'authorization_code' : [],
      'refresh_token',
      asked.includes(DEVICE_GRANT) ? DEVICE_GRANT : [],
    ].flat(),
    response_types: takesCode ? ['code'] : [],
    // For this type the library takes HTTPS, loopback on any port and an editor's own scheme, and no other plain HTTP.
    application_type: 'native',
  });
}
