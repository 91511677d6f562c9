// The edits that turn whatever stands under the gateway's name into the gateway's entry.
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../domain/document/json.js';
import { formOf, type GatewayEditor, type Settings } from '../../launch/gateway-entries.js';
import { type Edit, edited, leavesOf, valueAt } from './edits.js';

/** These start a program, or name another address, and an editor would prefer them to `url` or refuse both. */
const OTHER_LAUNCH = ['command', 'args', 'cwd', 'env', 'envFile', 'env_vars', 'environment', 'httpUrl', 'serverUrl'];
const HEADER_TABLES = ['headers', 'http_headers', 'env_http_headers'];
const OWN_CREDENTIALS = ['bearer_token', 'bearer_token_env_var', 'oauth', 'auth', 'oauthClientId', 'headersHelper'];

function authorizationsIn(entry: Settings): string[][] {
  const inHeaders = HEADER_TABLES.flatMap((table) =>
    Object.keys(isObject(entry[table]) ? entry[table] : {})
      .filter((name) => name.toLowerCase() === 'authorization')
      .map((name) => [table, name]),
  );
  return [...inHeaders, ...(entry.bearer_token_env_var === undefined ? [] : [['bearer_token_env_var']])];
}

/** The paths are within the entry. What the person added stays, but for a credential that was meant for another address. */
export function editsOf(editor: GatewayEditor, entry: unknown, settings: Settings): Edit[] {
  if (!isObject(entry)) return [{ path: [], value: JSON.parse(JSON.stringify(settings)) }];
  const form = formOf(editor);
  const isOurs = (entry.httpUrl ?? entry.url) === settings.url;
  const keyLeaves = leavesOf(form.key ?? {});
  const isKeyLeaf = (path: string[], value: unknown): boolean =>
    keyLeaves.some((leaf) => isDeepStrictEqual(leaf, { path, value }));
  const authorizations = authorizationsIn(entry);
  const keepsOwnKey = isOurs && authorizations.some((path) => !isKeyLeaf(path, valueAt(entry, path)));
  const wanted = leavesOf(settings).filter(({ path, value }) => !(keepsOwnKey && isKeyLeaf(path, value)));
  // A client id from before would be sent to an issuer that does not know it.
  const clientIds = leavesOf(form.client?.({ clientId: '' }) ?? {}).filter(({ value }) => value === '');
  const needless = [
    ...OTHER_LAUNCH.map((key) => [key]),
    ...(keepsOwnKey ? [] : authorizations),
    ...(isOurs ? clientIds.map(({ path }) => path) : OWN_CREDENTIALS.map((key) => [key])),
    ...(isOurs || form.type ? [] : [['type']]),
  ].filter((path) => !wanted.some((leaf) => isDeepStrictEqual(leaf.path, path)));

  const edits: Edit[] = [];
  let now: unknown = entry;
  function make(edit: Edit): void {
    if (valueAt(now, edit.path) === edit.value) return;
    edits.push(edit);
    now = edited(now, edit);
  }
  for (const path of needless) {
    const parent = path.slice(0, -1);
    const isOnlyMember =
      parent.length > 0 && isDeepStrictEqual(Object.keys(valueAt(now, parent) ?? {}), path.slice(-1));
    const isRefilled = wanted.some((leaf) => leaf.path[0] === parent[0]);
    make({ path: isOnlyMember && !isRefilled ? parent : path });
  }
  for (const leaf of wanted) make(leaf);
  return edits;
}
