// Brings older forms of server.json up to date. These functions change the document in place and say what they did.

import type { Schemas } from '../../generated/api.js';
import { isUri } from '../contract.js';
import { OFFICIAL_KEY } from './declared.js';
import { childPath, isObject, quote } from './json.js';
import { endpointsOf, inputsOf, type Part, packagesOf } from './parts.js';

type Repair = Schemas['Repair'];

const CURRENT_SCHEMA = 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json';
const SCHEMA_URL =
  /^https:\/\/static\.modelcontextprotocol\.io\/schemas\/([\d-]+)\/server\.schema\.json(?:#(?:\/definitions\/ServerDetail)?)?$/;

const INPUT_FIELDS = ['isRequired', 'isSecret', 'isRepeated', 'valueHint'];
const PACKAGE_FIELDS = [
  'registryType',
  'registryBaseUrl',
  'identifier',
  'version',
  'fileSha256',
  'runtimeHint',
  'transport',
  'runtimeArguments',
  'packageArguments',
  'environmentVariables',
];

function renameSnakeCase({ path, node }: Part, fields: string[]): Repair[] {
  const repairs: Repair[] = [];
  const entries = Object.entries(node).map(([key, value]): [string, unknown] => {
    const camel = key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    if (camel === key || !fields.includes(camel) || camel in node) return [key, value];
    repairs.push({ path: childPath(path, camel), message: `renamed from ${key}, its name in the 2025-07-09 form` });
    return [camel, value];
  });
  if (repairs.length === 0) return repairs;
  // Every key is put back to keep the order, and is defined, not assigned, because one may be "__proto__".
  for (const key of Object.keys(node)) delete node[key];
  Object.defineProperties(node, Object.getOwnPropertyDescriptors(Object.fromEntries(entries)));
  return repairs;
}

function dropRegistryFields({ node }: Part): Repair[] {
  const repairs: Repair[] = [];
  if ('status' in node) {
    delete node.status;
    repairs.push({ path: 'status', message: 'removed: the registry keeps the status, outside the document' });
  }
  if (isObject(node._meta) && OFFICIAL_KEY in node._meta) {
    delete node._meta[OFFICIAL_KEY];
    repairs.push({ path: childPath('_meta', OFFICIAL_KEY), message: 'removed: only a registry writes this block' });
    if (Object.keys(node._meta).length === 0) {
      delete node._meta;
      repairs.push({ path: '_meta', message: 'removed: nothing else was in it' });
    }
  }
  return repairs;
}

function dropEmptyRepository({ node }: Part): Repair[] {
  const isBlank = (value: unknown): boolean => value === null || value === '';
  if (!(isObject(node.repository) ? Object.values(node.repository) : [node.repository]).every(isBlank)) return [];
  delete node.repository;
  return [{ path: 'repository', message: 'removed: it was empty' }];
}

export const upgradeForm = (root: Part): Repair[] => [
  ...renameSnakeCase(root, ['websiteUrl']),
  ...packagesOf(root).flatMap((pack) => renameSnakeCase(pack, PACKAGE_FIELDS)),
  ...inputsOf(root).flatMap((input) => renameSnakeCase(input, INPUT_FIELDS)),
  ...dropRegistryFields(root),
  ...dropEmptyRepository(root),
];

const hasPlainSseUrls = (root: Part): boolean =>
  endpointsOf(root).every(({ node }) => node.type !== 'sse' || (typeof node.url === 'string' && isUri(node.url)));

const hasClosedPackages = (root: Part): boolean =>
  packagesOf(root).every(
    ({ node }) => 'version' in node && Object.keys(node).every((key) => PACKAGE_FIELDS.includes(key)),
  );

/** What each released camelCase schema demands beyond the current one. */
const EXTRA_DEMANDS = new Map([
  ['2025-09-16', [hasPlainSseUrls, hasClosedPackages]],
  ['2025-09-29', [hasPlainSseUrls, hasClosedPackages]],
  ['2025-10-11', [hasPlainSseUrls]],
  ['2025-10-17', [hasPlainSseUrls]],
  ['2025-12-11', []],
]);

/** Runs after every other change, so that `$schema` is true of the document that is served. */
export function correctSchemaUrl(root: Part): Repair[] {
  const claimed = root.node.$schema;
  if (typeof claimed !== 'string') return [];
  const demands = EXTRA_DEMANDS.get(SCHEMA_URL.exec(claimed)?.[1] ?? '');
  if (demands?.every((isMet) => isMet(root))) return [];
  root.node.$schema = CURRENT_SCHEMA;
  return [{ path: '$schema', message: `changed from ${quote(claimed)} to 2025-12-11, the form that is served` }];
}
